//! From records to a file's bytes, with notes of all that the format could not hold.

use std::borrow::Cow;

use anyhow::{Context, bail, ensure};
use encoding_rs::{Encoding, UTF_8};

use super::collection::Collection;
use super::contents::Content;
use super::encoding::{self, Decoding, TextOrigin, encoding_called};
use super::format::Format;
use super::formats::{move_list, pos, psq, renlib, sgf};
use super::merge;
use super::note::Note;
use super::tree::{Record, Rows};
use crate::error::{Error, Result, Setting};

/// A file's contents, ready to be saved.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Written {
    /// The whole file.
    pub bytes: Vec<u8>,
    /// What the format could not hold, or holds in another way, in English.
    pub notes: Vec<String>,
    /// The same notes as data, for a program that words them itself.
    pub typed_notes: Vec<Note>,
}

impl Collection {
    /// Writes as much as `format` can hold.
    ///
    /// SGF is always in UTF-8, and says so. The other formats declare no encoding, so their text is
    /// in the one that it was read in, unless the label of another `encoding` is given.
    ///
    /// Text that did not decode is never garbled. Its bytes are kept if the format allows, and
    /// otherwise the error is [`Error::NeedsSetting`].
    pub fn write(&self, format: Format, encoding: Option<&str>) -> Result<Written> {
        self.write_game(0, format, encoding)
    }

    /// As [`write`](Collection::write), but a format that holds one game gets `records[index]`.
    pub fn write_game(
        &self,
        index: usize,
        format: Format,
        encoding: Option<&str>,
    ) -> Result<Written> {
        let encoding = encoding.map(encoding_called).transpose()?;
        let mut typed_notes = Vec::new();
        let bytes = self.bytes(index, format, encoding, &mut typed_notes);
        let notes = typed_notes.iter().map(|note| note.worded(Setting::name)).collect();
        Ok(Written { bytes: bytes.map_err(Error::of_record)?, notes, typed_notes })
    }

    fn bytes(
        &self,
        index: usize,
        format: Format,
        encoding: Option<&'static Encoding>,
        notes: &mut Vec<Note>,
    ) -> anyhow::Result<Vec<u8>> {
        let chosen = self.records.get(index).context("there is no game to write")?;
        let (mut records, mut first) = (Cow::Borrowed(&self.records[..]), 0);
        if format.holds_one_game() && records.len() > 1 {
            let (written, games) = (self.number_of(index), self.games_in_file());
            notes.push(Note::OneGame { format, written, games });
            (records, first) = (Cow::Borrowed(std::slice::from_ref(chosen)), index);
        }
        // A manager records the illegal move that lost a game. Any format but psq would take it for damage.
        for index in (0..records.len()).filter(|_| format != Format::Psq) {
            if let Some(illegal) = records[index].illegal_move() {
                records.to_mut()[index].remove(illegal);
                let number = self.number_of(first + index);
                notes.push(Note::Lost(format!("game {number} is cut before its illegal move")));
            }
        }
        notes.extend(losses(&records, format));
        if let Some(other) = encoding.filter(|&other| format == Format::Sgf && other != UTF_8) {
            let name = other.name();
            notes.push(Note::Other(format!("SGF is always written in UTF-8, and not in {name}")));
        }
        let mut text = TextWriter::new(TextOrigin::of_all(&records), format, encoding);
        let bytes = match format {
            Format::Sgf => {
                let mut bytes = Vec::new();
                records
                    .iter()
                    .for_each(|record| bytes.append(&mut text.encode(&sgf::write(record))));
                bytes
            }
            Format::RenLib => {
                let (library, more) = merge::library(&records)?;
                notes.extend(more);
                renlib::write(&library, &mut |part| text.encode(part))
            }
            Format::Pos => pos::write(&merge::library(&records)?.0)?,
            Format::Psq => text.encode(&psq::write(&records[0])?),
            Format::MoveList => move_list::write(&records, notes)?.into_bytes(),
            _ => bail!("{format} can be read, but not written"),
        };
        notes.extend(text.finish()?);
        Ok(bytes)
    }
}

impl Record {
    /// SGF for keeping the record in, not for other programs. Unlike [`Collection::write`] it never
    /// refuses, since it also keeps the record's encoding and any bytes that did not decode.
    pub fn snapshot(&self) -> String {
        sgf::write_snapshot(self)
    }
}

/// What `records` hold that `format` has no place for.
fn losses(records: &[Record], format: Format) -> Vec<Note> {
    if format == Format::Sgf {
        return Vec::new();
    }
    let lost = Content::lost_in(format, records);
    let mut notes = Vec::from_iter((!lost.is_empty()).then_some(Note::CannotHold(format, lost)));
    let implied =
        format.implied_rule().filter(|&rule| records.iter().any(|one| one.rule != Some(rule)));
    notes.extend(implied.map(|rule| Note::RuleImplied(format, rule)));
    let other_rows = match format {
        Format::RenLib | Format::Pos => Rows::Top,
        _ => Rows::Bottom,
    };
    notes
        .extend(records.iter().any(|one| one.rows == other_rows).then_some(Note::Mirrored(format)));
    notes
}

/// Encodes the texts of one file, and remembers what the user must be told about them.
struct TextWriter {
    origin: TextOrigin,
    format: Format,
    encoding: &'static Encoding,
    restores_bytes: bool,
    has_undecoded: bool,
    lacks_characters: bool,
    is_ascii: bool,
}

impl TextWriter {
    fn new(origin: TextOrigin, format: Format, chosen: Option<&'static Encoding>) -> TextWriter {
        let encoding = match format {
            Format::Sgf => UTF_8,
            _ => chosen.unwrap_or(origin.encoding).output_encoding(),
        };
        // Bytes of an unknown encoding can stay as they are, but cannot be put into a chosen one.
        let keeps_unknown_bytes = origin.decoding == Decoding::Failed && chosen.is_none();
        let restores_bytes = format != Format::Sgf
            && encoding == origin.encoding
            && (origin.decoding == Decoding::Damaged || keeps_unknown_bytes);
        let (has_undecoded, lacks_characters, is_ascii) = (false, false, true);
        TextWriter {
            origin,
            format,
            encoding,
            restores_bytes,
            has_undecoded,
            lacks_characters,
            is_ascii,
        }
    }

    fn encode(&mut self, text: &str) -> Vec<u8> {
        let (bytes, lacks_characters) = encoding::encode(text, self.encoding, self.restores_bytes);
        self.has_undecoded |=
            self.origin.decoding != Decoding::Whole && encoding::has_spelt_bytes(text);
        self.lacks_characters |= lacks_characters;
        self.is_ascii &= text.is_ascii();
        bytes
    }

    fn finish(self) -> anyhow::Result<Vec<Note>> {
        let is_spelt_out = self.has_undecoded && !self.restores_bytes;
        ensure!(!is_spelt_out || !self.origin.is_unknown(), self.origin.refusal());
        let keeps_unknown_bytes = self.has_undecoded && self.origin.is_unknown();
        let is_utf8_library = self.format == Format::RenLib
            && self.encoding == UTF_8
            && !self.is_ascii
            && !keeps_unknown_bytes;
        let notes = [
            is_spelt_out.then(|| Note::BytesSpeltOut(self.origin.encoding.name())),
            self.lacks_characters.then(|| Note::LacksCharacters(self.encoding.name())),
            is_utf8_library.then_some(Note::Utf8Library),
        ];
        Ok(notes.into_iter().flatten().collect())
    }
}
