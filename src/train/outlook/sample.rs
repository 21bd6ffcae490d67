//! A position as the outlook sees it, and what came of it.

use std::array::from_fn;

use crate::board::{Board, Rules};
use crate::eval::network::layout::{FEATURES, HIDDEN};
use crate::eval::network::{Accumulator, HIDDEN_UNIT, Outlook, OutlookInputs, POOL_UNIT};
use crate::game::Colour;
use crate::simd::{LANES, Scalar};
use crate::train::positions::{Sample, TrainingPosition};

/// The search seldom has to choose between values further than this from level.
const MAX_VALUE: i32 = 800;
/// A proof counts as an error of this many points.
const MAX_ERROR: i32 = 600;
/// This is added to each error, so that no margin shrinks to zero. The sum is usually about
/// `USUAL_ERROR`.
const LEAST_ERROR: i32 = 15;
const USUAL_ERROR: f32 = 80.0;
const LIFE_OF_A_DRAW: f32 = 0.1;

/// Neighbouring positions teach much the same, so only one in this many is used.
const TAKEN_EVERY: u64 = 3;

pub const POOLED: usize = FEATURES * LANES;
pub const INPUTS: usize = POOLED + HIDDEN * LANES;

#[derive(Clone, Copy)]
pub struct OutlookSample {
    pub mover: Colour,
    pub inputs: OutlookInputs,
    /// The parts of an `Outlook` are the logarithms of the means of these.
    pub targets: [f32; Outlook::PARTS],
}

impl Sample for Option<Box<OutlookSample>> {
    const MOVES_OF_A_DRAW: usize = usize::MAX;

    fn of(labelled: TrainingPosition<impl Rules>) -> Self {
        OutlookSample::of(labelled).map(Box::new)
    }
}

impl OutlookSample {
    fn of<R: Rules>(labelled: TrainingPosition<R>) -> Option<OutlookSample> {
        let TrainingPosition { position, evaluator, score, is_drawn, .. } = labelled;
        let network =
            evaluator.network().filter(|_| labelled.board.hash().is_multiple_of(TAKEN_EVERY))?;
        let (board, mover) =
            (Board::<R, _>::new(position, evaluator.tallies(), Scalar), position.to_move);
        let mut accumulator = Accumulator::new(network, position, Scalar);
        let value = evaluator.value(&board, board.threats(mover), board.threats(!mover))
            + accumulator.read(&board).0;
        let error = |error: i32| (error.clamp(0, MAX_ERROR) + LEAST_ERROR) as f32 / USUAL_ERROR;
        let life = if is_drawn { LIFE_OF_A_DRAW } else { 1.0 };
        (value.abs() < MAX_VALUE).then(|| OutlookSample {
            mover,
            inputs: accumulator.outlook_inputs(&board),
            targets: [error(value - score), error(score - value), life],
        })
    }

    /// As the mover sees them, in the network's own units.
    pub fn dense_inputs(&self) -> [f32; INPUTS] {
        let OutlookInputs { pool, hidden, .. } = &self.inputs;
        from_fn(|index| match (index / LANES, index % LANES) {
            (vector @ ..FEATURES, lane) => {
                f32::from(pool[vector].0[lane ^ self.mover.index()]) / POOL_UNIT as f32
            }
            (vector, lane) => f32::from(hidden[vector - FEATURES].0[lane]) / HIDDEN_UNIT as f32,
        })
    }
}
