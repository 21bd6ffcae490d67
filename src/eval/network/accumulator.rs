//! The cells' and lines' sums. They lag behind the board, and catch up only when they are read.

use super::context::{Context, threat_rows};
use super::head::{Hidden, Policy};
use super::layout::{CELL, FEATURES, GIVES, LINE, TAKES, line_count, lines_through};
use super::{LINE_UNIT, Network, Row, UNIT};
use crate::board::{
    Board, DIRECTIONS, LineState, Lines, Rules, SQUARES, STEPS, Square, filled, set_bits,
};
use crate::game::{Colour, Position};
use crate::simd::{Shorts, Simd};

/// Raises a cell from `UNIT` as far as it fits, so that `scale` loses little.
const BOOST: i16 = 128;

/// The unit of each vector of a row, such that `scale` gives the unit that comes next.
pub(super) fn unit_of(column: usize) -> i32 {
    let (unit, line_unit) = (i32::from(UNIT), i32::from(LINE_UNIT));
    match column {
        ..GIVES => unit,
        GIVES..TAKES => (line_unit << 15) / (unit * i32::from(BOOST)),
        _ => (unit << 15) / line_unit,
    }
}

type CellSum = [Shorts; CELL];
/// Longer than any board needs, so that a line's number needs no bounds check.
type LineSums = [[Shorts; LINE]; 256];

/// Left as it is once a stone stands on its square.
#[derive(Clone, Copy, Default)]
struct Cell {
    sum: CellSum,
    states: [LineState; DIRECTIONS],
    lines: [u8; DIRECTIONS],
}

/// What a cell held before one of its states changed.
#[derive(Clone, Copy)]
struct Logged {
    sum: CellSum,
    square: Square,
    direction: u8,
    state: LineState,
}

/// A position on the way from the start to the latest one read.
#[derive(Clone, Copy)]
struct Level {
    /// The move that led here, and the length of the log after it.
    square: Square,
    logged: usize,
    cell_pool: CellSum,
    hidden: Option<Hidden>,
}

pub struct Accumulator<'a, R, S> {
    network: &'a Network,
    simd: S,
    stones: Lines<R>,
    to_move: Colour,
    cells: Box<[Cell; SQUARES]>,
    levels: Vec<Level>,
    /// These two only grow; `levels` says how much is in use. Each level has a copy of every line.
    log: Vec<Logged>,
    lines: Vec<[Shorts; LINE]>,
    line_count: usize,
}

impl<'a, R: Rules, S: Simd> Accumulator<'a, R, S> {
    pub fn new(network: &'a Network, position: &Position, simd: S) -> Self {
        let (size, stones) = (position.size(), Lines::<R>::new(position));
        let mut cells: Box<[Cell; SQUARES]> = filled(Cell::default());
        let mut lines: Box<LineSums> = filled(Default::default());
        let mut sums =
            Sums { simd, rows: &network.rows, cell_pool: Default::default(), lines: &mut lines };
        simd.run(
            #[inline(always)]
            || {
                for square in position.empty_cells().map(Square::from_cell) {
                    let states = stones.states(square, network.states);
                    let mut sum = network.cell_bias;
                    for state in states {
                        for (sum, &part) in sum.iter_mut().zip(&network.rows[state.index()].0) {
                            *sum = simd.add(*sum, part);
                        }
                    }
                    let cell = &mut cells[square.index()];
                    (cell.states, cell.lines) = (states, lines_through(square, size));
                    sums.exchange(cell, &sum, 0, states[0]);
                    cell.sum = sum;
                }
            },
        );
        let start =
            Level { square: Square::NONE, logged: 0, cell_pool: sums.cell_pool, hidden: None };
        Accumulator {
            network,
            simd,
            stones,
            to_move: position.to_move,
            cells,
            levels: vec![start],
            log: Vec::new(),
            lines: (lines as Box<[_]>).into_vec(),
            line_count: line_count(size),
        }
    }

    /// The correction to the tables' value, in points. `board` must have the same start.
    #[inline(always)]
    pub fn value(&mut self, board: &Board<R, S>) -> i32 {
        let hidden = self.hidden(board);
        self.network.heads[self.to_move.index()].value(self.simd, &hidden, Context::of(board))
    }

