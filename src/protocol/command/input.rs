//! The manager's input as lines, blocks and fields.

use std::io::{BufRead, Read};

use anyhow::{Context, Result, bail, ensure};

use crate::game::Size;
use crate::io::text::{Line, decode, excerpt, read_line};

/// Longer lines are refused, and skipped without being kept.
pub const MAX_LINE_BYTES: usize = 8192;
const MAX_QUOTED_BYTES: usize = 1 << 16;

/// Coordinates as sent, not yet checked against the board.
pub type Point = (i64, i64);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    Brain,
    Opponent,
    /// A dead stone of the continuous game.
    Nobody,
}

/// The first word in lower case, and the rest.
pub fn split_word(line: &str) -> (String, &str) {
    let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    (word.to_ascii_lowercase(), rest.trim())
}

pub fn integers<const N: usize>(text: &str, form: &str) -> Result<[i64; N]> {
    let fields =
        text.split(|c: char| c == ',' || c.is_whitespace()).filter(|field| !field.is_empty());
    let numbers: Option<Vec<i64>> = fields.map(|field| field.parse().ok()).collect();
    numbers
        .and_then(|numbers| numbers.try_into().ok())
        .with_context(|| format!("expected {form}, found {}", excerpt(text)))
}

pub fn point(text: &str) -> Result<Point> {
    integers(text, "x,y").map(Point::from)
}

pub fn stone(text: &str) -> Result<(Point, Owner)> {
    let [x, y, field] = integers(text, "x,y,field")?;
    match field {
        1 => Ok(((x, y), Owner::Brain)),
        2 => Ok(((x, y), Owner::Opponent)),
        3 => Ok(((x, y), Owner::Nobody)),
        _ => bail!("the field of {x},{y} must be 1, 2 or 3, not {field}"),
    }
}

/// The lines of a stream of bytes. A read error counts as the end of input.
pub struct Input<R> {
    input: R,
    /// `END` came inside a block, and follows that block's error.
    pub ended: bool,
    /// What followed a quoted text on its line.
    unread: Option<Line>,
}

impl<R: BufRead> Input<R> {
    pub fn new(input: R) -> Input<R> {
        Input { input, ended: false, unread: None }
    }

    /// The next line that is not blank.
    pub fn line(&mut self) -> Option<Line> {
        if let Some(line) = self.unread.take() {
            return Some(line);
        }
        loop {
            let line = read_line(&mut self.input, MAX_LINE_BYTES).ok()??;
            if line.too_long || !line.text.is_empty() {
                log::info!("> {}", line.text);
                return Some(line);
            }
        }
    }

    /// Reads up to `DONE` whatever goes wrong, so that a bad block gets one error.
    pub fn block<T>(&mut self, parse: fn(&str) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Ok(Vec::new());
        loop {
            let line = self.line().context("the input ended before DONE")?;
            if line.text.eq_ignore_ascii_case("done") {
                return items;
            }
            self.ended = line.text.eq_ignore_ascii_case("end");
            ensure!(!self.ended, "END came before DONE");
            items = items.and_then(|mut items| {
                ensure!(!line.too_long, "a line is longer than {MAX_LINE_BYTES} bytes");
                ensure!(items.len() < Size::MAX_AREA, "more than {} stones", Size::MAX_AREA);
                items.push(parse(&line.text)?);
                Ok(items)
            });
        }
    }

    /// A text in quotes, which begins in `rest` and may go on over several lines.
    pub fn quoted(&mut self, rest: &str) -> Result<String> {
        let first = rest.strip_prefix('"').context("expected a text in quotes")?;
        let (mut text, mut line) = (String::new(), format!("{first}\n"));
        while !line.is_empty() && text.len() <= MAX_QUOTED_BYTES {
            let mut characters = line.chars();
            while let Some(character) = characters.next() {
                match character {
                    '\\' => text.extend(characters.next()),
                    '"' => {
                        let after = characters.as_str().trim().to_owned();
                        self.unread =
                            (!after.is_empty()).then_some(Line { text: after, too_long: false });
                        return Ok(text);
                    }
                    _ => text.push(character),
                }
            }
            let mut bytes = Vec::new();
            (&mut self.input).take(MAX_QUOTED_BYTES as u64).read_until(b'\n', &mut bytes)?;
            line = decode(&bytes);
        }
        bail!("no closing quote came within {MAX_QUOTED_BYTES} bytes")
    }
}
