//! Correction history: how far searches came out above the static value of like positions.

use super::history::{MoveKey, nudge};
use super::params::WHOLE;
use super::{PLY, Params};
use crate::board::{SQUARES, Square, filled};
use crate::eval::features::THREAT_KEYS;
use crate::game::Colour;

/// Entries are finer than points.
const GRAIN: i32 = 64;
/// One search teaches no more than an error of this many points would, at this depth.
const MAX_ERROR: i32 = 200;
const MAX_DEPTH: i32 = 7 * PLY;

const RECENT: usize = 4;

/// What positions have in common when the static value tends to be wrong in the same way.
#[derive(Clone, Copy)]
pub struct CorrectionKeys {
    pub colour: Colour,
    /// The latest moves, the last one first.
    pub recent: [Square; RECENT],
    pub last_played: MoveKey,
    /// The threats that the two sides hold.
    pub threats: usize,
}

/// By colour, and then by each of the other keys.
#[derive(Clone)]
pub struct CorrectionHistory {
    by_move: [[[i16; SQUARES]; RECENT]; 2],
    by_shape: Box<[i16; MoveKey::COUNT]>,
    by_threats: [[i16; THREAT_KEYS]; 2],
}

impl CorrectionHistory {
    pub fn new() -> CorrectionHistory {
        CorrectionHistory {
            by_move: [[[0; SQUARES]; RECENT]; 2],
            by_shape: filled(0),
            by_threats: [[0; THREAT_KEYS]; 2],
        }
    }

    /// What to add to a static value, in points.
    #[inline(always)]
    pub fn get(&self, params: &Params, keys: CorrectionKeys) -> i32 {
        let CorrectionKeys { colour, recent, last_played, threats } = keys;
        let by_move =
            |age: usize| i32::from(self.by_move[colour.index()][age][recent[age].index()]);
        let by_threats = i32::from(self.by_threats[colour.index()][threats]);
        let by_shape = i32::from(self.by_shape[last_played.index()]);
        ((by_move(0) + by_move(1)) * params.move_correction_weight
            + (by_move(2) + by_move(3)) * params.earlier_move_correction_weight
            + by_shape * params.shape_correction_weight
            + by_threats * params.threat_correction_weight)
            / (WHOLE * GRAIN)
    }

    /// A search to `depth` came out `error` points above the static value.
    #[inline(always)]
    pub fn update(&mut self, keys: CorrectionKeys, error: i32, depth: i32) {
        let CorrectionKeys { colour, recent, last_played, threats } = keys;
        let change = error.clamp(-MAX_ERROR, MAX_ERROR) * (depth.min(MAX_DEPTH) + PLY) / PLY;
        for (table, square) in self.by_move[colour.index()].iter_mut().zip(recent) {
            if square != Square::NONE {
                nudge(&mut table[square.index()], change);
            }
        }
        nudge(&mut self.by_shape[last_played.index()], change);
        nudge(&mut self.by_threats[colour.index()][threats], change);
    }
}
