//! Moves by name, as people type and paste them: with any separator, move numbers, a title and a result.

mod lines;
mod list;
mod seats;
mod titles;
mod words;

use anyhow::{Result, anyhow, ensure};

use self::list::List;
use self::seats::Tags;
#[cfg(feature = "tools")]
pub use self::words::label_warning;
pub use self::words::{Word, words};
use crate::record::merge;
use crate::record::note::Note;
use crate::record::reading::{Reading, filled_lines};
use crate::record::tree::Record;

/// A line holds one game at most, so a longer one is no list of moves.
const MAX_LINE_BYTES: usize = 1 << 16;

pub fn read(text: &str, reading: &mut Reading) -> Result<()> {
    let mut lines = filled_lines(text);
    ensure!(lines.clone().next().is_some(), "it is empty");
    let mut list = List::new(reading, lines.clone().nth(1).is_none());
    while let Some((number, line)) = lines.next() {
        if line.len() > MAX_LINE_BYTES {
            list.take_bad_line(number, anyhow!("it has more than {MAX_LINE_BYTES} bytes"))?;
            continue;
        }
        // A comment that is never closed must not swallow the games after it, so a copy reads ahead.
        let mut ahead = lines.clone();
        match with_rest_of_comment(line, &mut ahead) {
            Some(joined) => {
                lines = ahead;
                list.take_line(number, &joined)?
            }
            None => list.take_line(number, line)?,
        }
    }
    list.finish()?;
    ensure!(
        reading.games() > 0 || reading.damage.first.is_some(),
        "it holds no moves, and is in no format that can be read"
    );
    Ok(())
}

/// Whether a comment is open at the end of `line`.
fn leaves_comment_open(line: &str, was_open: bool) -> bool {
    let mut is_open = was_open;
    for character in line.chars() {
        match character {
            '#' if !is_open => break,
            '{' | '}' => is_open = character == '{',
            _ => {}
        }
    }
    is_open && Tags::parse(line).is_none()
}

/// `line` and as many more as it takes to close its comment, if it has an open one that they close.
fn with_rest_of_comment<'a>(
    line: &str,
    more: &mut impl Iterator<Item = (usize, &'a str)>,
) -> Option<String> {
    let mut joined = leaves_comment_open(line, false).then(|| line.to_owned())?;
    for (_, line) in more {
        // A new comment or a tag shows that this one was left open.
        let inside = line.split('}').next().unwrap_or(line);
        if inside.contains('{')
            || Tags::parse(line).is_some()
            || joined.len() + line.len() > MAX_LINE_BYTES
        {
            break;
        }
        joined.extend([" ", line]);
        if !leaves_comment_open(line, true) {
            return Some(joined);
        }
    }
    None
}

/// Each game's main line, on a line of its own.
pub fn write(records: &[Record], notes: &mut Vec<Note>) -> Result<String> {
    let mut empty = 0;
    let line = |record: &Record| {
        let cells = Vec::from_iter(merge::turns(record)?.into_iter().map(|(cell, _)| cell));
        if cells.is_empty() {
            empty += 1;
            return Ok(String::new());
        }
        let has_pass = cells.contains(&None);
        let names =
            cells.iter().map(|cell| cell.map_or("pass".to_owned(), |cell| cell.to_string()));
        // A run of three or more cells is read back as a game of its own. Any other line needs an end mark.
        let end = if records.len() > 1 && (has_pass || cells.len() <= 2) { " *" } else { "" };
        Ok(Vec::from_iter(names).join(if has_pass { " " } else { "" }) + end + "\n")
    };
    let text = records.iter().map(line).collect();
    if empty > 0 {
        notes.push(Note::Lost(format!(
            "a list of moves cannot hold a game without moves, and {empty} such are left out"
        )));
    }
    text
}
