//! What the engine has to say about a whole game, as data. Nothing here draws or prints.

mod annotate;
mod review;

pub use review::{Fault, Review, ReviewedMove};
