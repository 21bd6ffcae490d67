//! Proves that one side wins a position against every defence, and checks such a proof.
//!
//! The file holds the winner's quiet moves, and the threats and replies that lead to them. Every
//! other reply is left to the [leaf prover](crate::solver::leaf::LeafProver), which proves it lost again.

mod check;
mod cost;
mod gap;
mod graph;
mod index;
mod killers;
mod progress;
mod prove;
mod records;
mod replies;
mod search;
mod tasks;
#[cfg(test)]
mod tests;
mod unstored;
mod workers;

pub use check::check;
pub use gap::Gap;
pub use progress::{Progress, Stage};
pub use records::labelled_winner;
pub use search::Prover;
pub use workers::Workers;
