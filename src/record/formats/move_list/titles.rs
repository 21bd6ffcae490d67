//! Tells the titles and remarks of pasted text from its moves.

use super::words::{Word, words};
use crate::error::Error;

/// Splits a line into its title and its moves. A line that is mostly cells is never a title,
/// since a typing error in it would then cost moves in silence.
pub fn split_title(line: &str, is_alone: bool, is_between_games: bool) -> (&str, &str) {
    let count = |text: &str| {
        words(text).fold((0, 0), |(cells, others), word| match word {
            Word::Cells(run) => (cells + run.len(), others),
            Word::Other(_) => (cells, others + 1),
            _ => (cells, others),
        })
    };
    let (cells, others) = count(line);
    let is_date =
        cells == 0 && words(line).filter(|word| matches!(word, Word::Number(_))).count() > 1;
    if is_date && is_between_games && !is_alone {
        return (line, "");
    } else if others == 0 {
        return ("", line);
    }
    let after_colon = line.match_indices(':').map(|(at, _)| at + 1);
    let first_number = line.match_indices(" 1.").map(|(at, _)| at);
    let is_split =
        |&at: &usize| count(&line[..at]).0 <= 1 && matches!(count(&line[at..]), (1.., 0));
    let begins_with_move = words(line).find(|word| !matches!(word, Word::Number(_)));
    let begins_with_move = matches!(
        begins_with_move,
        Some(Word::Cells(_) | Word::Other(Error::AtMove { number: 2.., .. }))
    );
    match after_colon.chain(first_number).take(8).find(is_split) {
        Some(at) => (line[..at].trim_end_matches(':'), &line[at..]),
        None if !is_alone
            && !begins_with_move
            && (cells < others || cells == 1 && is_between_games) =>
        {
            (line, "")
        }
        None => ("", line),
    }
}
