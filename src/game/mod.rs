//! The game as people know it: cells, colours, rules and a slow, obvious referee.
//!
//! This module is the oracle for the fast board and shares no logic with it.

mod cell;
#[cfg(feature = "session")]
mod clock;
mod colour;
mod foul;
mod opening;
mod position;
mod referee;
mod replay;
mod rule;
#[cfg(test)]
pub mod samples;
pub mod serde_text;
mod symmetry;

pub use cell::{Cell, Moves, Size, format_cells, normalised, parse_cells};
#[cfg(feature = "session")]
pub use clock::{GameClock, TimeControl};
pub use colour::Colour;
pub use foul::{Foul, FoulKind};
pub use opening::{Choice, NamedOpening, OpeningRule, SeatedGame, Step, Zone};
pub use position::{Position, Stone};
pub use referee::Verdict;
pub use replay::{Ending, Game};
pub use rule::Rule;
pub use symmetry::Likeness;
#[cfg(feature = "session")]
pub use symmetry::Symmetry;

serde_text::serde_as_text!(Cell, Moves, Rule, Size);
