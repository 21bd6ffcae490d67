//! What a brain's lines mean to a manager.

#[derive(Debug, PartialEq, Eq)]
pub enum Answer {
    Ok,
    Swap,
    Moves(Vec<(i64, i64)>),
    /// The brain waits for `PLAY`.
    Suggestion((i64, i64)),
}

impl std::fmt::Display for Answer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Answer::Ok => f.write_str("OK"),
            Answer::Swap => f.write_str("SWAP"),
            Answer::Suggestion((x, y)) => write!(f, "SUGGEST {x},{y}"),
            Answer::Moves(points) => f.write_str(
                &Vec::from_iter(points.iter().map(|(x, y)| format!("{x},{y}"))).join(" "),
            ),
        }
    }
}

/// Any other line is no answer, and is skipped, as the Gomocup Judge does.
pub fn parse_answer(line: &str) -> Option<Answer> {
    if let Some(("suggest", point)) = line.to_ascii_lowercase().split_once(' ') {
        return parse_points(point)
            .filter(|points| points.len() == 1)
            .map(|points| Answer::Suggestion(points[0]));
    }
    for (word, answer) in [("OK", Answer::Ok), ("SWAP", Answer::Swap)] {
        if line.eq_ignore_ascii_case(word) {
            return Some(answer);
        }
    }
    parse_points(line).map(Answer::Moves)
}

fn parse_points(line: &str) -> Option<Vec<(i64, i64)>> {
    let numbers: Vec<i64> = line
        .split([',', ' ', '\t'])
        .filter(|field| !field.is_empty())
        .map(|field| field.parse().ok())
        .collect::<Option<_>>()?;
    let (points, rest) = numbers.as_chunks();
    let is_moves =
        !points.is_empty() && rest.is_empty() && line.matches(',').count() == points.len();
    is_moves.then(|| points.iter().map(|&[x, y]| (x, y)).collect())
}

/// Whether a line that is no answer was probably meant as a move, such as `(12, 2)`, `move: 7 7` or `h8`.
pub fn looks_like_a_move(line: &str) -> bool {
    let runs =
        |of: fn(char) -> bool| line.split(move |letter| !of(letter)).filter(|run| !run.is_empty());
    let numbers = Vec::from_iter(runs(|letter| letter.is_ascii_digit()));
    let words = runs(char::is_alphabetic).filter(|word| word.len() > 1).count();
    let is_cell = line.len() <= 3 && numbers.len() == 1;
    let are_coordinates =
        (2..=4).contains(&numbers.len()) && numbers.iter().all(|number| number.len() <= 2);
    line.len() <= 40 && words <= 1 && (is_cell || are_coordinates)
}

/// Free text, which every manager allows.
pub fn is_remark(line: &str) -> bool {
    begins_with(line, ["MESSAGE ", "DEBUG "])
}

pub fn is_refusal(line: &str) -> bool {
    begins_with(line, ["ERROR", "UNKNOWN"])
}

fn begins_with(line: &str, words: [&str; 2]) -> bool {
    words.iter().any(|word| {
        line.eq_ignore_ascii_case(word.trim_end())
            || line.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word))
    })
}

/// The number or mate score after a word such as `eval`, however the engine punctuates its line.
pub fn parse_eval(line: &str) -> Option<String> {
    let mut words = line.split([' ', '\t', '|', ':', '=', ',']).filter(|word| !word.is_empty());
    words.find(|word| {
        ["eval", "ev", "evaluation", "score", "val", "value"]
            .iter()
            .any(|key| word.eq_ignore_ascii_case(key))
    })?;
    let value = words.next()?;
    let number = value.trim_start_matches(['+', '-']).trim_start_matches(['M', 'm']);
    (value.len() <= 12 && number.parse::<f64>().is_ok_and(f64::is_finite))
        .then(|| value.to_ascii_uppercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_answers_are_answers() {
        assert_eq!(parse_answer("ok"), Some(Answer::Ok));
        assert_eq!(parse_answer("7 , -1"), Some(Answer::Moves(vec![(7, -1)])));
        assert_eq!(parse_answer("7,7 8,7"), Some(Answer::Moves(vec![(7, 7), (8, 7)])));
        for chatter in [
            "",
            ",",
            "12 345",
            "7,7,1",
            "1,2,3,4",
            "MESSAGE 7,7",
            "OK then",
            "7,7 is best",
            "\u{fffd}",
        ] {
            assert_eq!(parse_answer(chatter), None, "{chatter}");
        }
    }

    #[test]
    fn a_malformed_move_is_told_from_chatter() {
        for attempt in
            ["(12, 2)", "[7, 7]", "7;7", "7 7", "h8", "move: 7,7", "x=7 y=8", "7.0,8.0", "7,7,1"]
        {
            assert!(looks_like_a_move(attempt), "{attempt}");
        }
        for chatter in ["thinking...", "12 345", "depth 3 score 12", "Mock"] {
            assert!(!looks_like_a_move(chatter), "{chatter}");
        }
    }

    #[test]
    fn evaluations_are_found_in_any_engines_style() {
        for (line, eval) in [
            ("MESSAGE depth 14 eval +M7 nodes 812345", Some("+M7")),
            ("MESSAGE Depth 9-14 | Eval -35 | Time 12ms", Some("-35")),
            ("DEBUG score=0.25", Some("0.25")),
            ("MESSAGE eval <b>", None),
        ] {
            assert_eq!(parse_eval(line).as_deref(), eval);
        }
    }
}
