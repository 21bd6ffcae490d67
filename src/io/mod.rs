//! Text, binary headers, and the one way to write a file.

pub mod binary;
#[cfg(feature = "files")]
pub mod draft;
#[cfg(feature = "files")]
pub mod output;
pub mod text;
