//! The moves that won in similar positions.
//!
//! Most replies to an attack are far from it, and lose in the same way. So a hint is filed under the
//! stones that shaped the win, and not under the whole position. It is only a move to try first.

use crate::board::Square;

const SLOTS: usize = 1 << 18;
/// How many different moves are kept for one key.
const MOVES: usize = 3;

#[derive(Clone, Copy)]
struct Slot {
    key: u64,
    /// The latest first. `Square::NONE` fills the rest.
    moves: [Square; MOVES],
}

const VACANT: Slot = Slot { key: 0, moves: [Square::NONE; MOVES] };

pub struct Hints(Vec<Slot>);

impl Hints {
    pub fn new() -> Hints {
        Hints(vec![VACANT; SLOTS])
    }

    pub fn clear(&mut self) {
        self.0.fill(VACANT);
    }

    pub fn moves(&self, key: u64) -> impl Iterator<Item = Square> + use<> {
        let slot = self.0[key as usize % SLOTS];
        slot.moves.into_iter().filter(move |&square| slot.key == key && square != Square::NONE)
    }

    pub fn add(&mut self, key: u64, square: Square) {
        let slot = &mut self.0[key as usize % SLOTS];
        if slot.key != key {
            *slot = Slot { key, ..VACANT };
        }
        let old_place = slot.moves.iter().position(|&known| known == square).unwrap_or(MOVES - 1);
        slot.moves[..=old_place].rotate_right(1);
        slot.moves[0] = square;
    }
}
