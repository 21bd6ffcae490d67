//! A right line from any position on the way through a puzzle, and what may be told of it before that.

use super::judge::{Judgement, ROUNDS, Work, judge};
use super::{Puzzle, Task, forcing_moves};
use crate::engine::RootMoves;
use crate::game::{Cell, Colour, Position};
use crate::solver::{Goal, Solution};
use crate::study::prover::Prover;

/// So many of the search's best moves are tried as a defence.
const DEFENCES_TRIED: usize = 3;

/// Help with one move of a [`Puzzle`]. The fields give more and more away, in their order.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hint {
    /// For a win, whether it needs only fours.
    pub is_by_fours: bool,
    /// The stones that the move works with or, in a defence, against.
    pub stones: Vec<Cell>,
    /// The move, and for a win the rest of its line.
    pub line: Vec<Cell>,
}

impl Puzzle {
    /// Help in `position`, as in [`judge`](Puzzle::judge). `None` if no right move can be proved.
    pub fn hint(
        &self,
        position: &Position,
        should_stop: &(dyn Fn() -> bool + Sync),
    ) -> Option<Hint> {
        let prover = &mut Prover::new(should_stop);
        let (line, colour) = match self.task {
            Task::Win => (winning_line(prover, position, &ROUNDS)?, position.to_move),
            Task::Defend => {
                let own = self.answer.first().copied().filter(|_| *position == self.position);
                (vec![saving_move(prover, position, own, &ROUNDS)?], !position.to_move)
            }
        };
        let is_by_fours =
            self.task == Task::Win && !forcing_moves(position, &line).contains(&false);
        Some(Hint { is_by_fours, stones: partners(position, line[0], colour), line })
    }
}

/// The shortest win that the search finds soon, or else the solver's.
pub fn winning_line(
    prover: &mut Prover,
    position: &Position,
    rounds: &[Work],
) -> Option<Vec<Cell>> {
    rounds.iter().find_map(|work| {
        let solved = match prover.solve(position, Goal::Vct, work.checks) {
            Solution::Win { line, .. } => Some(line),
            _ => None,
        };
        let moves = RootMoves::BEST_MOVE.shortening_wins();
        let searched =
            prover.search(position, work.nodes, &moves).pop().filter(|best| best.score.is_win());
        let is_shorter =
            |plies: Option<u32>| solved.as_ref().is_none_or(|line| plies < Some(line.len() as u32));
        let Some(mut best) = searched.filter(|best| is_shorter(best.score.plies_to_end())) else {
            return solved;
        };
        prover.engine.extend_pv(position, &mut best);
        Some(best.pv)
    })
}

/// A move that is proved to defend, and one that ends the puzzle if there is such. `first` is tried first.
pub fn saving_move(
    prover: &mut Prover,
    position: &Position,
    first: Option<Cell>,
    rounds: &[Work],
) -> Option<Cell> {
    let mut delay = None;
    for (round, work) in rounds.iter().enumerate() {
        let lines = prover.search(position, work.nodes, &RootMoves::best(DEFENCES_TRIED));
        let found = lines.iter().filter(|line| !line.score.is_loss()).map(|line| line.pv[0]);
        for cell in first.into_iter().chain(found.filter(|&cell| Some(cell) != first)) {
            match judge(prover, Task::Defend, position, cell, &rounds[round..=round]) {
                Ok(Judgement::Solved) => return Some(cell),
                Ok(Judgement::Right { .. }) => delay = delay.or(Some(cell)),
                _ => {}
            }
        }
    }
    delay
}

/// The stones of `colour` in those open stretches of five cells through `cell` that have two or more.
fn partners(position: &Position, cell: Cell, colour: Colour) -> Vec<Cell> {
    let mut stones = Vec::new();
    for (dx, dy) in [(1, 0), (0, 1), (1, 1), (1, -1)] {
        let at = |step: i64| {
            position.size().cell(i64::from(cell.x) + step * dx, i64::from(cell.y) + step * dy)
        };
        for stretch in
            (-4..=0).filter_map(|first| (first..first + 5).map(at).collect::<Option<Vec<_>>>())
        {
            let filled =
                Vec::from_iter(stretch.into_iter().filter(|&cell| position.stone(cell).is_some()));
            if filled.len() >= 2
                && filled.iter().all(|&stone| position.colour_at(stone) == Some(colour))
            {
                stones.extend(filled);
            }
        }
    }
    stones.sort();
    stones.dedup();
    stones
}
