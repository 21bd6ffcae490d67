//! Scores: points of evaluation, or a proven result with its distance in plies.

use std::fmt;

pub const INFINITE: i32 = 30_001;
const WIN: i32 = 30_000;
/// Every score from here up is a proven win.
pub const PROVEN: i32 = 29_000;

/// The five falls `plies` from the root.
pub const fn win_in(plies: i32) -> i32 {
    WIN - plies
}

pub const fn loss_in(plies: i32) -> i32 {
    plies - WIN
}

/// The inverse of `win_in` and `loss_in`.
pub const fn plies_to_end(score: i32) -> i32 {
    WIN - score.abs()
}

pub const fn is_win(score: i32) -> bool {
    score >= PROVEN
}

pub const fn is_loss(score: i32) -> bool {
    score <= -PROVEN
}

pub const fn is_proven(score: i32) -> bool {
    score.abs() >= PROVEN
}

/// A search's verdict for the side to move. It prints as `37`, `+M7` or `-M6`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score(pub i32);

impl Score {
    pub fn is_win(self) -> bool {
        is_win(self.0)
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            score if is_win(score) => write!(f, "+M{}", plies_to_end(score)),
            score if is_loss(score) => write!(f, "-M{}", plies_to_end(score)),
            score => write!(f, "{score}"),
        }
    }
}
