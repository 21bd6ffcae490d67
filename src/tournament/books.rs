//! The books that are built in, so that a test needs no file.

use anyhow::{Context, Result};

use crate::game::{Cell, Rule, Size, Symmetry};
use crate::record::openings;

/// Each opening in each of the board's eight orientations, in which engines' games soon part.
pub fn built_in(rule: Rule, size: Size) -> Result<Vec<Vec<Cell>>> {
    let text = match (rule, size.width(), size.height()) {
        (Rule::Freestyle, 15, 15) => Some(include_str!("../../tournaments/books/freestyle15.txt")),
        (Rule::Freestyle, 20, 20) => Some(include_str!("../../tournaments/books/freestyle20.txt")),
        (Rule::Standard, 15, 15) => Some(include_str!("../../tournaments/books/standard15.txt")),
        (Rule::Renju, 15, 15) => Some(include_str!("../../tournaments/books/renju15.txt")),
        (Rule::Caro, 15, 15) => Some(include_str!("../../tournaments/books/caro15.txt")),
        (Rule::CaroOverline, 15, 15) => {
            Some(include_str!("../../tournaments/books/caro-overline15.txt"))
        }
        _ => None,
    };
    let lacking = || {
        format!(
            "no book is built in for {rule} on {size}: give --openings a file, which `fivefold book` can make"
        )
    };
    let book = openings::parse(text.with_context(lacking)?, rule, size)?;
    let turned = |symmetry: Symmetry| {
        book.iter()
            .map(move |opening| opening.iter().map(|&cell| symmetry.apply(cell, size)).collect())
    };
    Ok(Symmetry::of(size).flat_map(turned).collect())
}
