//! Cells and board sizes.

use std::fmt;

/// A point of the board. It parses from and prints as a name such as `h8`, which is x 7 and y 7.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Cell {
    /// The column, from 0 at the left.
    pub x: u8,
    /// The row, from 0 at the top.
    pub y: u8,
}

impl Cell {
    /// The cell at these coordinates, if they are small enough for it to have a name.
    pub(crate) fn at(x: i64, y: i64) -> Option<Cell> {
        ((0..26).contains(&x) && (0..99).contains(&y)).then_some(Cell { x: x as u8, y: y as u8 })
    }

    /// The larger of the distances in columns and in rows.
    pub(crate) fn distance(self, other: Cell) -> u8 {
        self.x.abs_diff(other.x).max(self.y.abs_diff(other.y))
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match Cell::at(self.x.into(), self.y.into()) {
            Some(Cell { x, y }) => write!(f, "{}{}", char::from(b'a' + x), y + 1),
            None => write!(f, "{},{}", self.x, self.y),
        }
    }
}

/// The width and height of a board. It parses from `15`, or from `20x15`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    width: u8,
    height: u8,
}

impl Size {
    pub(crate) const MIN_SIDE: usize = 5;
    pub(crate) const MAX_SIDE: usize = 22;
    pub(crate) const MAX_AREA: usize = Size::MAX_SIDE * Size::MAX_SIDE;
    /// 15x15.
    pub const DEFAULT: Size = Size { width: 15, height: 15 };

    /// `None` unless each side is from 5 to 22.
    pub(crate) fn checked(width: i64, height: i64) -> Option<Size> {
        let sides = Size::MIN_SIDE as i64..=Size::MAX_SIDE as i64;
        let size = Size { width: width as u8, height: height as u8 };
        (sides.contains(&width) && sides.contains(&height)).then_some(size)
    }

    /// The number of columns.
    pub fn width(self) -> usize {
        self.width.into()
    }

    /// The number of rows.
    pub fn height(self) -> usize {
        self.height.into()
    }

    pub(crate) fn area(self) -> usize {
        self.width() * self.height()
    }

    pub(crate) fn centre(self) -> Cell {
        Cell { x: self.width / 2, y: self.height / 2 }
    }

    #[cfg(feature = "tools")]
    pub(crate) fn transposed(self) -> Size {
        Size { width: self.height, height: self.width }
    }

    /// `cell` with the rows counted from the other edge.
    pub(crate) fn mirrored(self, cell: Cell) -> Cell {
        Cell { y: self.height - 1 - cell.y, ..cell }
    }

    /// The cell at these coordinates, if it is on the board.
    pub(crate) fn cell(self, x: i64, y: i64) -> Option<Cell> {
        let cell = Cell { x: x.try_into().ok()?, y: y.try_into().ok()? };
        self.contains(cell).then_some(cell)
    }

    /// Whether `cell` is on the board.
    pub fn contains(self, cell: Cell) -> bool {
        cell.x < self.width && cell.y < self.height
    }

    /// Every cell, row by row.
    pub fn cells(self) -> impl Iterator<Item = Cell> {
        (0..self.height).flat_map(move |y| (0..self.width).map(move |x| Cell { x, y }))
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}
