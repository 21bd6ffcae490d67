//! The kinds of mistake, for a program to read.

use serde::{Deserialize, Serialize};

use super::explain::Cause;
use super::review::{Fault, ReviewedMove};

/// What a mistake was. The first that applies is taken, and all but the last two rest on a proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum MistakeKind {
    /// The move is forbidden.
    Forbidden,
    /// Another move made five.
    MissedFive,
    /// It does not block a four.
    IgnoredFour,
    /// It does not stop an open three.
    IgnoredThree,
    /// The opponent has some other forced win after it.
    AllowedWin,
    /// There was a forced win before it, and none is found after it.
    MissedWin,
    /// The win chance fell by a quarter or more.
    Blunder,
    /// The win chance fell by a tenth or more.
    Mistake,
}

impl MistakeKind {
    /// In the order in which they are tried.
    pub const ALL: [MistakeKind; 8] = {
        use MistakeKind::*;
        [Forbidden, MissedFive, IgnoredFour, IgnoredThree, AllowedWin, MissedWin, Blunder, Mistake]
    };

    /// Its name in JSON, such as `missed_win`.
    pub fn name(self) -> &'static str {
        match self {
            MistakeKind::Forbidden => "forbidden",
            MistakeKind::MissedFive => "missed_five",
            MistakeKind::IgnoredFour => "ignored_four",
            MistakeKind::IgnoredThree => "ignored_three",
            MistakeKind::AllowedWin => "allowed_win",
            MistakeKind::MissedWin => "missed_win",
            MistakeKind::Blunder => "blunder",
            MistakeKind::Mistake => "mistake",
        }
    }
}

impl ReviewedMove {
    /// `None` if the move has no fault.
    pub fn kind(&self) -> Option<MistakeKind> {
        Some(match (self.explanation.as_ref()?.cause, self.fault?) {
            (Cause::Foul, _) => MistakeKind::Forbidden,
            (Cause::MissedFive, _) => MistakeKind::MissedFive,
            (Cause::IgnoredFour, _) => MistakeKind::IgnoredFour,
            (Cause::IgnoredThree, _) => MistakeKind::IgnoredThree,
            (Cause::MissedWin(_), _) | (Cause::Search, Fault::MissedWin) => MistakeKind::MissedWin,
            (Cause::AllowedWin(_) | Cause::Search, _) => MistakeKind::AllowedWin,
            (Cause::Score, Fault::Blunder) => MistakeKind::Blunder,
            (Cause::Score, _) => MistakeKind::Mistake,
        })
    }
}
