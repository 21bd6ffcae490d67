//! A review as the JSON that the terminal prints, the pages draw and a journal keeps.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::kind::MistakeKind;
use super::review::{Review, ReviewedMove};
use crate::engine::Score;
use crate::game::{Cell, Colour, Moves, Rule};

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct ReviewData {
    pub moves: Vec<MoveData>,
    pub given: usize,
    pub worst: Option<usize>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct MoveData {
    pub colour: Colour,
    #[serde(rename = "move")]
    pub played: Cell,
    pub win_chance: f64,
    pub verdict: Option<String>,
    pub kind: Option<MistakeKind>,
    pub best: Moves,
    pub best_win_chance: f64,
    pub why: Option<Why>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Why {
    sentence: String,
    stones: Vec<Cell>,
    line: Vec<Cell>,
}

impl Review {
    pub(crate) fn data(&self, rule: Rule) -> ReviewData {
        let rounded = |score: Score| (score.win_chance(rule) * 1e5).round() / 1e5;
        let reviewed = |one: &ReviewedMove| MoveData {
            colour: one.colour,
            played: one.played,
            win_chance: rounded(one.score),
            verdict: one.fault.map(|fault| fault.to_string()),
            kind: one.kind(),
            best: Moves(one.best.pv.clone()),
            best_win_chance: rounded(one.best.score),
            why: one.explanation.clone().map(|why| Why {
                sentence: why.sentence,
                stones: why.stones,
                line: why.line,
            }),
        };
        ReviewData {
            moves: self.moves.iter().map(reviewed).collect(),
            given: self.given,
            worst: self.worst(rule),
        }
    }

    pub(crate) fn json(&self, rule: Rule) -> Value {
        serde_json::json!(self.data(rule))
    }
}
