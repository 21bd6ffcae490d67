//! What a database holds for one position. Text stays in bytes, so that no edit damages what
//! cannot be decoded.

use anyhow::{Result, ensure};

use super::appraisal::{Appraisal, Bound, Label};
use crate::game::Cell;

const FIELD_BYTES: usize = 5;
const MAX_TEXT_BYTES: usize = u16::MAX as usize - FIELD_BYTES;
const BOARD_TEXTS: &[u8] = b"@BTXT@";
/// Ends the board texts, and is a line break in a comment.
pub const BREAK: u8 = 8;
const COORDINATE_RADIX: u32 = 36;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub appraisal: Appraisal,
    pub comment: Vec<u8>,
    /// Short texts on empty cells, as the key has the board.
    pub board_texts: Vec<(Cell, Vec<u8>)>,
}

impl Default for Entry {
    fn default() -> Entry {
        Entry { appraisal: Appraisal::UNDECIDED, comment: Vec::new(), board_texts: Vec::new() }
    }
}

impl Entry {
    /// Any bytes are an entry: missing fields are zero.
    pub fn from_bytes(bytes: &[u8]) -> Entry {
        let byte = |index: usize| bytes.get(index).copied().unwrap_or(0);
        let [value, packed] = [1, 3].map(|at| i16::from_le_bytes([byte(at), byte(at + 1)]));
        let (label, bound) = (Label(byte(0) as i8), Bound::from_bits(packed));
        // Old files have stray zeros.
        let text =
            Vec::from_iter(bytes.iter().skip(FIELD_BYTES).copied().filter(|&byte| byte != 0));
        let (texts, comment) = match text.strip_prefix(BOARD_TEXTS) {
            Some(rest) => {
                let mut parts = rest.splitn(2, |&byte| byte == BREAK);
                (parts.next().unwrap_or_default(), parts.next().unwrap_or_default())
            }
            None => (&[][..], &text[..]),
        };
        let board_text = |line: &[u8]| {
            let (place, text) = line.split_first_chunk::<2>()?;
            let [x, y] = place.map(|digit| char::from(digit).to_digit(COORDINATE_RADIX));
            Some((Cell { x: x? as u8, y: y? as u8 }, text.to_vec()))
        };
        Entry {
            appraisal: Appraisal { label, value, depth: packed >> 2, bound },
            comment: comment.to_vec(),
            board_texts: texts.split(|&byte| byte == b'\n').filter_map(board_text).collect(),
        }
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let Appraisal { label, value, depth, bound } = self.appraisal;
        let mut bytes = vec![label.0 as u8];
        bytes.extend([value, depth << 2 | bound as i16].map(i16::to_le_bytes).as_flattened());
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

    /// Replaces the text on a cell. An empty one removes it.
    pub fn set_board_text(&mut self, place: Cell, text: &[u8]) {
        self.board_texts.retain(|(cell, _)| *cell != place);
        let plain = text.iter().map(|&byte| if byte.is_ascii_control() { b' ' } else { byte });
        self.board_texts.extend((!text.is_empty()).then(|| (place, plain.collect())));
    }

    /// Adds what `other` knows, and returns whether it had a label or a board text that gave way.
    pub fn absorb(&mut self, other: Entry) -> bool {
        let mut disagrees = self.appraisal.contradicts(other.appraisal);
        self.appraisal = self.appraisal.merged(other.appraisal);
        let holds = |whole: &[u8], part: &[u8]| {
            part.is_empty() || whole.windows(part.len()).any(|window| window == part)
        };
        if holds(&other.comment, &self.comment) {
            self.comment = other.comment;
        } else if !holds(&self.comment, &other.comment) {
            self.comment.extend([b"\n\n", &other.comment[..]].concat());
        }
        for (cell, text) in other.board_texts {
            match self.board_texts.iter().find(|own| own.0 == cell) {
                Some(own) => disagrees |= own.1 != text,
                None => self.board_texts.push((cell, text)),
            }
        }
        disagrees
    }

    /// Two writers' changes to one `base`. What only one of them changed is that one's.
    pub fn reconciled(base: &Entry, mut ours: Entry, mut theirs: Entry) -> Entry {
        fn settle<T: Clone + PartialEq>(base: &T, ours: &mut T, theirs: &mut T) {
            if ours == base {
                *ours = theirs.clone();
            } else if theirs == base {
                *theirs = ours.clone();
            }
        }
        settle(&base.appraisal, &mut ours.appraisal, &mut theirs.appraisal);
        settle(&base.comment, &mut ours.comment, &mut theirs.comment);
        settle(&base.board_texts, &mut ours.board_texts, &mut theirs.board_texts);
        ours.absorb(theirs);
        ours
    }
}
