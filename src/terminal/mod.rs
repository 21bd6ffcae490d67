//! What people see in a terminal: boards, tables, progress, and play by mouse and keys.

pub mod analysis;
pub mod board;
pub mod database;
pub mod explorer;
pub mod open;
pub mod play;
pub mod players;
pub mod review;
pub mod show;

use crate::engine::Score;
use crate::game::Rule;
use crate::io::text::printable;

pub fn percent(chance: f64) -> String {
    format!("{:.0}%", 100.0 * chance)
}

/// A score with its win chance, such as `37 (55%)`.
fn appraisal(score: Score, rule: Rule) -> String {
    format!("{score} ({})", percent(score.win_chance(rule)))
}

/// Lines of at most `width` columns, broken at a space where there is one.
pub fn wrap(text: &str, width: usize) -> Vec<String> {
    let text = printable(text);
    let lines = textwrap::wrap(text.trim_matches(' '), width).into_iter();
    lines.filter(|line| !line.is_empty()).map(String::from).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_wraps_by_columns() {
        assert_eq!(wrap("ab cd e\u{1b} 五子棋连珠", 5), ["ab cd", "e^[", "五子", "棋连", "珠"]);
        assert_eq!(wrap("ab", 0), ["a", "b"]);
    }
}
