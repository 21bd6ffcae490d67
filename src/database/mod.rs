//! Positions with their results, scores and comments, as Rapfi and Yixin-Board keep them.
//!
//! The search knows nothing of this module: a database only picks or bans moves at the root.

// What a record is made of.
mod appraisal;
mod charset;
mod entry;
mod key;
mod label;
mod value;

// The database, in memory and in its file.
mod boards;
mod file;
mod note;
mod positions;
#[cfg(feature = "files")]
pub mod store;

// What is done with one.
mod book;
mod copy;
mod delete;
mod grow;
mod learn;
mod merge;
#[cfg(feature = "tools")]
pub mod proof;

// Other formats.
mod from_trees;
mod library_label;
mod property;
#[cfg(feature = "tools")]
mod table;
mod to_trees;

#[cfg(test)]
mod tests;

pub use self::appraisal::{Appraisal, Bound};
pub use self::boards::BoardFilter;
pub use self::book::Advice;
pub use self::entry::Entry;
pub use self::file::{MAX_BYTES, TooLarge};
pub use self::from_trees::Labels;
pub use self::grow::Growth;
pub use self::key::{Key, rule_number};
pub use self::label::Label;
pub use self::note::Note;
pub use self::positions::{Child, Database};
pub use self::value::Value;
