//! Positions with their results, scores and comments, as Rapfi and Yixin-Board keep them.
//!
//! The search knows nothing of this module: a database only picks or bans moves at the root.

mod appraisal;
mod boards;
mod book;
mod branch;
mod csv;
mod entry;
mod file;
mod from_trees;
mod grow;
mod key;
#[cfg(feature = "tools")]
pub mod store;
#[cfg(test)]
mod tests;
mod to_trees;

use std::collections::BTreeMap;
use std::io::{Read, Write};
use std::path::Path;

use anyhow::Result;
use encoding_rs::{Encoding, UTF_8};

pub use self::appraisal::{Appraisal, Bound, Label};
pub use self::boards::BoardFilter;
pub use self::book::Advice;
pub use self::csv::CSV_HEADER;
use self::entry::BREAK;
pub use self::entry::Entry;
use self::file::{LZ4_FRAME, Packed};
pub use self::file::{MAX_BYTES, TooLarge};
pub use self::grow::Growth;
pub use self::key::{Key, rule_number};
use self::key::{Oriented, board_of, in_file_order};
use crate::game::{Cell, Position, Rule, Size};

/// The key of the record that declares the encoding, and what its text begins with.
const CHARSET_KEY: [u8; 3] = [0; 3];
const CHARSET: &[u8] = b"charset=\"";

#[derive(Clone)]
pub struct Database {
    /// As the file was last read or written.
    packed: Packed,
    /// Since then. `None` is a deletion.
    changes: BTreeMap<Key, Option<Vec<u8>>>,
    encoding: &'static Encoding,
    pub is_compressed: bool,
}

/// What a database says of one move.
pub struct Child {
    pub cell: Cell,
    /// Of the position after it.
    pub entry: Option<Entry>,
    pub board_text: String,
}

fn dispute_note(positions: usize) -> Option<String> {
    let kept = "a proof's is kept, or else the first";
    (positions > 0)
        .then(|| format!("at {positions} positions the labels or board texts disagree; {kept}"))
}

impl Database {
    /// With no position, and text in UTF-8.
    pub fn new() -> Database {
        let mut packed = Packed::default();
        packed.push(&CHARSET_KEY, &[&[0; 5], CHARSET, b"UTF-8\""].concat()).expect("it is small");
        Database { packed, changes: BTreeMap::new(), encoding: UTF_8, is_compressed: true }
    }

    /// A plain file has no header, so its name or its first record must tell.
    pub fn recognises(head: &[u8], name: &Path) -> bool {
        head.starts_with(&LZ4_FRAME)
            || head.get(4..9) == Some(&[3, 0, 0, 0, 0])
            || Database::is_named(name)
    }

