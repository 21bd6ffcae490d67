//! Yixin-Board's own commands.

mod command;
#[cfg(feature = "tools")]
mod database;
#[cfg(feature = "tools")]
mod replies;

pub use self::command::{AtPosition, Yixin};
