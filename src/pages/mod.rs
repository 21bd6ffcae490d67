//! Pages that work offline: a tournament's report, and a review. Their scripts and styles are in `web/`.

mod page;
mod plot;
pub mod report;
pub mod review;

pub use plot::Interval;
