//! Which openings a league plays. The books of `tournaments/books` are built in, so that a test needs no file.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;

use anyhow::{Context, Result, bail};

use super::config::BUILT_IN_BOOK;
use super::entrants;
use super::terms::Terms;
use crate::game::{Cell, Moves, Rule, Size, Symmetry};
use crate::record::openings;

/// Where a league's openings come from.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    EmptyBoard,
    BuiltIn,
    File(&'a Path),
}

impl Source<'_> {
    pub fn name(self) -> String {
        match self {
            Source::EmptyBoard => String::new(),
            Source::BuiltIn => BUILT_IN_BOOK.to_owned(),
            Source::File(path) => entrants::file_name(path),
        }
    }
}

/// What a folder says of the book that its games were played from.
#[derive(Default)]
pub struct Begun {
    /// The folder's own copy, and the name of its source. Folders of 0.1.0 have none.
    pub copy: Option<(String, Vec<Moves>)>,
    /// The checksum of the first game's book.
    pub checksum: Option<u32>,
    pub played: BTreeSet<Vec<Cell>>,
}

impl Begun {
    pub fn is_from_empty_board(&self) -> bool {
        self.played.contains(&Vec::new())
    }
}

/// The book to play from. A folder that holds games goes on with its own copy, in that copy's order,
/// and takes from the source only the openings that have been added to it.
pub fn choose(
    source: Source,
    terms: &Terms,
    begun: &Begun,
    notes: &mut Vec<String>,
) -> Result<Vec<Moves>> {
    let copy = begun.copy.as_ref().filter(|_| !begun.played.is_empty());
    let copy_of_source = copy.filter(|(name, _)| *name == source.name()).map(|(_, copy)| copy);
    let mut go_on_with = |copy: &Vec<Moves>, path: &Path, why: &str| {
        notes.push(format!(
            "note: {} {why}, so the games go on from the folder's own copy of it",
            path.display()
        ));
        Ok(copy.clone())
    };
    let given = match (source, copy_of_source) {
        (Source::EmptyBoard, _) => vec![Moves(Vec::new())],
        (Source::BuiltIn, Some(copy)) => return Ok(copy.clone()),
        (Source::BuiltIn, None) => built_in(terms.rule, terms.size)?,
        (Source::File(path), Some(copy)) if !path.exists() => {
            return go_on_with(copy, path, "is gone");
        }
        (Source::File(path), _) => {
            let (given, warning) = openings::read(path, terms.rule, terms.size)?;
            let given = Vec::from_iter(given.into_iter().map(Moves));
            if let Some(copy) = copy_of_source.filter(|copy| !without(copy, &given).is_empty()) {
                return go_on_with(copy, path, "has lost some of its openings");
            }
            notes.extend(warning.map(|warning| format!("note: {warning}")));
            given
        }
    };
    let book = match copy {
        Some((_, copy)) => [without(copy, &without(copy, &given)), without(&given, copy)].concat(),
        None => begun
            .checksum
            .and_then(|checksum| first_edition(&given, terms.rule, terms.size, checksum))
            .unwrap_or(given),
    };
    let lines: HashSet<&Vec<Cell>> = book.iter().map(|opening| &opening.0).collect();
    if let Some(missing) = begun.played.iter().find(|&played| !lines.contains(played)) {
        let missing = match missing.is_empty() {
            true => "the empty board".to_owned(),
            false => format!("\"{}\"", Moves(missing.clone())),
        };
        bail!(
            "the openings differ: the folder has games from {missing}, which is not among them; choose another --out"
        );
    }
    Ok(book)
}

/// The lines of `book`, less one copy of each line of `others`.
fn without(book: &[Moves], others: &[Moves]) -> Vec<Moves> {
    let mut counts: HashMap<&[Cell], usize> = HashMap::new();
    others.iter().for_each(|opening| *counts.entry(&opening.0).or_default() += 1);
    let mut is_kept = |opening: &Moves| match counts.get_mut(&opening.0[..]) {
        Some(count @ 1..) => {
            *count -= 1;
            false
        }
        _ => true,
    };
    book.iter().filter(|opening| is_kept(opening)).cloned().collect()
}

/// Today's edition of a built-in book, and the first, which some folders of 0.1.0 were begun with.
fn editions(rule: Rule, size: Size) -> Option<[Vec<Moves>; 2]> {
    macro_rules! book {
        ($name:literal) => {
            [
                include_str!(concat!("../../../tournaments/books/", $name)),
                include_str!(concat!("../../../tournaments/books/first/", $name)),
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
fn first_edition(book: &[Moves], rule: Rule, size: Size, begun_with: u32) -> Option<Vec<Moves>> {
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
