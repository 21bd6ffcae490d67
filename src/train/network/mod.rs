//! Trains the network as a correction to tables that stay as they are.

mod batch;
mod checkpoint;
mod model;
mod pass;
mod sample;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

use anyhow::Result;
use rand::prelude::*;
use rayon::prelude::*;

pub use self::batch::integer_logits;
use self::batch::{batch_gradient, learn, set_weights};
use self::checkpoint::Checkpoint;
use self::model::Model;
pub use self::sample::NetworkSample;
use super::adam::{Adam, AdamSettings};
use super::dataset::{Dataset, Extent};
use super::loss::Loss;
use super::seeds::rng_for;
use crate::board::LineStates;
use crate::eval::network::Side;
use crate::eval::network::layout::{
    BY_CLASS, BY_JOINT, BY_LAYOUT, CELL_BIAS, GIVES, MAX_WEIGHT, ROW, TAKES, TO_HIDDEN, VECTORS,
    WEIGHT_UNIT,
};
use crate::eval::{Evaluator, Weights};
use crate::game::{Rule, Size};
use crate::io::output::Output;
use crate::job::progress::progress_bar;
use crate::simd::LANES;

/// A batch is cut into the same pieces on any number of cores, so that the sums are the same too.
const PIECES: usize = 4;
const BATCH: usize = 1024;
/// The most samples that are in memory at once. They take about 1.3 GB on 20x20.
const WINDOW: usize = 1_500_000;
const ADAM: AdamSettings = AdamSettings { decays: [0.9, 0.99], epsilon: 1e-3 };
const WARM_UP_STEPS: f32 = 30.0;
/// The rows are summed four to a cell and hundreds to a board, so they take smaller steps.
const ROW_RATE: f32 = 0.5;
/// Most joint states are rare, and with larger steps they learn their few games by heart.
const JOINT_RATE: f32 = 0.1;
/// Weight decay, as the share that a step at a learning rate of one takes off each weight. More
/// makes the network forget earlier rounds.
const DECAY: f32 = 0.003;

#[derive(Clone, Copy)]
pub struct Schedule {
    pub epochs: u32,
    /// The learning rate at the start. It falls evenly to zero.
    pub rate: f32,
}

pub struct Training {
    files: Vec<PathBuf>,
    data: Dataset<NetworkSample>,
    /// The tables to correct, and the network to go on from, if they have one.
    start: Weights,
    /// A checksum of the samples.
    targets: crc32fast::Hasher,
}

impl Training {
    /// `start` gives the weights for the rule and size of the first games.
    pub fn load(
        files: &[PathBuf],
        result_share: f32,
        start: impl Fn(Rule, Size) -> Weights,
    ) -> Result<Training> {
        Training::load_in_windows(files, result_share, WINDOW, start)
    }

    fn load_in_windows(
        files: &[PathBuf],
        result_share: f32,
        window: usize,
        start: impl Fn(Rule, Size) -> Weights,
    ) -> Result<Training> {
        let mut targets = crc32fast::Hasher::new();
        let evaluator = |rule, size| Evaluator::new(start(rule, size).tables_alone());
        let note_target = |sample: &NetworkSample| targets.update(&sample.target.to_le_bytes());
        let extent = Extent { window, ..Extent::WHOLE };
        let data = Dataset::load(files, result_share, extent, evaluator, note_target)?;
        Ok(Training { files: files.to_vec(), start: start(data.rule, data.size), data, targets })
    }

    /// Writes the weights to `out`, with a checkpoint beside it after each epoch until then.
    /// Returns a table of held-out losses.
    pub fn run(&self, schedule: Schedule, out: &Output) -> Result<String> {
        let checkpoint = Checkpoint::beside(out.path(), self.fingerprint(schedule));
        let mut adam = Adam::new(self.first_parameters());
        checkpoint.restore(&mut adam)?;
        let batches = self.data.len.div_ceil(BATCH) as u32;
        let bar = progress_bar(adam.steps.into(), u64::from(schedule.epochs) * u64::from(batches));
        for epoch in adam.steps / batches..schedule.epochs {
            self.run_epoch(&mut adam, epoch, schedule, || bar.inc(1));
            checkpoint.save(&adam)?;
        }
        bar.finish_and_clear();
        let (trained, outlook_report) =
            super::outlook::fit(&self.files, &self.quantised(&adam.parameters))?;
        out.write(&trained.to_bytes())?;
        checkpoint.remove()?;

        Ok(self.data.report(&[
            ("tables alone", self.integer_loss(self.start.tables_alone())),
            ("at the start", self.integer_loss(self.start.clone())),
            ("trained", self.float_loss(&adam.parameters)),
            ("in integers", self.integer_loss(trained)),
        ]) + &outlook_report)
    }

