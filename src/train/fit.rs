//! Fits the evaluator: values by logistic regression, and move scores by a softmax over the moves.

use std::f32::consts::{LN_2, PI};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use rand::prelude::*;
use rayon::prelude::*;

use super::basis::Basis;
use super::games;
use super::samples::{Sample, extract, sigmoid};
use crate::batch::progress_bar;
use crate::board::TallyTables;
use crate::eval::{POINTS_PER_LOGIT, SCORE_PER_BIT, WEIGHTS_PER_POINT, Weights, features};
use crate::game::Rule;

/// Every game with a number divisible by this is held out.
const HELD_OUT_EVERY: u64 = 16;
const BATCH: usize = 4096;
/// A batch is cut into the same pieces on any number of cores, so that the sums are the same too.
const PIECE: usize = 1024;
const LEARNING_RATE: f32 = 0.02;
/// Values are sums of hundreds of weights, so theirs move more slowly.
const VALUE_RATE: f32 = 0.1;

pub struct Dataset {
    pub rule: Rule,
    pub training: Vec<Sample>,
    pub held_out: Vec<Sample>,
}

impl Dataset {
    pub fn load(files: &[PathBuf], result_share: f32) -> Result<Dataset> {
        let mut loaded: Option<Dataset> = None;
        for path in files {
            let (recipe, mut games) = games::read(path)?;
            // Most of a drawn game is play on a dead board, where the search's choice is noise.
            games.retain(|game| game.winner.is_some());
            let data = loaded.get_or_insert(Dataset {
                rule: recipe.rule,
                training: Vec::new(),
                held_out: Vec::new(),
            });
            ensure!(
                recipe.rule == data.rule,
                "{} holds {} games, and the first file {}",
                path.display(),
                recipe.rule,
                data.rule
            );
            let tables = TallyTables::new(recipe.rule, |_, _| [0, 0]);
            let samples: Result<Vec<_>> = games
                .par_iter()
                .map(|game| extract(&recipe, game, &tables, result_share))
                .collect();
            for (game, samples) in
                games.iter().zip(samples.with_context(|| format!("cannot use {}", path.display()))?)
            {
                if game.number % HELD_OUT_EVERY == 0 {
                    &mut data.held_out
                } else {
                    &mut data.training
                }
                .extend(samples);
            }
        }
        loaded
            .filter(|data| !data.training.is_empty() && !data.held_out.is_empty())
            .context("there are too few decisive games to fit and to hold some out")
    }

