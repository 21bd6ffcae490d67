//! The sums along the board's moves. They lag behind it, and catch up only when they are read.

use std::array::from_fn;

use super::context::{Context, threat_rows};
use super::head::{BATCH, Hidden, Policy, Pool};
use super::layout::{CELL, FEATURES, TAKES, line_count, lines_through};
use super::line_sums::{LineSums, SavedLines};
use super::sums::{CellState, CellSum, Crossing, Logged, MAX_LOGGED, Sums, Update};
use super::{LINE_UNIT, Network, Outlook, OutlookInputs, Rows, UNIT};
use crate::board::{Board, Lines, MoveShapes, Rules, SQUARES, Square, filled};
use crate::game::{Colour, Position};
use crate::simd::{Ints, Shorts, Simd};

/// A position on the way from the start to the latest one read.
#[derive(Clone, Copy)]
struct Snapshot {
    /// The move that led here, and the length of the log after it.
    square: Square,
    logged: usize,
    cell_pool: CellSum,
    /// The sums over the board and the hidden layer, once they have been read.
    summary: Option<(Pool, Hidden)>,
}

pub struct Accumulator<'a, R, S> {
    network: &'a Network,
    simd: S,
    stones: Lines<R>,
    to_move: Colour,
    cells: Box<[CellState; SQUARES]>,
    snapshots: Vec<Snapshot>,
    /// This vector and the next never shrink. `snapshots` says how much of each is in use.
    log: Vec<Logged>,
    saved_lines: Vec<SavedLines>,
    lines: Box<LineSums>,
    line_count: usize,
}

