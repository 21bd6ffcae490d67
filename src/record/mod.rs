//! Game records: one tree, and a reader and a writer for each format that players have.

mod bdt;
mod collection;
mod contents;
mod edit;
mod format;
mod link;
mod merge;
mod move_list;
mod opening;
pub mod openings;
mod pos;
mod psq;
mod reading;
mod renlib;
mod replay;
mod rif;
mod sav;
mod seats;
mod sgf;
#[cfg(test)]
mod tests;
mod tree;
mod words;

pub use collection::{Collection, MAX_FILE_BYTES, ReadOptions, Written, encoding_called};
pub use format::Format;
pub use link::fragment as link_fragment;
pub use psq::PEOPLE as PSQ_PEOPLE;
pub use reading::undecoded_note;
pub use replay::Replay;
pub use tree::{Mark, Move, NodeId, Outcome, Record, Rows, Visit};
