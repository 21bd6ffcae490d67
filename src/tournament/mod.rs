//! Bot-against-bot play between any Gomocup brains.
//!
//! Each folder uses only those before it:
//!
//! - `stats`: Elo, ratings, the sequential test and the optimiser.
//! - `plan`: what the user asked for, and who therefore plays whom.
//! - `journal`: what a tournament's folder remembers.
//! - `play`: the engines' processes, and the referee of one game.
//! - `report`: all that is rebuilt from the journal.
//! - `run`, `tune` and `check`: the three jobs that put these together.

pub mod check;
mod journal;
pub mod plan;
mod play;
pub mod report;
pub mod run;
pub mod stats;
pub mod tune;

pub use journal::file::read as read_journal;
pub use plan::units::Time;
#[cfg(any(test, fuzzing))]
pub use report::publish::render_journal;
pub use report::viewer::Viewer;
pub use stats::{Estimate, Results};
