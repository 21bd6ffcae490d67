//! The game's plain values. Nothing here can fail, so an error can hold them. `game` parses and re-exports them.

mod cell;
mod colour;
mod ending;
mod rule;

pub use cell::{Cell, Size};
pub use colour::Colour;
pub use ending::Ending;
pub use rule::Rule;
