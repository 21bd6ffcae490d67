//! From the sums over the board to a value, and to the weights that score this position's moves.

use std::array::from_fn;

use super::context::Context;
use super::layout::{
    BY_CONTEXT, BY_THREAT, FEATURES, HIDDEN, POOL_DIVISOR, TO_HIDDEN, TO_POLICY, TO_VALUE,
    WEIGHT_UNIT,
};
use super::{Side, UNIT, from_stored, narrow};
use crate::eval::features::WeightTable;
use crate::eval::{POINTS_PER_LOGIT, SCORE_PER_BIT};
use crate::game::Colour;
use crate::simd::{IntegerKernels, Ints, LANES, Shorts};

const HIDDEN_UNIT: i32 = 256;
const POLICY_UNIT: i32 = 1024;
/// No weights, however wrong, can make a value look like a proof, or a move's score overflow.
pub const MAX_RESIDUAL: i32 = 4000;

/// So many moves are scored at once.
pub const BATCH: usize = LANES / 2;

pub type Hidden = [Shorts; HIDDEN];

/// The two parts of a context's row.
const FOR_HIDDEN: usize = 0;
const FOR_VALUE: usize = 1;

/// Widths are in vectors.
struct Layer<const IN: usize, const OUT: usize> {
    /// For each two inputs, their weights interleaved for each half vector of outputs.
    weights: [[[[Shorts; 2]; OUT]; LANES / 2]; IN],
    bias: [[Ints; 2]; OUT],
}

impl<const IN: usize, const OUT: usize> Layer<IN, OUT> {
    /// `swaps` are XORed into the numbers of the inputs and of the outputs.
    fn new(side: &Side, table: WeightTable, input_unit: i32, swaps: [usize; 2]) -> Self {
        let weight = |row: usize, output: usize, half: usize, lane: usize| {
            side[table.at(row, output)][(half * LANES / 2 + lane) ^ swaps[1]]
        };
        let pair = |first: usize, output: usize, half: usize| {
            Shorts(from_fn(|i| weight((first + i % 2) ^ swaps[0], output, half, i / 2)))
        };
        let bias = |output: usize, half: usize| {
            Ints(from_fn(|lane| i32::from(weight(IN * LANES, output, half, lane)) * input_unit))
        };
        Layer {
            weights: from_fn(|input| {
                from_fn(|i| from_fn(|out| from_fn(|half| pair(input * LANES + 2 * i, out, half))))
            }),
            bias: from_fn(|output| from_fn(|half| bias(output, half))),
        }
    }

    #[inline(always)]
    fn apply(
        &self,
        simd: impl IntegerKernels,
        inputs: &[Shorts; IN],
        divisor: i32,
    ) -> [Shorts; OUT] {
        let mut sums = self.bias;
        for (input, weights) in inputs.iter().zip(&self.weights) {
            let pairs: [i32; LANES / 2] = bytemuck::cast(input.0);
            for (pair, weights) in pairs.into_iter().zip(weights) {
                let pair = Shorts(bytemuck::cast([pair; LANES / 2]));
                for (sum, &weight) in sums.as_flattened_mut().iter_mut().zip(weights.as_flattened())
                {
                    *sum = simd.add_pairs(*sum, pair, weight);
                }
            }
        }
        let mut outputs = [Shorts::default(); OUT];
        for (output, [low, high]) in outputs.iter_mut().zip(sums) {
            let sums: [i32; LANES] = bytemuck::cast([low.0, high.0]);
            for (output, sum) in output.0.iter_mut().zip(sums) {
                *output = narrow(sum >> divisor.ilog2());
            }
        }
        outputs
    }
}

pub struct Head {
    to_hidden: Layer<FEATURES, HIDDEN>,
    to_policy: Layer<HIDDEN, FEATURES>,
    to_value: Hidden,
    by_context: Box<[[Hidden; 2]; BY_CONTEXT.rows]>,
    by_threat: [[Shorts; FEATURES]; BY_THREAT.rows],
}

impl Head {
    const POOL_UNIT: i32 = UNIT as i32 * POOL_DIVISOR;

