//! A review as the JSON that the terminal prints and the pages draw.

use serde_json::{Value, json};

use super::review::{Review, ReviewedMove};
use crate::engine::Score;
use crate::game::{Rule, format_cells};

impl Review {
    pub(crate) fn json(&self, rule: Rule) -> Value {
        let rounded = |score: Score| (score.win_chance(rule) * 1e5).round() / 1e5;
        let reviewed =
            |ReviewedMove { colour, played, best, score, fault, explanation }: &ReviewedMove| {
                json!({
                    "colour": colour,
                    "move": played,
                    "win_chance": rounded(*score),
                    "verdict": fault.map(|fault| fault.to_string()),
                    "best": format_cells(&best.pv, ""),
                    "best_win_chance": rounded(best.score),
                    "why": explanation.as_ref().map(|why| {
                        json!({ "sentence": why.sentence, "stones": why.stones, "line": why.line })
                    }),
                })
            };
        let moves = Vec::from_iter(self.moves.iter().map(reviewed));
        json!({ "moves": moves, "given": self.given, "worst": self.worst(rule) })
    }
}
