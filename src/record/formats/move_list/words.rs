//! Cuts a line of pasted text into cells, move numbers, results and comments.

use std::borrow::Cow;

use crate::error::{Error, Result};
use crate::game::{Cell, Colour, normalised, parse_cells};
use crate::record::encoding::{SPELT_BYTE_LENGTH, spelt_byte};
use crate::record::note::Note;
use crate::record::tree::Outcome;

#[derive(Clone, Debug, PartialEq)]
pub enum Word<'a> {
    /// One cell, or several with nothing between them.
    Cells(Vec<Cell>),
    Pass,
    /// `--`: a seat lets its turn go by, or a pass.
    Skip,
    /// A seat takes this colour.
    Choice(Colour),
    Number(usize),
    /// A score, in which a win of Black's stands for one of the first seat's. `None` is `*`.
    Score(Option<Outcome>),
    /// A result that names a colour.
    Verdict(Outcome),
    Comment(&'a str),
    /// Anything else, with the reason why it is not a cell.
    Other(Error),
}

const FIRST: Outcome = Outcome::Win(Colour::Black);
const SECOND: Outcome = Outcome::Win(Colour::White);

/// Words that hold spaces or punctuation, or are no cells. They are tried in order, in any letter case.
const PHRASES: [(&str, Word); 29] = [
    ("1-0", Word::Score(Some(FIRST))),
    ("1:0", Word::Score(Some(FIRST))),
    ("0-1", Word::Score(Some(SECOND))),
    ("0:1", Word::Score(Some(SECOND))),
    ("1/2-1/2", Word::Score(Some(Outcome::Draw))),
    ("0.5-0.5", Word::Score(Some(Outcome::Draw))),
    ("½-½", Word::Score(Some(Outcome::Draw))),
    ("1⁄2-1⁄2", Word::Score(Some(Outcome::Draw))),
    ("draw", Word::Verdict(Outcome::Draw)),
    ("black wins", Word::Verdict(FIRST)),
    ("black won", Word::Verdict(FIRST)),
    ("white resigns", Word::Verdict(FIRST)),
    ("white resigned", Word::Verdict(FIRST)),
    ("black resigned", Word::Verdict(SECOND)),
    ("white wins", Word::Verdict(SECOND)),
    ("white won", Word::Verdict(SECOND)),
    ("black resigns", Word::Verdict(SECOND)),
    ("b+r", Word::Verdict(FIRST)),
    ("b+t", Word::Verdict(FIRST)),
    ("b+", Word::Verdict(FIRST)),
    ("w+r", Word::Verdict(SECOND)),
    ("w+t", Word::Verdict(SECOND)),
    ("w+", Word::Verdict(SECOND)),
    ("black", Word::Choice(Colour::Black)),
    ("white", Word::Choice(Colour::White)),
    ("pass", Word::Pass),
    ("result", Word::Comment("")),
    ("b", Word::Comment("")),
    ("w", Word::Comment("")),
];

/// `line` with plain letters in place of full-width ones, except in its comments.
pub fn normalised_moves(line: &str) -> Cow<'_, str> {
    if line.is_ascii() {
        return line.into();
    }
    let part = |part: &str| match part.find('{') {
        Some(comment) => format!("{}{}", normalised(&part[..comment]), &part[comment..]),
        None => normalised(part).into_owned(),
    };
    line.split_inclusive('}').map(part).collect()
}

/// Whatever is neither a letter nor a digit separates. A `#` hides the rest of the line.
pub fn words(line: &str) -> impl Iterator<Item = Word<'_>> {
    let (mut rest, mut is_after_space) = (line, true);
    std::iter::from_fn(move || {
        loop {
            let next = rest.chars().next().filter(|&next| next != '#')?;
            let (word, length) = word_at(rest, next, is_after_space);
            (rest, is_after_space) = (&rest[length..], next.is_whitespace());
            if word.is_some() {
                return word;
            }
        }
    })
}

/// The word that `text` begins with, if any, and how many bytes to go on by.
fn word_at(text: &str, next: char, is_after_space: bool) -> (Option<Word<'_>>, usize) {
    let stands_alone = |word: &str| {
        is_after_space
            && text
                .strip_prefix(word)
                .is_some_and(|after| after.chars().next().is_none_or(char::is_whitespace))
    };
    if next == '{' {
        return match text[1..].split_once('}') {
            Some((comment, _)) => (Some(Word::Comment(comment)), comment.len() + 2),
            None => {
                let error = Error::Record("a comment's closing } is missing".to_owned());
                (Some(Word::Other(error)), text.len())
            }
        };
    } else if spelt_byte(text).is_some() {
        return (None, SPELT_BYTE_LENGTH);
    } else if stands_alone("--") {
        return (Some(Word::Skip), 2);
    } else if stands_alone("*") && text.trim_end() == "*" {
        return (Some(Word::Score(None)), 1);
    } else if !next.is_alphanumeric() || matches!(next, '黑' | '白' | '黒') {
        return (None, next.len_utf8());
    }
    let is_here = |(phrase, _): &&(&str, Word)| {
        text.split_at_checked(phrase.len()).is_some_and(|(start, after)| {
            start.eq_ignore_ascii_case(phrase) && !after.starts_with(char::is_alphanumeric)
        })
    };
    if let Some((phrase, word)) = PHRASES.iter().find(is_here) {
        return (Some(word.clone()), phrase.len());
    }
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    if digits > 0 {
        return (Some(Word::Number(text[..digits].parse().unwrap_or(usize::MAX))), digits);
    }
    let length = text.find(|c: char| !c.is_alphanumeric()).unwrap_or(text.len());
    let cells: Result<_> = parse_cells(&text[..length]);
    (Some(cells.map_or_else(Word::Other, Word::Cells)), length)
}

/// A lone cell before a run of several, as in `D1,h8h9h10`, may be the name of an opening.
pub fn label_warning(line: &str) -> Option<Note> {
    match Vec::from_iter(words(line).take(3)).as_slice() {
        [Word::Cells(first), Word::Cells(rest)] if first.len() == 1 && rest.len() > 1 => {
            Some(Note::LooksLikeLabel(first[0]))
        }
        _ => None,
    }
}

/// Whether some moves of the line are in round brackets and some are not, as when they are a variation.
pub fn has_bracketed_moves(line: &str) -> bool {
    let line = line.split(['{', '#']).next().unwrap_or(line);
    let has_moves = |text: &str| words(text).any(|word| matches!(word, Word::Cells(_)));
    line.split_once('(').is_some_and(|(before, after)| {
        has_moves(before) && has_moves(after.split(')').next().unwrap_or(after))
    })
}

/// The rest of the line from a `#` outside any comment, if it hides a cell. People number moves that way too.
pub fn hidden_moves(line: &str) -> Option<&str> {
    let mut is_in_comment = false;
    let (at, _) = line.char_indices().find(|&(_, character)| {
        is_in_comment = character == '{' || is_in_comment && character != '}';
        character == '#' && !is_in_comment
    })?;
    let mut hidden = line[at..].split('#').flat_map(words);
    hidden.any(|word| matches!(word, Word::Cells(_))).then_some(&line[at..])
}
