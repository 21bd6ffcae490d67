//! Estimates the work that a proof will take from the engine's score, in place of a proof number.
//!
//! The unit is one of the winner's moves whose replies must all be answered. The work grows as a power
//! of one over the lead, since a level position is beyond any proof.

use crate::engine::Score;

/// At this lead, one such move is expected to be enough.
const LEAD_FOR_ONE_MOVE: f64 = 2000.0;
const POWER: f64 = 4.0;
/// Smaller leads count as this one, which keeps a hopeless position apart from a refuted one.
const LEAST_LEAD: f64 = 10.0;
/// No open position is free, or it would count as proven.
pub const LEAST_COST: f64 = 0.25;
/// In a won position, a short search sees only part of the lead that a full one does.
const SHORT_SEARCH_FACTOR: f64 = 1.4;

fn cost_of_lead(lead: f64) -> f64 {
    (LEAD_FOR_ONE_MOVE / lead.max(LEAST_LEAD)).powf(POWER).max(LEAST_COST)
}

/// `score` is the attacker's. A proven loss costs infinitely much.
pub fn cost_of(score: Score) -> f64 {
    if score.is_loss() { f64::INFINITY } else { cost_of_lead(score.0.into()) }
}

/// The same for the unproven score of a search of a few thousand nodes.
pub fn cost_after_short_search(score: Score) -> f64 {
    cost_of_lead(f64::from(score.0) * SHORT_SEARCH_FACTOR)
}

/// The inverse of `cost_of`, though it never gives a proven score.
pub fn score_of(cost: f64) -> Score {
    Score((LEAD_FOR_ONE_MOVE / cost.max(LEAST_COST).powf(1.0 / POWER)).round() as i32)
}
