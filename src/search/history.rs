//! What one thread has learned in this game: which moves cut off, and where values are wrong.

use super::correction::CorrectionHistory;
use super::params::WHOLE;
use super::{PLY, Params};
use crate::board::{MoveShapes, SQUARES, Square, Threat, filled};
use crate::game::Colour;

/// History saturates at this value either way.
const HISTORY_RANGE: i32 = 1 << 13;
/// What a cut-off adds for each ply of its depth, and at most.
const BONUS_PER_PLY: i32 = 192;
const MAX_BONUS: i32 = HISTORY_RANGE / 4;
/// A value expects the best move, so most moves lower it. One that changes it by this many points
/// earns nothing. Then come the most that counts beyond that, and the unit of its tunable.
const PAR_GAIN: i32 = -60;
const MAX_GAIN: i32 = 300;
const GAIN_UNIT: i32 = 32;

/// A hash of a move's colour and cell, and of the shapes that it makes and denies. The same cell is
/// another move once the stones on its lines have changed.
#[derive(Clone, Copy, Default)]
pub struct MoveKey(u16);

impl MoveKey {
    pub const COUNT: usize = 1 << 14;

    #[inline(always)]
    pub fn new(colour: Colour, shapes: MoveShapes, square: Square) -> MoveKey {
        let [made, denied] = shapes.shapes(square).map(|shape| shape.index() as u64);
        let place = (2 * square.index() + colour.index()) as u64;
        let mixed = (place << 32 | made << 16 | denied).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        MoveKey((mixed >> (u64::BITS - MoveKey::COUNT.ilog2())) as u16)
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        usize::from(self.0) % MoveKey::COUNT
    }
}

/// What became of a move that was tried.
#[derive(Clone, Copy)]
pub enum MoveResult {
    CutOff,
    /// A later move cut off.
    Outdone,
    /// No move of its node reached alpha.
    FailedWithAll,
}

#[derive(Clone)]
pub struct History {
    /// By colour, by whether the move makes a three or better, and by square.
    by_square: [[[i16; SQUARES]; 2]; 2],
    by_key: Box<[i16; MoveKey::COUNT]>,
    pub(super) corrections: CorrectionHistory,
}

impl History {
    pub fn new() -> History {
        History {
            by_square: [[[0; SQUARES]; 2]; 2],
            by_key: filled(0),
            corrections: CorrectionHistory::new(),
        }
    }

    /// What to add to a move's score.
    #[inline(always)]
    pub(super) fn bonus(
        &self,
        params: &Params,
        colour: Colour,
        shapes: MoveShapes,
        square: Square,
    ) -> i32 {
        let by_square = self.by_square[colour.index()][attacks(shapes, square)][square.index()];
        let by_key = self.by_key[MoveKey::new(colour, shapes, square).index()];
        (i32::from(by_square) * params.history_weight
            + i32::from(by_key) * params.shape_history_weight)
            >> HISTORY_RANGE.ilog2()
    }

    #[inline(always)]
    pub(super) fn record(
        &mut self,
        params: &Params,
        colour: Colour,
        shapes: MoveShapes,
        square: Square,
        depth: i32,
        result: MoveResult,
    ) {
        let size = |depth: i32| (depth * BONUS_PER_PLY / PLY).min(MAX_BONUS);
        // A key is met far less often than a square, so it learns faster.
        let (for_square, for_key) = (size(depth + PLY), 2 * size(depth + PLY / 2));
        let by_square =
            &mut self.by_square[colour.index()][attacks(shapes, square)][square.index()];
        let by_key = &mut self.by_key[MoveKey::new(colour, shapes, square).index()];
        match result {
            MoveResult::CutOff => {
                nudge(by_square, for_square);
                nudge(by_key, for_key);
            }
            MoveResult::Outdone => {
                nudge(by_square, -for_square);
                nudge(by_key, -for_key);
            }
            MoveResult::FailedWithAll => nudge(by_key, -for_key * params.fail_low_malus / WHOLE),
        }
    }

    /// The move with this `key` changed the static value by `gain` points, for the side that made it.
    #[inline(always)]
    pub(super) fn record_gain(&mut self, params: &Params, key: MoveKey, gain: i32) {
        let excess = (gain - PAR_GAIN).clamp(-MAX_GAIN, MAX_GAIN);
        nudge(&mut self.by_key[key.index()], excess * params.value_gain_bonus / GAIN_UNIT);
    }
}

#[inline(always)]
fn attacks(shapes: MoveShapes, square: Square) -> usize {
    shapes.shapes(square)[0].at_least(Threat::Three).into()
}

/// Adds `change`, less and less as the entry nears the end of its range.
#[inline(always)]
pub(super) fn nudge(entry: &mut i16, change: i32) {
    *entry += (change - i32::from(*entry) * change.abs() / HISTORY_RANGE) as i16;
}
