//! Cells, board sizes and pos notation (`h8i9g7`).

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use unicode_normalization::UnicodeNormalization;

use crate::error::{Error, Result};

/// A point of the board. It parses from and prints as a name such as `h8`, which is x 7 and y 7.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Cell {
    /// The column, from 0 at the left.
    pub x: u8,
    /// The row, from 0 at the top.
    pub y: u8,
}

const A_CELL: &str = "a cell such as h8";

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

impl FromStr for Cell {
    type Err = Error;

    fn from_str(text: &str) -> Result<Cell> {
        match parse_cells(text).as_deref() {
            Ok(&[cell]) => Ok(cell),
            _ => Err(Error::syntax(A_CELL, text)),
        }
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

    /// Each side must be from 5 to 22.
    pub fn new(width: i64, height: i64) -> Result<Size> {
        let (min, max) = (Size::MIN_SIDE as i64, Size::MAX_SIDE as i64);
        if !(min..=max).contains(&width) || !(min..=max).contains(&height) {
            return Err(Error::BoardSize { width, height });
        }
        Ok(Size { width: width as u8, height: height as u8 })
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

    pub(crate) fn ensure_contains(self, cell: Cell) -> Result<()> {
        if self.contains(cell) { Ok(()) } else { Err(Error::OffBoard(cell, self)) }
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

impl FromStr for Size {
    type Err = Error;

    fn from_str(text: &str) -> Result<Size> {
        let (width, height) = text.split_once(['x', 'X']).unwrap_or((text, text));
        let side = |side: &str| {
            side.trim().parse().map_err(|_| Error::syntax("a size such as 15 or 20x15", text))
        };
        Size::new(side(width)?, side(height)?)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

/// `text` with plain letters, digits and punctuation in place of the full-width ones that Chinese
/// and Japanese keyboards type.
pub fn normalised(text: &str) -> Cow<'_, str> {
    if text.is_ascii() { text.into() } else { text.nfkc().collect() }
}

/// Reads a list of moves such as `h8i9g7`, in any letter case or width, with or without spaces or commas.
pub fn parse_cells(text: &str) -> Result<Vec<Cell>> {
    let text = normalised(text);
    let is_separator = |c: char| c.is_whitespace() || c == ',';
    let mut cells = Vec::new();
    let mut rest = text.trim_start_matches(is_separator);
    while let Some(letter) = rest.chars().next() {
        let after_letter = &rest[letter.len_utf8()..];
        let after_number = after_letter.trim_start_matches(|c: char| c.is_ascii_digit());
        let number = &after_letter[..after_letter.len() - after_number.len()];
        let row = number
            .parse::<u8>()
            .ok()
            .filter(|row| letter.is_ascii_alphabetic() && (1..=99).contains(row))
            .ok_or_else(|| {
                let found: String = rest.chars().take(8).collect();
                Error::syntax(A_CELL, &found).at_move(cells.len() + 1)
            })?;
        cells.push(Cell { x: letter.to_ascii_lowercase() as u8 - b'a', y: row - 1 });
        rest = after_number.trim_start_matches(is_separator);
    }
    Ok(cells)
}

/// The names of `cells`, with `separator` between them.
pub fn format_cells(cells: &[Cell], separator: &str) -> String {
    let names: Vec<String> = cells.iter().map(Cell::to_string).collect();
    names.join(separator)
}

/// A list of cells that parses from and prints as pos notation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Moves(pub Vec<Cell>);

impl FromStr for Moves {
    type Err = Error;

    fn from_str(text: &str) -> Result<Moves> {
        parse_cells(text).map(Moves)
    }
}

impl fmt::Display for Moves {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format_cells(&self.0, ""))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pos_notation_reads_as_people_type_it() {
        let expected = [Cell { x: 7, y: 7 }, Cell { x: 8, y: 9 }, Cell { x: 0, y: 0 }];
        for text in ["h8i10a1", "H8 I10 A1", " h8, i10,a1\r\n", "ｈ８，Ｉ１０\u{3000}a１"] {
            assert_eq!(parse_cells(text).unwrap(), expected);
        }
        assert_eq!(format_cells(&expected, ""), "h8i10a1");
    }

    #[test]
    fn a_cell_from_a_damaged_file_can_still_be_named() {
        assert_eq!(Cell { x: 255, y: 255 }.to_string(), "255,255");
    }

    #[test]
    fn a_bad_cell_is_named_by_its_move_number() {
        for text in ["h8i", "h8i0", "h8é9", "h8 9", "h8i999"] {
            assert!(parse_cells(text).unwrap_err().to_string().starts_with("move 2:"), "{text}");
        }
    }
}
