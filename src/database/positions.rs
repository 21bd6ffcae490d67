//! The database in memory: the records of its file, and the changes that have been made since.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{Read, Write};
use std::path::Path;

use anyhow::Result;
use encoding_rs::{Encoding, UTF_8};

use super::appraisal::Appraisal;
use super::boards::BoardFilter;
use super::charset::{Charset, declaration_of_utf8, declared_by};
use super::entry::{Entry, FIELD_BYTES};
use super::file::{LZ4_FRAME, Packed};
use super::key::{self, Key, Oriented, board_of, in_file_order};
use super::label::Label;
use super::note::Note;
use crate::game::{Cell, Position, Rule, Size};

/// The key of the record that declares the encoding.
pub const CHARSET_KEY: [u8; 3] = [0; 3];
/// About what a change takes in memory, with its key and its place in the map.
#[cfg(feature = "tools")]
const BYTES_PER_CHANGE: usize = 160;

#[derive(Clone)]
pub struct Database {
    /// As the file was last read or written.
    pub(super) packed: Packed,
    /// What has changed since then. `None` is a deletion.
    pub(super) changes: BTreeMap<Key, Option<Vec<u8>>>,
    pub(super) charset: Charset,
    pub is_compressed: bool,
}

/// What a database says of one move.
pub struct Child {
    pub cell: Cell,
    /// The record of the position after it.
    pub entry: Option<Entry>,
    pub board_text: String,
}

fn declaring_record() -> Vec<u8> {
    [&[0; FIELD_BYTES][..], &declaration_of_utf8()].concat()
}

impl Database {
    /// With no position, and text in UTF-8.
    pub fn new() -> Database {
        Database::in_encoding(UTF_8)
    }

    /// Rapfi knows no declaration but that of UTF-8, so a code page goes undeclared, as in old files.
    pub fn in_encoding(encoding: &'static Encoding) -> Database {
        let (mut packed, encoding) = (Packed::default(), encoding.output_encoding());
        if encoding == UTF_8 {
            packed.push(&CHARSET_KEY, &declaring_record()).expect("it is small");
        }
        let charset =
            if encoding == UTF_8 { Charset::Declared(UTF_8) } else { Charset::Named(encoding) };
        Database { packed, changes: BTreeMap::new(), charset, is_compressed: true }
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

    /// `encoding` is for a file that declares none, or one that its text is not in. The records may
    /// take `max_bytes` of memory.
    pub fn read(
        input: impl Read,
        encoding: Option<&'static Encoding>,
        max_bytes: usize,
    ) -> Result<Database> {
        let (packed, is_compressed) = Packed::read(input, max_bytes)?;
        let charset = Charset::Presumed;
        let mut database = Database { packed, changes: BTreeMap::new(), charset, is_compressed };
        let fits = |encoding| database.texts().all(|text| Charset::Named(encoding).decodes(text));
        database.charset = match (database.declared_encoding(), encoding) {
            (Some(declared), None) => Charset::Declared(declared),
            (Some(declared), Some(_)) if fits(declared) => Charset::Declared(declared),
            (_, Some(named)) => Charset::Named(named.output_encoding()),
            (None, None) if fits(UTF_8) => Charset::Presumed,
            (None, None) => Charset::Unknown,
        };
        Ok(database)
    }

    /// Takes the text to be in `encoding`, unless the file declares its own.
    #[cfg(feature = "tools")]
    pub fn assume_encoding(&mut self, encoding: &'static Encoding) {
        if self.declared_encoding().is_none() {
            self.charset = Charset::Named(encoding.output_encoding());
        }
    }

    pub(super) fn declared_encoding(&self) -> Option<&'static Encoding> {
        declared_by(&self.get(&Key(CHARSET_KEY.to_vec()))?.comment)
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

    /// The encoding that its text is read in.
    pub fn encoding(&self) -> &'static Encoding {
        self.charset.encoding()
    }

    #[cfg(feature = "tools")]
    pub fn has_changes(&self) -> bool {
        !self.changes.is_empty()
    }

    /// About how many bytes of memory it takes.
    #[cfg(feature = "tools")]
    pub fn memory(&self) -> usize {
        self.packed.memory() + self.changes.len() * BYTES_PER_CHANGE
    }

    /// Every record in order, with the one that declares the encoding.
    pub(super) fn records(&self) -> impl Iterator<Item = (&[u8], &[u8])> {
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

    /// The text of each record that has more than ASCII.
    pub(super) fn texts(&self) -> impl Iterator<Item = &[u8]> {
        let texts = self.positions().filter_map(|(_, entry)| entry.get(FIELD_BYTES..));
        texts.filter(|text| !text.is_ascii())
    }

    pub fn entries(&self) -> impl Iterator<Item = (Key, Entry)> {
        self.positions().map(|(key, entry)| (Key(key.to_vec()), Entry::from_bytes(entry)))
    }

    pub fn len(&self) -> usize {
        self.positions().count()
    }

    #[cfg(feature = "tools")]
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
        boards.sort_by_key(|&(.., count)| Reverse(count));
        boards
    }

