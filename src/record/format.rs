//! The formats of records, and what each one implies.

use std::fmt;
use std::path::Path;

use crate::game::Rule;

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
    /// A link to our own board, gomocalc, Renju Note, Renju Portal or PlayOK that holds the moves.
    Link,
    /// Piskvork's `.rec`.
    Rec,
    /// The record of China's computer games contests, which begins with `{[C5]`.
    Contest,
}

impl Format {
    /// The format that a file of this name is written in, by its extension.
    pub fn for_writing(path: &Path) -> Option<Format> {
        match path.extension()?.to_string_lossy().to_ascii_lowercase().as_str() {
            "sgf" => Some(Format::Sgf),
            "lib" => Some(Format::RenLib),
            "pos" => Some(Format::Pos),
            "psq" => Some(Format::Psq),
            "txt" => Some(Format::MoveList),
            _ => None,
        }
    }

    /// The rule of a record that states none, if only renju programs use this format.
    pub(crate) fn implied_rule(self) -> Option<Rule> {
        use Format::*;
        matches!(self, RenLib | Pos | Bdt | Rif | Contest).then_some(Rule::Renju)
    }

    pub(crate) fn holds_one_game(self) -> bool {
        matches!(self, Format::Psq | Format::Pos)
    }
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
            Format::Rec => "a .rec file",
            Format::Contest => "a contest's record",
        })
    }
}
