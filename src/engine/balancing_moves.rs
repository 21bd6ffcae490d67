//! Moves near the stones that leave the game level, for Yixin-Board's commands.

use rand::prelude::*;

use super::deliberation::Deliberation;
use super::{Engine, Limits, SearchListener};
use crate::game::{Cell, Position};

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
