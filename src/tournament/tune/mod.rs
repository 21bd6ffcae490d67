//! `fivefold tune`: SPSA on any brain, through its `INFO` keys, by the runner's games.

mod journal;
mod parameter;
mod tuner;

pub use parameter::Parameter;
pub use tuner::{Tuned, Tuning};
