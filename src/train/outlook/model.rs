//! The outlook's layer in floating point, and how it learns.

use std::array::from_fn;
use std::f32::consts::LN_2;

use rand::prelude::*;

use super::sample::{INPUTS, OutlookSample, POOLED};
use crate::eval::features::WeightTable;
use crate::eval::network::Outlook;
use crate::eval::network::layout::{
    HIDDEN_TO_OUTLOOK, MAX_WEIGHT, OUTLOOK, OUTLOOK_BY_CONTEXT, POOL_TO_OUTLOOK, TO_OUTLOOK,
    VECTORS,
};
use crate::simd::LANES;
use crate::train::adam::{Adam, AdamSettings};

const EPOCHS: usize = 8;
const BATCH: usize = 512;
const RATE: f32 = 0.006;
const ADAM: AdamSettings = AdamSettings { decays: [0.9, 0.99], epsilon: 1e-3 };
/// Added to an input's deviation, so that a nearly constant one gets no weight too large for a file.
const LEAST_DEVIATION: f32 = 0.1;

type Units = [f32; OUTLOOK * LANES];

/// The loss of `bits` as the logarithm of the mean of `target`, and its slope.
pub fn judge(bits: f32, target: f32) -> (f32, f32) {
    let ratio = target * (-bits.max(-4.0)).exp2();
    (ratio + bits * LN_2, (1.0 - ratio) * LN_2)
}

/// The outlook's tables in floats, a row of `Units` at a time, for inputs that are standardised.
pub struct Model {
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
    pub fn fit(samples: &[&OutlookSample]) -> Vec<f32> {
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
        shrink_to_fit(rows);
        parameters
    }
}

/// If a unit's weights are too large for a file, they are scaled down, and the weight of its output
/// is scaled up to match.
fn shrink_to_fit(rows: &mut [Units]) {
    let (inputs, outputs) = rows.split_at_mut(row(TO_OUTLOOK, 0));
    for unit in 0..OUTLOOK * LANES {
        let excess = inputs.iter().map(|row| row[unit].abs() / MAX_WEIGHT).fold(1.0, f32::max);
        inputs.iter_mut().for_each(|row| row[unit] /= excess);
        outputs[..Outlook::PARTS].iter_mut().for_each(|row| row[unit] *= excess);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_unit_that_is_too_large_for_a_file_is_shrunk_and_means_the_same() {
        let mut rows: Vec<Units> = vec![[0.5; _]; ROWS];
        rows[UNIT_BIAS][3] = -4.0 * MAX_WEIGHT;
        shrink_to_fit(&mut rows);
        let unit =
            |unit: usize| [0, UNIT_BIAS, row(TO_OUTLOOK, 0), PART_BIAS].map(|row| rows[row][unit]);
        assert_eq!((unit(2), unit(3)), ([0.5; 4], [0.125, -MAX_WEIGHT, 2.0, 0.5]));
    }
}
