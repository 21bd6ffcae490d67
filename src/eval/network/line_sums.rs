//! The sum of each line of the board, and the part of them that a rewind puts back.

use super::layout::LINE;
use super::{LINE_UNIT, UNIT};
use crate::board::{DIRECTIONS, PAD, Rules};
use crate::simd::{IntegerKernels, Shorts};

pub type LineSum = [Shorts; LINE];

/// A stone changes only lines whose numbers are within this distance of the numbers of its own four
/// lines.
const MARGIN: usize = 2 * PAD;

/// With room for any number and a margin around it, so that none needs a bounds check.
pub struct LineSums([LineSum; (1 << u8::BITS) + 2 * MARGIN]);

/// All the lines that one stone can change.
#[derive(Clone, Copy)]
pub struct SavedLines([LineSum; DIRECTIONS * 2 * MARGIN]);

impl SavedLines {
    pub fn blank() -> SavedLines {
        SavedLines([LineSum::default(); _])
    }
}

impl LineSums {
    pub fn zero() -> Box<LineSums> {
        Box::new(LineSums([LineSum::default(); _]))
    }

    #[inline(always)]
    pub fn of(&self, line: u8) -> &LineSum {
        &self.0[usize::from(line) + MARGIN]
    }

    #[inline(always)]
    pub fn of_mut(&mut self, line: u8) -> &mut LineSum {
        &mut self.0[usize::from(line) + MARGIN]
    }

    /// The sum of the squares of the board's `count` lines, each clipped.
    #[inline(always)]
    pub fn pool(&self, simd: impl IntegerKernels, count: usize) -> LineSum {
        const { assert!((LINE_UNIT as i32).pow(2) >> 15 == UNIT as i32) };
        // The entries after the last line are zero, so the loop can run over whole chunks.
        const AT_ONCE: usize = 8;
        let mut pool = LineSum::default();
        for lines in &self.0[MARGIN..].as_chunks::<AT_ONCE>().0[..count.div_ceil(AT_ONCE)] {
            for line in lines {
                for (pool, &sum) in pool.iter_mut().zip(line) {
                    let active = simd.clip(sum, LINE_UNIT);
                    *pool = simd.add(*pool, simd.scale(active, active));
                }
            }
        }
        pool
    }

    /// `through` are the lines of the stone.
    #[inline(always)]
    pub fn save<R: Rules>(&self, through: [u8; DIRECTIONS], saved: &mut SavedLines) {
        for_each_in_reach::<R>(
            through,
            #[inline(always)]
            |line, slot| saved.0[slot] = self.0[line],
        );
    }

    #[inline(always)]
    pub fn restore<R: Rules>(&mut self, through: [u8; DIRECTIONS], saved: &SavedLines) {
        for_each_in_reach::<R>(
            through,
            #[inline(always)]
            |line, slot| self.0[line] = saved.0[slot],
        );
    }
}

/// Gives `copy` each line that crosses a cell in reach of a stone, and its place among those saved.
/// A step leads to the next line or, from one diagonal along the other, to the next but one.
#[inline(always)]
fn for_each_in_reach<R: Rules>(through: [u8; DIRECTIONS], mut copy: impl FnMut(usize, usize)) {
    const { assert!(2 * R::REACH <= MARGIN) };
    let mut slot = 0;
    for line in through {
        for step in 0..2 * R::REACH + 1 {
            copy(usize::from(line) + MARGIN - R::REACH + step, slot);
            slot += 1;
        }
    }
    for &diagonal in &through[2..] {
        for step in R::REACH / 2 + 1..R::REACH + 1 {
            copy(usize::from(diagonal) + MARGIN - 2 * step, slot);
            copy(usize::from(diagonal) + MARGIN + 2 * step, slot + 1);
            slot += 2;
        }
    }
}
