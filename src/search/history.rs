//! What one thread has learned in this game: small corrections to move scores and values.

use super::{PLY, Params};
use crate::board::{SQUARES, Square};
use crate::eval::features::STANDOFFS;
use crate::game::Colour;

/// History saturates at this value either way.
pub const HISTORY_RANGE: i32 = 1 << 13;

#[derive(Clone)]
pub struct History {
    /// By colour, by whether the move makes a three or better, and by square.
    success: [[[i16; SQUARES]; 2]; 2],
    /// The move that last refuted the opponent's move on each square.
    counters: [[Square; SQUARES]; 2],
    /// How far searches came out above the static value: by colour, then by each part of a `Setting`,
    /// in 64ths of a point.
    surplus_by_move: [[[i16; SQUARES]; 2]; 2],
    surplus_by_standoff: [[i16; STANDOFFS]; 2],
}

/// What positions have in common when the static value tends to be wrong in the same way.
#[derive(Clone, Copy)]
pub struct Setting {
    pub colour: Colour,
    /// The last move, and the one before.
    pub recent: [Square; 2],
    pub standoff: usize,
}

impl History {
    pub fn new() -> History {
        History {
            success: [[[0; SQUARES]; 2]; 2],
            counters: [[Square::NONE; SQUARES]; 2],
            surplus_by_move: [[[0; SQUARES]; 2]; 2],
            surplus_by_standoff: [[0; STANDOFFS]; 2],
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
        let size = ((depth + PLY) * 3 / 2).min(HISTORY_RANGE / 4);
        let entry = &mut self.success[colour.index()][usize::from(attacks)][square.index()];
        nudge(entry, if succeeded { size } else { -size });
    }

    /// What to add to a static value, in points.
    #[inline(always)]
    pub(super) fn surplus(&self, params: &Params, setting: Setting) -> i32 {
        let Setting { colour, recent: [last, before], standoff } = setting;
        let [by_last, by_before] = &self.surplus_by_move[colour.index()];
        let by_moves = i32::from(by_last[last.index()]) + i32::from(by_before[before.index()]);
        let by_standoff = i32::from(self.surplus_by_standoff[colour.index()][standoff]);
        (by_moves * params.correction_weight + by_standoff * params.standoff_weight) / (128 * 64)
    }

    #[inline(always)]
    pub(super) fn record_surplus(&mut self, setting: Setting, points: i32, depth: i32) {
        let Setting { colour, recent, standoff } = setting;
        let change = points.clamp(-200, 200) * (depth + PLY).min(8 * PLY) / PLY;
        for (table, square) in self.surplus_by_move[colour.index()].iter_mut().zip(recent) {
            nudge(&mut table[square.index()], change);
        }
        nudge(&mut self.surplus_by_standoff[colour.index()][standoff], change);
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