    /// The rules and boards that `filter` takes, the commonest first.
    pub fn boards_within(&self, filter: BoardFilter) -> Vec<(Rule, Size)> {
        let boards = self.boards().into_iter().map(|(rule, size, _)| (rule, size));
        boards.filter(|&board| filter.takes(board)).collect()
    }

    /// The commonest rule and board that `filter` takes or, if there is none, the one that it asks for.
    pub fn usual_board(&self, filter: BoardFilter) -> (Rule, Size) {
        let asked = (filter.rule.unwrap_or_default(), filter.size.unwrap_or(Size::DEFAULT));
        self.boards_within(filter).first().copied().unwrap_or(asked)
    }

    fn bytes_of(&self, key: &Key) -> Option<&[u8]> {
        self.changes.get(key).map_or_else(|| self.packed.get(&key.0), Option::as_deref)
    }

    pub fn contains(&self, key: &Key) -> bool {
        self.bytes_of(key).is_some()
    }

    pub fn get(&self, key: &Key) -> Option<Entry> {
        self.bytes_of(key).map(Entry::from_bytes)
    }

    /// As `get`, without reading the text.
    pub fn appraisal(&self, key: &Key) -> Option<Appraisal> {
        let bytes = self.bytes_of(key)?;
        Some(Entry::from_bytes(&bytes[..bytes.len().min(FIELD_BYTES)]).appraisal)
    }

    /// Sets or deletes one record and nothing else, and returns the old one. It fails, and changes
    /// nothing, if the text is too long.
    pub fn replace(&mut self, key: Key, entry: Option<Entry>) -> Result<Option<Entry>> {
        let old = self.get(&key);
        if old != entry {
            let bytes = entry.map(|entry| entry.to_bytes()).transpose()?;
            let is_ascii = bytes.as_ref().is_none_or(|bytes| bytes[FIELD_BYTES..].is_ascii());
            let is_utf8 = self.charset != Charset::Unknown && self.charset.encoding() == UTF_8;
            // Rapfi takes undeclared text to be in the local code page.
            if !is_ascii && is_utf8 && self.declared_encoding().is_none() {
                self.changes.insert(Key(CHARSET_KEY.to_vec()), Some(declaring_record()));
            }
            self.changes.insert(key, bytes);
        }
        Ok(old)
    }

    /// Adds the record if it is missing. It fails as `replace` does.
    pub fn update(&mut self, key: Key, edit: impl FnOnce(&mut Entry)) -> Result<()> {
        let old = self.get(&key);
        let mut entry = old.clone().unwrap_or_default();
        edit(&mut entry);
        if old.as_ref() == Some(&entry) {
            return Ok(());
        }
        let holds_nothing = entry == Entry::from_bytes(&[]);
        if entry.appraisal.label == Label::Null && !holds_nothing {
            entry.appraisal.label = Label::Undecided;
        }
        self.replace(key, Some(entry)).map(drop)
    }

    /// The moves that have a record or a board text, the best for the mover first.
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
        let mut children = Vec::from_iter(key::children(position).filter_map(child));
        children.sort_by_key(|child| {
            Reverse(child.entry.as_ref().map(|entry| entry.appraisal.move_rank(position.rule)))
        });
        Ok(children)
    }

    /// A text of one of its entries, trimmed, and with lines that end in `\n`. Bytes that do not
    /// decode are spelt out.
    pub fn decode(&self, text: &[u8]) -> String {
        self.charset.decode(text)
    }

    /// The position's comment, or an empty string.
    #[cfg(feature = "tools")]
    pub fn comment(&self, position: &Position) -> String {
        let entry = Key::of(position).ok().and_then(|key| self.get(&key));
        entry.map_or_else(String::new, |entry| self.decode(&entry.comment))
    }

    /// It fails, and changes nothing, for a text that is too long, or that the file's encoding cannot take.
    pub fn set_comment(&mut self, position: &Position, text: &str) -> Result<()> {
        let key = Key::of(position)?;
        let comment = self.charset.edited(&self.get(&key).unwrap_or_default().comment, text)?;
        self.update(key, |entry| entry.comment = comment)
    }

    /// An empty text removes the one that is there. It fails as `set_comment` does.
    pub fn set_board_text(&mut self, position: &Position, cell: Cell, text: &str) -> Result<()> {
        let own = Oriented::of(position)?;
        let texts = self.get(&own.key).unwrap_or_default().board_texts;
        let old = texts.iter().find(|(place, _)| own.matches(cell, *place));
        let text = self.charset.edited(old.map_or(&[], |(_, text)| text), text)?;
        self.update(own.key.clone(), |entry| {
            entry.board_texts.retain(|(place, _)| !own.matches(cell, *place));
            entry.set_board_text(own.to_key(cell), &text);
        })
    }

    /// What to tell the user, if some of the text does not decode.
    pub fn undecoded_note(&self) -> Option<Note> {
        let records = self.texts().filter(|text| !self.charset.decodes(text)).count();
        (records > 0)
            .then_some(Note::Undecoded { records, encoding: self.charset.encoding().name() })
    }
}
