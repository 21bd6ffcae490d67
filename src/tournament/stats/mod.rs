//! Elo, ratings and the sequential test. The unit of evidence is the pair of games on one opening,
//! since its two results are far from independent.

mod elo;
mod ratings;
mod results;
mod sprt;
pub mod spsa;

pub use elo::Estimate;
pub use ratings::Ratings;
pub use results::Results;
pub use sprt::{Decision, Sprt};

#[cfg(test)]
mod tests;
