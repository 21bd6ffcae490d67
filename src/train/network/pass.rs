//! One position through the network and back: the slow twin of `eval::network`, with its slopes.

use std::array::from_fn;

use super::model::{Model, seen_by};
use super::sample::{Move, Sample};
use crate::board::{DIRECTIONS, LineState, Lines, Rules, SQUARES, Square};
use crate::eval::features::Table;
use crate::eval::network::context::Context;
use crate::eval::network::layout::{
    BY_CONTEXT, BY_THREAT, CELL, FEATURES, GIVES, HIDDEN, LINE, POOL_DIVISOR, TAKES, TO_HIDDEN,
    TO_POLICY, TO_VALUE, line_count, lines_through,
};
use crate::game::Colour;
use crate::simd::{Floats, LANES, Simd};

#[derive(Clone, Copy)]
struct ActiveCell {
    output: [Floats; CELL],
    slope: [Floats; CELL],
    states: [LineState; DIRECTIONS],
    lines: [u8; DIRECTIONS],
}

/// All that a forward pass leaves for the backward one.
pub struct Pass<S> {
    simd: S,
    /// The empty cells with a stone in sight, after a silent one that stands for the rest.
    cells: Vec<ActiveCell>,
    places: [u16; SQUARES],
    lines: Vec<[Floats; LINE]>,
    line_slopes: Vec<[Floats; LINE]>,
    pool: [Floats; FEATURES],
    hidden: [Floats; HIDDEN],
    to_value: [Floats; HIDDEN],
    policy: [Floats; FEATURES],
    /// The results, tables included. The backward pass wants their slopes in their place.
    pub value: f32,
    pub moves: Vec<f32>,
}

