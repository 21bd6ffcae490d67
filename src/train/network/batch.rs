//! Runs samples through the network: in floats for the gradients, and in the search's integers.

use rayon::prelude::*;

use super::model::Model;
use super::pass::Pass;
use super::sample::{LOGITS_PER_SCORE, Move, NetworkSample};
use crate::board::{Board, with_rules};
use crate::eval::network::Accumulator;
use crate::eval::{Evaluator, POINTS_PER_LOGIT};
use crate::game::Rule;
use crate::simd::{Backend, LANES, Scalar, Simd, with_simd};
use crate::train::loss::Loss;

/// How much the loss of the moves counts beside that of the value.
pub const MOVE_WEIGHT: f32 = 0.15;

pub fn integer_logits(evaluator: &Evaluator, sample: &NetworkSample) -> (f32, Vec<f32>) {
    let Some(network) = evaluator.network() else {
        return (sample.table_value(), sample.moves.iter().map(Move::table_logit).collect());
    };
    let position = sample.position(evaluator.rule());
    with_rules!(position.rule, R => {
        let board = Board::<R, _>::new(&position, evaluator.tallies(), Scalar);
        let mut accumulator = Accumulator::new(network, &position, Scalar);
        let value = sample.table_value() + accumulator.read(&board).0 as f32 / POINTS_PER_LOGIT as f32;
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

/// The gradient of the batch's summed loss along each parameter. `pieces` are scratch space.
pub fn batch_gradient(
    rule: Rule,
    model: &Model,
    batch: &[&NetworkSample],
    pieces: &mut [Model],
) -> Vec<f32> {
    pieces.iter_mut().for_each(|piece| piece.vectors.fill(Default::default()));
    let shares = batch.par_chunks(batch.len().div_ceil(pieces.len()));
    pieces.par_iter_mut().zip(shares).for_each(|(gradients, samples)| {
        learn(rule, model, samples, Some(gradients));
    });
    // Not quite zero, or an unused parameter's moments would sink into slow subnormal numbers.
    let mut total = vec![1e-15; model.vectors.len() * LANES];
    for piece in pieces {
        for (total, vector) in total.chunks_exact_mut(LANES).zip(&piece.vectors) {
            total.iter_mut().zip(vector.0).for_each(|(total, gradient)| *total += gradient);
        }
    }
    total
}

/// Returns the loss, and adds its gradients if there is a place for them.
pub fn learn(
    rule: Rule,
    model: &Model,
    samples: &[&NetworkSample],
    mut gradients: Option<&mut Model>,
) -> Loss {
    let mut loss = Loss::default();
    with_simd!(Backend::fastest(), simd => simd.run(#[inline(always)] || {
        let mut pass = Pass::new(simd);
        for &sample in samples {
            pass.forward(model, sample, &sample.line_states(rule));
            pass.value = loss.judge_value(pass.value, sample.label());
            loss.judge_moves(&mut pass.moves);
            if let Some(gradients) = &mut gradients {
                pass.moves.iter_mut().for_each(|gradient| *gradient *= MOVE_WEIGHT);
                pass.backward(model, sample, gradients);
            }
        }
        if let Some(gradients) = gradients {
            gradients.spread_rows(simd);
        }
    }));
    loss
}
