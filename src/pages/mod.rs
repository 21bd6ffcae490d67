//! The files of `web/`, the frame of a page that works offline, and the parts of a report.

pub mod assets;
pub mod page;
mod plot;
pub mod report;

pub use plot::{Interval, ValuePath};