impl<S: Simd> Pass<S> {
    pub fn new(simd: S) -> Pass<S> {
        Pass {
            simd,
            cells: Vec::new(),
            places: [0; SQUARES],
            lines: Vec::new(),
            line_slopes: Vec::new(),
            pool: Default::default(),
            hidden: Default::default(),
            to_value: Default::default(),
            policy: Default::default(),
            value: 0.0,
            moves: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn forward<R: Rules>(&mut self, model: &Model, sample: &Sample, stones: &Lines<R>) {
        let (simd, mover) = (self.simd, sample.to_move());
        self.sum_cells(model, sample, stones);
        for line in &mut self.lines {
            for (pool, sum) in self.pool[CELL..].iter_mut().zip(line) {
                *sum = simd.saturate(*sum);
                simd.add_product(pool, *sum, *sum);
            }
        }
        let shrink = Floats::all(1.0 / POOL_DIVISOR as f32);
        for pool in &mut self.pool {
            *pool = seen_by(mover, simd.product(*pool, shrink));
        }
        self.hidden = apply(simd, model.layer(TO_HIDDEN, mover), &self.pool);
        self.to_value = model.layer(TO_VALUE, mover)[0];
        for (row, share) in shares(sample.context) {
            let row = &model.layer::<{ 2 * HIDDEN }>(BY_CONTEXT, mover)[row];
            for column in 0..HIDDEN {
                simd.add_product(&mut self.hidden[column], share, row[column]);
                simd.add_product(&mut self.to_value[column], share, row[HIDDEN + column]);
            }
        }
        self.hidden.iter_mut().flat_map(|vector| &mut vector.0).for_each(|x| *x = x.max(0.0));
        self.value = sample.table_value() + dot(simd, &self.hidden, &self.to_value);
        self.policy = apply(simd, model.layer(TO_POLICY, mover), &self.hidden);
        self.moves.clear();
        for choice in &sample.moves {
            let features = self.features(model, choice.square);
            let weights = self.weights(model, mover, choice);
            self.moves.push(choice.table_logit() + dot(simd, &features, &weights));
        }
    }

    #[inline(always)]
    fn sum_cells<R: Rules>(&mut self, model: &Model, sample: &Sample, stones: &Lines<R>) {
        let (simd, size, bias) = (self.simd, sample.size, model.rows[model.rows.len() - 1]);
        let silent = ActiveCell {
            output: Default::default(),
            slope: Default::default(),
            states: Default::default(),
            lines: [0; _],
        };
        self.cells.clear();
        self.cells.push(silent);
        self.lines.clear();
        self.lines.resize(line_count(size), Default::default());
        self.pool = Default::default();
        for square in sample.empty.iter() {
            let states = stones.states(square, model.states);
            if states == silent.states {
                self.places[square.index()] = 0;
                continue;
            }
            let (lines, mut output) = (lines_through(square, size), silent.output);
            for (column, output) in output.iter_mut().enumerate() {
                let mut sum = bias[column];
                for state in states {
                    sum = simd.sum(sum, model.rows[state.index()][column]);
                }
                *output = simd.saturate(sum);
                self.pool[column] = simd.sum(self.pool[column], *output);
            }
            for direction in 0..DIRECTIONS {
                let row = &model.rows[states[direction].index()];
                for (column, sum) in
                    self.lines[usize::from(lines[direction])].iter_mut().enumerate()
                {
                    simd.add_product(sum, output[column], row[GIVES + column]);
                }
            }
            self.places[square.index()] = self.cells.len() as u16;
            self.cells.push(ActiveCell { output, states, lines, ..silent });
        }
    }

    #[inline(always)]
    fn features(&self, model: &Model, square: Square) -> [Floats; FEATURES] {
        let cell = &self.cells[usize::from(self.places[square.index()])];
        let mut features = [Floats::default(); FEATURES];
        features[..CELL].copy_from_slice(&cell.output);
        for direction in 0..DIRECTIONS {
            let row = &model.rows[cell.states[direction].index()];
            for (column, &line) in self.lines[usize::from(cell.lines[direction])].iter().enumerate()
            {
                self.simd.add_product(&mut features[CELL + column], line, row[TAKES + column]);
            }
        }
        features
    }

    /// The policy's weights for one move, as Black sees them.
    #[inline(always)]
    fn weights(&self, model: &Model, mover: Colour, choice: &Move) -> [Floats; FEATURES] {
        let (rows, [makes, denies]) =
            (model.layer::<FEATURES>(BY_THREAT, mover), choice.threat_rows);
        let mut weights = self.policy;
        for (column, weight) in weights.iter_mut().enumerate() {
            let threats =
                self.simd.sum(rows[usize::from(makes)][column], rows[usize::from(denies)][column]);
            *weight = seen_by(mover, self.simd.sum(*weight, threats));
        }
        weights
    }

    /// Adds to `slopes`, whose rows then wait for `spread_rows`.
    #[inline(always)]
    pub fn backward(&mut self, model: &Model, sample: &Sample, slopes: &mut Model) {
        let (simd, mover) = (self.simd, sample.to_move());
        let policy = self.through_moves(model, sample, slopes);
        let mut hidden = reverse(simd, model, slopes, (TO_POLICY, mover), &self.hidden, &policy);
        for (column, slope) in hidden.iter_mut().enumerate() {
            simd.add_product(slope, Floats::all(self.value), self.to_value[column]);
            slope.0 = from_fn(|i| if self.hidden[column].0[i] > 0.0 { slope.0[i] } else { 0.0 });
            let to_value = simd.product(Floats::all(self.value), self.hidden[column]);
            let total = &mut slopes.layer_mut::<HIDDEN>(TO_VALUE, mover)[0][column];
            *total = simd.sum(*total, to_value);
            for (row, share) in shares(sample.context) {
                let row = &mut slopes.layer_mut::<{ 2 * HIDDEN }>(BY_CONTEXT, mover)[row];
                simd.add_product(&mut row[column], share, *slope);
                simd.add_product(&mut row[HIDDEN + column], share, to_value);
            }
        }
        let mut pool = reverse(simd, model, slopes, (TO_HIDDEN, mover), &self.pool, &hidden);
        for slope in &mut pool {
            *slope = seen_by(mover, simd.product(*slope, Floats::all(1.0 / POOL_DIVISOR as f32)));
        }
        for (line, slopes) in self.lines.iter().zip(&mut self.line_slopes) {
            for (column, slope) in slopes.iter_mut().enumerate() {
                simd.add_product(slope, simd.sum(line[column], line[column]), pool[CELL + column]);
                *slope = simd.unsaturated(*slope, line[column]);
            }
        }
        self.through_cells(model, slopes, &pool);
    }

    /// Starts the cells' and the lines' slopes, and returns the policy's.
    #[inline(always)]
    fn through_moves(
        &mut self,
        model: &Model,
        sample: &Sample,
        slopes: &mut Model,
    ) -> [Floats; FEATURES] {
        let (simd, mut policy) = (self.simd, [Floats::default(); FEATURES]);
        self.line_slopes.clear();
        self.line_slopes.resize(self.lines.len(), Default::default());
        let mover = sample.to_move();
        for (choice, &slope) in sample.moves.iter().zip(&self.moves) {
            if slope == 0.0 {
                continue;
            }
            let (slope, weights) = (Floats::all(slope), self.weights(model, mover, choice));
            for (column, feature) in self.features(model, choice.square).into_iter().enumerate() {
                let feature = seen_by(mover, feature);
                simd.add_product(&mut policy[column], slope, feature);
                for row in choice.threat_rows {
                    let row = &mut slopes.layer_mut::<FEATURES>(BY_THREAT, mover)[usize::from(row)];
                    simd.add_product(&mut row[column], slope, feature);
                }
            }
            let cell = &mut self.cells[usize::from(self.places[choice.square.index()])];
            for (cell, &weight) in cell.slope.iter_mut().zip(&weights) {
                *cell = simd.product(slope, weight);
            }
            for column in 0..LINE {
                let taken = simd.product(slope, weights[CELL + column]);
                for direction in 0..DIRECTIONS {
                    let (state, line) =
                        (cell.states[direction].index(), usize::from(cell.lines[direction]));
                    simd.add_product(
                        &mut self.line_slopes[line][column],
                        taken,
                        model.rows[state][TAKES + column],
                    );
                    simd.add_product(
                        &mut slopes.rows[state][TAKES + column],
                        taken,
                        self.lines[line][column],
                    );
                }
            }
        }
        policy
    }

    #[inline(always)]
    fn through_cells(&self, model: &Model, slopes: &mut Model, pool: &[Floats; FEATURES]) {
        let (simd, bias) = (self.simd, slopes.rows.len() - 1);
        for cell in &self.cells[1..] {
            for (column, &output) in cell.output.iter().enumerate() {
                let mut slope = simd.sum(cell.slope[column], pool[column]);
                if column < LINE {
                    for direction in 0..DIRECTIONS {
                        let state = cell.states[direction].index();
                        let line = self.line_slopes[usize::from(cell.lines[direction])][column];
                        simd.add_product(&mut slope, line, model.rows[state][GIVES + column]);
                        simd.add_product(&mut slopes.rows[state][GIVES + column], line, output);
                    }
                }
                let slope = simd.unsaturated(slope, output);
                let [a, b, c, d] = cell.states;
                for row in [a.index(), b.index(), c.index(), d.index(), bias] {
                    slopes.rows[row][column] = simd.sum(slopes.rows[row][column], slope);
                }
            }
        }
    }
}

/// The rows of `BY_CONTEXT` that count, and by how much.
#[inline(always)]
fn shares(context: Context) -> [(usize, Floats); 3] {
    let ([own, enemy], lead) = (context.rows(), f32::from(context.lead) / (1 << 15) as f32);
    [(own, Floats::all(1.0)), (enemy, Floats::all(1.0)), (Context::LEAD_ROW, Floats::all(lead))]
}

#[inline(always)]
fn dot<const N: usize>(simd: impl Simd, a: &[Floats; N], b: &[Floats; N]) -> f32 {
    let mut sum = Floats::default();
    for (&a, &b) in a.iter().zip(b) {
        simd.add_product(&mut sum, a, b);
    }
    simd.sum_of_lanes(sum)
}

#[inline(always)]
fn apply<const IN: usize, const OUT: usize>(
    simd: impl Simd,
    layer: &[[Floats; OUT]],
    inputs: &[Floats; IN],
) -> [Floats; OUT] {
    let mut outputs = layer[IN * LANES];
    for (index, weights) in layer[..IN * LANES].iter().enumerate() {
        for (output, &weights) in outputs.iter_mut().zip(weights) {
            simd.add_product(output, Floats::all(inputs[index / LANES].0[index % LANES]), weights);
        }
    }
    outputs
}

/// From the slopes of a layer's outputs, adds its weights' to `slopes` and returns its inputs'.
#[inline(always)]
fn reverse<const IN: usize, const OUT: usize>(
    simd: impl Simd,
    model: &Model,
    slopes: &mut Model,
    (table, mover): (Table, Colour),
    inputs: &[Floats; IN],
    outputs: &[Floats; OUT],
) -> [Floats; IN] {
    let mut input_slopes = [Floats::default(); IN];
    let rows = model.layer(table, mover).iter().zip(slopes.layer_mut::<OUT>(table, mover));
    for (index, (weights, slopes)) in rows.enumerate() {
        let input = inputs.get(index / LANES).map_or(1.0, |vector| vector.0[index % LANES]);
        for (slope, &output) in slopes.iter_mut().zip(outputs) {
            simd.add_product(slope, Floats::all(input), output);
        }
        if let Some(vector) = input_slopes.get_mut(index / LANES) {
            vector.0[index % LANES] = dot(simd, weights, outputs);
        }
    }
    input_slopes
}
