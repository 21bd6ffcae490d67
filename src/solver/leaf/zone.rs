//! The zone of a win: the cells on which one more stone of the defender's might spoil it.
//!
//! A stone can do that in two ways. It may stand on a cell that the attacker needs, or it may help the
//! defender to a four that the win does not allow for. Every move of the defender's that the win answers
//! in a way of its own lies in the zone too.

use crate::board::{STEPS, Square, SquareSet, stone_key};
use crate::game::{Cell, Position, Stone};

/// A defender's stone is remote if it is more than this many steps from all of the attacker's.
const NEAR_STEPS: u8 = 2;
/// The cells of a five are at most this many steps apart.
const SPAN: isize = 4;

#[derive(Clone, Copy, Debug)]
pub struct Win {
    /// The most plies to the five.
    pub plies: u32,
    pub zone: SquareSet,
    /// It is not noted for a win by fours, or for one that is evident.
    pub first_move: Option<Square>,
}

impl Win {
    pub fn new(plies: u32, zone: SquareSet) -> Win {
        Win { plies, zone, first_move: None }
    }

    /// Whether the same moves would win if the defender had a stone on `cell` too.
    pub fn ignores(&self, cell: Cell) -> bool {
        !self.zone.contains(Square::from_cell(cell))
    }

    /// The same win with one more stone beside `defenders`, unless that is in its zone.
    ///
    /// A further stone is then harmless unless it shares the cells of a five with this one and with a
    /// third, which is either on the board or played in the zone. Without such a third, the defender's one
    /// free move makes only three stones there.
    pub fn with_stone(self, stone: Square, defenders: &SquareSet) -> Option<Win> {
        if self.zone.contains(stone) {
            return None;
        }
        let (thirds, mut zone) = (self.zone | *defenders, self.zone);
        for step in STEPS.into_iter().flat_map(|step| [step, -step]) {
            let at = |steps: isize| stone.offset((steps * step) as i16);
            if let Some(third) = (1..=SPAN).find(|&steps| thirds.contains(at(steps))) {
                zone.extend((third - SPAN..=SPAN).map(at));
            }
        }
        Some(Win { zone, ..self })
    }
}

/// The steps from `cell` to the nearest stone of the side to move, which is the attacker.
pub fn remoteness(position: &Position, cell: Cell) -> u8 {
    let own = position
        .stones()
        .iter()
        .filter(|&&(stone, _)| position.colour_at(stone) == Some(position.to_move));
    own.map(|&(stone, _)| stone.distance(cell)).min().unwrap_or(0)
}

/// Whether a defender's stone on `cell` is too far from the side to move to be likely to matter.
pub fn is_remote(position: &Position, cell: Cell) -> bool {
    remoteness(position, cell) > NEAR_STEPS
}

/// A hash of a position that has the attacker to move, which the defender's remote stones do not change.
pub fn hash_without_remote_stones(position: &Position) -> u64 {
    let add = |key, &(cell, stone): &(Cell, Stone)| key ^ stone_key(Square::from_cell(cell), stone);
    position.stones().iter().filter(|&&(cell, _)| !is_remote(position, cell)).fold(0, add)
}
