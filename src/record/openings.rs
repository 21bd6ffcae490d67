//! Opening files: one opening a line, in pos notation (`h8i9`) or as Gomocup's offsets from the
//! centre (`0,0, 1,1`).

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::formats::move_list::label_warning;
use crate::game::{Cell, Game, Rule, Size, normalised, parse_cells};
use crate::io::text::{self, excerpt};

const MAX_FILE_BYTES: u64 = 32 << 20;

/// The openings, and a warning if a line may not mean what it says.
pub fn read(path: &Path, rule: Rule, size: Size) -> Result<(Vec<Vec<Cell>>, Option<String>)> {
    let text = text::read_file(path, MAX_FILE_BYTES)?;
    let book =
        parse(&text, rule, size).with_context(|| format!("the openings in {}", path.display()))?;
    let warning = (1..).zip(text::lines(&text)).find_map(|(number, line)| {
        Some(format!("{} line {number}: {}", path.display(), label_warning(line)?))
    });
    Ok((book, warning))
}

pub fn parse(text: &str, rule: Rule, size: Size) -> Result<Vec<Vec<Cell>>> {
    let mut openings = Vec::new();
    for (number, line) in (1..).zip(text::lines(text)) {
        // Spreadsheets add quotes and change the separator.
        let line = normalised(line);
        let line = line.split('#').next().unwrap_or_default().replace([',', ';', '"'], " ");
        let Some(first) = line.trim_start().chars().next() else { continue };
        let moves = if first.is_alphabetic() {
            parse_cells(&line).map_err(Into::into)
        } else {
            parse_offsets(&line, size)
        };
        let legal =
            moves.and_then(|moves| Ok(Game::from_opening(rule, size, &moves).map(|_| moves)?));
        openings.push(legal.with_context(|| format!("line {number}"))?);
    }
    ensure!(!openings.is_empty(), "there are none");
    Ok(openings)
}

fn parse_offsets(line: &str, size: Size) -> Result<Vec<Cell>> {
    let number = |field: &str| {
        field
            .parse::<i32>()
            .ok()
            .with_context(|| format!("expected an offset, found {}", excerpt(field)))
    };
    let numbers: Vec<i32> = line.split_whitespace().map(number).collect::<Result<_>>()?;
    let (pairs, rest) = numbers.as_chunks();
    ensure!(rest.is_empty(), "offsets come in pairs, and there are {} numbers", numbers.len());
    let centre = size.centre();
    let cell = |(index, &[dx, dy]): (usize, &[i32; 2])| {
        size.cell(i64::from(centre.x) + i64::from(dx), i64::from(centre.y) + i64::from(dy))
            .with_context(|| {
                format!("move {}: the offset {dx},{dy} is off the {size} board", index + 1)
            })
    };
    pairs.iter().enumerate().map(cell).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_notations_read_as_people_save_them() {
        let size = Size::new(20, 20).unwrap();
        let expected = [parse_cells("k11l11i14").unwrap(), parse_cells("a1").unwrap()];
        for text in [
            "k11l11i14\na1",
            "0,0, 1,0, -2,3\r\n\r\n-10,-10\r\n",
            "# a book\n K11, L11 I14 # first\n;;;\n\"-10\";\"-10\";;\n",
            "ｋ１１ｌ１１\u{3000}Ｉ１４\n－１０，－１０",
            "0\t0\t1\t0\t-2\t3\ra1\r",
        ] {
            assert_eq!(parse(text, Rule::Freestyle, size).unwrap(), expected, "{text:?}");
        }
    }

    #[test]
    fn a_bad_line_is_reported_with_its_number_and_cause() {
        for (line, cause) in [
            ("0,0,1", "pairs"),
            ("0,0,8,0", "move 2: the offset 8,0 is off"),
            ("0,0,1.5,0", "expected an offset"),
            ("h8h8", "move 2: h8 is occupied"),
            ("h8p1", "move 2: p1 is off"),
            ("a1b1a2b2a3b3a4b4a5", "Black already has five"),
            ("g8a1i8a3h7a5h9a7h8", "forbidden"),
        ] {
            let error = format!(
                "{:#}",
                parse(&format!("h8\r\n\r\n{line}"), Rule::Renju, Size::DEFAULT).unwrap_err()
            );
            assert!(error.starts_with("line 3: ") && error.contains(cause), "{error}");
        }
    }
}
