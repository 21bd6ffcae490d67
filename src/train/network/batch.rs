//! Runs samples through the network: in floats for the slopes, and in the search's integers.

use rayon::prelude::*;

use super::model::Model;
use super::pass::Pass;
use super::sample::{LOGITS_PER_SCORE, Move, Sample};
use crate::board::{Board, Lines, with_rules};
use crate::eval::network::Accumulator;
use crate::eval::{Evaluator, POINTS_PER_LOGIT};
use crate::game::{Colour, Position, Rule};
use crate::simd::{Backend, LANES, Scalar, Simd, with_simd};
use crate::train::lessons::Loss;

/// How much the loss of the moves counts beside that of the value.
pub const MOVE_WEIGHT: f32 = 0.15;

pub fn integer_logits(evaluator: &Evaluator, sample: &Sample) -> (f32, Vec<f32>) {
    let Some(network) = evaluator.network() else {
        return (sample.table_value(), sample.moves.iter().map(Move::table_logit).collect());
    };
    let position = sample.position(evaluator.rule());
    with_rules!(position.rule, R => {
        let board = Board::<R, _>::new(&position, evaluator.tallies(), Scalar);
        let mut accumulator = Accumulator::new(network, &position, Scalar);
        let value = sample.table_value() + accumulator.value(&board) as f32 / POINTS_PER_LOGIT as f32;
        let scorer = accumulator.move_scorer(&board);
        let moves = sample.moves.iter().map(|choice| {
            choice.table_logit() + scorer.scores([choice.square])[0] as f32 * LOGITS_PER_SCORE
        });
        (value, moves.collect())
    })
}

pub fn set_weights(model: &mut Model, parameters: &[f32]) {
    for (vector, &lanes) in model.vectors.iter_mut().zip(parameters.as_chunks().0) {
        vector.0 = lanes;
    }
    with_simd!(Backend::fastest(), simd => simd.run(#[inline(always)] || model.sum_rows(simd)));
}

/// The slope of the batch's summed loss along each parameter. `pieces` are scratch space.
pub fn gradient(rule: Rule, model: &Model, batch: &[&Sample], pieces: &mut [Model]) -> Vec<f32> {
    pieces.iter_mut().for_each(|piece| piece.vectors.fill(Default::default()));
    let shares = batch.par_chunks(batch.len().div_ceil(pieces.len()));
    pieces.par_iter_mut().zip(shares).for_each(|(slopes, samples)| {
        learn(rule, model, samples, Some(slopes));
    });
    // Not quite zero, or an unused parameter's moments would sink into slow subnormal numbers.
    let mut total = vec![1e-15; model.vectors.len() * LANES];
    for piece in pieces {
        for (total, vector) in total.chunks_exact_mut(LANES).zip(&piece.vectors) {
            total.iter_mut().zip(vector.0).for_each(|(total, slope)| *total += slope);
        }
    }
    total
}

/// Returns the loss, and adds its slopes if there is a place for them.
pub fn learn(
    rule: Rule,
    model: &Model,
    samples: &[&Sample],
    mut slopes: Option<&mut Model>,
) -> Loss {
    let mut loss = Loss::default();
    with_rules!(rule, R => with_simd!(Backend::fastest(), simd => simd.run(#[inline(always)] || {
        let (mut pass, mut blanks) = (Pass::new(simd), Vec::new());
        for &sample in samples {
            let place = blanks.iter().position(|(size, _)| *size == sample.size).unwrap_or_else(|| {
                blanks.push((sample.size, Lines::<R>::new(&Position::new(rule, sample.size))));
                blanks.len() - 1
            });
            let mut stones = blanks[place].1.clone();
            for (earlier, &square) in sample.stones.iter().enumerate() {
                stones.toggle(square, Colour::after(earlier));
            }
            pass.forward(model, sample, &stones);
            pass.value = loss.judge_value(pass.value, sample.label());
            loss.judge_moves(&mut pass.moves);
            if let Some(slopes) = &mut slopes {
                pass.moves.iter_mut().for_each(|slope| *slope *= MOVE_WEIGHT);
                pass.backward(model, sample, slopes);
            }
        }
        if let Some(slopes) = slopes {
            slopes.spread_rows(simd);
        }
    })));
    loss
}
