//! What the search keeps for each ply of the line that it is on.

use std::ops::{Index, IndexMut};

use super::eval_cache::CachedEval;
use super::history::MoveKey;
use super::move_list::MoveList;
use super::variation::Variation;
use crate::board::{MAX_PLY, Square, filled};
use crate::eval::network::Outlook;

#[derive(Clone, Copy)]
pub struct StaticValue {
    /// What the evaluator says.
    pub raw: i32,
    /// Blended with the parent's, and put right by the correction history.
    pub adjusted: i32,
}

#[derive(Clone)]
pub struct Frame {
    pub moves: MoveList,
    /// The move that is being searched.
    pub played: MoveKey,
    pub variation: Variation,
    /// `None` where the node was not evaluated.
    pub value: Option<StaticValue>,
    /// Current only where the node was evaluated.
    pub cached: Option<CachedEval>,
    /// What the network adds to the tables' value here or, until it is asked, a guess at that.
    pub residual: i32,
    /// The network's outlook or, until it is asked, the parent's seen from this side.
    pub outlook: Outlook,
    /// The best line from this ply on.
    pv: [Square; MAX_PLY],
    pv_len: usize,
}

pub struct Stack(Box<[Frame; MAX_PLY + 1]>);

impl Stack {
    pub fn new() -> Stack {
        Stack(filled(Frame {
            moves: MoveList::new(),
            played: MoveKey::default(),
            variation: Variation::EMPTY,
            value: None,
            cached: None,
            residual: 0,
            outlook: Outlook::default(),
            pv: [Square::NONE; MAX_PLY],
            pv_len: 0,
        }))
    }

    /// The frame so many `plies` before `ply`, unless that is before the root.
    #[inline(always)]
    pub fn before(&self, ply: usize, plies: usize) -> Option<&Frame> {
        self.0.get(ply.wrapping_sub(plies))
    }

    #[inline(always)]
    pub fn residual_before(&self, ply: usize, plies: usize) -> i32 {
        self.before(ply, plies).map_or(0, |frame| frame.residual)
    }

    /// Readies the frame for a new node.
    #[inline(always)]
    pub fn clear(&mut self, ply: usize) {
        let inherited = -self.residual_before(ply, 1);
        let outlook =
            self.before(ply, 1).map_or(Outlook::default(), |parent| parent.outlook.turned());
        let frame = &mut self.0[ply];
        frame.variation = Variation::EMPTY;
        (frame.pv_len, frame.value, frame.residual, frame.outlook) = (0, None, inherited, outlook);
    }

    /// Makes `square`, then the variation found below it, the variation at `ply`.
    #[inline(always)]
    pub fn extend_variation(&mut self, ply: usize, square: Square) {
        self.0[ply].variation = self.0[ply + 1].variation.after(square);
    }

    /// Makes `square`, then the line found below it, the best line at `ply`.
    pub fn extend_pv(&mut self, ply: usize, square: Square) {
        if let [frame, next, ..] = &mut self.0[ply..] {
            frame.pv[0] = square;
            frame.pv[1..=next.pv_len].copy_from_slice(&next.pv[..next.pv_len]);
            frame.pv_len = next.pv_len + 1;
        }
    }

    pub fn root_pv(&self) -> &[Square] {
        &self.0[0].pv[..self.0[0].pv_len]
    }
}

impl Index<usize> for Stack {
    type Output = Frame;

    #[inline(always)]
    fn index(&self, ply: usize) -> &Frame {
        &self.0[ply]
    }
}

impl IndexMut<usize> for Stack {
    #[inline(always)]
    fn index_mut(&mut self, ply: usize) -> &mut Frame {
        &mut self.0[ply]
    }
}
