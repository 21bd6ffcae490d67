//! `fivefold tournament`: prepares every league, calls the roll, and plays the games that are missing.

mod event;
mod games;
mod league;
mod queue;

pub use event::run;
pub use league::Options;
