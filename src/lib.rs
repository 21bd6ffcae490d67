//! A five-in-a-row engine that speaks the Gomocup protocol.
//!
//! The product is the two programs, `pbrain-fivefold` and `fivefold`; this library offers only
//! their entry points. Each module below uses only those above it.

// In order of dependency, which blank lines keep rustfmt from sorting.
mod text;

mod game;

mod simd;

mod board;

mod tactics;

mod eval;

mod search;

mod engine;

mod solver;

mod protocol;

mod record;

mod view;

mod batch;

mod tournament;

mod train;

mod study;

mod cli;

#[cfg(any(test, fuzzing))]
pub mod fuzz;

pub use cli::{brain_main, tools_main};
