//! Picks the candidate moves that favour neither side.

use super::RootMoves;
use super::deliberation::Deliberation;
use crate::game::{Cell, Position, Verdict};

impl Deliberation<'_> {
    /// The moves after which the side now to move leads by most nearly `lead`.
    pub fn most_balanced(
        &mut self,
        start: &Position,
        candidates: Vec<Vec<Cell>>,
        lead: i32,
    ) -> Option<Vec<Cell>> {
        let open = |moves: Vec<Cell>| Some((open_after(start, &moves)?, moves));
        let candidates = candidates.into_iter().filter_map(open).collect();
        let best = self.cheapest(candidates, |deliberation, (position, _), parts| {
            let score = deliberation.search(position, &RootMoves::BEST_MOVE, parts)[0].score.0;
            lead.abs_diff(if position.to_move == start.to_move { score } else { -score })
        });
        best.map(|(_, moves)| moves)
    }
}

/// `None` if a move cannot be played, or ends the game.
pub(super) fn open_after(start: &Position, moves: &[Cell]) -> Option<Position> {
    let mut position = start.clone();
    for &cell in moves {
        position.play(cell).ok()?;
        if position.verdict(cell, !position.to_move) != Verdict::Ordinary || position.is_full() {
            return None;
        }
    }
    Some(position)
}
