//! Scores: points of evaluation, or a proven result with its distance in plies.

use std::fmt;

use crate::game::Rule;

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

/// A search's verdict for the side to move. It prints as `37` points, as `+M7` for a proven win
/// with the five 7 plies away, or as `-M6` for a proven loss. A greater score is a better one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score(pub(crate) i32);

/// From `fivefold train calibrate`. Where draws are common, a lead counts for less.
fn points_per_logit(rule: Rule) -> f64 {
    match rule {
        Rule::Freestyle => 300.0,
        Rule::Standard | Rule::Renju => 350.0,
        Rule::Caro | Rule::CaroOverline => 680.0,
    }
}

/// The chance that has these log odds.
pub fn logistic(logit: f64) -> f64 {
    1.0 / (1.0 + (-logit).exp())
}

impl Score {
    pub(crate) const FIVE: Score = Score(win_in(1));

    /// A win for the side to move, with the five so many plies away.
    #[cfg(feature = "tools")]
    pub(crate) fn win_in(plies: u32) -> Score {
        Score(win_in(plies as i32))
    }

    /// The evaluation, unless the result is proven. Its scale may change with the weights.
    pub fn points(self) -> Option<i32> {
        (!self.is_proven()).then_some(self.0)
    }

    /// The most plies that a proven win or loss takes.
    pub fn plies_to_end(self) -> Option<u32> {
        self.is_proven().then(|| plies_to_end(self.0) as u32)
    }

    /// Whether the side to move has a proven win.
    pub fn is_win(self) -> bool {
        is_win(self.0)
    }

    /// Whether it has a proven loss.
    pub fn is_loss(self) -> bool {
        is_loss(self.0)
    }

    pub(crate) fn is_proven(self) -> bool {
        is_proven(self.0)
    }

    /// The same verdict for the other side, one move earlier.
    pub(crate) fn before_move(self) -> Score {
        Score(i32::from(self.is_win()) - i32::from(self.is_loss()) - self.0)
    }

    /// The inverse of `before_move`.
    #[cfg(feature = "tools")]
    pub(crate) fn after_move(self) -> Score {
        Score(i32::from(self.is_loss()) - i32::from(self.is_win()) - self.0)
    }

    /// The log odds of a win that an evaluation stands for.
    pub(crate) fn logit(self, rule: Rule) -> f64 {
        f64::from(self.0) / points_per_logit(rule)
    }

    /// The inverse of `logit`. It is never a proven score.
    #[cfg(feature = "session")]
    pub(crate) fn from_logit(logit: f64, rule: Rule) -> Score {
        Score(((logit * points_per_logit(rule)).round() as i32).clamp(1 - PROVEN, PROVEN - 1))
    }

    /// The side to move's expected result, from 0 to 1, with a draw as a half.
    pub fn win_chance(self, rule: Rule) -> f64 {
        if self.is_proven() {
            return self.is_win().into();
        }
        // Only a proof is certain.
        logistic(self.logit(rule)).clamp(0.01, 0.99)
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
