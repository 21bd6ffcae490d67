//! Proves the wins at the leaves of a large proof: those that a short search can find.
//!
//! Most leaves differ from one that is proved already only by a stone or two of the defender's. So each
//! win is kept with its zone, which settles the far stones at once, and is replayed for the others.

mod glance;
mod hints;
mod known_wins;
mod prover;
mod recent;
mod replay;
#[cfg(test)]
mod tests;
mod zone;

pub use prover::{Defences, LEAF_NODES, LeafProver, ShouldStop};
pub use zone::{Win, hash_without_remote_stones, is_remote};
