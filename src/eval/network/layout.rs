//! The network's sizes, and where each vector lies in one side's flat list.
//!
//! Channels come in pairs, one for each colour, so a change of side only swaps neighbouring lanes.

use crate::board::{Class, DIRECTIONS, Square, View};
use crate::eval::features::{INITIATIVE, RANKS, WeightTable};
use crate::game::{Cell, Size};
use crate::simd::LANES;

/// Widths, in vectors: of a cell, of a line, of the two together, and of the hidden layer.
pub const CELL: usize = 2;
pub const LINE: usize = 1;
pub const FEATURES: usize = CELL + LINE;
pub const HIDDEN: usize = 2;
/// The width of the outlook's own layer.
pub const OUTLOOK: usize = 2;

/// A line's state looks up a row of three parts: what it adds to its cell, the share of the cell
/// that it gives to the whole line, and the share of the whole line that a move there takes.
pub const ROW: usize = CELL + 2 * LINE;
pub const GIVES: usize = CELL;
pub const TAKES: usize = CELL + LINE;

pub const BY_CLASS: WeightTable = WeightTable::first(Class::ALL.len(), ROW);
pub const BY_LAYOUT: WeightTable = BY_CLASS.then(View::LAYOUTS, ROW);
/// It is never above zero, so a cell with no stone in sight adds nothing, and the size of the board
/// does not matter.
pub const CELL_BIAS: WeightTable = BY_LAYOUT.then(1, CELL);
/// A layer has a row for each input, and then one for its bias.
pub const TO_HIDDEN: WeightTable = CELL_BIAS.then(FEATURES * LANES + 1, HIDDEN);
pub const TO_POLICY: WeightTable = TO_HIDDEN.then(HIDDEN * LANES + 1, FEATURES);
pub const TO_VALUE: WeightTable = TO_POLICY.then(1, HIDDEN);
/// What a `Context` adds to the hidden layer's bias, and then to `TO_VALUE`.
pub const BY_CONTEXT: WeightTable =
    TO_VALUE.then(INITIATIVE.rows + INITIATIVE.columns + 1, 2 * HIDDEN);
/// What a move's two threats add to the policy's weights.
pub const BY_THREAT: WeightTable = BY_CONTEXT.then(2 * RANKS, FEATURES);
/// What a line's state adds to its row for the stones of both colours together.
pub const BY_JOINT: WeightTable = BY_THREAT.then(View::JOINTS, ROW);

/// The vectors of the value and the policy, which are trained together.
#[cfg(feature = "tools")]
pub const VECTORS: usize = BY_JOINT.end();

/// The outlook's layer reads the sums over the board, the hidden layer and the context.
pub const POOL_TO_OUTLOOK: WeightTable = BY_JOINT.then(FEATURES * LANES + 1, OUTLOOK);
pub const HIDDEN_TO_OUTLOOK: WeightTable = POOL_TO_OUTLOOK.then(HIDDEN * LANES + 1, OUTLOOK);
pub const OUTLOOK_BY_CONTEXT: WeightTable = HIDDEN_TO_OUTLOOK.then(BY_CONTEXT.rows, OUTLOOK);
/// A row for each part of the outlook, and then one that begins with their biases.
pub const TO_OUTLOOK: WeightTable = OUTLOOK_BY_CONTEXT.then(4, OUTLOOK);

/// A file may end after any of these. The vectors that it lacks are zero, which changes nothing.
pub const TABLES: [WeightTable; 13] = [
    BY_CLASS,
    BY_LAYOUT,
    CELL_BIAS,
    TO_HIDDEN,
    TO_POLICY,
    TO_VALUE,
    BY_CONTEXT,
    BY_THREAT,
    BY_JOINT,
    POOL_TO_OUTLOOK,
    HIDDEN_TO_OUTLOOK,
    OUTLOOK_BY_CONTEXT,
    TO_OUTLOOK,
];
pub const ALL_VECTORS: usize = TABLES[TABLES.len() - 1].end();

/// A stored weight of this many stands for one.
pub const WEIGHT_UNIT: i32 = 4096;
#[cfg(feature = "tools")]
pub const MAX_WEIGHT: f32 = i16::MAX as f32 / WEIGHT_UNIT as f32;
/// Sums over the board are divided by this on their way into the hidden layer.
pub const POOL_DIVISOR: i32 = 16;

/// The first vectors of the rows that add up to one colour's part of a state's row.
pub fn rows_of(view: View) -> [usize; 3] {
    [
        BY_CLASS.at(view.class as usize, 0),
        BY_LAYOUT.at(view.layout.into(), 0),
        BY_JOINT.at(view.joint.into(), 0),
    ]
}

/// Lanes as the other colour sees them.
#[inline(always)]
pub fn swapped<T: Copy>(lanes: [T; LANES]) -> [T; LANES] {
    std::array::from_fn(|lane| lanes[lane ^ 1])
}

pub fn line_count(size: Size) -> usize {
    3 * (size.width() + size.height()) - 2
}

/// The numbers of the row, the column and the two diagonals through a square.
pub fn lines_through(square: Square, size: Size) -> [u8; DIRECTIONS] {
    let (Cell { x, y }, width, height) = (square.cell(), size.width() as u8, size.height() as u8);
    let diagonals = width + height - 1;
    [y, height + x, diagonals + height + x - y, 2 * diagonals + 1 + x + y]
}
