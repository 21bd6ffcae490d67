//! All that is rebuilt from the journal: standings, tables, pages and records.

mod export;
pub mod merge;
pub mod overview;
pub mod publish;
pub mod standings;
pub mod summary;
pub mod tables;
pub mod viewer;
