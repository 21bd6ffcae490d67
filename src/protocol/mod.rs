//! The Gomocup brain protocol.
//!
//! One thread reads and parses input. The brain takes the commands from a queue, in order, and is
//! the only writer of stdout.

mod book;
mod brain;
mod command;
#[cfg(any(test, fuzzing))]
pub mod fuzz_harness;
mod inbox;
mod opening;
mod output;
mod settings;
mod stones;
mod yixin;

pub use brain::serve;
pub use settings::Settings;
