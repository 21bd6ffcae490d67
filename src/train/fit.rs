//! Fits the tables: values by logistic regression, and move scores by a softmax over the moves.

use std::f32::consts::{LN_2, PI};

use rand::prelude::*;
use rayon::prelude::*;

use super::adam::{Adam, AdamSettings};
use super::basis::Basis;
use super::dataset::Dataset;
use super::loss::Loss;
use super::table_sample::TableSample;
use crate::eval::{POINTS_PER_LOGIT, SCORE_PER_BIT, WEIGHTS_PER_POINT, Weights, features};
use crate::job::progress::progress_bar;

const BATCH: usize = 4096;
/// A batch is cut into the same pieces on any number of cores, so that the sums are the same too.
const PIECE: usize = 1024;
const LEARNING_RATE: f32 = 0.02;
/// Values are sums of hundreds of weights, so theirs move more slowly.
const VALUE_RATE: f32 = 0.1;
const ADAM: AdamSettings = AdamSettings { decays: [0.9, 0.999], epsilon: 1e-7 };

impl Dataset<TableSample> {
    pub fn held_out_loss(&self, weights: &Weights) -> Loss {
        batch_gradient(&self.held_out, &to_logits(weights)).1
    }

    /// Learns a correction to `start`, which may be another rule's weights; by default, to zeros.
    pub fn fit(&mut self, start: Option<&Weights>, epochs: usize) -> Weights {
        let sides = Weights::side_count(self.rule);
        let start = start.map_or_else(
            || vec![0.0; sides * features::COUNT],
            |start| to_logits(&start.carried_to(self.rule)),
        );
        let basis = Basis::new(sides);
        let weights = |adam: &Adam| -> Vec<f32> {
            basis.weights(&adam.parameters).iter().zip(&start).map(|(a, b)| a + b).collect()
        };

        let rates = self.rates(&basis);
        let mut adam = Adam::new(vec![0.0; rates.len()]);
        let mut rng = StdRng::seed_from_u64(0);
        let samples = self.resident.len();
        let steps = epochs * samples.div_ceil(BATCH);
        let bar = progress_bar(0, steps as u64);
        for _ in 0..epochs {
            self.resident.shuffle(&mut rng);
            for batch in self.resident.chunks(BATCH) {
                let mut gradients = basis.gather(&batch_gradient(batch, &weights(&adam)).0);
                for ((gradient, parameter), precision) in
                    gradients.iter_mut().zip(&adam.parameters).zip(&basis.precisions)
                {
                    *gradient =
                        *gradient / batch.len() as f32 + parameter * precision / samples as f32;
                }
                let pace = 0.5 + 0.5 * (PI * adam.steps as f32 / steps as f32).cos();
                adam.step(ADAM, &gradients, rates.iter().map(|rate| pace * rate));
                bar.inc(1);
            }
        }
        bar.finish_and_clear();
        let logits = weights(&adam);
        Weights::from_fn(self.rule, |side, feature| {
            (logits[side * features::COUNT + feature] * per_logit(feature)).round() as i16
        })
    }

    /// A parameter that counts many times in a position takes steps that much smaller.
    fn rates(&self, basis: &Basis) -> Vec<f32> {
        let weights = Weights::side_count(self.rule) * features::COUNT;
        let mut uses = vec![0.0_f64; weights];
        for &(feature, count) in self.resident.iter().flat_map(|sample| &sample.terms) {
            uses[usize::from(feature)] += f64::from(count);
        }
        let uses = basis.gather(
            &uses.iter().map(|&uses| uses as f32 / self.resident.len() as f32).collect::<Vec<_>>(),
        );
        let in_values = basis.gather(
            &(0..weights)
                .map(|i| f32::from(features::is_value(i % features::COUNT)))
                .collect::<Vec<_>>(),
        );
        let rate = |(uses, in_values): (f32, f32)| {
            LEARNING_RATE * if in_values > 0.0 { VALUE_RATE / uses.max(1.0) } else { 1.0 }
        };
        uses.into_iter().zip(in_values).map(rate).collect()
    }
}

fn per_logit(feature: usize) -> f32 {
    if features::is_value(feature) {
        (POINTS_PER_LOGIT * WEIGHTS_PER_POINT) as f32
    } else {
        SCORE_PER_BIT as f32 / LN_2
    }
}

fn to_logits(weights: &Weights) -> Vec<f32> {
    weights
        .sides()
        .iter()
        .flat_map(|side| {
            side.iter().enumerate().map(|(feature, &weight)| f32::from(weight) / per_logit(feature))
        })
        .collect()
}

/// The gradient of the summed loss for each weight, and that loss.
fn batch_gradient(samples: &[TableSample], weights: &[f32]) -> (Vec<f32>, Loss) {
    let pieces: Vec<_> =
        samples.par_chunks(PIECE).map(|piece| piece_gradient(piece, weights)).collect();
    let (mut gradients, mut total) = (vec![0.0; weights.len()], Loss::default());
    for (piece, loss) in pieces {
        gradients.iter_mut().zip(piece).for_each(|(gradient, part)| *gradient += part);
        total += loss;
    }
    (gradients, total)
}

fn piece_gradient(samples: &[TableSample], weights: &[f32]) -> (Vec<f32>, Loss) {
    let (mut gradients, mut loss) = (vec![0.0; weights.len()], Loss::default());
    let mut errors = Vec::new();
    for TableSample { terms, target, moves } in samples {
        let logit: f32 = terms
            .iter()
            .map(|&(feature, count)| weights[usize::from(feature)] * f32::from(count))
            .sum();
        let error = loss.judge_value(logit, *target);
        terms.iter().for_each(|&(feature, count)| {
            gradients[usize::from(feature)] += error * f32::from(count)
        });

        errors.clear();
        errors.extend(moves.iter().map(|features| {
            features.iter().map(|&feature| weights[usize::from(feature)]).sum::<f32>()
        }));
        loss.judge_moves(&mut errors);
        for (features, error) in moves.iter().zip(&errors) {
            features.iter().for_each(|&feature| gradients[usize::from(feature)] += error);
        }
    }
    (gradients, loss)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gradient_matches_finite_differences() {
        let samples = [TableSample {
            terms: [(0, 3), (1, 1)].into(),
            target: 0.8,
            moves: [[2, 3, 4, 5, 6], [2, 7, 7, 8, 9]].into(),
        }];
        let weights: Vec<f32> = (0..10).map(|i| (i as f32 * 1.7).sin() / 2.0).collect();
        for (index, gradient) in batch_gradient(&samples, &weights).0.into_iter().enumerate() {
            let [up, down] = [0.01, -0.01].map(|nudge| {
                let mut nudged = weights.clone();
                nudged[index] += nudge;
                let loss = batch_gradient(&samples, &nudged).1;
                loss.value() + loss.policy()
            });
            assert!(((up - down) / 0.02 - f64::from(gradient)).abs() < 1e-3, "weight {index}");
        }
    }
}