impl<'a, R: Rules, S: Simd> Accumulator<'a, R, S> {
    pub fn new(network: &'a Network, position: &Position, simd: S) -> Self {
        let (size, stones) = (position.size(), Lines::<R>::new(position));
        let mut cells: Box<[CellState; SQUARES]> = filled(CellState::default());
        let mut lines = LineSums::zero();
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
                    let lines = lines_through(square, size);
                    let crossings = from_fn(|i| Crossing { state: states[i], line: lines[i] });
                    *cell = CellState { sum, crossings };
                    sums.add(cell);
                }
            },
        );
        let start =
            Snapshot { square: Square::NONE, logged: 0, cell_pool: sums.cell_pool, summary: None };
        Accumulator {
            network,
            simd,
            stones,
            to_move: position.to_move,
            cells,
            snapshots: vec![start],
            log: Vec::new(),
            saved_lines: Vec::new(),
            lines,
            line_count: line_count(size),
        }
    }

    /// The residual to the tables' value in points, and the outlook. `board` must have the same start.
    #[inline(always)]
    pub fn read(&mut self, board: &Board<R, S>) -> (i32, Outlook) {
        let simd = self.simd;
        simd.run(
            #[inline(always)]
            || {
                let inputs = self.outlook_inputs(board);
                let mover = self.to_move.index();
                let value = self.network.heads[mover].value(simd, &inputs.hidden, inputs.context);
                (value, self.network.outlooks[mover].outlook(simd, &inputs))
            },
        )
    }

    #[inline(always)]
    pub fn outlook_inputs(&mut self, board: &Board<R, S>) -> OutlookInputs {
        self.hidden(board);
        let (pool, hidden) = self.snapshots[board.ply()].summary.expect("it was just read");
        OutlookInputs { pool, hidden, context: Context::of(board) }
    }

    #[inline(always)]
    pub fn move_scorer<'b>(&'b mut self, board: &'b Board<R, S>) -> MoveScorer<'b, S> {
        let hidden = self.hidden(board);
        MoveScorer {
            simd: self.simd,
            rows: &self.network.rows,
            policy: self.network.heads[self.to_move.index()].policy(self.simd, &hidden),
            move_shapes: board.move_shapes(),
            cells: &self.cells,
            lines: &self.lines,
        }
    }

    #[inline(always)]
    fn hidden(&mut self, board: &Board<R, S>) -> Hidden {
        let (simd, moves) = (self.simd, board.moves());
        simd.run(
            #[inline(always)]
            || {
                let applied = self.snapshots[1..].iter().map(|snapshot| snapshot.square);
                let shared = applied.zip(moves).take_while(|(a, b)| a == *b).count();
                self.rewind(shared);
                for &square in &moves[shared..] {
                    self.advance(square);
                }
                let snapshot = &mut self.snapshots[moves.len()];
                if let Some((_, hidden)) = snapshot.summary {
                    return hidden;
                }
                let mut pool = [Shorts::default(); FEATURES];
                pool[..CELL].copy_from_slice(&snapshot.cell_pool);
                pool[CELL..].copy_from_slice(&self.lines.pool(simd, self.line_count));
                let head = &self.network.heads[self.to_move.index()];
                snapshot.summary.insert((pool, head.hidden(simd, &pool, Context::of(board)))).1
            },
        )
    }

    /// Takes back all but the first `kept` moves.
    #[inline(always)]
    fn rewind(&mut self, kept: usize) {
        let undone = self.snapshots[kept + 1..].iter().zip(&self.saved_lines[kept..]);
        for (snapshot, saved) in undone.rev() {
            self.lines.restore::<R>(self.cells[snapshot.square.index()].lines(), saved);
            self.to_move = !self.to_move;
            self.stones.toggle(snapshot.square, self.to_move);
        }
        let (simd, rows, cells) = (self.simd, &*self.network.rows, &mut *self.cells);
        let changes = self.snapshots[kept].logged..self.snapshots[self.snapshots.len() - 1].logged;
        for old in self.log[changes].iter().rev() {
            old.undo(simd, rows, cells);
        }
        self.snapshots.truncate(kept + 1);
    }

    #[inline(always)]
    fn advance(&mut self, square: Square) {
        let ply = self.snapshots.len() - 1;
        let Snapshot { logged, cell_pool, .. } = self.snapshots[ply];
        if self.saved_lines.len() == ply {
            self.make_room();
        }
        self.lines.save::<R>(self.cells[square.index()].lines(), &mut self.saved_lines[ply]);
        self.stones.toggle(square, self.to_move);
        self.to_move = !self.to_move;

        let lines = &mut *self.lines;
        let mut sums = Sums { simd: self.simd, rows: &self.network.rows, cell_pool, lines };
        sums.remove(&self.cells[square.index()]);
        let mut update = Update {
            sums,
            states: self.network.states.lookup(),
            cells: &mut self.cells,
            log: self.log[logged..].first_chunk_mut().expect("it has grown"),
            logged: 0,
        };
        // A loop of its own for each direction has constant steps and offsets.
        update.neighbours::<R, 0>(&self.stones, square);
        update.neighbours::<R, 1>(&self.stones, square);
        update.neighbours::<R, 2>(&self.stones, square);
        update.neighbours::<R, 3>(&self.stones, square);
        let (logged, cell_pool) = (logged + update.logged, update.sums.cell_pool);
        self.snapshots.push(Snapshot { square, logged, cell_pool, summary: None });
    }

    /// Makes room for a line that is one move longer than any so far.
    #[cold]
    fn make_room(&mut self) {
        self.saved_lines.push(SavedLines::blank());
        self.log.resize(self.saved_lines.len() * MAX_LOGGED, Logged::blank());
    }
}

pub struct MoveScorer<'a, S> {
    simd: S,
    rows: &'a Rows,
    policy: Policy<'a>,
    move_shapes: MoveShapes<'a>,
    cells: &'a [CellState; SQUARES],
    lines: &'a LineSums,
}

impl<S: Simd> MoveScorer<'_, S> {
    /// The residuals to the tables' scores for a batch of empty `squares`, and then zeros.
    #[inline(always)]
    pub fn scores(&self, squares: impl IntoIterator<Item = Square>) -> [i32; BATCH] {
        let mut terms = [Ints::default(); BATCH];
        for (terms, square) in terms.iter_mut().zip(squares) {
            *terms = self.terms(square);
        }
        Policy::scores(self.simd, &terms)
    }

    #[inline(always)]
    fn terms(&self, square: Square) -> Ints {
        let (simd, cell) = (self.simd, &self.cells[square.index()]);
        let mut features = [Shorts::default(); FEATURES];
        for (feature, &sum) in features.iter_mut().zip(&cell.sum) {
            *feature = simd.clip(sum, UNIT);
        }
        for Crossing { state, line } in cell.crossings {
            let row = &self.rows[state.index()];
            for (column, &sum) in self.lines.of(line).iter().enumerate() {
                let taken = simd.scale(simd.clip(sum, LINE_UNIT), row.0[TAKES + column]);
                features[CELL + column] = simd.add(features[CELL + column], taken);
            }
        }
        self.policy.terms(simd, &features, threat_rows(self.move_shapes, square))
    }
}
