//! Results as the labels of a game tree spell them, in solvers' libraries and in Rapfi's exports.
//!
//! | Label | Meaning for the side that makes the move |
//! |---|---|
//! | `a`, `W`, `W*`; `c`, `L`, `L*` | It wins; it loses |
//! | `W21`, `L22` | The same, and the game ends with the move of that number |
//! | `v80`, `m-80` | Its value is 80 |
//! | `a2`, `c12` | It wins or loses. What the number means is not known, so the label stays as a text too |
//! | `5AW*`, `5AW7` | Rapfi's export of the board text `5A` with a win, here within 7 plies |
//!
//! A board text that would read as one of these is written after a space, and so stays a text.

use super::appraisal::{Appraisal, Bound};
use super::label::Label;
use super::value::Value;

/// A win or a loss for the side that has moved, with the five so many plies after that move.
fn decided(label: Label, plies: Option<i64>) -> Appraisal {
    match plies.and_then(|plies| Value::mate(label == Label::Lost, plies)) {
        Some(value) => Appraisal { label, value, depth: 0, bound: Bound::Exact },
        None => Appraisal { label, ..Appraisal::UNDECIDED },
    }
}

fn valued(points: i64) -> Appraisal {
    Appraisal { value: Value::evaluation(points), bound: Bound::Exact, ..Appraisal::UNDECIDED }
}

fn result_of(letter: &str) -> Label {
    if matches!(letter, "a" | "W") { Label::Won } else { Label::Lost }
}

/// The result that `label` states, with what is left of it as a board text. `stones` counts its move too.
pub fn read(label: &str, stones: usize) -> Option<(Appraisal, &str)> {
    read_whole(label, stones).or_else(|| read_after_text(label)).filter(|_| !label.starts_with(' '))
}

fn read_whole(label: &str, stones: usize) -> Option<(Appraisal, &str)> {
    let (letter, rest) = label.split_at_checked(1)?;
    let number = rest.parse::<i32>().ok().map(i64::from);
    Some(match (letter, rest, number) {
        ("a" | "c", "", _) | ("W" | "L", "" | "*", _) => (decided(result_of(letter), None), ""),
        ("a" | "c", _, Some(0..)) => (decided(result_of(letter), None), label),
        ("W" | "L", _, Some(last)) => (decided(result_of(letter), Some(last - stones as i64)), ""),
        ("v", _, Some(points)) => (valued(-points), ""),
        ("m", _, Some(points)) => (valued(points), ""),
        _ => return None,
    })
}

fn read_after_text(label: &str) -> Option<(Appraisal, &str)> {
    let (text, ending) = label.split_at(label.rfind(['W', 'L'])?);
    let (result, length) = (result_of(&ending[..1]), &ending[1..]);
    if length == "*" {
        return Some((decided(result, None), text));
    }
    // The length counts this move, so that of a win is odd, and that of a loss even.
    let plies = i64::from(length.parse::<u16>().ok()?) - 1;
    ((plies % 2 == 0) == (result == Label::Won)).then(|| (decided(result, Some(plies)), text))
}

/// The label that says as much of `appraisal` as a label can.
pub fn write(appraisal: Appraisal, stones: usize) -> String {
    match (appraisal.label, appraisal.value.plies_to_end()) {
        (Label::Won, Some(plies)) => format!("W{}", stones as i32 + plies),
        (Label::Lost, Some(plies)) => format!("L{}", stones as i32 + plies),
        (Label::Won, None) => "a".to_owned(),
        (Label::Lost, None) => "c".to_owned(),
        _ if appraisal.bound == Bound::Exact => format!("v{}", -i32::from(appraisal.value.0)),
        _ => String::new(),
    }
}

/// The same, for a move that may have a board text too. Beside one there is room for a result, but
/// not for a value.
pub fn write_with_text(text: &str, appraisal: Appraisal, stones: usize) -> String {
    if text.is_empty() {
        return write(appraisal, stones);
    }
    let as_read = read(text, stones);
    if !appraisal.label.is_win_or_loss() {
        return if as_read.is_some() { format!(" {text}") } else { text.to_owned() };
    }
    if as_read == Some((appraisal, text)) {
        return text.to_owned();
    }
    let letter = if appraisal.label == Label::Won { 'W' } else { 'L' };
    let with_length =
        appraisal.value.plies_to_end().map(|plies| format!("{text}{letter}{}", plies + 1));
    let with_length = with_length.filter(|label| read_after_text(label).is_some());
    with_length.unwrap_or_else(|| format!("{text}{letter}*"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_spelling_of_a_result_is_read_and_words_are_not() {
        let fields =
            |label| read(label, 5).map(|(known, text)| (known.label.letter(), known.value.0, text));
        for (label, expected) in [
            ("a", (Some('w'), 0, "")),
            ("L*", (Some('l'), 0, "")),
            ("W", (Some('w'), 0, "")),
            ("W9", (Some('w'), -29_996, "")),
            ("L3", (Some('l'), 0, "")),
            ("c12", (Some('l'), 0, "c12")),
            ("v80", (None, -80, "")),
            ("m29999", (None, 6000, "")),
            ("5AW*", (Some('w'), 0, "5A")),
            ("好L4", (Some('l'), 29_997, "好")),
        ] {
            assert_eq!(fields(label), Some(expected), "{label}");
        }
        for label in
            ["", "A", "b", "attack", "Wait", "AL", "BW2", "v", "55%", "a-1", "花", " a", " AW*"]
        {
            assert_eq!(fields(label), None, "{label}");
        }
    }
}
