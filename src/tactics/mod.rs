//! What the threats alone decide: forced replies, wins by fours, and the defences to them.
//!
//! Everything here is a proof. A win that is reported is real, and a move left out does lose.

mod defence;
#[cfg(test)]
mod tests;
mod vcf;

pub use defence::{answers_to_four, defences};
pub use vcf::{Effort, Four, Vcf};

use crate::board::{Threat, Threats};

/// The plies to a win that needs no search, if the opponent has no four on the board.
#[inline(always)]
pub fn evident_win(own: Threats, enemy: Threats) -> Option<i32> {
    if own.has(Threat::OpenFour) {
        Some(3)
    } else if own.has(Threat::TwoThrees) && !enemy.at_least(Threat::Four) {
        Some(5)
    } else {
        None
    }
}
