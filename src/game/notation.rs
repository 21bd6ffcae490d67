//! Reads and checks cells, sizes, colours, rules and pos notation (`h8i9g7`).

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use unicode_normalization::UnicodeNormalization;

use crate::error::{Error, Result, start_of};
use crate::terms::{Cell, Colour, Rule, Size};

const A_CELL: &str = "a cell such as h8";

impl Size {
    /// Each side must be from 5 to 22.
    pub fn new(width: i64, height: i64) -> Result<Size> {
        Size::checked(width, height).ok_or(Error::BoardSize { width, height })
    }

    pub(crate) fn ensure_contains(self, cell: Cell) -> Result<()> {
        if self.contains(cell) { Ok(()) } else { Err(Error::OffBoard(cell, self)) }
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

impl FromStr for Colour {
    type Err = Error;

    fn from_str(text: &str) -> Result<Colour> {
        match text.trim().to_ascii_lowercase().as_str() {
            "black" | "b" => Ok(Colour::Black),
            "white" | "w" => Ok(Colour::White),
            _ => Err(Error::syntax("black or white", text)),
        }
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Rule> {
        let text = text.trim();
        let by_name = Rule::ALL.into_iter().find(|rule| rule.name().eq_ignore_ascii_case(text));
        let known = by_name.or_else(|| Rule::from_number(text.parse().ok()?));
        known.ok_or_else(|| Error::UnknownRule(start_of(text)))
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
