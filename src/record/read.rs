//! From a file's bytes to its records: unpacking, the encoding, the format, and what was left out.

use std::borrow::Cow;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, anyhow, bail, ensure};
use encoding_rs::{Encoding, UTF_8};

use super::collection::Collection;
use super::encoding::TextOrigin;
use super::format::Format;
use super::formats::{bdt, contest, link, move_list, pos, psq, rec, renlib, rif, sav, sgf};
use super::note::Note;
use super::options::ReadOptions;
use super::reading::{Damage, PastLimit, Reading, Sink, filled_lines};
use super::tree::Record;
use crate::error::{Error, Result, Setting, start_of};

/// The limit holds for a compressed file after it is unpacked, too.
pub const MAX_FILE_BYTES: u64 = 256 << 20;
const GZIP: &[u8] = b"\x1f\x8b\x08";
const LZ4_FRAME: &[u8] = b"\x04\x22\x4d\x18";
/// How zip, RAR, 7z, xz and Zstandard files begin.
const OTHER_ARCHIVES: [&[u8]; 5] =
    [b"PK\x03\x04", b"Rar!\x1a\x07", b"7z\xbc\xaf\x27\x1c", b"\xfd7zXZ\0", b"\x28\xb5\x2f\xfd"];

impl Collection {
    /// Reads any [`Format`], also if it is compressed with gzip. An error names the line or the byte.
    /// A damaged game or variation is no error if something else can be read: it is left out, and a
    /// note counts what is.
    pub fn read(bytes: &[u8], options: &ReadOptions) -> Result<Collection> {
        unpack_and_read(bytes, options, None).map_err(Error::of_record)
    }

    /// As `read`, but each game goes to `sink` in its turn, and the collection has only the notes
    /// and the games' numbers. After an error, the games that `sink` got must not be used.
    pub(crate) fn read_into(bytes: &[u8], options: &ReadOptions, sink: Sink) -> Result<Collection> {
        unpack_and_read(bytes, options, Some(sink)).map_err(Error::of_record)
    }
}

fn unpack_and_read(
    bytes: &[u8],
    options: &ReadOptions,
    sink: Option<Sink>,
) -> anyhow::Result<Collection> {
    match bytes.starts_with(GZIP) {
        true => read(&gunzip(bytes)?, &options.name.with_extension(""), options, sink),
        false => read(bytes, &options.name, options, sink),
    }
}

fn gunzip(bytes: &[u8]) -> anyhow::Result<Vec<u8>> {
    let mut unpacked = Vec::new();
    let mut decoder = flate2::bufread::MultiGzDecoder::new(bytes).take(MAX_FILE_BYTES + 1);
    decoder.read_to_end(&mut unpacked).context("its gzip compression is damaged or cut short")?;
    Ok(unpacked)
}

fn read(
    bytes: &[u8],
    name: &Path,
    options: &ReadOptions,
    sink: Option<Sink>,
) -> anyhow::Result<Collection> {
    ensure!(bytes.len() as u64 <= MAX_FILE_BYTES, PastLimit(MAX_FILE_BYTES as usize, "bytes"));
    let is_named_as_database = name.extension().is_some_and(|it| it.eq_ignore_ascii_case("db"));
    ensure!(
        !bytes.starts_with(LZ4_FRAME) && !is_named_as_database,
        "it looks like a position database, which opens only as a file of its own; undo any gzip \
         compression and name that file, or convert it to SGF"
    );
    ensure!(
        !OTHER_ARCHIVES.iter().chain([&GZIP]).any(|magic| bytes.starts_with(magic)),
        "it is an archive; unpack it first"
    );
    let binary = binary_format(bytes, name);
    let declared = binary.is_none().then(|| declared_encoding(bytes)).flatten();
    let encoding = options.encoding.or(declared).unwrap_or(UTF_8);
    let mut reading = Reading::new(options, encoding);
    // Files declare UTF-8 falsely, and declare a code page while they are in UTF-8.
    let is_also_utf8 = || !bytes.is_ascii() && str::from_utf8(bytes).is_ok();
    let is_known = options.encoding.is_some() || encoding != UTF_8 && !is_also_utf8();
    let may_be_utf8 = !is_known && encoding != UTF_8;
    if may_be_utf8 {
        reading.has_loss = true;
        reading.note(Note::AlsoUtf8(encoding.name()));
    }
    let text = if binary.is_none() { reading.decode(bytes)? } else { Cow::Borrowed("") };
    let text = text.trim_start_matches('\u{feff}');
    let format = binary.unwrap_or_else(|| text_format(text));
    if format == Format::Sgf && may_be_utf8 && sgf::lost_syntax_in_decoding(bytes, text) {
        let cause = format!(
            "it declares {0} but is valid UTF-8 too, and its moves may differ between the two; \
             name utf-8 or {0} as its encoding",
            encoding.name()
        );
        bail!(Error::NeedsSetting { cause, setting: Setting::Encoding });
    }
    let mut sink = sink.map(|sink| {
        move |mut record: Record| {
            options.decide_rule(&mut record, format.implied_rule());
            sink(record)
        }
    });
    reading.sink = sink.as_mut().map(|sink| sink as Sink);
    let outcome = match format {
        Format::RenLib => renlib::read(bytes, &mut reading),
        Format::Pos => pos::read(bytes, &mut reading),
        Format::Sgf => sgf::read(text, &mut reading),
        Format::Psq => psq::read(text, &mut reading),
        Format::Rec => rec::read(text, &mut reading),
        Format::Sav => sav::read(text, &mut reading),
        Format::Bdt => bdt::read(text, &mut reading),
        Format::Rif => rif::read(text, &mut reading),
        Format::Contest => contest::read(text, &mut reading),
        Format::Link => link::read(text, &mut reading),
        Format::MoveList => move_list::read(text, &mut reading),
    };
    let is_broken = outcome.is_err() || reading.has_loss || reading.damage.first.is_some();
    if format == Format::Sgf
        && reading.has_undecoded
        && !is_known
        && sgf::may_be_misparsed(bytes, is_broken)
    {
        let cause = format!(
            "some of its text is not {}, and in another encoding a \\ or a ] in it is half of a character, \
             so its moves cannot be read safely",
            encoding.name()
        );
        bail!(Error::NeedsSetting { cause, setting: Setting::Encoding });
    }
    let is_named_code_page = options.encoding.is_some_and(Encoding::is_ascii_compatible);
    if is_named_code_page && reading.has_undecoded && reading.is_valid_utf8 {
        bail!(
            "its text is valid UTF-8, and would be garbled as {}; name no encoding for it, and first \
             convert any other input that needs one to SGF",
            encoding.name()
        );
    }
    let origin = TextOrigin::new(encoding, is_known, reading.has_undecoded).of_file(bytes);
    collect(reading, outcome, format, origin)
}