    pub fn is_named(path: &Path) -> bool {
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("db"))
    }

    /// Text is in `encoding`, or else in the one that the file declares, or else in UTF-8.
    pub fn read(
        input: impl Read,
        encoding: Option<&'static Encoding>,
        room: usize,
    ) -> Result<Database> {
        let (packed, is_compressed) = Packed::read(input, room)?;
        let declared = packed.get(&CHARSET_KEY).map(Entry::from_bytes).and_then(|entry| {
            let label = entry.comment.strip_prefix(CHARSET)?.split(|&byte| byte == b'"').next()?;
            Encoding::for_label_no_replacement(label)
        });
        let encoding = encoding.or(declared).unwrap_or(UTF_8).output_encoding();
        Ok(Database { packed, changes: BTreeMap::new(), encoding, is_compressed })
    }

    /// Hands the whole file to `save`. Only if that succeeds does it count as having no changes.
    pub fn write(
        &mut self,
        save: impl FnOnce(&dyn Fn(&mut dyn Write) -> std::io::Result<()>) -> Result<()>,
    ) -> Result<()> {
        let mut packed = Packed::default();
        self.records().try_for_each(|(key, entry)| packed.push(key, entry))?;
        save(&|output| packed.write(output, self.is_compressed))?;
        (self.packed, self.changes) = (packed, BTreeMap::new());
        Ok(())
    }

    pub fn has_changes(&self) -> bool {
        !self.changes.is_empty()
    }

    pub fn encoding(&self) -> &'static Encoding {
        self.encoding
    }

    /// In bytes, without the changes.
    pub fn memory(&self) -> usize {
        self.packed.memory()
    }

    /// Every record in order, with the one that declares the encoding.
    fn records(&self) -> impl Iterator<Item = (&[u8], &[u8])> {
        let (mut packed, mut changes) =
            (self.packed.records().peekable(), self.changes.iter().peekable());
        let merged = std::iter::from_fn(move || {
            let is_first = |(key, _): &(&[u8], &[u8])| {
                changes.peek().is_none_or(|(changed, _)| in_file_order(key, &changed.0).is_lt())
            };
            if let Some((key, entry)) = packed.next_if(is_first) {
                return Some((key, Some(entry)));
            }
            let (Key(changed), entry) = changes.next()?;
            packed.next_if(|(key, _)| key == changed);
            Some((changed, entry.as_deref()))
        });
        merged.filter_map(|(key, entry)| Some((key, entry?)))
    }

    /// Each position's record, in the order of the file.
    fn positions(&self) -> impl Iterator<Item = (&[u8], &[u8])> {
        self.records().filter(|(key, _)| *key != CHARSET_KEY)
    }

    pub fn entries(&self) -> impl Iterator<Item = (Key, Entry)> {
        self.positions().map(|(key, entry)| (Key(key.to_vec()), Entry::from_bytes(entry)))
    }

    pub fn len(&self) -> usize {
        self.positions().count()
    }

    pub fn is_empty(&self) -> bool {
        self.positions().next().is_none()
    }

    /// Each rule and board that we play, with its number of records, the commonest first.
    pub fn boards(&self) -> Vec<(Rule, Size, usize)> {
        let mut boards: Vec<(Rule, Size, usize)> = Vec::new();
        for (rule, size) in self.positions().filter_map(|(key, _)| board_of(key)) {
            match boards.last_mut().filter(|last| (last.0, last.1) == (rule, size)) {
                Some(last) => last.2 += 1,
                None => boards.push((rule, size, 1)),
            }
        }
        boards.sort_by_key(|&(.., count)| std::cmp::Reverse(count));
        boards
    }

    /// Those of them that `filter` takes.
    pub fn boards_within(&self, filter: BoardFilter) -> Vec<(Rule, Size)> {
        let boards = self.boards().into_iter().map(|(rule, size, _)| (rule, size));
        boards.filter(|&board| filter.takes(board)).collect()
    }

    /// The commonest of those, or else the one that `filter` asks for.
    pub fn usual_board(&self, filter: BoardFilter) -> (Rule, Size) {
        let asked = (filter.rule.unwrap_or_default(), filter.size.unwrap_or(Size::DEFAULT));
        self.boards_within(filter).first().copied().unwrap_or(asked)
    }

    fn bytes_of(&self, key: &Key) -> Option<&[u8]> {
        self.changes.get(key).map_or_else(|| self.packed.get(&key.0), Option::as_deref)
    }

    pub fn get(&self, key: &Key) -> Option<Entry> {
        self.bytes_of(key).map(Entry::from_bytes)
    }

    /// Adds the record if it is missing. It fails, and changes nothing, if the text grows too long.
    pub fn update(&mut self, key: Key, edit: impl FnOnce(&mut Entry)) -> Result<()> {
        let old = self.get(&key);
        let mut entry = old.clone().unwrap_or_default();
        edit(&mut entry);
        if old.as_ref() != Some(&entry) {
            self.changes.insert(key, Some(entry.to_bytes()?));
        }
        Ok(())
    }

    pub fn remove(&mut self, key: Key) {
        if self.bytes_of(&key).is_some() {
            self.changes.insert(key, None);
        }
    }

    /// The moves that have a record or a board text, row by row.
    pub fn children(&self, position: &Position) -> Result<Vec<Child>> {
        let own = Oriented::of(position)?;
        let texts = self.get(&own.key).map_or_else(Vec::new, |entry| entry.board_texts);
        let child = |(cell, after): (Cell, Oriented)| {
            let text = texts.iter().find(|(place, _)| own.matches(cell, *place));
            let (entry, board_text) =
                (self.get(&after.key), text.map(|(_, text)| self.decode(text)));
            (entry.is_some() || board_text.is_some()).then(|| Child {
                cell,
                entry,
                board_text: board_text.unwrap_or_default(),
            })
        };
        Ok(key::children(position).filter_map(child).collect())
    }

    /// An empty text removes the one that is there.
    pub fn set_board_text(&mut self, position: &Position, cell: Cell, text: &str) -> Result<()> {
        let (own, text) = (Oriented::of(position)?, self.encode(text));
        self.update(own.key.clone(), |entry| {
            entry.board_texts.retain(|(place, _)| !own.matches(cell, *place));
            entry.set_board_text(own.to_key(cell), &text);
        })
    }

    /// With lines that end in `\n`, and trimmed.
    pub fn decode(&self, text: &[u8]) -> String {
        let text = self.encoding.decode_without_bom_handling(text).0;
        text.replace("\r\n", "\n").replace(['\r', char::from(BREAK)], "\n").trim().to_owned()
    }

    pub fn encode(&self, text: &str) -> Vec<u8> {
        self.encoding.encode(&text.replace('\0', "")).0.into_owned()
    }

    /// What to tell the user, if some of the text is not in the encoding that it is read as.
    pub fn encoding_note(&self) -> Option<String> {
        let decodes = |text: &[u8]| !self.encoding.decode_without_bom_handling(text).1;
        let is_whole = self.positions().all(|(_, entry)| entry.get(5..).is_none_or(decodes));
        (!is_whole)
            .then(|| crate::record::Note::Undecoded(self.encoding.name()).worded(|_| "--encoding"))
    }

    /// Adds all of `other`, and returns what the user should be told.
    pub fn absorb(&mut self, other: &Database) -> Result<Vec<String>> {
        let mut disputes = 0;
        for (key, entry) in other.entries() {
            disputes += usize::from(self.absorb_entry(key, other.recoded(entry, self.encoding))?);
        }
        Ok(Vec::from_iter(dispute_note(disputes)))
    }

    fn absorb_entry(&mut self, key: Key, entry: Entry) -> Result<bool> {
        let (is_new, mut disagrees) = (self.bytes_of(&key).is_none(), false);
        self.update(key, |own| if is_new { *own = entry } else { disagrees = own.absorb(entry) })?;
        Ok(disagrees)
    }

    fn recoded(&self, mut entry: Entry, encoding: &'static Encoding) -> Entry {
        let texts = entry.board_texts.iter_mut().map(|(_, text)| text).chain([&mut entry.comment]);
        for text in texts.filter(|_| encoding != self.encoding) {
            *text =
                encoding.encode(&self.encoding.decode_without_bom_handling(text).0).0.into_owned();
        }
        entry
    }

    /// Puts our changes on top of `newer`, which is the file as it is now. Returns whether another
    /// writer had changed that.
    pub fn rebase(&mut self, newer: Database) -> Result<bool> {
        if newer.packed == self.packed {
            return Ok(false);
        }
        let mut changes = BTreeMap::new();
        for (key, ours) in &self.changes {
            let (base, theirs) = (self.packed.get(&key.0), newer.packed.get(&key.0));
            let kept = match (ours, theirs) {
                (Some(ours), Some(theirs)) if Some(theirs) != base => {
                    let base = base.map(Entry::from_bytes).unwrap_or_default();
                    let [ours, theirs] = [ours, theirs].map(Entry::from_bytes);
                    Some(Entry::reconciled(&base, ours, theirs).to_bytes()?)
                }
                // What the other has worked on since is not ours to delete.
                (None, _) if theirs != base => continue,
                _ => ours.clone(),
            };
            changes.insert(key.clone(), kept);
        }
        (self.packed, self.changes) = (newer.packed, changes);
        Ok(true)
    }
}
