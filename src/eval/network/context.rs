//! The tables' value and the threats, as inputs of the network, which would otherwise have to learn
//! them again.

use super::layout::BY_CONTEXT;
use crate::board::{Board, MoveShapes, Rules, Square};
use crate::eval::features::{INITIATIVE, RANKS, threat_key};
use crate::simd::Simd;

/// Each of these picks a row of `BY_CONTEXT`, or scales one.
#[derive(Clone, Copy)]
pub struct Context {
    threat_key: u16,
    /// The cells' part of the tables' value, in fixed point: 2^15 stands for about four logits.
    pub lead: i16,
}

impl Context {
    pub const LEAD_ROW: usize = BY_CONTEXT.rows - 1;

    #[inline(always)]
    pub fn of(board: &Board<impl Rules, impl Simd>) -> Context {
        let colour = board.to_move();
        Context {
            threat_key: threat_key(board.threats(colour), board.threats(!colour)) as u16,
            lead: super::narrow(board.balance() * 10),
        }
    }

    /// The rows that count, and by how much.
    #[cfg(feature = "tools")]
    #[inline(always)]
    pub fn shares(self) -> [(usize, f32); 3] {
        let ([own, enemy], lead) = (self.rows(), f32::from(self.lead) / (1 << 15) as f32);
        [(own, 1.0), (enemy, 1.0), (Context::LEAD_ROW, lead)]
    }

    /// For the mover's threats, and for the opponent's.
    #[inline(always)]
    pub fn rows(self) -> [usize; 2] {
        let threat_key = usize::from(self.threat_key);
        [threat_key / INITIATIVE.columns, INITIATIVE.rows + threat_key % INITIATIVE.columns]
    }
}

/// The rows of `BY_THREAT` for what a move makes, and for what it denies.
#[inline(always)]
pub fn threat_rows(move_shapes: MoveShapes, square: Square) -> [u8; 2] {
    let [made, denied] = move_shapes.shapes(square);
    [made.rank() as u8, (RANKS + denied.rank()) as u8]
}
