//! Learning from our own games: self-play, fitting the evaluator, tuning the search, and books.

mod basis;
pub mod book;
pub mod fit;
mod games;
mod samples;
pub mod selfplay;
pub mod tune;
