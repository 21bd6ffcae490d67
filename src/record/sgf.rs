//! Reads the main line of an SGF file's first game: everything up to the first closing bracket.

use anyhow::{Context, Result, bail, ensure};

use super::Record;
use crate::game::{Cell, Colour, Size};
use crate::text::excerpt;

pub fn parse(text: &str) -> Result<Record> {
    let mut record = Record::default();
    let (mut name, mut has_value) = (String::new(), false);
    let mut characters = text.chars();
    loop {
        match characters.next().context("it is cut short: the closing ) is missing")? {
            ')' => break,
            '[' => {
                apply(&mut record, &name, read_value(&mut characters)?.trim())?;
                has_value = true;
            }
            letter if letter.is_ascii_alphabetic() => {
                if std::mem::take(&mut has_value) {
                    name.clear();
                }
                name.push(letter.to_ascii_uppercase());
            }
            _ => {}
        }
    }
    if characters.as_str().contains('(') {
        record.notes.push("only the first game's main line is read".to_owned());
    }
    Ok(record)
}

fn read_value(characters: &mut std::str::Chars) -> Result<String> {
    let mut value = String::new();
    loop {
        match characters.next().context("it is cut short: a closing ] is missing")? {
            ']' => return Ok(value),
            '\\' => value.extend(characters.next()),
            character => value.push(character),
        }
    }
}

fn point(value: &str) -> Result<Cell> {
    match value.to_ascii_lowercase().as_bytes() {
        &[x @ b'a'..=b'z', y @ b'a'..=b'z'] => Ok(Cell { x: x - b'a', y: y - b'a' }),
        _ => bail!("expected a point such as hh, found {}", excerpt(value)),
    }
}

fn apply(record: &mut Record, name: &str, value: &str) -> Result<()> {
    let colour = if name.ends_with('B') { Colour::Black } else { Colour::White };
    match name {
        "SZ" => record.size = Some(value.replace(':', "x").parse()?),
        "RU" => match value.parse() {
            Ok(rule) => record.rule = Some(rule),
            Err(_) => record.notes = vec![format!("its rule {} is not known", excerpt(value))],
        },
        "PB" | "PW" => record.names[colour.index()] = value.to_owned(),
        "PL" if record.moves.is_empty() => record.first = Some(value.parse()?),
        "AE" => bail!("it takes stones off the board"),
        "AB" | "AW" => {
            ensure!(record.moves.is_empty(), "it sets stones up after the first move");
            let (from, to) = value.split_once(':').unwrap_or((value, value));
            let (from, to) = (point(from)?, point(to)?);
            let stones = &mut record.set_up[colour.index()];
            stones
                .extend((from.y..=to.y).flat_map(|y| (from.x..=to.x).map(move |x| Cell { x, y })));
            ensure!(stones.len() <= Size::MAX_AREA, "it sets up more stones than any board holds");
        }
        "B" | "W" => {
            let number = record.moves.len() + 1;
            let first = if number == 1 {
                *record.first.insert(colour)
            } else {
                record.first.unwrap_or(colour)
            };
            ensure!(
                (colour == first) == (number % 2 == 1),
                "move {number} is {colour}'s second in a row"
            );
            ensure!(!value.is_empty(), "move {number} is a pass");
            let cell = point(value).with_context(|| format!("move {number}"))?;
            record.moves.push((cell.x.into(), cell.y.into()));
        }
        _ => {}
    }
    Ok(())
}
