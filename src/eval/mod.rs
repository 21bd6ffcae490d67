//! The pattern evaluator: a position's value and a move's score are both sums of table entries,
//! which a network then corrects.

mod embedded;
pub mod features;
mod file;
pub mod network;
#[cfg(feature = "tools")]
mod save;
#[cfg(feature = "tools")]
mod seed;
mod weights;

pub use embedded::Embedded;
pub use features::ThreatState;
#[cfg(feature = "tools")]
pub use file::vectors_in;
pub use weights::Weights;

use self::network::Network;
use crate::board::{Board, MoveShapes, Rules, Square, TallyTables, Threats};
use crate::game::Rule;
use crate::simd::Simd;

/// A value of this many points means odds of e to 1 on winning.
pub const POINTS_PER_LOGIT: i32 = 200;
/// Value weights are finer than points, since hundreds of small ones are summed.
pub const WEIGHTS_PER_POINT: i32 = 4;
/// A move that scores this much more is twice as likely to be the best.
pub const SCORE_PER_BIT: i32 = 64;

pub struct Evaluator {
    weights: Weights,
    tallies: TallyTables,
    network: Option<Network>,
}

impl Evaluator {
    pub fn new(weights: Weights) -> Evaluator {
        let tallies = TallyTables::new(weights.rule(), |colour, shape| {
            [
                weights.side(colour)[features::OWN_CELL.at(shape, 0)],
                weights.side(!colour)[features::ENEMY_CELL.at(shape, 0)],
            ]
        });
        let network = weights
            .network()
            .map(|sides| Network::new(weights.rule(), [&sides[0], &sides[sides.len() - 1]]));
        Evaluator { weights, tallies, network }
    }

    /// `None` where the tables evaluate alone.
    pub fn network(&self) -> Option<&Network> {
        self.network.as_ref()
    }

    pub fn rule(&self) -> Rule {
        self.weights.rule()
    }

    /// What a board needs to keep the cells' share of the value current.
    pub fn tallies(&self) -> &TallyTables {
        &self.tallies
    }

    /// The tables' value in points for the side to move, whose threats are `own`.
    #[inline(always)]
    pub fn value(&self, board: &Board<impl Rules, impl Simd>, own: Threats, enemy: Threats) -> i32 {
        let initiative = self.weights.side(board.to_move())[features::initiative(own, enemy)];
        (board.balance() + i32::from(initiative)) / WEIGHTS_PER_POINT
    }

    #[inline(always)]
    pub fn move_scorer<'a>(
        &'a self,
        board: &'a Board<impl Rules, impl Simd>,
        threat_state: ThreatState,
    ) -> MoveScorer<'a> {
        MoveScorer {
            weights: self.weights.side(board.to_move()),
            move_shapes: board.move_shapes(),
            threat_state,
        }
    }
}

pub struct MoveScorer<'a> {
    weights: &'a weights::Side,
    move_shapes: MoveShapes<'a>,
    threat_state: ThreatState,
}

impl MoveScorer<'_> {
    #[inline(always)]
    pub fn score(&self, square: Square) -> i32 {
        let mut score = 0;
        for feature in features::of_move(self.move_shapes, square, self.threat_state) {
            score += i32::from(self.weights[feature]);
        }
        score
    }
}
