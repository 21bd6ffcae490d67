//! What long jobs share: progress, interrupts, shards, and tables of text.

pub mod interrupt;
pub mod progress;
pub mod shard;
pub mod table;
