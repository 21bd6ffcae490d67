//! What one thread has learned in this game: small corrections to move scores and values.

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
    /// How far searches came out above the static value: by colour, then by the square of the last
    /// move, and of the one before.
    surplus: [[[i16; SQUARES]; 2]; 2],
}

impl History {
    pub fn new() -> History {
        History {
            success: [[[0; SQUARES]; 2]; 2],
            counters: [[Square::NONE; SQUARES]; 2],
            surplus: [[[0; SQUARES]; 2]; 2],
        }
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
        nudge(entry, if succeeded { size } else { -size });
    }

    /// In 64ths of a point.
    #[inline(always)]
    pub(super) fn surplus(&self, colour: Colour, recent: [Square; 2]) -> i32 {
        self.surplus[colour.index()]
            .iter()
            .zip(recent)
            .map(|(table, square)| i32::from(table[square.index()]))
            .sum()
    }

    #[inline(always)]
    pub(super) fn record_surplus(
        &mut self,
        colour: Colour,
        recent: [Square; 2],
        points: i32,
        depth: i32,
    ) {
        let change = points.clamp(-200, 200) * (depth + PLY).min(8 * PLY) / PLY;
        for (table, square) in self.surplus[colour.index()].iter_mut().zip(recent) {
            nudge(&mut table[square.index()], change);
        }
    }

    #[inline(always)]
    pub(super) fn counter(&mut self, colour: Colour, to: Square) -> &mut Square {
        &mut self.counters[colour.index()][to.index()]
    }
}

/// Adds `change`, less and less as the entry nears the end of its range.
#[inline(always)]
fn nudge(entry: &mut i16, change: i32) {
    *entry += (change - i32::from(*entry) * change.abs() / HISTORY_RANGE) as i16;
}
