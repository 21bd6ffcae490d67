//! The search's position. Every empty cell always knows what each colour would make by playing
//! there; tactics, move ordering and evaluation all read that.

mod class;
mod fouls;
mod line_code;
mod lines;
mod patterns;
mod plane;
mod rays;
mod rules;
mod shape;
mod square;
mod state;
mod states;
mod table;
mod tally;
#[cfg(test)]
mod tests;

pub use class::Class;
pub use lines::{Cross, Lines};
pub(crate) use rules::with_rules;
pub use rules::{Caro, Freestyle, Renju, Rules, Standard};
pub use shape::{FoulRisk, Shape, Threat, foul_risk};
pub use square::{DIRECTIONS, PAD, SQUARES, STEPS, STRIDE, Square, SquareSet, set_bits};
#[cfg(feature = "tools")]
pub use state::position_hash;
pub use state::{Board, MAX_PLY, MoveShapes, hash_key, stone_key};
pub use states::{LineState, LineStates, StateLookup, View};
pub use table::filled;
pub use tally::{TallyTables, Threats};
