//! One colour's view of every square, and the part of it that undo puts back.

use super::rules::Rules;
use super::shape::Shape;
use super::square::{PAD, SQUARES, STRIDE, Square};

const MOST_PATCH_ROWS: usize = 2 * PAD + 1;
/// Each row of a patch is as long as one vector or half of one, so that it is copied in one
/// instruction.
const WIDE: usize = 16;
const NARROW: usize = WIDE / 2;
/// Long enough that a patch needs no bounds check, wherever it starts.
const LENGTH: usize = SQUARES + MOST_PATCH_ROWS * STRIDE;

/// A square that holds a stone or a wall has the value zero.
#[repr(align(64))]
pub struct Plane {
    classes: [u16; LENGTH],
    shapes: [u16; LENGTH],
}

/// All the cells that a stone can change, and some between them. Copying so many without a branch
/// is quicker than copying only those that changed.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Patch([u16; 2 * MOST_PATCH_ROWS * WIDE]);

impl Patch {
    pub const BLANK: Patch = Patch([0; _]);
}

impl Plane {
    pub const BLANK: Plane = Plane { classes: [0; _], shapes: [0; _] };

    /// The four line classes, a nibble each.
    #[inline(always)]
    pub fn classes(&self, square: Square) -> u16 {
        self.classes[square.index()]
    }

    #[inline(always)]
    pub fn shape(&self, square: Square) -> Shape {
        Shape(self.shapes[square.index()])
    }

    /// The shapes of a row of the padded grid.
    #[inline(always)]
    pub fn row(&self, y: usize) -> &[u16; STRIDE] {
        &self.shapes.as_chunks().0[y % STRIDE]
    }

    /// Returns the shape that was there.
    #[inline(always)]
    pub fn replace(&mut self, square: Square, classes: u16, shape: Shape) -> Shape {
        self.classes[square.index()] = classes;
        Shape(std::mem::replace(&mut self.shapes[square.index()], shape.0))
    }

    #[inline(always)]
    pub fn save<R: Rules>(&self, centre: Square, patch: &mut Patch) {
        for_each_row::<R>(
            centre,
            #[inline(always)]
            |from, to, length| {
                patch.0[to..][..length].copy_from_slice(&self.classes[from..][..length]);
                patch.0[to + length..][..length].copy_from_slice(&self.shapes[from..][..length]);
            },
        );
    }

    #[inline(always)]
    pub fn restore<R: Rules>(&mut self, centre: Square, patch: &Patch) {
        for_each_row::<R>(
            centre,
            #[inline(always)]
            |to, from, length| {
                self.classes[to..][..length].copy_from_slice(&patch.0[from..][..length]);
                self.shapes[to..][..length].copy_from_slice(&patch.0[from + length..][..length]);
            },
        );
    }
}

/// Gives `copy` each row of a patch: where it starts in a plane and in the patch, and its length.
#[inline(always)]
fn for_each_row<R: Rules>(centre: Square, mut copy: impl FnMut(usize, usize, usize)) {
    let corner = centre.offset(-((R::REACH * (STRIDE + 1)) as i16)).index();
    let mut used = 0;
    for row in 0..2 * R::REACH + 1 {
        let reach = if row == R::REACH { R::REACH } else { row.abs_diff(R::REACH) };
        let start = corner + row * STRIDE + R::REACH - reach;
        let length = if 2 * reach < NARROW { NARROW } else { WIDE };
        copy(start, used, length);
        used += 2 * length;
    }
}
