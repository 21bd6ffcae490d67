//! A dense layer in integers.

use std::array::from_fn;

use super::{Side, narrow};
use crate::eval::features::WeightTable;
use crate::simd::{IntegerKernels, Ints, LANES, Shorts};

/// Widths are in vectors.
pub struct Layer<const IN: usize, const OUT: usize> {
    /// For each two inputs, their weights interleaved for each half vector of outputs.
    weights: [[[[Shorts; 2]; OUT]; LANES / 2]; IN],
    bias: [[Ints; 2]; OUT],
}

impl<const IN: usize, const OUT: usize> Layer<IN, OUT> {
    /// `swaps` are XORed into the indices of the inputs and of the outputs. A swap of 1 exchanges
    /// the two colours' lanes.
    pub fn new(side: &Side, table: WeightTable, input_unit: i32, swaps: [usize; 2]) -> Self {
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
    pub fn apply(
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

#[inline(always)]
pub fn products<const N: usize>(
    simd: impl IntegerKernels,
    a: &[Shorts; N],
    b: &[Shorts; N],
) -> Ints {
    let mut sums = Ints::default();
    for (&a, &b) in a.iter().zip(b) {
        sums = simd.add_pairs(sums, a, b);
    }
    sums
}
