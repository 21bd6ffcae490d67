//! Iterative-deepening alpha-beta, on one thread or several that share a transposition table.
//!
//! Only what a node runs is generic over the rule and the instruction set: `Searcher`, whose methods
//! are in `node`, `expand`, `evaluation` and `picker`. The rest is compiled once.

mod clock;
mod correction;
mod deepen;
mod eval_cache;
mod evaluation;
mod expand;
mod history;
mod info;
mod leagues;
mod mate_search;
mod memory;
mod move_list;
mod node;
mod pace;
mod params;
mod picker;
mod quiet_attack;
mod risk;
mod score;
mod searcher;
mod selectivity;
mod shorten;
mod stack;
mod table;
mod threads;
mod variation;
mod worker;

#[cfg(feature = "tools")]
pub use clock::system_clock;
pub use clock::{Limits, Stopwatch};
pub use history::History;
pub use info::{RootMoves, SearchInfo, SearchListener, Until};
#[cfg(feature = "tools")]
pub use params::Tunable;
pub use params::{Overrides, Params};
pub use score::Score;
#[cfg(feature = "tools")]
pub use score::logistic;
pub use table::TranspositionTable;
pub use threads::Job;

/// Depth is fixed-point, so that many weak signals can each add or remove part of a ply.
const PLY: i32 = 128;
/// What `log2` gives for a doubling.
const BIT: i32 = 64;

/// The base-two logarithm in units of `BIT`, linear between powers of two. Integers keep the search
/// the same on every platform.
#[inline(always)]
fn log2(value: u32) -> i32 {
    let (whole, shift) = (value.max(1).ilog2(), BIT.ilog2());
    ((u64::from(value.max(1)) << shift >> whole) as u32 + (whole << shift)) as i32 - BIT
}
