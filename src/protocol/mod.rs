//! The Gomocup brain protocol.
//!
//! One thread reads and parses input. The brain takes the commands from a queue, in order, and is
//! the only writer of stdout.

#[cfg(feature = "tools")]
mod book;
#[cfg(feature = "tools")]
mod brain;
mod command;
#[cfg(all(feature = "tools", any(test, fuzzing)))]
pub mod fuzz_harness;
#[cfg(feature = "tools")]
mod inbox;
#[cfg(feature = "tools")]
mod opening;
#[cfg(feature = "tools")]
mod output;
mod relay;
mod settings;
mod stones;
mod yixin;

#[cfg(feature = "tools")]
pub use brain::serve;
pub use relay::run_brain;
pub use settings::Settings;
