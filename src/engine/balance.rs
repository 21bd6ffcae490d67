//! Openings and moves that favour neither side.

use rand::prelude::*;

use super::deliberation::Deliberation;
use super::{Engine, Limits, RootMoves, SearchListener};
use crate::game::{Cell, Game, Position, Rule, Size, Verdict};

/// The stones of a random opening lie within this many steps of one point.
const SPREAD: i64 = 3;

/// A loose cluster of `stones` moves anywhere on the board, in which the game is still open.
pub fn random_opening(rng: &mut impl Rng, rule: Rule, size: Size, stones: usize) -> Game {
    loop {
        let centre = size.cells().choose(rng).expect("a board has cells");
        let spread = rng.random_range(SPREAD - 1..=SPREAD + 1) + stones as i64 / 8;
        let is_near = |cell: &Cell| i64::from(cell.distance(centre)) <= spread;
        let mut cells: Vec<Cell> = size.cells().filter(is_near).collect();
        cells.shuffle(rng);
        if let Some(Ok(game)) =
            cells.get(..stones).map(|moves| Game::from_opening(rule, size, moves))
        {
            return game;
        }
    }
}

impl Engine {
    /// `count` moves, the first not banned, after which the side now to move leads by about `lead`.
    /// `None` if all that were tried end the game.
    pub(crate) fn balancing_moves(
        &mut self,
        position: &Position,
        count: usize,
        lead: i32,
        banned: &[Cell],
        limits: Limits,
        listener: &mut dyn SearchListener,
    ) -> Option<Vec<Cell>> {
        let is_near = |cell: &Cell| {
            position.stones().iter().map(|(stone, _)| cell.distance(*stone)).min().unwrap_or(0) <= 4
        };
        let cells: Vec<Cell> = position.empty_cells().filter(is_near).collect();
        let mut rng = StdRng::seed_from_u64(0);
        let firsts = cells.iter().filter(|cell| !banned.contains(cell));
        let candidates = firsts.map(|&first| {
            std::iter::once(first).chain(cells.sample(&mut rng, count - 1).copied()).collect()
        });
        Deliberation::new(self, position, limits, listener).most_balanced(
            position,
            candidates.collect(),
            lead,
        )
    }
}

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
