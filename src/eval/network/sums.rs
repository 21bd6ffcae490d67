//! What a cell adds to its lines and to the board, and how a new stone changes that.

use super::layout::{CELL, GIVES, LINE, TAKES};
use super::line_sums::{LineSum, LineSums};
use super::{LINE_UNIT, Rows, UNIT};
use crate::board::{
    DIRECTIONS, LineState, Lines, Rules, SQUARES, STEPS, Square, StateLookup, set_bits,
};
use crate::simd::{Shorts, Simd};

/// A cell is shifted left by this much before `scale` multiplies it, so that rounding loses little.
const BOOST: i16 = 128;

/// The fixed-point unit of each vector of a row. They are chosen so that the product from `scale`
/// is in the unit that the next stage expects.
pub fn unit_of(column: usize) -> i32 {
    let (unit, line_unit) = (i32::from(UNIT), i32::from(LINE_UNIT));
    match column {
        ..GIVES => unit,
        GIVES..TAKES => (line_unit << 15) / (unit * i32::from(BOOST)),
        _ => (unit << 15) / line_unit,
    }
}

pub type CellSum = [Shorts; CELL];

/// It is no longer updated once a stone stands on its square.
#[derive(Clone, Copy, Default)]
pub struct CellState {
    pub sum: CellSum,
    pub crossings: [Crossing; DIRECTIONS],
}

/// One of a cell's lines. With the states side by side, the compiler would load them as a vector,
/// which is slower.
#[derive(Clone, Copy, Default)]
pub struct Crossing {
    pub state: LineState,
    pub line: u8,
}

impl CellState {
    #[inline(always)]
    pub fn lines(&self) -> [u8; DIRECTIONS] {
        self.crossings.map(|crossing| crossing.line)
    }
}

/// The sums that each cell contributes to: the board's, and those of its lines.
pub struct Sums<'a, S> {
    pub simd: S,
    pub rows: &'a Rows,
    pub cell_pool: CellSum,
    pub lines: &'a mut LineSums,
}

impl<S: Simd> Sums<'_, S> {
    #[inline(always)]
    pub fn add(&mut self, cell: &CellState) {
        self.exchange(cell, CellSum::default(), cell.sum);
    }

    #[inline(always)]
    pub fn remove(&mut self, cell: &CellState) {
        self.exchange(cell, cell.sum, CellSum::default());
    }

    /// Takes `cell` out with its `old` sum, and puts it back with a `new` one.
    #[inline(always)]
    fn exchange(&mut self, cell: &CellState, old: CellSum, new: CellSum) {
        let Crossing { state, line } = cell.crossings[0];
        let mut along = *self.lines.of(line);
        self.exchange_along(cell, [old, new], (0, state), &mut along);
        *self.lines.of_mut(line) = along;
    }

    /// The same exchange, when the cell's state in one direction changes too. The caller holds that
    /// line's sum, `along`.
    #[inline(always)]
    fn exchange_along(
        &mut self,
        cell: &CellState,
        [old, new]: [CellSum; 2],
        (direction, state): (usize, LineState),
        along: &mut LineSum,
    ) {
        let (simd, rows) = (self.simd, self.rows);
        for column in 0..CELL {
            let (before, after) = (simd.clip(old[column], UNIT), simd.clip(new[column], UNIT));
            self.cell_pool[column] = simd.add(self.cell_pool[column], simd.subtract(after, before));
            if column >= LINE {
                continue;
            }
            let (before, after) = (simd.times(before, BOOST), simd.times(after, BOOST));
            for (turn, crossing) in cell.crossings.iter().enumerate() {
                let gave = rows[crossing.state.index()].0[GIVES + column];
                let (gives, line) = match turn == direction {
                    true => (rows[state.index()].0[GIVES + column], &mut along[column]),
                    false => (gave, &mut self.lines.of_mut(crossing.line)[column]),
                };
                let change = simd.subtract(simd.scale(after, gives), simd.scale(before, gave));
                *line = simd.add(*line, change);
            }
        }
    }
}

/// The state that a cell had in one direction before a move changed it.
/// Its size is a power of two, so its address is cheap.
#[derive(Clone, Copy)]
#[repr(align(8))]
pub struct Logged {
    square: Square,
    direction: u8,
    state: LineState,
}

/// More than one move can log, and a power of two, so that the count needs no bounds check.
pub const MAX_LOGGED: usize = 64;

impl Logged {
    pub fn blank() -> Logged {
        Logged { square: Square::NONE, direction: 0, state: LineState::default() }
    }

    /// The old sum is computed again by subtraction, which is exact in wrapping arithmetic and
    /// quicker than storing it.
    #[inline(always)]
    pub fn undo(&self, simd: impl Simd, rows: &Rows, cells: &mut [CellState; SQUARES]) {
        let cell = &mut cells[self.square.index()];
        let state = &mut cell.crossings[usize::from(self.direction) % DIRECTIONS].state;
        let undone = std::mem::replace(state, self.state);
        let (before, after) = (&rows[undone.index()], &rows[self.state.index()]);
        for (column, sum) in cell.sum.iter_mut().enumerate() {
            *sum = simd.add(simd.subtract(*sum, before.0[column]), after.0[column]);
        }
    }
}

/// One move's changes to the cells around it.
pub struct Update<'a, S> {
    pub sums: Sums<'a, S>,
    pub states: StateLookup<'a>,
    pub cells: &'a mut [CellState; SQUARES],
    pub log: &'a mut [Logged; MAX_LOGGED],
    pub logged: usize,
}

impl<S: Simd> Update<'_, S> {
    /// Brings up to date the empty cells in reach of the new stone on `square`, along one line.
    #[inline(always)]
    pub fn neighbours<R: Rules, const DIRECTION: usize>(
        &mut self,
        stones: &Lines<R>,
        square: Square,
    ) {
        let (simd, rows) = (self.sums.simd, self.sums.rows);
        let window = stones.window(square, DIRECTION, 2 * R::REACH);
        let (near, low_bits) = (window >> (2 * R::REACH), u64::MAX / 3 % (4 << (4 * R::REACH)));
        let line = self.cells[square.index()].crossings[DIRECTION].line;
        let mut along = *self.sums.lines.of(line);
        for bit in set_bits(!(near | near >> 1) & low_bits) {
            let steps = (bit / 2) as isize - R::REACH as isize;
            let square = square.offset((steps * STEPS[DIRECTION]) as i16);
            let cell = &mut self.cells[square.index()];
            let (old, new) = (cell.crossings[DIRECTION].state, self.states.at::<R>(window >> bit));
            // The fifth step seldom changes anything. Nearer steps nearly always do.
            if R::REACH > 4 && old == new {
                continue;
            }
            let (before, after) = (&rows[old.index()], &rows[new.index()]);
            let logged = &mut self.log[self.logged % MAX_LOGGED];
            self.logged += 1;
            (logged.square, logged.direction, logged.state) = (square, DIRECTION as u8, old);
            let (mut was, mut sum) = (CellSum::default(), CellSum::default());
            for column in 0..CELL {
                was[column] = cell.sum[column];
                sum[column] =
                    simd.add(simd.subtract(was[column], before.0[column]), after.0[column]);
                cell.sum[column] = sum[column];
            }
            self.sums.exchange_along(cell, [was, sum], (DIRECTION, new), &mut along);
            cell.crossings[DIRECTION].state = new;
        }
        *self.sums.lines.of_mut(line) = along;
    }
}
