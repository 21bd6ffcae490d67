//! How far a search may move a position's value, which tells the search where its depth is needed.

use std::array::from_fn;

use super::context::Context;
use super::head::{HIDDEN_UNIT, Hidden, POOL_UNIT, Pool};
use super::layer::{Layer, products};
use super::layout::{
    FEATURES, HIDDEN, HIDDEN_TO_OUTLOOK, OUTLOOK, OUTLOOK_BY_CONTEXT, POOL_TO_OUTLOOK, TO_OUTLOOK,
    WEIGHT_UNIT,
};
use super::{Side, from_stored};
use crate::game::Colour;
use crate::simd::{IntegerKernels, LANES, Shorts};

/// Each part is a logarithm, in `Outlook::BIT`ths of a doubling, and is zero in a usual position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Outlook {
    /// By how much a search is expected to fall short of the value, for the side to move.
    pub downside: i8,
    /// By how much it is expected to beat the value.
    pub upside: i8,
    /// The chance that the game is not drawn.
    pub life: i8,
}

impl Outlook {
    pub const BIT: i32 = 32;
    pub const PARTS: usize = TO_OUTLOOK.rows - 1;
    const MOST: i32 = 3 * Outlook::BIT;

    /// As the other side sees it.
    #[inline(always)]
    pub fn turned(self) -> Outlook {
        Outlook { downside: self.upside, upside: self.downside, life: self.life }
    }
}

/// All that the outlook is worked out from.
#[derive(Clone, Copy)]
pub struct OutlookInputs {
    /// Its lanes are as Black sees them.
    pub pool: Pool,
    pub hidden: Hidden,
    pub context: Context,
}

type Units = [Shorts; OUTLOOK];

pub struct OutlookHead {
    from_pool: Layer<FEATURES, OUTLOOK>,
    from_hidden: Layer<HIDDEN, OUTLOOK>,
    by_context: Box<[Units; OUTLOOK_BY_CONTEXT.rows]>,
    to_parts: [Units; Outlook::PARTS],
    biases: [i16; LANES],
}

impl OutlookHead {
    pub fn new(side: &Side, mover: Colour) -> OutlookHead {
        let in_context = |row: usize, column: usize| {
            let stored = side[OUTLOOK_BY_CONTEXT.at(row, column)];
            Shorts(stored.map(|weight| from_stored(weight.into(), HIDDEN_UNIT)))
        };
        OutlookHead {
            from_pool: Layer::new(side, POOL_TO_OUTLOOK, POOL_UNIT, [mover.index(), 0]),
            from_hidden: Layer::new(side, HIDDEN_TO_OUTLOOK, HIDDEN_UNIT, [0, 0]),
            by_context: Box::new(from_fn(|row| from_fn(|column| in_context(row, column)))),
            to_parts: from_fn(|row| from_fn(|column| Shorts(side[TO_OUTLOOK.at(row, column)]))),
            biases: side[TO_OUTLOOK.at(Outlook::PARTS, 0)],
        }
    }

    #[inline(always)]
    pub fn outlook(&self, simd: impl IntegerKernels, inputs: &OutlookInputs) -> Outlook {
        let OutlookInputs { pool, hidden, context } = inputs;
        let mut units = self.from_pool.apply(simd, pool, POOL_UNIT * WEIGHT_UNIT / HIDDEN_UNIT);
        let from_hidden = self.from_hidden.apply(simd, hidden, WEIGHT_UNIT);
        let ([own, enemy], rows) = (context.rows(), &self.by_context);
        for (column, unit) in units.iter_mut().enumerate() {
            let lead = simd.scale(rows[Context::LEAD_ROW][column], Shorts([context.lead; LANES]));
            let threats = simd.add(rows[own][column], rows[enemy][column]);
            let sum = simd.add(simd.add(*unit, from_hidden[column]), simd.add(lead, threats));
            *unit = simd.clip(sum, i16::MAX);
        }
        let mut parts = [0; Outlook::PARTS];
        for ((part, weights), &bias) in parts.iter_mut().zip(&self.to_parts).zip(&self.biases) {
            let bits = simd.total(products(simd, &units, weights)) / HIDDEN_UNIT + i32::from(bias);
            *part =
                (bits / (WEIGHT_UNIT / Outlook::BIT)).clamp(-Outlook::MOST, Outlook::MOST) as i8;
        }
        let [downside, upside, life] = parts;
        Outlook { downside, upside, life }
    }
}
