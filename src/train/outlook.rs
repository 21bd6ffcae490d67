//! Fits the network's outlook to what searches made of its values. The rest of it stays as it is.

use std::array::from_fn;
use std::f32::consts::LN_2;
use std::path::PathBuf;

use anyhow::Result;
use rand::prelude::*;

use super::adam::{Adam, AdamSettings};
use super::dataset::Dataset;
use super::positions::{Sample, TrainingPosition};
use crate::board::{Board, Rules};
use crate::eval::features::WeightTable;

use crate::eval::network::layout::{
    FEATURES, HIDDEN, HIDDEN_TO_OUTLOOK, OUTLOOK, OUTLOOK_BY_CONTEXT, POOL_TO_OUTLOOK, TO_OUTLOOK,
    VECTORS, WEIGHT_UNIT,
};
use crate::eval::network::{
    Accumulator, HIDDEN_UNIT, Outlook, OutlookHead, OutlookInputs, POOL_UNIT,
};
use crate::eval::{Evaluator, Weights};
use crate::game::Colour;
use crate::simd::{LANES, Scalar};

/// The search seldom has to choose between values further than this from level.
const MAX_VALUE: i32 = 800;
/// A proof counts as an error of this many points.
const MAX_ERROR: i32 = 600;
/// Added to each error, since no margin should be nothing. The sum is usually about `USUAL_ERROR`.
const LEAST_ERROR: i32 = 15;
const USUAL_ERROR: f32 = 80.0;
const LIFE_OF_A_DRAW: f32 = 0.1;

/// Neighbouring positions teach much the same, so one in so many is taken.
const TAKEN_EVERY: u64 = 3;
/// So many samples take 250 MB, and more would teach so small a model little.
const MAX_SAMPLES: usize = 1_000_000;
const EPOCHS: usize = 8;
const BATCH: usize = 512;
const RATE: f32 = 0.006;
const ADAM: AdamSettings = AdamSettings { decays: [0.9, 0.99], epsilon: 1e-3 };
/// Added to an input's deviation, so that a nearly constant one gets no weight too large for a file.
const LEAST_DEVIATION: f32 = 0.1;

const POOLED: usize = FEATURES * LANES;
const INPUTS: usize = POOLED + HIDDEN * LANES;
type Units = [f32; OUTLOOK * LANES];

#[derive(Clone, Copy)]
struct OutlookSample {
    mover: Colour,
    inputs: OutlookInputs,
    /// The parts of an `Outlook` are the logarithms of the means of these.
    targets: [f32; Outlook::PARTS],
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
        let network = evaluator.network().filter(|_| labelled.board.hash() % TAKEN_EVERY == 0)?;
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
    fn dense_inputs(&self) -> [f32; INPUTS] {
        let OutlookInputs { pool, hidden, .. } = &self.inputs;
        from_fn(|index| match (index / LANES, index % LANES) {
            (vector @ ..FEATURES, lane) => {
                f32::from(pool[vector].0[lane ^ self.mover.index()]) / POOL_UNIT as f32
            }
            (vector, lane) => f32::from(hidden[vector - FEATURES].0[lane]) / HIDDEN_UNIT as f32,
        })
    }
}

/// The loss of `bits` as the logarithm of the mean of `target`, and its slope.
fn judge(bits: f32, target: f32) -> (f32, f32) {
    let ratio = target * (-bits.max(-4.0)).exp2();
    (ratio + bits * LN_2, (1.0 - ratio) * LN_2)
}

/// `weights` with an outlook fitted to the games, unless their own does better, and a table of
/// held-out losses. They must have a network.
pub fn fit(files: &[PathBuf], weights: &Weights) -> Result<(Weights, String)> {
    let mut samples = Vec::new();
    let evaluator = |_| Evaluator::new(weights.clone());
    let keep = |sample: &Option<Box<OutlookSample>>| {
        if samples.len() < MAX_SAMPLES {
            samples.extend(sample.as_deref().copied());
        }
    };
    let data = Dataset::load(files, 0.0, 0, evaluator, keep)?;
    let sides = weights.network().expect("the caller saw to it");
    let fit_side = |side: usize| {
        let is_ours = |sample: &&OutlookSample| sample.mover.index() % sides.len() == side;
        Model::fit(&Vec::from_iter(samples.iter().filter(is_ours)))
    };
    let models = Vec::from_iter((0..sides.len()).map(fit_side));
    let fitted = weights.with_network(|side, vector, lane| match vector.checked_sub(VECTORS) {
        Some(vector) => (models[side][vector * LANES + lane] * WEIGHT_UNIT as f32).round() as i16,
        None => sides[side][vector][lane],
    });

    let held_out = Vec::from_iter(data.held_out.iter().flatten().map(|sample| &**sample));
    let [before, after] = [weights, &fitted].map(|weights| mean_losses(weights, &held_out));
    let mut report = "outlook's loss downside  upside    life\n".to_owned();
    for (name, [downside, upside, life]) in [("before", before), ("fitted", after)] {
        report += &format!("{name:<14} {downside:8.4} {upside:7.4} {life:7.4}\n");
    }
    let is_better = after.iter().sum::<f32>() < before.iter().sum();
    if !is_better {
        report += "The outlook from before is kept.\n";
    }
    Ok((if is_better { fitted } else { weights.clone() }, report))
}

