//! What people see in a terminal: boards, tables, progress, and play by mouse and keys.

pub mod analysis;
pub mod board;
pub mod database;
pub mod open;
pub mod play;
pub mod review;
pub mod show;

use unicode_width::UnicodeWidthChar;

use crate::io::text::printable;
use crate::{Rule, Score};

pub fn percent(chance: f64) -> String {
    format!("{:.0}%", 100.0 * chance)
}

/// Such as `37 (55%)`, for the side that the score is for.
fn appraisal(score: Score, rule: Rule) -> String {
    format!("{score} ({})", percent(score.win_chance(rule)))
}

/// Lines of at most `width` columns, broken at a space where there is one.
pub fn wrap(text: &str, width: usize) -> Vec<String> {
    let text = printable(text);
    let (mut lines, mut rest) = (Vec::new(), text.trim_matches(' '));
    while !rest.is_empty() {
        let mut used = 0;
        let overflow = rest.char_indices().find(|&(index, character)| {
            used += character.width().unwrap_or(0);
            used > width && index > 0
        });
        let end = match overflow {
            None => rest.len(),
            Some((index, ' ')) => index,
            Some((index, _)) => rest[..index].rfind(' ').unwrap_or(index),
        };
        lines.push(rest[..end].to_owned());
        rest = rest[end..].trim_start_matches(' ');
    }
    lines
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
