//! Learning from our own games: self-play, fitting the evaluator, tuning the search, and books.

mod basis;
pub mod book;
pub mod calibrate;
pub mod fit;
pub mod games;
pub mod samples;
pub mod selfplay;
pub mod tune;