    pub fn held_out_loss(&self, weights: &Weights) -> Loss {
        gradient(&self.held_out, &to_logits(weights)).1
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

        let mut adam = Adam::new(self.rates(&basis));
        let mut rng = StdRng::seed_from_u64(0);
        let samples = self.training.len();
        let steps = epochs * samples.div_ceil(BATCH);
        let bar = progress_bar(0, steps as u64);
        for _ in 0..epochs {
            self.training.shuffle(&mut rng);
            for batch in self.training.chunks(BATCH) {
                let mut slopes = basis.gather(&gradient(batch, &weights(&adam)).0);
                for ((slope, parameter), precision) in
                    slopes.iter_mut().zip(&adam.parameters).zip(&basis.precisions)
                {
                    *slope = *slope / batch.len() as f32 + parameter * precision / samples as f32;
                }
                adam.step(&slopes, 0.5 + 0.5 * (PI * adam.steps as f32 / steps as f32).cos());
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
        for &(feature, count) in self.training.iter().flat_map(|sample| &sample.terms) {
            uses[usize::from(feature)] += f64::from(count);
        }
        let uses = basis.gather(
            &uses.iter().map(|&uses| uses as f32 / self.training.len() as f32).collect::<Vec<_>>(),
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

/// Sums of cross-entropies, in nats.
#[derive(Clone, Copy, Default)]
pub struct Loss {
    values: f64,
    positions: usize,
    moves: f64,
    choices: usize,
}

impl Loss {
    pub fn value(self) -> f64 {
        self.values / self.positions.max(1) as f64
    }

    pub fn policy(self) -> f64 {
        self.moves / self.choices.max(1) as f64
    }
}

/// The slope of the summed loss for each weight, and that loss.
fn gradient(samples: &[Sample], weights: &[f32]) -> (Vec<f32>, Loss) {
    let pieces: Vec<_> =
        samples.par_chunks(PIECE).map(|piece| piece_gradient(piece, weights)).collect();
    let (mut slopes, mut total) = (vec![0.0; weights.len()], Loss::default());
    for (piece, loss) in pieces {
        slopes.iter_mut().zip(piece).for_each(|(slope, part)| *slope += part);
        total.values += loss.values;
        total.positions += loss.positions;
        total.moves += loss.moves;
        total.choices += loss.choices;
    }
    (slopes, total)
}

fn piece_gradient(samples: &[Sample], weights: &[f32]) -> (Vec<f32>, Loss) {
    let (mut slopes, mut loss) = (vec![0.0; weights.len()], Loss::default());
    let mut odds = Vec::new();
    for Sample { terms, target, moves } in samples {
        let logit: f32 = terms
            .iter()
            .map(|&(feature, count)| weights[usize::from(feature)] * f32::from(count))
            .sum();
        let error = sigmoid(logit) - target;
        terms
            .iter()
            .for_each(|&(feature, count)| slopes[usize::from(feature)] += error * f32::from(count));
        loss.values += f64::from(logit.max(0.0) + (-logit.abs()).exp().ln_1p() - target * logit);
        loss.positions += 1;

        odds.clear();
        odds.extend(moves.iter().map(|features| {
            features.iter().map(|&feature| weights[usize::from(feature)]).sum::<f32>().exp()
        }));
        let total: f32 = odds.iter().sum();
        for (index, (features, odds)) in moves.iter().zip(&odds).enumerate() {
            let error = odds / total - f32::from(index == 0);
            features.iter().for_each(|&feature| slopes[usize::from(feature)] += error);
        }
        if let Some(chosen) = odds.first() {
            loss.moves += f64::from((total / chosen).ln());
            loss.choices += 1;
        }
    }
    (slopes, loss)
}

struct Adam {
    parameters: Vec<f32>,
    rates: Vec<f32>,
    /// Running means of each slope and of its square.
    moments: Vec<(f32, f32)>,
    steps: i32,
}

impl Adam {
    const DECAYS: [f32; 2] = [0.9, 0.999];

    fn new(rates: Vec<f32>) -> Adam {
        Adam {
            parameters: vec![0.0; rates.len()],
            moments: vec![(0.0, 0.0); rates.len()],
            rates,
            steps: 0,
        }
    }

    fn step(&mut self, slopes: &[f32], pace: f32) {
        self.steps += 1;
        let [mean_bias, square_bias] = Adam::DECAYS.map(|decay| 1.0 - decay.powi(self.steps));
        for (((parameter, (mean, square)), rate), slope) in
            self.parameters.iter_mut().zip(&mut self.moments).zip(&self.rates).zip(slopes)
        {
            *mean += (slope - *mean) * (1.0 - Adam::DECAYS[0]);
            *square += (slope * slope - *square) * (1.0 - Adam::DECAYS[1]);
            *parameter -=
                pace * rate * (*mean / mean_bias) / ((*square / square_bias).sqrt() + 1e-7);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gradient_matches_finite_differences() {
        let samples = [Sample {
            terms: [(0, 3), (1, 1)].into(),
            target: 0.8,
            moves: [[2, 3, 4, 5, 6], [2, 7, 7, 8, 9]].into(),
        }];
        let weights: Vec<f32> = (0..10).map(|i| (i as f32 * 1.7).sin() / 2.0).collect();
        for (index, slope) in gradient(&samples, &weights).0.into_iter().enumerate() {
            let [up, down] = [0.01, -0.01].map(|nudge| {
                let mut nudged = weights.clone();
                nudged[index] += nudge;
                let loss = gradient(&samples, &nudged).1;
                loss.value() + loss.policy()
            });
            assert!(((up - down) / 0.02 - f64::from(slope)).abs() < 1e-3, "weight {index}");
        }
    }
}
