//! The moves worth trying when the opponent threatens to win.

use super::Vcf;
use crate::board::{Board, Class, DIRECTIONS, Rules, SquareSet, Threat};
use crate::simd::Simd;

/// The squares that stop every five the opponent could make next. There must be such a five.
#[inline(always)]
pub fn answers_to_four<R: Rules>(board: &Board<R, impl Simd>) -> SquareSet {
    let enemy = !board.to_move();
    let fives = board.squares(enemy, Threat::Five);
    if !R::CARO {
        return if fives.len() == 1 { fives } else { SquareSet::default() };
    }
    let mut answers = *board.empty();
    for five in fives.iter() {
        let cross = board.lines.cross(five, enemy);
        for direction in
            (0..DIRECTIONS).filter(|&direction| cross.classes[direction] == Class::Five)
        {
            answers = answers
                & five
                    .along(direction, board.lines.defence_cells(&cross, direction))
                    .chain([five])
                    .collect();
        }
    }
    answers
}

pub struct Defences {
    pub squares: SquareSet,
    /// Any other move loses within this many plies.
    pub plies: i32,
}

/// If passing would lose to fours: the moves that touch every such win, and our own fours.
/// Nobody may have a four on the board.
#[inline(always)]
pub fn defences<R: Rules>(board: &mut Board<R, impl Simd>, vcf: &mut Vcf) -> Option<Defences> {
    let colour = board.to_move();
    // An open three leaves so few moves that longer wins are not worth finding.
    let max_plies = if board.threats(!colour).has(Threat::OpenFour) { 3 } else { i32::MAX };
    let (mut squares, mut plies) = (*board.empty(), 0);
    vcf.find_threats(
        board,
        max_plies,
        #[inline(always)]
        |threat| {
            squares = squares & threat.zone;
            plies = plies.max(threat.plies + 1);
        },
    );
    if plies == 0 {
        return None;
    }
    if board.threats(colour).at_least(Threat::Four) {
        squares = squares | board.squares(colour, Threat::Four);
    }
    Some(Defences { squares, plies })
}
