//! Ten levels of strength. They limit work, not time, so each plays alike on any machine.

use std::cmp::Reverse;
use std::fmt;
use std::str::FromStr;

use super::{Limits, Score, SearchInfo};
use crate::board::{Board, Rules, Square, Threat, with_rules};
use crate::error::{Error, Result};
use crate::eval::{Evaluator, ThreatState};
use crate::game::{Cell, Position};
use crate::simd::Scalar;

/// A strength from 1, which a beginner can beat, to 10. It parses from its number.
///
/// ```
/// let mut engine = fivefold::Engine::new();
/// engine.set_level("3".parse()?);
/// # Ok::<(), fivefold::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Level(u8);

/// For levels 3 to 9.
const NODES: [u64; 7] = [8, 40, 200, 800, 3000, 12_000, 50_000];

impl Level {
    /// Level 10, which only the limits of a search hold back.
    pub const FULL: Level = Level(10);

    pub(crate) fn searches(self) -> bool {
        self.restrain(Limits::none()).is_some()
    }

    /// `None` for the levels that do not search.
    pub(super) fn restrain(self, limits: Limits) -> Option<Limits> {
        let nodes = NODES.get(usize::from(self.0).checked_sub(3)?).copied();
        Some(Limits { nodes: limits.nodes.into_iter().chain(nodes).min(), ..limits })
    }

    /// Scores every cell once, and takes the best. The score is a static one, blind to tactics.
    pub(super) fn static_choice(
        self,
        position: &Position,
        evaluator: &Evaluator,
        banned: &[Cell],
    ) -> Option<SearchInfo> {
        with_rules!(position.rule, R => {
            let mut board = Board::<R, _>::new(position, evaluator.tallies(), Scalar);
            let allowed: Vec<Cell> = position
                .empty_cells()
                .filter(|&cell| !banned.contains(&cell) && !board.is_forbidden(Square::from_cell(cell)))
                .collect();
            let centre = position.size().centre();
            let cell = allowed.into_iter().max_by_key(|&cell| {
                (self.appeal(&board, evaluator, Square::from_cell(cell)), Reverse(cell.distance(centre)))
            })?;
            let colour = board.to_move();
            let score = if board.shape(Square::from_cell(cell), colour).at_least(Threat::Five) {
                Score::FIVE
            } else {
                Score(evaluator.value(&board, board.threats(colour), board.threats(!colour)))
            };
            Some(SearchInfo { score, ..SearchInfo::unsearched(cell) })
        })
    }

    /// Level 1 makes or stops the greatest threat. Level 2 does so from an open four up, and
    /// otherwise goes by the learned move scores.
    fn appeal(
        self,
        board: &Board<impl Rules, Scalar>,
        evaluator: &Evaluator,
        square: Square,
    ) -> (usize, i32) {
        let colour = board.to_move();
        let (own, enemy) =
            (board.shape(square, colour).rank(), board.shape(square, !colour).rank());
        let urgency = (2 * own + 1).max(2 * enemy);
        if self.0 == 1 {
            return (urgency, (own + enemy) as i32);
        }
        let threat_state = ThreatState::new(board.threats(!colour), false);
        let learned = evaluator.move_scorer(board, threat_state).score(square);
        (urgency.max(2 * Threat::OpenFour as usize - 1), learned)
    }
}

impl Default for Level {
    fn default() -> Level {
        Level::FULL
    }
}

impl FromStr for Level {
    type Err = Error;

    fn from_str(text: &str) -> Result<Level> {
        let level = text.trim().parse().ok().filter(|level| (1..=Level::FULL.0).contains(level));
        level.map(Level).ok_or_else(|| Error::syntax("a level from 1 to 10", text))
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
