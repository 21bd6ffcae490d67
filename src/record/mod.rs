//! Game records and opening files, in the forms that other programs read and write.

pub mod openings;
mod psq;
mod replay;
mod sgf;
mod writers;

pub use replay::{Record, Replay};

use crate::game::{Cell, Colour, Rule, Size};

/// A game, as the writers need it.
pub struct Export<'a> {
    pub number: u64,
    pub rule: Rule,
    pub size: Size,
    /// Black's, then White's. Each is one line of any text.
    pub names: [&'a str; 2],
    pub moves: &'a [Cell],
    /// In milliseconds, for the last so many moves: the opening has none.
    pub times: &'a [u64],
    pub winner: Option<Colour>,
    /// `None` while the game is open.
    pub reason: Option<&'a str>,
}
