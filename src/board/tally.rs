//! Running sums over the empty cells: the evaluator's values and a count of each threat.

use super::shape::{Shape, Threat};
use super::table::filled;
use crate::game::{Colour, Rule};
use crate::simd::Simd;

/// One 16-byte vector. The first two lanes sum the values of a colour's cells, for when it is to
/// move and for when it is not. Then one byte counts the cells of each threat from `FIRST_COUNTED`
/// up. Weaker threats are not counted, since a byte could overflow.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(16))]
pub struct Tally([i16; 8]);

const FIRST_COUNTED: usize = Threat::ClosedThree as usize;

impl Tally {
    fn of_one_cell(values: [i16; 2], threat: Threat) -> Tally {
        // The values fill the bytes that the uncounted threats would have had.
        const { assert!(FIRST_COUNTED == size_of::<[i16; 2]>()) };
        let mut bytes = [0_u8; 16];
        bytes[threat as usize] = 1;
        let mut lanes: [i16; 8] = bytemuck::cast(bytes);
        lanes[..2].copy_from_slice(&values);
        Tally(lanes)
    }

    #[inline(always)]
    pub(super) fn exchange(&mut self, old: &Tally, new: &Tally) {
        for lane in 0..8 {
            self.0[lane] = self.0[lane].wrapping_sub(old.0[lane]).wrapping_add(new.0[lane]);
        }
    }

    /// The sums wrap, so only the total of one side's and the other's is meaningful.
    #[inline(always)]
    pub(super) fn balance(mover: &Tally, waiter: &Tally) -> i32 {
        mover.0[0].wrapping_add(waiter.0[1]).into()
    }

    #[inline(always)]
    pub(super) fn threats(&self, simd: impl Simd) -> Threats {
        Threats(simd.nonzero_bytes(bytemuck::cast_ref(&self.0)) >> FIRST_COUNTED << FIRST_COUNTED)
    }
}

/// Which threats, from a closed three up, a colour has a cell for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Threats(u32);

impl Threats {
    #[inline(always)]
    pub fn has(self, threat: Threat) -> bool {
        self.from(threat) & 1 != 0
    }

    #[inline(always)]
    pub fn at_least(self, threat: Threat) -> bool {
        self.from(threat) != 0
    }

    /// A bit for `threat`, and one for each above it.
    #[inline(always)]
    pub fn from(self, threat: Threat) -> usize {
        debug_assert!(threat as usize >= FIRST_COUNTED);
        (self.0 >> threat as u32) as usize
    }
}

/// What one cell of each shape adds to a colour's tally.
pub struct TallyTables(pub(super) Box<[[Tally; Shape::SLOTS]; 2]>);

impl TallyTables {
    /// `values` gives a shape's worth to its colour when to move and when waiting. An occupied
    /// cell has shape 0, which is worth nothing.
    pub fn new(rule: Rule, values: impl Fn(Colour, usize) -> [i16; 2]) -> TallyTables {
        let mut tables = filled([Tally::default(); Shape::SLOTS]);
        for colour in Colour::BOTH {
            let fouls = rule == Rule::Renju && colour == Colour::Black;
            for (index, classes) in Shape::all_classes().enumerate().skip(1) {
                tables[colour.index()][index] =
                    Tally::of_one_cell(values(colour, index), Threat::of(classes, fouls));
            }
        }
        TallyTables(tables)
    }
}
