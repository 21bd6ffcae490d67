//! From the sums over the board to a value, and to the weights that score this position's moves.

use std::array::from_fn;

use super::context::Context;
use super::layer::{Layer, products};
use super::layout::{
    BY_CONTEXT, BY_THREAT, FEATURES, HIDDEN, POOL_DIVISOR, TO_HIDDEN, TO_POLICY, TO_VALUE,
    WEIGHT_UNIT,
};
use super::{Side, UNIT, from_stored};
use crate::eval::{POINTS_PER_LOGIT, SCORE_PER_BIT};
use crate::game::Colour;
use crate::simd::{IntegerKernels, Ints, LANES, Shorts};

pub const POOL_UNIT: i32 = UNIT as i32 * POOL_DIVISOR;
pub const HIDDEN_UNIT: i32 = 256;
const POLICY_UNIT: i32 = 1024;
/// Each of the value's weights is a sum of four stored ones, which must not wrap.
const VALUE_UNIT: i32 = WEIGHT_UNIT / 4;
/// No weights, however wrong, can make a value look like a proof, or a move's score overflow.
pub const MAX_RESIDUAL: i32 = 4000;

/// The number of moves that are scored in one batch.
pub const BATCH: usize = LANES / 2;

pub type Pool = [Shorts; FEATURES];
pub type Hidden = [Shorts; HIDDEN];

/// The two parts of a context's row.
const FOR_HIDDEN: usize = 0;
const FOR_VALUE: usize = 1;

pub struct Head {
    to_hidden: Layer<FEATURES, HIDDEN>,
    to_policy: Layer<HIDDEN, FEATURES>,
    to_value: Hidden,
    by_context: Box<[[Hidden; 2]; BY_CONTEXT.rows]>,
    by_threat: [[Shorts; FEATURES]; BY_THREAT.rows],
}

impl Head {
    pub fn new(side: &Side, mover: Colour) -> Head {
        let in_unit = |vector: usize, unit: i32, swap: usize| {
            Shorts(from_fn(|lane| from_stored(side[vector][lane ^ swap].into(), unit)))
        };
        let context = |row: usize| {
            [(0, HIDDEN_UNIT), (HIDDEN, VALUE_UNIT)].map(|(first, unit)| {
                from_fn(|column| in_unit(BY_CONTEXT.at(row, first + column), unit, 0))
            })
        };
        let threat = |row: usize| {
            from_fn(|column| in_unit(BY_THREAT.at(row, column), POLICY_UNIT, mover.index()))
        };
        Head {
            by_context: Box::new(from_fn(context)),
            by_threat: from_fn(threat),
            to_hidden: Layer::new(side, TO_HIDDEN, POOL_UNIT, [mover.index(), 0]),
            to_policy: Layer::new(side, TO_POLICY, HIDDEN_UNIT, [0, mover.index()]),
            to_value: from_fn(|column| in_unit(TO_VALUE.at(0, column), VALUE_UNIT, 0)),
        }
    }

    /// `vectors` plus one part of the context's rows.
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
    pub fn hidden(&self, simd: impl IntegerKernels, pool: &Pool, context: Context) -> Hidden {
        let divisor = POOL_UNIT * WEIGHT_UNIT / HIDDEN_UNIT;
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
        let points = simd.total(products(simd, hidden, &weights)) / VALUE_UNIT * POINTS_PER_LOGIT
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

    /// Sums the `terms` of each move of a batch. Summing a whole batch takes hardly longer than
    /// summing one vector.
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

#[cfg(test)]
mod tests {
    use super::super::layout::ALL_VECTORS;
    use super::*;
    use crate::board::{Board, Freestyle};
    use crate::eval::{Evaluator, Weights};
    use crate::game::{Position, Rule, Size};
    use crate::simd::Scalar;

    #[test]
    fn large_weights_of_the_value_add_up() {
        let evaluator = Evaluator::new(Weights::seed(Rule::Freestyle));
        let empty = Position::new(Rule::Freestyle, Size::DEFAULT);
        let mut context =
            Context::of(&Board::<Freestyle, _>::new(&empty, evaluator.tallies(), Scalar));
        context.lead = i16::MAX;
        let mut hidden = Hidden::default();
        hidden[0].0[0] = HIDDEN_UNIT as i16 / 2;
        let side = vec![[7 * WEIGHT_UNIT as i16; LANES]; ALL_VECTORS];
        let value = Head::new(&side, Colour::Black).value(Scalar, &hidden, context);
        assert_eq!(value, 4 * 7 * POINTS_PER_LOGIT / 2);
    }
}
