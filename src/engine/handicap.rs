//! Play below full strength, which varies from game to game.

use std::cmp::Reverse;

use rand::prelude::*;

use super::level::Effort;
use super::{Engine, Limits, RootMoves, Score, SearchInfo, SearchListener};
use crate::board::{Board, Rules, Square, Threat, with_rules};
use crate::eval::{Evaluator, SCORE_PER_BIT, ThreatState};
use crate::game::{Cell, Likeness, Position};
use crate::simd::Scalar;

/// Up to this many stones, half of the moves are the second best, provided that it is within the
/// margin of the best.
const VARIED_STONES: usize = 10;
const VARIED_MARGIN: i32 = 80;

impl Engine {
    /// The same seed and position always give the same choice.
    pub(super) fn lines_at_level(
        &mut self,
        position: &Position,
        limits: Limits,
        root_moves: &RootMoves,
        listener: &mut dyn SearchListener,
    ) -> Vec<SearchInfo> {
        let stones = position.stones().iter().flat_map(|(cell, _)| [cell.x, cell.y]);
        let checksum = crc32fast::hash(&Vec::from_iter(stones));
        let rng = &mut StdRng::seed_from_u64(self.seed.rotate_left(32) ^ u64::from(checksum));
        let limits = match self.level.effort(rng) {
            Effort::Full => return self.search_within(position, limits, root_moves, listener),
            Effort::Nodes(most) => limits.with_nodes(most.min(limits.nodes.unwrap_or(most))),
            effort => {
                let (evaluator, banned) = (self.evaluator(position), &root_moves.banned);
                return Vec::from_iter(static_choice(effort, position, &evaluator, banned, rng));
            }
        };
        let mut lines = self.search_within(position, limits, root_moves, listener);
        let ([best], 1) = (&mut lines[..], root_moves.lines) else { return lines };
        // A search of a few nodes may not see that every move but the block loses at once.
        let must_block = position.fives(!position.to_move).next().is_some();
        if position.stones().len() > VARIED_STONES || best.score.is_proven() || must_block {
            return lines;
        }
        let alike = |cell| {
            let mut cells = position.twins(cell, Likeness::Exact);
            cells.retain(|twin| !root_moves.banned.contains(twin));
            [cells, vec![cell]].concat()
        };
        if rng.random() && !listener.should_stop() {
            let others = root_moves.clone().excluding(alike(best.pv[0]));
            let limits = Limits { spent: best.time, ..limits };
            let second = self.search_within(position, limits, &others, &mut Silent(listener)).pop();
            let is_near = |second: &SearchInfo| second.score.0 >= best.score.0 - VARIED_MARGIN;
            if let Some(second) = second.filter(is_near) {
                *best = second;
            }
        }
        if let Some(&twin) = alike(best.pv[0]).choose(rng).filter(|&&twin| twin != best.pv[0]) {
            best.pv = vec![twin];
        }
        lines
    }
}

struct Silent<'a>(&'a mut dyn SearchListener);

impl SearchListener for Silent<'_> {
    fn should_stop(&mut self) -> bool {
        self.0.should_stop()
    }
}

/// Scores every cell once, and takes the best. The score is a static one, blind to tactics.
fn static_choice(
    effort: Effort,
    position: &Position,
    evaluator: &Evaluator,
    banned: &[Cell],
    rng: &mut StdRng,
) -> Option<SearchInfo> {
    with_rules!(position.rule, R => {
        let mut board = Board::<R, _>::new(position, evaluator.tallies(), Scalar);
        let allowed: Vec<Cell> = position
            .empty_cells()
            .filter(|&cell| !banned.contains(&cell) && !board.is_forbidden(Square::from_cell(cell)))
            .collect();
        let centre = position.size().centre();
        let cell = allowed.into_iter().max_by_key(|&cell| {
            let appeal = appeal(effort, &board, evaluator, Square::from_cell(cell), rng);
            (appeal, Reverse(cell.distance(centre)), rng.random::<u8>())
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

/// How urgent a move is, and then how good. The learned scores count only below an open four.
fn appeal(
    effort: Effort,
    board: &Board<impl Rules, Scalar>,
    evaluator: &Evaluator,
    square: Square,
    rng: &mut StdRng,
) -> (usize, i32) {
    let colour = board.to_move();
    let (own, enemy) = (board.shape(square, colour).rank(), board.shape(square, !colour).rank());
    let is_overlooked = effort == Effort::Careless && enemy < Threat::Five as usize;
    let urgency = (2 * own + 1).max(if is_overlooked { 0 } else { 2 * enemy });
    if effort != Effort::Policy {
        return (urgency, (own + enemy) as i32);
    }
    let threat_state = ThreatState::new(board.threats(!colour), false);
    let learned = evaluator.move_scorer(board, threat_state).score(square);
    let is_first = board.near_stones().len() == 0;
    let noise = if is_first { 0 } else { rng.random_range(0..SCORE_PER_BIT) };
    (urgency.max(2 * Threat::OpenFour as usize - 1), learned + noise)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Game, Rule, Size, parse_cells};

    #[test]
    fn a_level_that_varies_its_opening_still_blocks_a_four() {
        let moves = parse_cells("e8g8c10f7d9g9b11").unwrap();
        let game = Game::from_moves(Rule::Freestyle, Size::DEFAULT, &moves).unwrap();
        for level in ["3", "4", "5"] {
            let mut engine = Engine::new();
            engine.set_level(level.parse().unwrap());
            for seed in 0..8 {
                engine.set_seed(seed);
                let line = engine.best_line(game.position(), Limits::none()).unwrap();
                assert_eq!(line.pv[0].to_string(), "a12", "level {level}, seed {seed}");
            }
        }
    }
}
