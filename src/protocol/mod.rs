//! The Gomocup brain protocol.
//!
//! One thread reads and parses input. The brain takes the commands from a queue, in order, and is
//! the only writer of stdout.

mod command;
mod relay;
mod settings;
mod stones;

#[cfg(feature = "tools")]
mod book;
#[cfg(feature = "tools")]
mod brain;
#[cfg(all(feature = "tools", test))]
mod clock_tests;
#[cfg(all(feature = "tools", any(test, fuzzing)))]
pub mod fuzz_harness;
#[cfg(feature = "tools")]
mod inbox;
#[cfg(feature = "tools")]
mod opening;
#[cfg(feature = "tools")]
mod output;
#[cfg(feature = "tools")]
mod play;
#[cfg(feature = "tools")]
mod serve;
#[cfg(feature = "tools")]
mod settings_file;
#[cfg(feature = "tools")]
mod yixin;

#[cfg(feature = "tools")]
pub use self::inbox::EndOrder;
pub use self::relay::run_brain;
#[cfg(feature = "tools")]
pub use self::serve::serve;
#[cfg(feature = "tools")]
pub use self::settings::Settings;
