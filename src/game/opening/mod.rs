//! The opening rules, and the names of renju's openings.

mod choice;
mod names;
mod rules;
mod seated;
#[cfg(test)]
mod tests;
mod words;

pub use self::choice::{Choice, Step, Zone};
pub use self::names::NamedOpening;
pub use self::rules::OpeningRule;
pub use self::seated::SeatedGame;
