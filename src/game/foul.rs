//! Why a move of Black's is forbidden in renju.

use std::fmt;

use crate::game::notation::format_cells;
use crate::terms::Cell;

/// What a forbidden move makes. It prints as, say, `a double three, along g8-h8-i8 and h7-h8-h9`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Foul {
    /// A move that is several fouls is named by the first of [`FoulKind`].
    pub kind: FoulKind,
    /// The stones of the overline, or of each four or three, with the move among them.
    pub lines: Vec<Vec<Cell>>,
}

/// The three fouls of renju.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FoulKind {
    /// Six or more in a row.
    Overline,
    /// Two or more fours.
    DoubleFour,
    /// Two or more real threes.
    DoubleThree,
}

impl fmt::Display for FoulKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["overline", "double four", "double three"][*self as usize])
    }
}

impl fmt::Display for Foul {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let article = if self.kind == FoulKind::Overline { "an" } else { "a" };
        let lines = Vec::from_iter(self.lines.iter().map(|line| format_cells(line, "-")));
        write!(f, "{article} {}, along {}", self.kind, lines.join(" and "))
    }
}
