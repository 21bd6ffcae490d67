//! The game as people know it: cells, colours, rules and a slow, obvious referee.
//!
//! This module is the oracle for the fast board and shares no logic with it.

#[cfg(feature = "session")]
mod clock;
mod foul;
mod notation;
mod opening;
mod position;
mod referee;
mod replay;
#[cfg(test)]
pub mod samples;
pub mod serde_text;
mod symmetry;

#[cfg(feature = "session")]
pub use clock::{GameClock, TimeControl};
pub use foul::{Foul, FoulKind};
pub use notation::{Moves, format_cells, normalised, parse_cells};
pub use opening::{Choice, NamedOpening, OpeningRule, SeatedGame, Step, Zone};
pub use position::{Position, Stone};
pub use referee::Verdict;
pub use replay::Game;
pub use symmetry::{Likeness, Symmetry};

pub use crate::terms::{Cell, Colour, Ending, Rule, Size};

serde_text::serde_as_text!(Cell, Moves, Rule, Size);
