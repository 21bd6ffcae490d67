//! Proves wins by fours (VCF) and by threats (VCT), or shows that there is none.
//!
//! Unlike the search, it leaves no attacking move out for good, and it keeps the whole tree. In a
//! VCT each attacking move is a four, a forced block, or threatens a VCF.

mod check;
mod explore;
mod guide;
#[cfg(feature = "tools")]
pub mod leaf;
mod plan;
mod proof;
#[cfg(test)]
mod tests;
#[cfg(feature = "tools")]
mod tree;
mod until_won;
mod vcf;
mod vct;

pub use proof::Proof;

use self::guide::Guide;
use self::vcf::{Finding, VcfSearch};
use self::vct::VctSearch;
use crate::board::{Board, with_rules};
use crate::engine::Engine;
use crate::error::Result;
use crate::game::{Cell, Game, Position};
use crate::simd::Scalar;

/// The search for threats finds any win by fours that takes longer than this to find.
const VCF_STEPS_BEFORE_VCT: u64 = 50_000;

/// The kind of win to look for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Goal {
    /// Victory by continuous fours.
    Vcf,
    /// Victory by continuous threats: each move is a four, a forced block, or threatens a VCF.
    Vct,
}

/// What [`solve`] found.
#[derive(Clone, Debug)]
pub enum Solution {
    /// The side to move wins.
    #[non_exhaustive]
    Win {
        /// The win against the longest defence.
        line: Vec<Cell>,
        /// The win against every defence.
        proof: Proof,
    },
    /// There is no win of that kind. A quiet move may still win.
    NoWin,
    /// It was told to stop, or its tree outgrew 1 GB.
    Unknown,
}

/// Proves a win for the side to move, or shows that there is none. It gives up once `should_stop`
/// says so, which it asks many times a millisecond. It fails if the game is over.
///
/// ```
/// use std::time::{Duration, Instant};
/// use fivefold::{Game, Goal, Rule, Size, Solution, parse_cells, solve};
///
/// let moves = parse_cells("g8a1h8b1i9c1i10o15")?;
/// let game = Game::from_moves(Rule::Freestyle, Size::DEFAULT, &moves)?;
/// let deadline = Instant::now() + Duration::from_secs(30);
/// match solve(game.position(), Goal::Vct, &|| Instant::now() > deadline)? {
///     Solution::Win { line, proof, .. } => println!("{} wins: {} replies fail", line[0], proof.check()?),
///     other => panic!("{other:?}"),
/// }
/// # Ok::<(), fivefold::Error>(())
/// ```
pub fn solve(position: &Position, goal: Goal, should_stop: &dyn Fn() -> bool) -> Result<Solution> {
    solve_with(&mut Engine::new(), position, goal, should_stop)
}

/// As `solve`, with the weights of `engine`, which saves loading them for each position.
pub fn solve_with(
    engine: &mut Engine,
    position: &Position,
    goal: Goal,
    should_stop: &dyn Fn() -> bool,
) -> Result<Solution> {
    Game::set_up(position.clone()).ensure_open()?;
    let evaluator = engine.evaluator(position);
    let found = with_rules!(position.rule, R => {
        let mut board = Board::<R, _>::new(position, evaluator.tallies(), Scalar);
        let mut fours = VcfSearch::new(position.to_move, should_stop);
        match (goal, fours.search(&mut board, if goal == Goal::Vcf { u64::MAX } else { VCF_STEPS_BEFORE_VCT })) {
            (_, Finding::Win(plan)) => Finding::Win(fours.shorten(&mut board, plan)),
            (Goal::Vcf, other) => other,
            (Goal::Vct, _) => {
                let mut guide = Guide::new(Engine::with_evaluator(&evaluator), position, should_stop);
                let tree = VctSearch::new(board, &evaluator, fours);
                tree.search(|tree, root, nodes| guide.lead(tree, root, nodes))
            }
        }
    });
    Ok(match found {
        Finding::Win(plan) => {
            Solution::Win { line: plan.main_line(position), proof: Proof::new(position, &plan) }
        }
        Finding::NoWin => Solution::NoWin,
        Finding::Unfinished => Solution::Unknown,
    })
}
