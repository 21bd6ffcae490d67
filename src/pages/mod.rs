//! The files of `web/`, and the pages that work offline: a tournament's report, and a review.

pub mod assets;
mod page;
mod plot;
pub mod report;
pub mod review;

pub use plot::{Interval, ValuePath};