    pub fn new(side: &Side, mover: Colour) -> Head {
        let in_unit = |vector: usize, unit: i32, swap: usize| {
            Shorts(from_fn(|lane| from_stored(side[vector][lane ^ swap].into(), unit)))
        };
        let context = |row: usize| {
            [(0, HIDDEN_UNIT), (HIDDEN, WEIGHT_UNIT)].map(|(first, unit)| {
                from_fn(|column| in_unit(BY_CONTEXT.at(row, first + column), unit, 0))
            })
        };
        let threat = |row: usize| {
            from_fn(|column| in_unit(BY_THREAT.at(row, column), POLICY_UNIT, mover.index()))
        };
        Head {
            by_context: Box::new(from_fn(context)),
            by_threat: from_fn(threat),
            to_hidden: Layer::new(side, TO_HIDDEN, Head::POOL_UNIT, [mover.index(), 0]),
            to_policy: Layer::new(side, TO_POLICY, HIDDEN_UNIT, [0, mover.index()]),
            to_value: from_fn(|column| Shorts(side[TO_VALUE.at(0, column)])),
        }
    }

    /// `vectors` plus one part of the context's rows. A weight wraps past 8, far above any trained one.
    #[inline(always)]
    fn in_context(
        &self,
        simd: impl IntegerKernels,
        mut vectors: Hidden,
        context: Context,
        part: usize,
    ) -> Hidden {
        let [own, enemy] = context.rows();
        for (column, vector) in vectors.iter_mut().enumerate() {
            let rows = &self.by_context;
            let lead =
                simd.scale(rows[Context::LEAD_ROW][part][column], Shorts([context.lead; LANES]));
            let threats = simd.add(rows[own][part][column], rows[enemy][part][column]);
            *vector = simd.add(*vector, simd.add(lead, threats));
        }
        vectors
    }

    #[inline(always)]
    pub fn hidden(
        &self,
        simd: impl IntegerKernels,
        pool: &[Shorts; FEATURES],
        context: Context,
    ) -> Hidden {
        let divisor = Head::POOL_UNIT * WEIGHT_UNIT / HIDDEN_UNIT;
        let mut hidden =
            self.in_context(simd, self.to_hidden.apply(simd, pool, divisor), context, FOR_HIDDEN);
        for vector in &mut hidden {
            *vector = simd.clip(*vector, i16::MAX);
        }
        hidden
    }

    /// In points.
    #[inline(always)]
    pub fn value(&self, simd: impl IntegerKernels, hidden: &Hidden, context: Context) -> i32 {
        let weights = self.in_context(simd, self.to_value, context, FOR_VALUE);
        let points = simd.total(products(simd, hidden, &weights)) / WEIGHT_UNIT * POINTS_PER_LOGIT
            / HIDDEN_UNIT;
        points.clamp(-MAX_RESIDUAL, MAX_RESIDUAL)
    }

    #[inline(always)]
    pub fn policy(&self, simd: impl IntegerKernels, hidden: &Hidden) -> Policy<'_> {
        let weights = self.to_policy.apply(simd, hidden, HIDDEN_UNIT * WEIGHT_UNIT / POLICY_UNIT);
        Policy { weights, by_threat: &self.by_threat }
    }
}

pub struct Policy<'a> {
    weights: [Shorts; FEATURES],
    by_threat: &'a [[Shorts; FEATURES]; BY_THREAT.rows],
}

impl Policy<'_> {
    /// They add up to a move's logit.
    #[inline(always)]
    pub fn terms(
        &self,
        simd: impl IntegerKernels,
        features: &[Shorts; FEATURES],
        threat_rows: [u8; 2],
    ) -> Ints {
        let mut weights = self.weights;
        for row in threat_rows {
            for (column, weight) in weights.iter_mut().enumerate() {
                *weight =
                    simd.add(*weight, self.by_threat[usize::from(row) % BY_THREAT.rows][column]);
            }
        }
        products(simd, features, &weights)
    }

    /// From the `terms` of each move of a batch. Adding up one vector alone is nearly as slow.
    #[inline(always)]
    pub fn scores(simd: impl IntegerKernels, terms: &[Ints; BATCH]) -> [i32; BATCH] {
        const PER_LOGIT: i32 = (SCORE_PER_BIT as f32 / std::f32::consts::LN_2) as i32;
        let mut scores = simd.totals(terms).0;
        for score in &mut scores {
            let logit = *score >> POLICY_UNIT.ilog2();
            *score = ((logit * PER_LOGIT) >> UNIT.ilog2()).clamp(-MAX_RESIDUAL, MAX_RESIDUAL);
        }
        scores
    }
}

#[inline(always)]
fn products<const N: usize>(simd: impl IntegerKernels, a: &[Shorts; N], b: &[Shorts; N]) -> Ints {
    let mut sums = Ints::default();
    for (&a, &b) in a.iter().zip(b) {
        sums = simd.add_pairs(sums, a, b);
    }
    sums
}
