//! What the engine has to say about a whole game, as data. Nothing here draws or prints.

mod annotate;
mod explain;
#[cfg(feature = "session")]
mod json;
mod review;
#[cfg(test)]
mod tests;

pub use explain::{Cause, Explanation};
pub use review::{Fault, Review, ReviewedMove};
