//! What a database holds for one position. Text stays in bytes, so that no edit damages what
//! cannot be decoded.

use anyhow::{Result, ensure};

use super::appraisal::{Appraisal, Bound};
use super::label::Label;
use super::value::Value;
use crate::game::Cell;

/// The label, the value, and the depth with the bound.
pub const FIELD_BYTES: usize = 5;
pub const MAX_TEXT_BYTES: usize = u16::MAX as usize - FIELD_BYTES;
const BOARD_TEXTS: &[u8] = b"@BTXT@";
/// Ends the board texts, and is a line break in a comment.
const BREAK: u8 = 8;
const PARAGRAPH_BREAK: &[u8] = b"\n\n";
const COORDINATE_RADIX: u32 = 36;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub appraisal: Appraisal,
    pub comment: Vec<u8>,
    /// Short texts on empty cells, in the orientation of the key.
    pub board_texts: Vec<(Cell, Vec<u8>)>,
}

/// What was lost when two entries became one.
#[derive(Clone, Copy, Default)]
pub struct Losses {
    pub label: bool,
    pub value: bool,
    pub board_text: bool,
    /// Some text did not fit into a record.
    pub overflow: bool,
}

impl Default for Entry {
    fn default() -> Entry {
        Entry { appraisal: Appraisal::UNDECIDED, comment: Vec::new(), board_texts: Vec::new() }
    }
}

/// Trimmed, and with lines that end in `\n`. No encoding that a file can have uses these bytes for
/// anything else.
pub fn with_plain_breaks(text: &[u8]) -> Vec<u8> {
    let mut plain = Vec::with_capacity(text.len());
    for (index, &byte) in text.iter().enumerate() {
        match byte {
            b'\r' if text.get(index + 1) == Some(&b'\n') => {}
            b'\r' | BREAK => plain.push(b'\n'),
            _ => plain.push(byte),
        }
    }
    plain.trim_ascii().to_vec()
}

/// Whether `part` is a run of whole paragraphs in `whole`. Inside a sentence, it may mean the opposite.
fn has_paragraphs(whole: &[u8], part: &[u8]) -> bool {
    let later_starts = (2..whole.len()).filter(|&at| whole[..at].ends_with(PARAGRAPH_BREAK));
    let mut rests =
        [0].into_iter().chain(later_starts).filter_map(|at| whole[at..].strip_prefix(part));
    part.is_empty() || rests.any(|rest| rest.is_empty() || rest.starts_with(PARAGRAPH_BREAK))
}

impl Entry {
    /// Any bytes are an entry: missing fields are zero.
    pub fn from_bytes(bytes: &[u8]) -> Entry {
        let byte = |index: usize| bytes.get(index).copied().unwrap_or(0);
        let [value, depth_and_bound] =
            [1, 3].map(|at| i16::from_le_bytes([byte(at), byte(at + 1)]));
        let appraisal = Appraisal {
            label: Label::from_byte(byte(0)),
            value: Value(value),
            depth: depth_and_bound >> 2,
            bound: Bound::from_bits(depth_and_bound),
        };
        let mut text = bytes.get(FIELD_BYTES..).unwrap_or_default().to_vec();
        // Old files have stray zeros.
        if text.contains(&0) {
            text.retain(|&byte| byte != 0);
        }
        let Some(rest) = text.strip_prefix(BOARD_TEXTS) else {
            return Entry { appraisal, comment: text, board_texts: Vec::new() };
        };
        let mut parts = rest.splitn(2, |&byte| byte == BREAK);
        let (texts, comment) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
        let board_text = |line: &[u8]| {
            let (place, text) = line.split_first_chunk::<2>()?;
            let [x, y] = place.map(|digit| char::from(digit).to_digit(COORDINATE_RADIX));
            Some((Cell { x: x? as u8, y: y? as u8 }, text.to_vec()))
        };
        Entry {
            appraisal,
            comment: comment.to_vec(),
            board_texts: texts.split(|&byte| byte == b'\n').filter_map(board_text).collect(),
        }
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let Appraisal { label, value, depth, bound } = self.appraisal;
        let mut bytes = vec![label.to_byte()];
        bytes.extend([value.0, depth << 2 | bound as i16].map(i16::to_le_bytes).as_flattened());
        // A comment that begins like board texts is set off by an empty list of them.
        if !self.board_texts.is_empty() || self.comment.starts_with(BOARD_TEXTS) {
            let digit = |number: u8| if number < 10 { b'0' + number } else { b'A' + number - 10 };
            let line = |(cell, text): &(Cell, Vec<u8>)| {
                [&[digit(cell.x), digit(cell.y)], &text[..]].concat()
            };
            bytes.extend(BOARD_TEXTS);
            bytes.extend(Vec::from_iter(self.board_texts.iter().map(line)).join(&b'\n'));
            bytes.extend((!self.comment.is_empty()).then_some(BREAK));
        }
        bytes.extend(&self.comment);
        ensure!(
            bytes.len() - FIELD_BYTES <= MAX_TEXT_BYTES,
            "a position's text may have at most {MAX_TEXT_BYTES} bytes"
        );
        Ok(bytes)
    }

