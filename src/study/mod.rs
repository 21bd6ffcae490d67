//! Reviews, the opening explorer and puzzles, as data. Nothing here draws or prints.

mod annotate;
mod explain;
mod explorer;
#[cfg(feature = "session")]
pub mod json;
mod kind;
#[cfg(feature = "tools")]
pub mod many;
pub mod prover;
mod puzzles;
mod review;
#[cfg(test)]
mod tests;

pub use explain::{Cause, Explanation};
pub use explorer::{
    Continuation, Departure, Departures, Exploration, Explorer, GameFilter, GameId, ListedGame,
    Repertoire, Tally,
};
pub use kind::MistakeKind;
pub use puzzles::{Hint, Judgement, Puzzle, Refutation, Task};
pub use review::{Fault, Review, ReviewedMove};
