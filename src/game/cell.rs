//! Cells, board sizes and pos notation (`h8i9g7`).

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Error, Result, bail, ensure};

use crate::text::excerpt;

/// A point of the board, counted from 0 at the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Cell {
    pub x: u8,
    pub y: u8,
}

impl Cell {
    /// If it has a name, whatever the board.
    pub fn at(x: i64, y: i64) -> Option<Cell> {
        ((0..26).contains(&x) && (0..99).contains(&y)).then_some(Cell { x: x as u8, y: y as u8 })
    }

    /// In a king's steps.
    pub fn distance(self, other: Cell) -> u8 {
        self.x.abs_diff(other.x).max(self.y.abs_diff(other.y))
    }
}

impl FromStr for Cell {
    type Err = Error;

    fn from_str(text: &str) -> Result<Cell> {
        match parse_cells(text).as_deref() {
            Ok(&[cell]) => Ok(cell),
            _ => bail!("expected a cell such as h8, found {}", excerpt(text)),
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    width: u8,
    height: u8,
}

impl Size {
    pub const MIN_SIDE: usize = 5;
    pub const MAX_SIDE: usize = 22;
    pub const MAX_AREA: usize = Size::MAX_SIDE * Size::MAX_SIDE;
    pub const DEFAULT: Size = Size { width: 15, height: 15 };

    pub fn new(width: i64, height: i64) -> Result<Size> {
        let (min, max) = (Size::MIN_SIDE as i64, Size::MAX_SIDE as i64);
        ensure!(
            (min..=max).contains(&width) && (min..=max).contains(&height),
            "unsupported board size {width}x{height}: each side must be from {min} to {max}"
        );
        Ok(Size { width: width as u8, height: height as u8 })
    }

    pub fn width(self) -> usize {
        self.width.into()
    }

    pub fn height(self) -> usize {
        self.height.into()
    }

    pub fn area(self) -> usize {
        self.width() * self.height()
    }

    pub fn centre(self) -> Cell {
        Cell { x: self.width / 2, y: self.height / 2 }
    }

    /// The cell at these coordinates, if it is on the board.
    pub fn cell(self, x: i64, y: i64) -> Option<Cell> {
        let cell = Cell { x: x.try_into().ok()?, y: y.try_into().ok()? };
        self.contains(cell).then_some(cell)
    }

    pub fn contains(self, cell: Cell) -> bool {
        cell.x < self.width && cell.y < self.height
    }

    pub fn cells(self) -> impl Iterator<Item = Cell> {
        (0..self.height).flat_map(move |y| (0..self.width).map(move |x| Cell { x, y }))
    }
}

impl FromStr for Size {
    type Err = Error;

    /// Reads `15`, or `20x15` for width and height.
    fn from_str(text: &str) -> Result<Size> {
        let (width, height) = text.split_once(['x', 'X']).unwrap_or((text, text));
        let side = |side: &str| {
            side.trim()
                .parse()
                .ok()
                .with_context(|| format!("expected a size such as 15 or 20x15, found {text:?}"))
        };
        Size::new(side(width)?, side(height)?)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

/// Reads pos notation in any letter case, with or without spaces or commas.
pub fn parse_cells(text: &str) -> Result<Vec<Cell>> {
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
            .with_context(|| {
                let found: String = rest.chars().take(8).collect();
                format!("move {}: expected a cell such as h8, found {found:?}", cells.len() + 1)
            })?;
        cells.push(Cell { x: letter.to_ascii_lowercase() as u8 - b'a', y: row - 1 });
        rest = after_number.trim_start_matches(is_separator);
    }
    Ok(cells)
}

pub fn format_cells(cells: &[Cell], separator: &str) -> String {
    let names: Vec<String> = cells.iter().map(Cell::to_string).collect();
    names.join(separator)
}

/// Cells in pos notation.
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
        for text in ["h8i10a1", "H8 I10 A1", " h8, i10,a1\r\n"] {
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