    /// The comment and each board text.
    #[cfg(feature = "tools")]
    pub fn texts_mut(&mut self) -> impl Iterator<Item = &mut Vec<u8>> {
        self.board_texts.iter_mut().map(|(_, text)| text).chain([&mut self.comment])
    }

    /// At least so many more bytes of comment fit.
    pub fn spare_bytes(&self) -> usize {
        let board_texts: usize = self.board_texts.iter().map(|(_, text)| text.len() + 3).sum();
        MAX_TEXT_BYTES.saturating_sub(BOARD_TEXTS.len() + 1 + board_texts + self.comment.len())
    }

    fn board_text(&self, place: Cell) -> Option<&[u8]> {
        self.board_texts.iter().find(|(cell, _)| *cell == place).map(|(_, text)| &text[..])
    }

    /// Replaces the text on a cell. An empty one removes it.
    pub fn set_board_text(&mut self, place: Cell, text: &[u8]) {
        self.board_texts.retain(|(cell, _)| *cell != place);
        self.board_texts.extend((!text.is_empty()).then(|| (place, on_one_line(text))));
    }

    /// Adds a text, unless its cell has one or it does not fit.
    pub fn add_board_text(&mut self, place: Cell, text: &[u8], losses: &mut Losses) {
        match self.board_text(place) {
            Some(own) => losses.board_text |= own != on_one_line(text),
            None if text.len() + 3 > self.spare_bytes() => losses.overflow = true,
            None => self.set_board_text(place, text),
        }
    }

    /// Adds what `other` knows. A comment that does not fit is left out whole.
    pub fn absorb(&mut self, other: Entry, losses: &mut Losses) {
        let (own, theirs) = (self.appraisal, other.appraisal);
        losses.label |= own.has_other_label_than(theirs);
        losses.value |= own.has_value() && theirs.has_value() && own.value != theirs.value;
        self.appraisal = own.merged(theirs);
        for (cell, text) in &other.board_texts {
            self.add_board_text(*cell, text, losses);
        }
        if other.comment.is_empty() {
            return;
        }
        let [own, theirs] = [&self.comment, &other.comment].map(|text| with_plain_breaks(text));
        let joined = match () {
            _ if has_paragraphs(&own, &theirs) => return,
            _ if has_paragraphs(&theirs, &own) => other.comment,
            _ => [&self.comment, PARAGRAPH_BREAK, &other.comment].concat(),
        };
        if joined.len() <= self.comment.len() + self.spare_bytes() {
            self.comment = joined;
        } else {
            losses.overflow = true;
        }
    }

    /// A three-way merge of two writers' changes to `base`. What only one of them changed is that
    /// one's, and where both did, they are merged as two databases are.
    #[cfg(feature = "tools")]
    pub fn reconciled(
        base: &Entry,
        mut ours: Entry,
        mut theirs: Entry,
        losses: &mut Losses,
    ) -> Entry {
        fn settle<T: Clone + PartialEq>(base: &T, ours: &mut T, theirs: &mut T) {
            if ours == base {
                *ours = theirs.clone();
            } else if theirs == base {
                *theirs = ours.clone();
            }
        }
        settle(&base.appraisal, &mut ours.appraisal, &mut theirs.appraisal);
        settle(&base.comment, &mut ours.comment, &mut theirs.comment);
        for (cell, old) in &base.board_texts {
            let [own, other] =
                [&ours, &theirs].map(|entry| entry.board_text(*cell).unwrap_or_default().to_vec());
            if own == *old {
                ours.set_board_text(*cell, &other);
            } else if other == *old {
                theirs.set_board_text(*cell, &own);
            }
        }
        ours.absorb(theirs, losses);
        ours
    }
}

/// A control character would end a board text, or the list of them.
fn on_one_line(text: &[u8]) -> Vec<u8> {
    text.iter().map(|&byte| if byte.is_ascii_control() { b' ' } else { byte }).collect()
}
