//! A reader for each format, and a writer for some.

pub mod bdt;
pub mod contest;
pub mod link;
pub mod move_list;
pub mod pos;
pub mod psq;
pub mod rec;
pub mod renju_note;
pub mod renlib;
pub mod rif;
pub mod sav;
pub mod sgf;
