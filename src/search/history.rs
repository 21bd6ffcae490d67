//! What one thread has learned about moves in this game: small corrections to the move scores.

use super::PLY;
use crate::board::{SQUARES, Square};
use crate::game::Colour;

/// History saturates at this value either way.
pub const HISTORY_RANGE: i32 = 1 << 13;

#[derive(Clone)]
pub struct History {
    /// By colour, by whether the move makes a three or better, and by square.
    success: [[[i16; SQUARES]; 2]; 2],
    /// The move that last refuted the opponent's move on each square.
    counters: [[Square; SQUARES]; 2],
}

impl History {
    pub fn new() -> History {
        History { success: [[[0; SQUARES]; 2]; 2], counters: [[Square::NONE; SQUARES]; 2] }
    }

    #[inline(always)]
    pub(super) fn success(&self, colour: Colour, attacks: bool, square: Square) -> i32 {
        self.success[colour.index()][usize::from(attacks)][square.index()].into()
    }

    #[inline(always)]
    pub(super) fn record(
        &mut self,
        colour: Colour,
        attacks: bool,
        square: Square,
        depth: i32,
        succeeded: bool,
    ) {
        let size = (depth + PLY).min(HISTORY_RANGE / 4);
        let entry = &mut self.success[colour.index()][usize::from(attacks)][square.index()];
        *entry += (if succeeded { size } else { -size } - i32::from(*entry) * size / HISTORY_RANGE)
            as i16;
    }

    #[inline(always)]
    pub(super) fn counter(&mut self, colour: Colour, to: Square) -> &mut Square {
        &mut self.counters[colour.index()][to.index()]
    }
}
