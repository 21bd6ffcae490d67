//! Iterative-deepening alpha-beta, on one thread or several that share a table.

mod clock;
mod deepen;
mod expand;
mod history;
mod memo;
mod node;
mod params;
mod picker;
mod score;
mod searcher;
mod selectivity;
mod table;
mod threads;

pub use clock::Limits;
pub use history::History;
pub use params::{Params, Tunable};
pub use score::{Score, logistic};
pub use table::Table;
pub use threads::{Focus, Job, Report, Watcher};

/// Depth is fixed-point, so that many weak signals can each add or remove part of a ply.
const PLY: i32 = 128;

/// 64 times the base-two logarithm, linear between powers of two. Integers keep the search the
/// same on every platform.
#[inline(always)]
fn log2(value: u32) -> i32 {
    let whole = value.max(1).ilog2();
    ((u64::from(value.max(1)) << 6 >> whole) as u32 + (whole << 6)) as i32 - 64
}