    #[inline(always)]
    pub fn move_scorer(&mut self, board: &Board<R, S>) -> MoveScorer<'_, S> {
        let hidden = self.hidden(board);
        MoveScorer {
            simd: self.simd,
            rows: &self.network.rows,
            policy: self.network.heads[self.to_move.index()].policy(self.simd, &hidden),
            cells: &self.cells,
            lines: self.lines[board.ply() * self.line_count..].first_chunk().expect("it has grown"),
        }
    }

    #[inline(always)]
    fn hidden(&mut self, board: &Board<R, S>) -> Hidden {
        let (simd, moves) = (self.simd, board.moves());
        simd.run(
            #[inline(always)]
            || {
                let applied = self.levels[1..].iter().map(|level| level.square);
                let shared = applied.zip(moves).take_while(|(a, b)| a == *b).count();
                self.rewind(shared);
                for &square in &moves[shared..] {
                    self.advance(square);
                }
                let level = &mut self.levels[moves.len()];
                if let Some(hidden) = level.hidden {
                    return hidden;
                }
                let mut pool = [Shorts::default(); FEATURES];
                pool[..CELL].copy_from_slice(&level.cell_pool);
                for line in &self.lines[moves.len() * self.line_count..][..self.line_count] {
                    for (pool, &sum) in pool[CELL..].iter_mut().zip(line) {
                        const { assert!((LINE_UNIT as i32).pow(2) >> 15 == UNIT as i32) };
                        let active = simd.clip(sum, LINE_UNIT);
                        *pool = simd.add(*pool, simd.scale(active, active));
                    }
                }
                let head = &self.network.heads[self.to_move.index()];
                *level.hidden.insert(head.hidden(simd, &pool, Context::of(board)))
            },
        )
    }

    /// Takes back all but the first `kept` moves.
    #[inline(always)]
    fn rewind(&mut self, kept: usize) {
        for level in self.levels[kept + 1..].iter().rev() {
            self.to_move = !self.to_move;
            self.stones.toggle(level.square, self.to_move);
        }
        let cells = &mut *self.cells;
        let changes = self.levels[kept].logged..self.levels[self.levels.len() - 1].logged;
        for old in self.log[changes].iter().rev() {
            let cell = &mut cells[old.square.index()];
            (cell.sum, cell.states[usize::from(old.direction) % DIRECTIONS]) = (old.sum, old.state);
        }
        self.levels.truncate(kept + 1);
    }

    #[inline(always)]
    fn advance(&mut self, square: Square) {
        let (simd, states, rows) = (self.simd, self.network.states, &self.network.rows[..]);
        let Level { mut logged, cell_pool, .. } = self.levels[self.levels.len() - 1];
        let first_line = self.levels.len() * self.line_count;
        self.make_room(logged, first_line);
        self.lines.copy_within(first_line - self.line_count..first_line, first_line);
        let lines = self.lines[first_line..].first_chunk_mut().expect("it has grown");
        let (cells, log) = (&mut *self.cells, &mut self.log[..]);
        let mut sums = Sums { simd, rows, cell_pool, lines };

        self.stones.toggle(square, self.to_move);
        self.to_move = !self.to_move;
        let played = &cells[square.index()];
        sums.exchange(played, &Default::default(), 0, played.states[0]);

        // One mask holds the empty cells in reach, with two directions interleaved in each half.
        let (mut windows, mut empty) = ([0; DIRECTIONS], 0);
        for (direction, window) in windows.iter_mut().enumerate() {
            *window = self.stones.window(square, direction, 2 * R::REACH);
            let near = *window >> (2 * R::REACH);
            let low_bits = u64::MAX / 3 % (4 << (4 * R::REACH));
            empty |= (!(near | near >> 1) & low_bits) << (direction / 2 * 32 + direction % 2);
        }
        for bit in set_bits(empty) {
            let (direction, place) = (bit / 32 % 2 * 2 + bit % 2, bit % 32 / 2);
            let neighbour =
                square.offset(((place as isize - R::REACH as isize) * STEPS[direction]) as i16);
            let cell = &mut cells[neighbour.index()];
            let (old, new) =
                (cell.states[direction], states.at::<R>(windows[direction] >> (2 * place)));
            // The fifth step seldom changes anything. Nearer steps nearly always do.
            if R::REACH > 4 && old == new {
                continue;
            }
            let (mut sum, before, after) = (cell.sum, &rows[old.index()], &rows[new.index()]);
            log[logged] = Logged { sum, square: neighbour, direction: direction as u8, state: old };
            logged += 1;
            for (column, sum) in sum.iter_mut().enumerate() {
                *sum = simd.add(simd.subtract(*sum, before.0[column]), after.0[column]);
            }
            sums.exchange(cell, &sum, direction, new);
            (cell.sum, cell.states[direction]) = (sum, new);
        }
        self.levels.push(Level { square, logged, cell_pool: sums.cell_pool, hidden: None });
    }

    #[inline(always)]
    fn make_room(&mut self, logged: usize, first_line: usize) {
        let log = logged + 2 * R::REACH * DIRECTIONS;
        if self.log.len() < log {
            let blank = Logged {
                sum: Default::default(),
                square: Square::NONE,
                direction: 0,
                state: LineState::default(),
            };
            self.log.resize(log, blank);
        }
        let lines = first_line + size_of::<LineSums>() / size_of::<[Shorts; LINE]>();
        if self.lines.len() < lines {
            self.lines.resize(lines, Default::default());
        }
    }
}

