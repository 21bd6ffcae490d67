//! The stored moves that have won where only the defender's far stones were different.
//!
//! Hundreds of far replies lose to the same move. Trying that first saves a search, and the leaf
//! prover's hints then answer its replies too.

use std::collections::HashMap;

use crate::board::{Square, stone_key};
use crate::game::{Cell, Position, Stone};

/// A defender's stone is far if it is more than this many steps from all of the attacker's.
const NEAR_STEPS: u8 = 2;

#[derive(Default)]
pub struct Killers(HashMap<u64, Cell>);

/// A hash of the stones without the far ones, where the attacker is to move.
fn key(position: &Position) -> u64 {
    let own = position.cells_of(position.to_move);
    let is_near = |cell: Cell| own.iter().any(|&stone| stone.distance(cell) <= NEAR_STEPS);
    let add = |key, &(cell, stone): &(Cell, Stone)| key ^ stone_key(Square::from_cell(cell), stone);
    position.stones().iter().filter(|&&(cell, _)| is_near(cell)).fold(0, add)
}

impl Killers {
    pub fn add(&mut self, position: &Position, winning_move: Cell) {
        self.0.insert(key(position), winning_move);
    }

    pub fn get(&self, position: &Position) -> Option<Cell> {
        let is_legal =
            |&cell: &Cell| position.stone(cell).is_none() && !position.is_forbidden(cell);
        self.0.get(&key(position)).copied().filter(is_legal)
    }
}