    /// The TD correction is left out, since it follows from the games and older checkpoints had none.
    fn fingerprint(&self, Schedule { epochs, rate }: Schedule) -> u32 {
        let mut hasher = crc32fast::Hasher::new_with_initial(self.start.checksum());
        hasher.update([epochs.to_le_bytes(), rate.to_le_bytes()].as_flattened());
        hasher.combine(&self.targets);
        hasher.finalize()
    }

    fn sides(&self) -> usize {
        Weights::side_count(self.data.rule)
    }

    fn first_parameters(&self) -> Vec<f32> {
        if let Some(sides) = self.start.network() {
            return to_floats(sides);
        }
        // Layouts and outputs start at zero, so the first network is exactly the tables.
        let mut rng = StdRng::seed_from_u64(0);
        let lane = |index: usize| match index / LANES % VECTORS {
            vector if vector < BY_CLASS.end() => {
                let strength = ((vector / ROW) as f32 / 8.0).min(1.0);
                strength
                    * rng.random_range(match vector % ROW {
                        ..GIVES => -0.2..0.26,
                        GIVES..TAKES => -0.2..0.6,
                        _ => -0.3..0.5,
                    })
            }
            vector if (TO_HIDDEN.at(0, 0)..TO_HIDDEN.end()).contains(&vector) => {
                rng.random_range(-0.25..0.3)
            }
            _ => 0.0,
        };
        (0..self.sides() * VECTORS * LANES).map(lane).collect()
    }

    fn quantised(&self, parameters: &[f32]) -> Weights {
        self.start.with_network(|side, vector, lane| {
            if vector >= VECTORS {
                return self.start.network().map_or(0, |sides| sides[side][vector][lane]);
            }
            (parameters[(side * VECTORS + vector) * LANES + lane] * WEIGHT_UNIT as f32).round()
                as i16
        })
    }

    fn blank_model(&self) -> Model {
        Model::zero(LineStates::of(self.data.rule), self.sides())
    }

    fn run_epoch(&self, adam: &mut Adam, epoch: u32, schedule: Schedule, on_batch: impl Fn()) {
        let steps = schedule.epochs as f32 * self.data.len.div_ceil(BATCH) as f32;
        let (mut model, mut pieces) = (self.blank_model(), vec![self.blank_model(); PIECES]);
        let shares = Vec::from_iter((0..adam.parameters.len()).map(share_of_rate));
        self.data.for_each_batch(BATCH, &mut rng_for(0, epoch.into()), |batch| {
            set_weights(&mut model, &adam.parameters);
            let gradients = batch_gradient(self.data.rule, &model, batch, &mut pieces);
            let done = adam.steps as f32;
            let rate = schedule.rate * (1.0 - done / steps).min((done + 1.0) / WARM_UP_STEPS);
            adam.step(ADAM, &gradients, shares.iter().map(|share| rate * share));
            for (parameter, share) in adam.parameters.iter_mut().zip(&shares) {
                *parameter *= 1.0 - rate * share * DECAY;
            }
            constrain(&mut adam.parameters);
            on_batch();
        });
    }

    fn float_loss(&self, parameters: &[f32]) -> Loss {
        let mut model = self.blank_model();
        set_weights(&mut model, parameters);
        learn(self.data.rule, &model, &Vec::from_iter(&self.data.held_out), None)
    }

    /// The held-out loss, computed in integers as the search does.
    fn integer_loss(&self, weights: Weights) -> Loss {
        let evaluator = Evaluator::new(weights);
        let judge = |sample: &NetworkSample| {
            let (value, mut moves) = integer_logits(&evaluator, sample);
            let mut loss = Loss::default();
            loss.judge_value(value, sample.label());
            loss.judge_moves(&mut moves);
            loss
        };
        let mut total = Loss::default();
        let losses: Vec<Loss> = self.data.held_out.par_iter().map(judge).collect();
        losses.into_iter().for_each(|loss| total += loss);
        total
    }
}

fn share_of_rate(parameter: usize) -> f32 {
    let vector = parameter / LANES % VECTORS;
    [(BY_CLASS, ROW_RATE), (BY_LAYOUT, ROW_RATE), (BY_JOINT, JOINT_RATE)]
        .into_iter()
        .find(|(table, _)| table.vectors().contains(&vector))
        .map_or(1.0, |(_, share)| share)
}

fn to_floats(sides: &[Side]) -> Vec<f32> {
    let weights = sides.iter().flat_map(|side| &side[..VECTORS]).flatten();
    weights.map(|&weight| f32::from(weight) / WEIGHT_UNIT as f32).collect()
}

/// Keeps every weight within what a file can hold, and the cells' bias from rising above zero.
fn constrain(parameters: &mut [f32]) {
    parameters
        .iter_mut()
        .for_each(|parameter| *parameter = parameter.clamp(-MAX_WEIGHT, MAX_WEIGHT));
    for side in parameters.chunks_mut(VECTORS * LANES) {
        let biases = &mut side[CELL_BIAS.at(0, 0) * LANES..CELL_BIAS.end() * LANES];
        biases.iter_mut().for_each(|bias| *bias = bias.min(0.0));
    }
}
