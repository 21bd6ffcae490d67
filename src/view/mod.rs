//! What people look at: tables, plots, and the offline page with its replay board.

pub mod page;
pub mod plot;
pub mod table;
