//! Learning from our own games: self-play, fitting the evaluator, tuning the search, and books.

mod adam;
mod basis;
pub mod book;
pub mod calibrate;
mod duel;
pub mod fit;
pub mod games;
pub mod lessons;
pub mod network;
pub mod rounds;
pub mod samples;
pub mod selfplay;
pub mod tune;
