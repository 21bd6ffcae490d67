//! The books of `tournaments/books`. They are built in, so that a test needs no file.

use anyhow::{Context, Result};

use crate::game::{Moves, Rule, Size, Symmetry};
use crate::record::openings;

/// Today's edition, and the first.
fn editions(rule: Rule, size: Size) -> Option<[Vec<Moves>; 2]> {
    macro_rules! book {
        ($name:literal) => {
            [
                include_str!(concat!("../../tournaments/books/", $name)),
                include_str!(concat!("../../tournaments/books/first/", $name)),
            ]
        };
    }
    let texts = match (rule, size.width(), size.height()) {
        (Rule::Freestyle, 15, 15) => book!("freestyle15.txt"),
        (Rule::Freestyle, 20, 20) => book!("freestyle20.txt"),
        (Rule::Standard, 15, 15) => book!("standard15.txt"),
        (Rule::Renju, 15, 15) => book!("renju15.txt"),
        (Rule::Caro, 15, 15) => book!("caro15.txt"),
        (Rule::CaroOverline, 15, 15) => book!("caro-overline15.txt"),
        _ => return None,
    };
    let parse = |text| openings::parse(text, rule, size).expect("our books are legal");
    Some(texts.map(|text| parse(text).into_iter().map(Moves).collect()))
}

/// Each opening in each of the board's eight orientations, in which engines' games soon part.
fn in_all_orientations(book: &[Moves], size: Size) -> Vec<Moves> {
    let turned = |symmetry: Symmetry| {
        book.iter().map(move |opening| {
            Moves(opening.0.iter().map(|&cell| symmetry.apply(cell, size)).collect())
        })
    };
    Symmetry::of(size).flat_map(turned).collect()
}

pub fn built_in(rule: Rule, size: Size) -> Result<Vec<Moves>> {
    let [book, _] = editions(rule, size).with_context(|| {
        format!(
            "no book is built in for {rule} on {size}: give --openings a file, which `fivefold book` can make"
        )
    })?;
    Ok(in_all_orientations(&book, size))
}

/// What names a book in a journal.
pub fn checksum(book: &[Moves]) -> u32 {
    crc32fast::hash(&serde_json::to_vec(book).expect("moves are text"))
}

/// The first edition of `book`, if that is one of ours, and a journal's `begun_with` names it.
pub fn first_edition(
    book: &[Moves],
    rule: Rule,
    size: Size,
    begun_with: u32,
) -> Option<Vec<Moves>> {
    let as_files = editions(rule, size)?;
    let as_built_in = as_files.each_ref().map(|edition| in_all_orientations(edition, size));
    [as_files, as_built_in]
        .into_iter()
        .find(|[today, first]| today == book && checksum(first) == begun_with)
        .map(|[_, first]| first)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_first_edition_is_the_one_that_released_journals_name() {
        for (rule, side, released) in [
            (Rule::Freestyle, 15, 4_228_492_034),
            (Rule::Freestyle, 20, 3_911_071_851),
            (Rule::Standard, 15, 2_219_499_954),
            (Rule::Renju, 15, 2_453_081_496),
            (Rule::Caro, 15, 3_420_519_633),
            (Rule::CaroOverline, 15, 3_968_521_568),
        ] {
            let size = Size::new(side, side).unwrap();
            let [today, first] = editions(rule, size).unwrap();
            assert_eq!(first_edition(&today, rule, size, released), Some(first));
            assert_eq!(first_edition(&today[1..], rule, size, released), None);
        }
    }
}
