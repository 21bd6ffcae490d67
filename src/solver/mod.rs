//! Proves wins by fours (VCF) and by threats (VCT), or shows that there is none.
//!
//! Unlike the search, it leaves no attacking move out for good, and it keeps the whole tree. In a
//! VCT each attacking move is a four, a forced block, or threatens a VCF.

mod check;
mod fours;
mod guide;
mod plan;
mod proof;
#[cfg(test)]
mod tests;
mod threats;

use std::sync::Arc;
use std::time::Instant;

pub use proof::Proof;

use self::fours::{Fours, Search};
use self::guide::Guide;
use self::threats::Threats;
use crate::board::{Board, with_rules};
use crate::engine::Engine;
use crate::eval::{Evaluator, Weights};
use crate::game::{Cell, Position};
use crate::simd::Scalar;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    Vcf,
    Vct,
}

pub enum Solution {
    Win {
        line: Vec<Cell>,
        proof: Proof,
    },
    NoWin,
    /// Time or memory ran out.
    Unknown,
}

/// For the side to move, in a game that is not over.
pub fn solve(position: &Position, goal: Goal, deadline: Instant) -> Solution {
    let evaluator = Arc::new(Evaluator::new(Weights::embedded(position.rule)));
    let found = with_rules!(position.rule, R => {
        let mut board = Board::<R, _>::new(position, evaluator.tallies(), Scalar);
        let mut fours = Fours::new(position.to_move, deadline);
        match (goal, fours.search(&mut board, if goal == Goal::Vcf { u64::MAX } else { 50_000 })) {
            (_, Search::Win(plan)) => Search::Win(fours.shorten(&mut board, plan)),
            (Goal::Vcf, other) => other,
            (Goal::Vct, _) => {
                let guide = Guide::new(Engine::with_evaluator(&evaluator), position, deadline);
                Threats::search(board, &evaluator, fours, guide)
            }
        }
    });
    match found {
        Search::Win(plan) => {
            Solution::Win { line: plan.main_line(position), proof: Proof::new(position, &plan) }
        }
        Search::NoWin => Solution::NoWin,
        Search::Unfinished => Solution::Unknown,
    }
}
