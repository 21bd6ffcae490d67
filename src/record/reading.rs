//! What every reader fills: the games so far, and notes for the user, within limits.

use std::borrow::Cow;

use anyhow::Result;
use encoding_rs::Encoding;

use super::{ReadOptions, Record};

const MAX_GAMES: usize = 1_000_000;
/// Nodes, set-up stones and marks in one file.
const MAX_ITEMS: usize = 20_000_000;
/// A collection may repeat a fault in every game.
const MAX_NOTES: usize = 12;

/// Past a limit a file is refused whole, while other damage only ends the reading.
#[derive(Debug, thiserror::Error)]
#[error("it has more than {0} {1}, which is the limit")]
pub struct PastLimit(pub usize, pub &'static str);

pub struct Reading<'a> {
    pub options: &'a ReadOptions,
    pub encoding: &'static Encoding,
    pub records: Vec<Record>,
    pub notes: Vec<String>,
    /// False once something has been left out.
    pub is_whole: bool,
    items: usize,
}

impl<'a> Reading<'a> {
    pub fn new(options: &'a ReadOptions, encoding: &'static Encoding) -> Reading<'a> {
        Reading {
            options,
            encoding,
            records: Vec::new(),
            notes: Vec::new(),
            is_whole: true,
            items: 0,
        }
    }

    pub fn note(&mut self, note: impl Into<String>) {
        let note =
            if self.notes.len() < MAX_NOTES { note.into() } else { "there are more notes".into() };
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// A note of something that the records will lack.
    pub fn note_loss(&mut self, note: impl Into<String>) {
        self.is_whole = false;
        self.note(note);
    }

    pub fn count(&mut self, items: usize) -> Result<()> {
        self.items += items;
        if self.items > MAX_ITEMS {
            Err(PastLimit(MAX_ITEMS, "moves and marks").into())
        } else {
            Ok(())
        }
    }

    pub fn add(&mut self, record: Record) -> Result<()> {
        self.records.push(record);
        if self.records.len() > MAX_GAMES {
            Err(PastLimit(MAX_GAMES, "games").into())
        } else {
            Ok(())
        }
    }

    pub fn decode<'b>(&mut self, bytes: &'b [u8]) -> Cow<'b, str> {
        let (text, is_malformed) = self.encoding.decode_without_bom_handling(bytes);
        if is_malformed {
            self.note_loss(undecoded_note(self.encoding));
        }
        text
    }
}

pub fn undecoded_note(encoding: &'static Encoding) -> String {
    let name = encoding.name();
    format!(
        "some of its text is not {name}; --encoding names another, such as gbk, big5, shift_jis or euc-kr"
    )
}

/// The number of the line that byte `at` of `text` is on.
pub fn line_at(text: &str, at: usize) -> usize {
    let before = &text.as_bytes()[..at.min(text.len())];
    let ends_line = |&(index, &byte): &(usize, &u8)| {
        byte == b'\n' || byte == b'\r' && text.as_bytes().get(index + 1) != Some(&b'\n')
    };
    1 + before.iter().enumerate().filter(ends_line).count()
}
