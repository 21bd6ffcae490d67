//! For people: playing against the engine, and studying a game with it.

pub mod analysis;
pub mod play;
pub mod review;
mod review_page;

use crate::engine::Score;
use crate::game::Rule;

fn percent(chance: f64) -> String {
    format!("{:.0}%", 100.0 * chance)
}

/// Such as `37 (55%)`, for the side that the score is for.
fn appraisal(score: Score, rule: Rule) -> String {
    format!("{score} ({})", percent(score.win_chance(rule)))
}
