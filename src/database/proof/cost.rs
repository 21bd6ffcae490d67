//! Estimates the work that a proof will take from the engine's score, in place of a proof number.
//!
//! The unit is a node of the engine's search. The work grows as a power of one over the lead, since a
//! level position is beyond any proof. The numbers are fitted to the positions of freestyle's proof.

use crate::engine::Score;

/// No open position is free, or it would count as proven.
pub const LEAST_COST: f64 = 10_000.0;
const USUAL_LEAD: f64 = 1000.0;
const COST_OF_THE_USUAL_LEAD: f64 = 3_000_000.0;
const POWER: f64 = 4.5;
/// Smaller leads count as this one, which keeps a hopeless position apart from a refuted one.
const LEAST_LEAD: f64 = 10.0;

/// `score` is the attacker's. A proven loss costs infinitely much.
pub fn cost_of(score: Score) -> f64 {
    if score.is_loss() {
        return f64::INFINITY;
    }
    let lead = f64::from(score.0).max(LEAST_LEAD);
    (COST_OF_THE_USUAL_LEAD * (USUAL_LEAD / lead).powf(POWER)).max(LEAST_COST)
}

/// The inverse of `cost_of`, though it never gives a proven score.
pub fn score_of(cost: f64) -> Score {
    let dearness = cost.max(LEAST_COST) / COST_OF_THE_USUAL_LEAD;
    Score((USUAL_LEAD / dearness.powf(1.0 / POWER)).round() as i32)
}
