//! What one thread has learned in this game: which moves cut off, and where values are wrong.

use super::PLY;
use super::correction::CorrectionHistory;
use crate::board::{SQUARES, Square};
use crate::game::Colour;

/// History saturates at this value either way.
pub const HISTORY_RANGE: i32 = 1 << 13;
/// What a cut-off adds for each ply of its depth, and at most.
const BONUS_PER_PLY: i32 = 192;
const MAX_BONUS: i32 = HISTORY_RANGE / 4;

#[derive(Clone)]
pub struct History {
    /// By colour, by whether the move makes a three or better, and by square.
    success: [[[i16; SQUARES]; 2]; 2],
    /// The move that last refuted the opponent's move on each square.
    counters: [[Square; SQUARES]; 2],
    pub(super) corrections: CorrectionHistory,
}

impl History {
    pub fn new() -> History {
        History {
            success: [[[0; SQUARES]; 2]; 2],
            counters: [[Square::NONE; SQUARES]; 2],
            corrections: CorrectionHistory::new(),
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
        let size = ((depth + PLY) * BONUS_PER_PLY / PLY).min(MAX_BONUS);
        let entry = &mut self.success[colour.index()][usize::from(attacks)][square.index()];
        nudge(entry, if succeeded { size } else { -size });
    }

    #[inline(always)]
    pub(super) fn counter(&mut self, colour: Colour, to: Square) -> &mut Square {
        &mut self.counters[colour.index()][to.index()]
    }
}

/// Adds `change`, less and less as the entry nears the end of its range.
#[inline(always)]
pub(super) fn nudge(entry: &mut i16, change: i32) {
    *entry += (change - i32::from(*entry) * change.abs() / HISTORY_RANGE) as i16;
}
