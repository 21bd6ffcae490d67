//! The formats, and how a file's content tells them apart.

use std::fmt;
use std::path::Path;

use super::{bdt, link, pos, renlib, sav, sgf};
use crate::io::text;

/// A format of game records. All can be read, and those that say so can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// SGF, which holds everything. It can be written.
    Sgf,
    /// A RenLib library: one tree on 15x15, with comments and labels. It can be written.
    RenLib,
    /// RenLib's `.pos`: one line on 15x15. It can be written.
    Pos,
    /// Piskvork's psq: one game with its players and times. It can be written.
    Psq,
    /// Moves by name, as people type and paste them, and PlayOK's records. It can be written.
    MoveList,
    /// Yixin-Board's `.sav`.
    Sav,
    /// ShowRenju's `.bdt`.
    Bdt,
    /// RenjuNet's database, `.rif`.
    Rif,
    /// A link to our own board, gomocalc, Renju Portal or PlayOK that holds the moves.
    Link,
}

impl Format {
    /// The format that a file of this name is written in, by its extension.
    pub fn for_writing(path: &Path) -> Option<Format> {
        match extension(path).as_str() {
            "sgf" => Some(Format::Sgf),
            "lib" => Some(Format::RenLib),
            "pos" => Some(Format::Pos),
            "psq" => Some(Format::Psq),
            "txt" => Some(Format::MoveList),
            _ => None,
        }
    }

    /// The formats that are not text. A name only helps where a file has no header.
    pub(super) fn of_binary(bytes: &[u8], name: &Path) -> Option<Format> {
        let named = Format::for_writing(name);
        if renlib::recognises(bytes, named == Some(Format::RenLib)) {
            Some(Format::RenLib)
        } else {
            pos::recognises(bytes, named == Some(Format::Pos)).then_some(Format::Pos)
        }
    }

    pub(super) fn of_text(text: &str) -> Format {
        let first = text::lines(text).map(str::trim).find(|line| !line.is_empty()).unwrap_or("");
        let is_psq = crate::error::start_of(first).to_ascii_lowercase().contains("piskvorky");
        match () {
            _ if is_psq && !first.starts_with(['(', '#']) => Format::Psq,
            _ if first.starts_with('<') && super::rif::recognises(text) => Format::Rif,
            _ if bdt::recognises(first) && !first.starts_with('(') => Format::Bdt,
            _ if sgf::first_tree(text).is_some() => Format::Sgf,
            _ if link::recognises(text) => Format::Link,
            _ if sav::recognises(text) => Format::Sav,
            _ => Format::MoveList,
        }
    }
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Format::Sgf => "an SGF file",
            Format::RenLib => "a RenLib library",
            Format::Pos => "a .pos file",
            Format::Psq => "a psq file",
            Format::MoveList => "a list of moves",
            Format::Sav => "a .sav file",
            Format::Bdt => "a .bdt file",
            Format::Rif => "a RenjuNet database",
            Format::Link => "a link",
        })
    }
}