/// All that the cells add to.
struct Sums<'a, S> {
    simd: S,
    rows: &'a [Row],
    cell_pool: CellSum,
    lines: &'a mut LineSums,
}

impl<S: Simd> Sums<'_, S> {
    /// Takes `old` out, and puts it back with another sum and another state in one direction.
    #[inline(always)]
    fn exchange(&mut self, old: &Cell, sum: &CellSum, direction: usize, state: LineState) {
        let simd = self.simd;
        for (column, pool) in self.cell_pool.iter_mut().enumerate() {
            let (before, after) = (simd.clip(old.sum[column], UNIT), simd.clip(sum[column], UNIT));
            *pool = simd.add(*pool, simd.subtract(after, before));
            if column >= LINE {
                continue;
            }
            let (before, after) = (simd.times(before, BOOST), simd.times(after, BOOST));
            for turn in 0..DIRECTIONS {
                let gave = self.rows[old.states[direction ^ turn].index()].0[GIVES + column];
                let gives =
                    if turn == 0 { self.rows[state.index()].0[GIVES + column] } else { gave };
                let line = &mut self.lines[usize::from(old.lines[direction ^ turn])][column];
                let change = simd.subtract(simd.scale(after, gives), simd.scale(before, gave));
                *line = simd.add(*line, change);
            }
        }
    }
}

pub struct MoveScorer<'a, S> {
    simd: S,
    rows: &'a [Row],
    policy: Policy<'a>,
    cells: &'a [Cell; SQUARES],
    lines: &'a LineSums,
}

impl<S: Simd> MoveScorer<'_, S> {
    /// The correction to the tables' score for the empty `square`.
    #[inline(always)]
    pub fn score(&self, board: &Board<impl Rules, S>, square: Square) -> i32 {
        let (simd, cell) = (self.simd, &self.cells[square.index()]);
        let mut features = [Shorts::default(); FEATURES];
        for (feature, &sum) in features.iter_mut().zip(&cell.sum) {
            *feature = simd.clip(sum, UNIT);
        }
        for direction in 0..DIRECTIONS {
            let row = &self.rows[cell.states[direction].index()];
            for (column, &sum) in self.lines[usize::from(cell.lines[direction])].iter().enumerate()
            {
                let taken = simd.scale(simd.clip(sum, LINE_UNIT), row.0[TAKES + column]);
                features[CELL + column] = simd.add(features[CELL + column], taken);
            }
        }
        self.policy.score(simd, &features, threat_rows(board, square))
    }
}
