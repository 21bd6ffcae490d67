//! A whole file: bytes in and records out, and the other way.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use encoding_rs::{Encoding, UTF_8};

use super::reading::{PastLimit, Reading};
use super::{
    Format, Record, Rows, bdt, contents, link, merge, move_list, pos, psq, renlib, rif, sav, sgf,
};
use crate::error::{Error, Result};
use crate::game::Size;

pub const MAX_FILE_BYTES: u64 = 256 << 20;
const LZ4_FRAME: [u8; 4] = [0x04, 0x22, 0x4d, 0x18];

/// The games of one file or one pasted text.
///
/// ```
/// use fivefold::{Collection, Format, ReadOptions};
///
/// let pasted = Collection::read("1. h8 h9 2. i8 {a good shape} i9 1-0".as_bytes(), &ReadOptions::new())?;
/// assert_eq!(pasted.records[0].move_count(), 4);
///
/// let library = pasted.write(Format::RenLib, None)?;
/// assert_eq!(library.notes, ["a RenLib library cannot hold the result"]);
/// let again = Collection::read(&library.bytes, &ReadOptions::new())?;
/// assert_eq!((again.format, again.records[0].move_count()), (Format::RenLib, 4));
/// # Ok::<(), fivefold::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Collection {
    /// Reading gives at least one.
    pub records: Vec<Record>,
    /// What it was read from.
    pub format: Format,
    /// What the user should be told: what was odd, and what could not be read.
    pub notes: Vec<String>,
    /// False if the file held text or moves that could not be read.
    pub is_whole: bool,
}

/// What a file may leave unsaid.
#[derive(Clone, Debug)]
pub struct ReadOptions {
    pub(super) encoding: Option<&'static Encoding>,
    pub(super) size: Size,
    pub(super) sgf_rows: Rows,
    name: PathBuf,
}

/// A file's contents, ready to be saved.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Written {
    /// The whole file.
    pub bytes: Vec<u8>,
    /// What the format could not hold, or holds in another way.
    pub notes: Vec<String>,
}

impl Default for ReadOptions {
    fn default() -> ReadOptions {
        ReadOptions::new()
    }
}

impl ReadOptions {
    /// Text is in the encoding that the file declares, or else in UTF-8. Nothing is guessed.
    pub fn new() -> ReadOptions {
        ReadOptions {
            encoding: None,
            size: Size::DEFAULT,
            sgf_rows: Rows::Top,
            name: PathBuf::new(),
        }
    }

    /// Decodes text by this label, such as `gbk` or `shift_jis`, whatever the file declares.
    pub fn with_encoding(self, label: &str) -> Result<ReadOptions> {
        Ok(ReadOptions { encoding: Some(encoding_called(label)?), ..self })
    }

    /// The board of a record that states none, in place of 15x15.
    pub fn with_size(self, size: Size) -> ReadOptions {
        ReadOptions { size, ..self }
    }

    /// Where row 1 is in an SGF file that does not say, in place of the top.
    pub fn with_sgf_rows(self, sgf_rows: Rows) -> ReadOptions {
        ReadOptions { sgf_rows, ..self }
    }

    /// The file's name. The content tells the format, but `.pos` files and the oldest libraries
    /// have no header.
    pub fn with_name(self, name: &Path) -> ReadOptions {
        ReadOptions { name: name.to_owned(), ..self }
    }
}

pub fn encoding_called(label: &str) -> Result<&'static Encoding> {
    Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
        Error::syntax("an encoding such as utf-8, gbk, big5, shift_jis or euc-kr", label)
    })
}

fn as_record_error(error: anyhow::Error) -> Error {
    Error::Record(format!("{error:#}"))
}

impl Collection {
    /// These records, to be written.
    pub fn new(records: Vec<Record>) -> Collection {
        Collection { records, format: Format::Sgf, notes: Vec::new(), is_whole: true }
    }

    /// Reads any [`Format`]. An error names the line or the byte. Damage after a whole game or
    /// variation is no error: what came before it is kept, with a note.
    pub fn read(bytes: &[u8], options: &ReadOptions) -> Result<Collection> {
        read(bytes, options).map_err(as_record_error)
    }

    /// All the games as one tree, in which games that begin alike share their moves. It fails if
    /// their boards differ.
    pub fn merged(&self) -> Result<Record> {
        let has_bottom = self.records.iter().any(|record| record.rows == Rows::Bottom);
        merge::tree(&self.records, if has_bottom { Rows::Bottom } else { Rows::Top })
            .map_err(as_record_error)
    }