/// What was read, with its notes, or the first error if nothing was.
fn collect(
    reading: Reading,
    outcome: anyhow::Result<()>,
    format: Format,
    origin: TextOrigin,
) -> anyhow::Result<Collection> {
    let games = reading.games();
    let Reading {
        options, mut records, sink, taken, notes, damage, has_loss, has_undecoded, ..
    } = reading;
    let Damage { games: gaps, variations, first } = damage;
    let undecoded = has_undecoded.then(|| Note::Undecoded(origin.encoding.name()));
    let is_past_limit = outcome.as_ref().is_err_and(|error| error.is::<PastLimit>());
    // A list of moves states no board, so a move off it may mean that the board is the wrong one.
    let may_need_size = |error: &anyhow::Error| {
        format == Format::MoveList && options.size.is_none() && is_off_board(error)
    };
    if games == 0 || is_past_limit {
        let damage = first.filter(|_| !is_past_limit).map(|(error, _)| error);
        let error = damage.or(outcome.err()).unwrap_or_else(|| anyhow!("it holds no game"));
        return Err(match undecoded {
            Some(note) => {
                let cause = format!("{error:#}; {note}");
                Error::NeedsSetting { cause, setting: Setting::Encoding }.into()
            }
            None if may_need_size(&error) => {
                Error::NeedsSetting { cause: format!("{error:#}"), setting: Setting::Size }.into()
            }
            None => error,
        });
    }
    if let Some((error, _)) = first.as_ref().filter(|(error, _)| may_need_size(error))
        && gaps.len() > games
    {
        let cause =
            format!("most of its games do not fit the board, and it states none: {error:#}");
        bail!(Error::NeedsSetting { cause, setting: Setting::Size });
    }
    let is_one_game = games + gaps.len() == 1;
    let damaged = first.map(|(error, game)| {
        let game = if is_one_game { String::new() } else { format!("game {game}: ") };
        Note::Damaged { games: gaps.len(), variations, first: format!("{game}{error:#}") }
    });
    let stopped = outcome.err().map(|error| {
        let moves = taken.1 + records.iter().map(Record::move_count).sum::<usize>();
        Note::Stopped { cause: format!("{error:#}"), moves }
    });
    if let Some(sink) = sink {
        records.drain(..).for_each(sink);
    }
    for record in &mut records {
        // A snapshot has said for itself where its text came from.
        if record.text_origin == TextOrigin::OWN {
            record.text_origin = origin;
        }
        options.decide_rule(record, format.implied_rule());
    }
    let losses = Vec::from_iter([undecoded, damaged, stopped].into_iter().flatten());
    let is_whole = !has_loss && losses.is_empty();
    let mut collection = Collection { format, is_whole, gaps, ..Collection::new(records) };
    losses.into_iter().chain(notes).for_each(|note| collection.add_note(note));
    Ok(collection)
}

fn is_off_board(error: &anyhow::Error) -> bool {
    matches!(error.downcast_ref(), Some(Error::AtMove { cause, .. }) if matches!(**cause, Error::OffBoard(..)))
}

fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    match Encoding::for_bom(bytes) {
        Some((encoding, _)) => Some(encoding),
        None => sgf::declared_encoding(bytes).or_else(|| rif::declared_encoding(bytes)),
    }
}

/// The formats that are not text. A name only helps where a file has no header.
fn binary_format(bytes: &[u8], name: &Path) -> Option<Format> {
    let named = Format::for_writing(name);
    if renlib::recognises(bytes, named == Some(Format::RenLib)) {
        Some(Format::RenLib)
    } else {
        pos::recognises(bytes, named == Some(Format::Pos)).then_some(Format::Pos)
    }
}

fn text_format(text: &str) -> Format {
    let first = filled_lines(text).next().map_or("", |(_, line)| line);
    let is_psq = start_of(first).to_ascii_lowercase().contains("piskvorky");
    match () {
        _ if is_psq && !first.starts_with(['(', '#']) => Format::Psq,
        _ if first.starts_with('<') && rif::recognises(text) => Format::Rif,
        _ if bdt::recognises(first) && !first.starts_with('(') => Format::Bdt,
        _ if sgf::first_tree(text).is_some() => Format::Sgf,
        _ if contest::recognises(text) => Format::Contest,
        _ if link::recognises(text) => Format::Link,
        _ if sav::recognises(text) => Format::Sav,
        _ if rec::recognises(text) => Format::Rec,
        _ => Format::MoveList,
    }
}
