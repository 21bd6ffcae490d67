//! One position through the network and back: the slow twin of `eval::network`, with its gradients.

use std::array::from_fn;

use super::model::{Model, seen_by};
use super::sample::{Move, NetworkSample};
use crate::board::{DIRECTIONS, LineState, SQUARES, Square};
use crate::eval::features::WeightTable;
use crate::eval::network::layout::{
    BY_CONTEXT, BY_THREAT, CELL, FEATURES, GIVES, HIDDEN, LINE, POOL_DIVISOR, TAKES, TO_HIDDEN,
    TO_POLICY, TO_VALUE, line_count, lines_through,
};
use crate::game::Colour;
use crate::simd::{Floats, LANES, Simd};

#[derive(Clone, Copy)]
struct ActiveCell {
    output: [Floats; CELL],
    gradient: [Floats; CELL],
    states: [LineState; DIRECTIONS],
    lines: [u8; DIRECTIONS],
}

/// All that a forward pass leaves for the backward one.
pub struct Pass<S> {
    simd: S,
    /// The empty cells with a stone in sight. The first entry is a cell of zeros, which stands for
    /// all the others.
    cells: Vec<ActiveCell>,
    places: [u16; SQUARES],
    lines: Vec<[Floats; LINE]>,
    line_gradients: Vec<[Floats; LINE]>,
    pool: [Floats; FEATURES],
    hidden: [Floats; HIDDEN],
    to_value: [Floats; HIDDEN],
    policy: [Floats; FEATURES],
    /// The outputs, with the tables' part included. The caller replaces them with their gradients
    /// before the backward pass.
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
            line_gradients: Vec::new(),
            pool: Default::default(),
            hidden: Default::default(),
            to_value: Default::default(),
            policy: Default::default(),
            value: 0.0,
            moves: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn forward(
        &mut self,
        model: &Model,
        sample: &NetworkSample,
        states: &[[LineState; DIRECTIONS]],
    ) {
        let (simd, mover) = (self.simd, sample.to_move());
        self.sum_cells(model, sample, states);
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
        for (row, share) in sample.context.shares() {
            let share = Floats::all(share);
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
    fn sum_cells(
        &mut self,
        model: &Model,
        sample: &NetworkSample,
        states: &[[LineState; DIRECTIONS]],
    ) {
        let (simd, size, bias) = (self.simd, sample.size, model.rows[model.rows.len() - 1]);
        let silent = ActiveCell {
            output: Default::default(),
            gradient: Default::default(),
            states: Default::default(),
            lines: [0; _],
        };
        self.cells.clear();
        self.cells.push(silent);
        self.lines.clear();
        self.lines.resize(line_count(size), Default::default());
        self.pool = Default::default();
        for (square, &states) in sample.empty.iter().zip(states) {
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

    /// Adds to `gradients`. Call `spread_rows` on them once the batch is done.
    #[inline(always)]
    pub fn backward(&mut self, model: &Model, sample: &NetworkSample, gradients: &mut Model) {
        let (simd, mover) = (self.simd, sample.to_move());
        let policy = self.through_moves(model, sample, gradients);
        let mut hidden = reverse(simd, model, gradients, (TO_POLICY, mover), &self.hidden, &policy);
        for (column, gradient) in hidden.iter_mut().enumerate() {
            simd.add_product(gradient, Floats::all(self.value), self.to_value[column]);
            gradient.0 =
                from_fn(|i| if self.hidden[column].0[i] > 0.0 { gradient.0[i] } else { 0.0 });
            let to_value = simd.product(Floats::all(self.value), self.hidden[column]);
            let total = &mut gradients.layer_mut::<HIDDEN>(TO_VALUE, mover)[0][column];
            *total = simd.sum(*total, to_value);
            for (row, share) in sample.context.shares() {
                let share = Floats::all(share);
                let row = &mut gradients.layer_mut::<{ 2 * HIDDEN }>(BY_CONTEXT, mover)[row];
                simd.add_product(&mut row[column], share, *gradient);
                simd.add_product(&mut row[HIDDEN + column], share, to_value);
            }
        }
        let mut pool = reverse(simd, model, gradients, (TO_HIDDEN, mover), &self.pool, &hidden);
        for gradient in &mut pool {
            *gradient =
                seen_by(mover, simd.product(*gradient, Floats::all(1.0 / POOL_DIVISOR as f32)));
        }
        for (line, gradients) in self.lines.iter().zip(&mut self.line_gradients) {
            for (column, gradient) in gradients.iter_mut().enumerate() {
                simd.add_product(
                    gradient,
                    simd.sum(line[column], line[column]),
                    pool[CELL + column],
                );
                *gradient = simd.unsaturated(*gradient, line[column]);
            }
        }
        self.through_cells(model, gradients, &pool);
    }

    /// Starts the cells' and the lines' gradients, and returns the policy's.
    #[inline(always)]
    fn through_moves(
        &mut self,
        model: &Model,
        sample: &NetworkSample,
        gradients: &mut Model,
    ) -> [Floats; FEATURES] {
        let (simd, mut policy) = (self.simd, [Floats::default(); FEATURES]);
        self.line_gradients.clear();
        self.line_gradients.resize(self.lines.len(), Default::default());
        let mover = sample.to_move();
        for (choice, &gradient) in sample.moves.iter().zip(&self.moves) {
            if gradient == 0.0 {
                continue;
            }
            let (gradient, weights) = (Floats::all(gradient), self.weights(model, mover, choice));
            for (column, feature) in self.features(model, choice.square).into_iter().enumerate() {
                let feature = seen_by(mover, feature);
                simd.add_product(&mut policy[column], gradient, feature);
                for row in choice.threat_rows {
                    let row =
                        &mut gradients.layer_mut::<FEATURES>(BY_THREAT, mover)[usize::from(row)];
                    simd.add_product(&mut row[column], gradient, feature);
                }
            }
            let cell = &mut self.cells[usize::from(self.places[choice.square.index()])];
            for (cell, &weight) in cell.gradient.iter_mut().zip(&weights) {
                *cell = simd.product(gradient, weight);
            }
            for column in 0..LINE {
                let taken = simd.product(gradient, weights[CELL + column]);
                for direction in 0..DIRECTIONS {
                    let (state, line) =
                        (cell.states[direction].index(), usize::from(cell.lines[direction]));
                    simd.add_product(
                        &mut self.line_gradients[line][column],
                        taken,
                        model.rows[state][TAKES + column],
                    );
                    simd.add_product(
                        &mut gradients.rows[state][TAKES + column],
                        taken,
                        self.lines[line][column],
                    );
                }
            }
        }
        policy
    }

    #[inline(always)]
    fn through_cells(&self, model: &Model, gradients: &mut Model, pool: &[Floats; FEATURES]) {
        let (simd, bias) = (self.simd, gradients.rows.len() - 1);
        for cell in &self.cells[1..] {
            for (column, &output) in cell.output.iter().enumerate() {
                let mut gradient = simd.sum(cell.gradient[column], pool[column]);
                if column < LINE {
                    for direction in 0..DIRECTIONS {
                        let state = cell.states[direction].index();
                        let line = self.line_gradients[usize::from(cell.lines[direction])][column];
                        simd.add_product(&mut gradient, line, model.rows[state][GIVES + column]);
                        simd.add_product(&mut gradients.rows[state][GIVES + column], line, output);
                    }
                }
                let gradient = simd.unsaturated(gradient, output);
                let [a, b, c, d] = cell.states;
                for row in [a.index(), b.index(), c.index(), d.index(), bias] {
                    gradients.rows[row][column] = simd.sum(gradients.rows[row][column], gradient);
                }
            }
        }
    }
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

/// From the gradients of a layer's outputs, adds its weights' to `gradients` and returns its inputs'.
#[inline(always)]
fn reverse<const IN: usize, const OUT: usize>(
    simd: impl Simd,
    model: &Model,
    gradients: &mut Model,
    (table, mover): (WeightTable, Colour),
    inputs: &[Floats; IN],
    outputs: &[Floats; OUT],
) -> [Floats; IN] {
    let mut input_gradients = [Floats::default(); IN];
    let rows = model.layer(table, mover).iter().zip(gradients.layer_mut::<OUT>(table, mover));
    for (index, (weights, gradients)) in rows.enumerate() {
        let input = inputs.get(index / LANES).map_or(1.0, |vector| vector.0[index % LANES]);
        for (gradient, &output) in gradients.iter_mut().zip(outputs) {
            simd.add_product(gradient, Floats::all(input), output);
        }
        if let Some(vector) = input_gradients.get_mut(index / LANES) {
            vector.0[index % LANES] = dot(simd, weights, outputs);
        }
    }
    input_gradients
}
