//! The network's weights in floating point.

use crate::board::LineStates;
use crate::eval::features::WeightTable;
use crate::eval::network::layout::{CELL, CELL_BIAS, ROW, VECTORS, rows_of, swapped};
use crate::game::Colour;
use crate::simd::{Floats, Simd};

/// The weights, or the gradient of the loss along each.
#[derive(Clone)]
pub struct Model {
    pub states: &'static LineStates,
    /// Each side's vectors, end to end.
    pub vectors: Vec<Floats>,
    /// Sums of `vectors`, as Black sees them: one by line state, and last the cells' bias.
    pub rows: Vec<[Floats; ROW]>,
}

#[inline(always)]
pub fn seen_by(colour: Colour, vector: Floats) -> Floats {
    if colour == Colour::Black { vector } else { Floats(swapped(vector.0)) }
}

impl Model {
    pub fn zero(states: &'static LineStates, sides: usize) -> Model {
        Model {
            states,
            vectors: vec![Floats::default(); sides * VECTORS],
            rows: vec![Default::default(); states.views.len() + 1],
        }
    }

    #[inline(always)]
    fn first_of(&self, colour: Colour) -> usize {
        colour.index() * VECTORS % self.vectors.len()
    }

    /// Each vector of `rows` is a sum of stored vectors. This calls `join` for each such pair, with
    /// the side that the stored vector belongs to.
    #[inline(always)]
    fn for_each_part(&mut self, join: impl Fn(&mut Floats, &mut Floats, Colour)) {
        for colour in Colour::BOTH {
            let first = self.first_of(colour);
            let (bias, rows) = self.rows.split_last_mut().expect("the bias has a row");
            for (row, views) in rows.iter_mut().zip(&self.states.views) {
                let Some(views) = views else { continue };
                for start in rows_of(views[colour.index()]) {
                    for (sum, part) in row.iter_mut().zip(&mut self.vectors[first + start..]) {
                        join(sum, part, colour);
                    }
                }
            }
            for (column, sum) in bias[..CELL].iter_mut().enumerate() {
                join(sum, &mut self.vectors[first + CELL_BIAS.at(0, column)], colour);
            }
        }
    }

    /// Sums the rows again. It must be called after any change of the weights.
    #[inline(always)]
    pub fn sum_rows(&mut self, simd: impl Simd) {
        self.rows.fill(Default::default());
        self.for_each_part(
            #[inline(always)]
            |sum, part, colour| *sum = simd.sum(*sum, seen_by(colour, *part)),
        );
    }

    /// Hands the rows' gradients on to the vectors that they were summed from.
    #[inline(always)]
    pub fn spread_rows(&mut self, simd: impl Simd) {
        self.for_each_part(
            #[inline(always)]
            |sum, part, colour| *part = simd.sum(*part, seen_by(colour, *sum)),
        );
        self.rows.fill(Default::default());
    }

    #[inline(always)]
    pub fn layer<const OUT: usize>(&self, table: WeightTable, colour: Colour) -> &[[Floats; OUT]] {
        self.vectors[self.first_of(colour)..][table.at(0, 0)..table.end()].as_chunks().0
    }

    #[inline(always)]
    pub fn layer_mut<const OUT: usize>(
        &mut self,
        table: WeightTable,
        colour: Colour,
    ) -> &mut [[Floats; OUT]] {
        let first = self.first_of(colour);
        self.vectors[first..][table.at(0, 0)..table.end()].as_chunks_mut().0
    }
}
