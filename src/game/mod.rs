//! The game as people know it: cells, colours, rules and a slow, obvious referee.
//!
//! This module is the oracle for the fast board and shares no logic with it.

mod cell;
mod colour;
mod position;
mod referee;
mod replay;
mod rule;
#[cfg(test)]
pub mod samples;

pub use cell::{Cell, Moves, Size, format_cells, parse_cells};
pub use colour::Colour;
pub use position::{Position, Stone};
pub use referee::Verdict;
pub use replay::{Ending, Game};
pub use rule::Rule;

crate::text::serde_as_text!(Cell, Moves, Rule, Size);
