//! The random clusters of stones that books and self-play start from.

use rand::prelude::*;

use crate::game::{Cell, Game, Rule, Size};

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
