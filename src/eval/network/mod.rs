//! The evaluator's second stage: a small network that corrects the tables' value and move scores.
//!
//! A cell sums a vector for each of its four lines' states. A line sums its cells, each weighted by
//! its state along that line, which is where threats that lead to one another meet. The board sums
//! its cells and its lines into a hidden layer, beside what the tables make of the position, and
//! that gives the value and the policy's weights. One more layer gives the outlook.

mod accumulator;
pub mod context;
mod head;
mod layer;
pub mod layout;
mod line_sums;
mod outlook;
mod sums;
#[cfg(test)]
mod tests;

use std::array::from_fn;

pub use accumulator::Accumulator;
pub use head::{BATCH, MAX_RESIDUAL};
#[cfg(feature = "tools")]
pub use head::{HIDDEN_UNIT, POOL_UNIT};
pub use outlook::{Outlook, OutlookHead, OutlookInputs};

use self::head::Head;
use self::layout::{CELL, CELL_BIAS, ROW, WEIGHT_UNIT, rows_of, swapped};
use crate::board::{LineState, LineStates, filled};
use crate::game::{Colour, Rule};
use crate::simd::{LANES, Shorts};

/// One side's stored weights, laid out as in `layout`.
pub type Side = Vec<[i16; LANES]>;

/// The fixed-point value of one: first in a cell and in the sums over the board, and then in a
/// line. A channel overflows past 256 over the board, or past 16 in a line. That gives a wrong
/// value, and does no other harm.
const UNIT: i16 = 128;
const LINE_UNIT: i16 = 2048;

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Row([Shorts; ROW]);

/// By line state.
type Rows = [Row; LineState::SLOTS];

/// The weights as the search uses them. Lanes are as Black sees them.
pub struct Network {
    states: &'static LineStates,
    rows: Box<Rows>,
    cell_bias: [Shorts; CELL],
    /// By the colour to move.
    heads: [Head; 2],
    outlooks: [OutlookHead; 2],
}

impl Network {
    /// `sides` are Black's and White's.
    pub fn new(rule: Rule, sides: [&Side; 2]) -> Network {
        // The sum of some vectors of each side, in a unit of its own.
        let blend = |black: &[usize], white: &[usize], column: usize, unit: i32| {
            let mut sum = [0; LANES];
            let black = black.iter().map(|&row| sides[0][row + column]);
            for vector in black.chain(white.iter().map(|&row| swapped(sides[1][row + column]))) {
                sum = from_fn(|lane| sum[lane] + i32::from(vector[lane]));
            }
            Shorts(sum.map(|sum| from_stored(sum, unit)))
        };
        let states = LineStates::of(rule);
        let row = |[black, white]: [[usize; 3]; 2]| {
            Row(from_fn(|column| blend(&black, &white, column, sums::unit_of(column))))
        };
        let mut rows = filled(Row::default());
        for (slot, views) in rows.iter_mut().zip(&states.views) {
            *slot = views.map(|views| row(views.map(rows_of))).unwrap_or_default();
        }
        let bias = [CELL_BIAS.at(0, 0)];
        Network {
            states,
            rows,
            cell_bias: from_fn(|column| blend(&bias, &bias, column, UNIT.into())),
            heads: Colour::BOTH.map(|colour| Head::new(sides[colour.index()], colour)),
            outlooks: Colour::BOTH.map(|colour| OutlookHead::new(sides[colour.index()], colour)),
        }
    }
}

/// A stored weight, or a sum of them, in another unit.
fn from_stored(weight: i32, unit: i32) -> i16 {
    narrow((weight * unit + WEIGHT_UNIT / 2) >> WEIGHT_UNIT.ilog2())
}

#[inline(always)]
fn narrow(value: i32) -> i16 {
    value.clamp(i16::MIN.into(), i16::MAX.into()) as i16
}
