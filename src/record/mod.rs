//! Game records: one tree, and a reader and a writer for each format that players have.

mod collection;
mod contents;
mod edit;
pub mod encoding;
mod format;
mod formats;
mod merge;
mod note;
mod opening;
#[cfg(feature = "tools")]
pub mod openings;
mod options;
mod read;
mod reading;
mod replay;
mod rule_names;
#[cfg(feature = "files")]
mod save;
#[cfg(test)]
pub mod tests;
mod text_origin;
mod tree;
mod write;

pub use collection::Collection;
pub use contents::Content;
pub use encoding::encoding_called;
pub use format::Format;
#[cfg(feature = "session")]
pub use formats::link::fragment as link_fragment;
#[cfg(feature = "session")]
pub use formats::psq::PEOPLE as PSQ_PEOPLE;
pub use note::Note;
pub use options::ReadOptions;
#[cfg(feature = "tools")]
pub use read::MAX_FILE_BYTES;
#[cfg(feature = "session")]
pub use replay::Replay;
pub use tree::{Mark, Move, NodeId, Outcome, Record, Rows, Visit};
pub use write::Written;
