//! The start of the line that gave a node its score, even where that score is only a bound.
//!
//! Stones never move, so what refuted one move refutes most others, and the moves that might do
//! better are those that get in its way.

use super::Params;
use crate::board::Square;

/// So many moves of a refutation earn a bonus.
const NOTED: usize = 6;

/// Sixteen bits a move, the first one lowest. Past its end they name `Square::NONE`.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Variation(u128);

impl Variation {
    pub const EMPTY: Variation = Variation(0);

    /// `first`, and then this.
    #[inline(always)]
    pub fn after(self, first: Square) -> Variation {
        Variation(self.0 << u16::BITS | first.index() as u128)
    }

    /// The bonus that the refuted side gets for playing on each of its cells. The opponent's second
    /// move earns most, since their first can usually be replaced by another.
    #[inline(always)]
    pub fn bonuses(self, params: &Params) -> [(Square, i32); NOTED] {
        let mut bonuses = [(Square::NONE, params.refutation_bonus); NOTED];
        bonuses[2].1 = params.refuter_second_bonus;
        for (ply, (square, _)) in (0..).zip(&mut bonuses) {
            *square = Square::from_index(((self.0 >> (ply * u16::BITS)) as u16).into());
        }
        bonuses
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_variation_keeps_its_first_moves_in_order() {
        let squares = |plies: usize| {
            let moves = (1..=plies).rev().map(|ply| Square::from_index(1000 + ply));
            let variation = moves.fold(Variation::EMPTY, Variation::after);
            variation.bonuses(&Params::USUAL).map(|(square, _)| square.index())
        };
        assert_eq!(squares(2), [1001, 1002, 0, 0, 0, 0]);
        assert_eq!(squares(20), [1001, 1002, 1003, 1004, 1005, 1006]);
    }
}
