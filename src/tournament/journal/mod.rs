//! What a tournament's folder remembers: its games, its engines and its book.
//!
//! A game is known by its two engines' names, its opening and its colours. Nothing depends on the
//! order of a list, so engines can come, go and be renamed between two runs.

pub mod entry;
pub mod file;
pub mod folder;
pub mod history;
pub mod played;
pub mod revision;
pub mod roster;
pub mod version_1;