/// By the search's own arithmetic.
fn mean_losses(weights: &Weights, samples: &[&OutlookSample]) -> [f32; Outlook::PARTS] {
    let sides = weights.network().expect("the caller saw to it");
    let heads =
        Colour::BOTH.map(|mover| OutlookHead::new(&sides[mover.index() % sides.len()], mover));
    let mut totals = [0.0; Outlook::PARTS];
    for sample in samples {
        let Outlook { downside, upside, life } =
            heads[sample.mover.index()].outlook(Scalar, &sample.inputs);
        for ((total, part), target) in
            totals.iter_mut().zip([downside, upside, life]).zip(sample.targets)
        {
            *total += f64::from(judge(f32::from(part) / Outlook::BIT as f32, target).0);
        }
    }
    totals.map(|total| (total / samples.len().max(1) as f64) as f32)
}

/// The outlook's tables in floats, a row of `Units` at a time, for inputs that are standardised.
struct Model {
    adam: Adam,
    means: [f32; INPUTS],
    scales: [f32; INPUTS],
}

const fn row(table: WeightTable, row: usize) -> usize {
    (table.at(row, 0) - VECTORS) / OUTLOOK
}

const ROWS: usize = row(TO_OUTLOOK, TO_OUTLOOK.rows);
const UNIT_BIAS: usize = row(POOL_TO_OUTLOOK, POOLED);
const PART_BIAS: usize = row(TO_OUTLOOK, Outlook::PARTS);

const fn row_of_input(input: usize) -> usize {
    if input < POOLED {
        row(POOL_TO_OUTLOOK, input)
    } else {
        row(HIDDEN_TO_OUTLOOK, input - POOLED)
    }
}

fn add_scaled(sums: &mut Units, factor: f32, terms: &Units) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += factor * term);
}

impl Model {
    /// The weights, laid out as in a file.
    fn fit(samples: &[&OutlookSample]) -> Vec<f32> {
        let mut rng = StdRng::seed_from_u64(0);
        let mut model = Model::untrained(samples, &mut rng);
        let (mut order, steps) = (samples.to_vec(), EPOCHS * samples.len().div_ceil(BATCH));
        for _ in 0..EPOCHS {
            order.shuffle(&mut rng);
            for batch in order.chunks(BATCH) {
                // Not quite zero, or an unused row's moments would sink into slow subnormal numbers.
                let mut gradients = vec![[1e-15; _]; ROWS];
                batch.iter().for_each(|sample| model.learn(sample, &mut gradients));
                let rate = RATE * (1.0 - model.adam.steps as f32 / steps as f32);
                model.adam.step(ADAM, gradients.as_flattened(), std::iter::repeat(rate));
            }
        }
        model.for_raw_inputs()
    }

    fn untrained(samples: &[&OutlookSample], rng: &mut StdRng) -> Model {
        let (mut sums, count) = ([[0.0; 2]; INPUTS], samples.len().max(1) as f64);
        for sample in samples {
            for ([sum, squares], input) in sums.iter_mut().zip(sample.dense_inputs().map(f64::from))
            {
                (*sum, *squares) = (*sum + input / count, *squares + input * input / count);
            }
        }
        let deviations = sums.map(|[mean, square]| (square - mean * mean).max(0.0).sqrt() as f32);
        let mut rows: Vec<Units> = vec![[0.0; _]; ROWS];
        for input in 0..INPUTS {
            rows[row_of_input(input)] = from_fn(|_| rng.random_range(-0.2..0.2));
        }
        Model {
            adam: Adam::new(rows.into_flattened()),
            means: sums.map(|[mean, _]| mean as f32),
            scales: deviations.map(|deviation| 1.0 / (deviation + LEAST_DEVIATION)),
        }
    }

    /// Adds the sample's gradients.
    fn learn(&self, sample: &OutlookSample, gradients: &mut [Units]) {
        let (rows, context) = (self.adam.parameters.as_chunks().0, sample.inputs.context);
        let dense = sample.dense_inputs();
        let dense =
            (0..INPUTS).map(|i| (row_of_input(i), (dense[i] - self.means[i]) * self.scales[i]));
        let by_context =
            context.shares().map(|(index, share)| (row(OUTLOOK_BY_CONTEXT, index), share));
        let terms = dense.chain(by_context).chain([(UNIT_BIAS, 1.0)]);

        let mut units: Units = [0.0; _];
        terms.clone().for_each(|(row, input)| add_scaled(&mut units, input, &rows[row]));
        let units = units.map(|unit| unit.max(0.0));
        let mut slopes: Units = [0.0; _];
        for (part, &target) in sample.targets.iter().enumerate() {
            let weights = &rows[row(TO_OUTLOOK, part)];
            let bits = units.iter().zip(weights).map(|(unit, weight)| unit * weight).sum::<f32>();
            let (_, slope) = judge(bits + rows[PART_BIAS][part], target);
            gradients[PART_BIAS][part] += slope;
            add_scaled(&mut gradients[row(TO_OUTLOOK, part)], slope, &units);
            add_scaled(&mut slopes, slope, weights);
        }
        let slopes = from_fn(|unit| if units[unit] > 0.0 { slopes[unit] } else { 0.0 });
        terms.for_each(|(row, input)| add_scaled(&mut gradients[row], input, &slopes));
    }

    fn for_raw_inputs(self) -> Vec<f32> {
        let mut parameters = self.adam.parameters;
        let rows: &mut [Units] = parameters.as_chunks_mut().0;
        for input in 0..INPUTS {
            let weights = rows[row_of_input(input)].map(|weight| weight * self.scales[input]);
            rows[row_of_input(input)] = weights;
            add_scaled(&mut rows[UNIT_BIAS], -self.means[input], &weights);
        }
        // Each of the two layers has a bias, and half of it is less likely to pass a file's limit.
        rows[UNIT_BIAS] = rows[UNIT_BIAS].map(|bias| bias / 2.0);
        rows[row(HIDDEN_TO_OUTLOOK, INPUTS - POOLED)] = rows[UNIT_BIAS];
        parameters
    }
}
