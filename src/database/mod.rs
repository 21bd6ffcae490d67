//! Positions with their results, scores and comments, as Rapfi and Yixin-Board keep them.
//!
//! The search knows nothing of this module: a database only picks or bans moves at the root.

// What a record is made of.
mod appraisal;
#[cfg(feature = "session")]
mod charset;
#[cfg(feature = "session")]
mod entry;
#[cfg(feature = "session")]
mod key;
mod label;
mod value;

// The database, in memory and in its file.
#[cfg(feature = "session")]
mod boards;
#[cfg(feature = "session")]
mod file;
#[cfg(feature = "session")]
mod note;
#[cfg(feature = "session")]
mod positions;
#[cfg(feature = "tools")]
pub mod store;

// What is done with one.
#[cfg(feature = "tools")]
mod absorb;
#[cfg(feature = "tools")]
mod book;
#[cfg(feature = "tools")]
mod copy;
#[cfg(feature = "session")]
mod delete;
#[cfg(feature = "tools")]
mod grow;
#[cfg(feature = "tools")]
mod learn;
#[cfg(feature = "session")]
mod merge;
#[cfg(feature = "tools")]
pub mod proof;

// Other formats.
#[cfg(feature = "session")]
mod from_trees;
#[cfg(feature = "session")]
mod library_label;
#[cfg(feature = "session")]
mod property;
#[cfg(feature = "tools")]
mod table;
#[cfg(feature = "session")]
mod to_trees;

#[cfg(test)]
mod tests;

pub use self::appraisal::Appraisal;
#[cfg(feature = "tools")]
pub use self::appraisal::Bound;
#[cfg(feature = "session")]
pub use self::boards::BoardFilter;
#[cfg(feature = "tools")]
pub use self::book::Advice;
#[cfg(feature = "session")]
pub use self::entry::Entry;
#[cfg(feature = "session")]
pub use self::file::MAX_BYTES;
#[cfg(feature = "tools")]
pub use self::file::TooLarge;
#[cfg(feature = "session")]
pub use self::from_trees::Labels;
#[cfg(feature = "tools")]
pub use self::grow::Growth;
#[cfg(feature = "session")]
pub use self::key::Key;
#[cfg(feature = "tools")]
pub use self::key::rule_number;
pub use self::label::Label;
#[cfg(feature = "session")]
pub use self::note::Note;
#[cfg(feature = "tools")]
pub use self::note::name_of_line;
#[cfg(feature = "session")]
pub use self::positions::{Child, Database};
pub use self::value::Value;