    /// Writes as much as `format` can hold. Text is in UTF-8, unless the label of another
    /// `encoding` is given for a program that needs one; SGF is always in UTF-8, and says so.
    pub fn write(&self, format: Format, encoding: Option<&str>) -> Result<Written> {
        let encoding = encoding.map_or(Ok(UTF_8), encoding_called)?.output_encoding();
        write(&self.records, format, encoding).map_err(as_record_error)
    }
}

fn read(bytes: &[u8], options: &ReadOptions) -> anyhow::Result<Collection> {
    ensure!(bytes.len() as u64 <= MAX_FILE_BYTES, PastLimit(MAX_FILE_BYTES as usize, "bytes"));
    ensure!(
        !bytes.starts_with(&LZ4_FRAME),
        "it is compressed, as a position database is; name its file, or convert it to SGF"
    );
    let binary = Format::of_binary(bytes, &options.name);
    let declared = || match Encoding::for_bom(bytes) {
        Some((encoding, _)) => Some(encoding),
        None => sgf::declared_encoding(bytes).or_else(|| rif::declared_encoding(bytes)),
    };
    let encoding = options.encoding.or_else(|| binary.is_none().then(declared)?).unwrap_or(UTF_8);
    let mut reading = Reading::new(options, encoding);
    // Read so, a character's last byte may swallow the bracket after it, and with that a move.
    let looks_like_utf8 = || !bytes.is_ascii() && str::from_utf8(bytes).is_ok();
    if options.encoding.is_none() && encoding != UTF_8 && looks_like_utf8() {
        let name = encoding.name();
        reading.note_loss(format!(
            "it is read as {name}, which it declares, but is valid UTF-8 too; if text or moves are wrong, give --encoding utf-8"
        ));
    }
    let text = if binary.is_none() { reading.decode(bytes) } else { Cow::Borrowed("") };
    let text = text.trim_start_matches('\u{feff}');
    let format = binary.unwrap_or_else(|| Format::of_text(text));
    let outcome = match format {
        Format::RenLib => renlib::read(bytes, &mut reading),
        Format::Pos => pos::read(bytes, &mut reading),
        Format::Sgf => sgf::read(text, &mut reading),
        Format::Psq => psq::read(text, &mut reading),
        Format::Sav => sav::read(text, &mut reading),
        Format::Bdt => bdt::read(text, &mut reading),
        Format::Rif => rif::read(text, &mut reading),
        Format::Link => link::read(text, &mut reading),
        Format::MoveList => move_list::read(text, &mut reading),
    };
    let Reading { records, mut notes, is_whole, .. } = reading;
    let is_whole = match outcome {
        Ok(()) => is_whole,
        Err(error) if records.is_empty() || error.is::<PastLimit>() => match notes.first() {
            Some(note) if !is_whole => bail!("{error:#}; {note}"),
            _ => return Err(error),
        },
        Err(error) => {
            let moves: usize = records.iter().map(Record::move_count).sum();
            notes.push(format!(
                "{error:#}; the {moves} moves before that are read, and the rest is not"
            ));
            false
        }
    };
    ensure!(!records.is_empty(), "it holds no game");
    Ok(Collection { records, format, notes, is_whole })
}

fn write(
    records: &[Record],
    format: Format,
    encoding: &'static Encoding,
) -> anyhow::Result<Written> {
    let first = records.first().context("there is no game to write")?;
    let mut notes = Vec::new();
    let mut records = Cow::Borrowed(records);
    for index in (0..records.len()).filter(|_| format != Format::Psq) {
        if let Some(illegal) = contents::illegal_move(&records[index]) {
            records.to_mut()[index].remove(illegal);
            notes.push(format!("game {} is cut before its illegal move", index + 1));
        }
    }
    notes.extend(contents::losses(&records, format));
    let (mut is_plain, mut is_encoded) = (true, true);
    let mut encode = |text: &str| {
        let (bytes, _, is_unmappable) = encoding.encode(text);
        (is_plain, is_encoded) = (is_plain && text.is_ascii(), is_encoded && !is_unmappable);
        bytes.into_owned()
    };
    let bytes = match format {
        Format::Sgf => records.iter().map(sgf::write).collect::<String>().into_bytes(),
        Format::RenLib => renlib::write(&merge::library(&records)?, &mut encode),
        Format::Pos => pos::write(&merge::library(&records[..1])?)?,
        Format::Psq => encode(&psq::write(first)?),
        Format::MoveList => move_list::write(&records)?.into_bytes(),
        _ => bail!("{format} can be read, but not written"),
    };
    if !is_encoded {
        notes.push(format!(
            "{} lacks some characters, which are written as numbers",
            encoding.name()
        ));
    } else if !is_plain && encoding == UTF_8 && format == Format::RenLib {
        notes.push(
            "its text is UTF-8, while RenLib expects the local code page; --out-encoding names one"
                .into(),
        );
    }
    Ok(Written { bytes, notes })
}
