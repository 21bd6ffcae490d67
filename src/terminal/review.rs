//! A review as a table, and its progress in the terminal.

use std::ops::ControlFlow;

use super::percent;
use crate::engine::Limits;
use crate::error::Error;
use crate::game::{Game, Rule, format_cells};
use crate::job::progress::progress_bar;
use crate::job::table::TextTable;
use crate::study::{Cause, Review, ReviewedMove};

pub fn run(game: &Game, given: usize, limits: Limits) -> Result<Review, Error> {
    let bar = progress_bar(0, game.moves().len() as u64);
    let review = Review::after_opening(game, given, limits, &|_, planned| {
        bar.set_length(planned as u64);
        bar.inc(1);
        ControlFlow::Continue(())
    });
    bar.finish_and_clear();
    review
}

pub fn given_note(given: usize) -> Option<String> {
    (given > 0).then(|| format!("The opening, up to move {given}, was given and is not judged."))
}

pub fn text(review: &Review, rule: Rule) -> String {
    let given = given_note(review.given).map_or_else(String::new, |note| note + "\n");
    if review.faults().next().is_none() {
        return given + "The engine found no mistakes.\n";
    }
    let mut table = TextTable::new(["#", "Move", "Verdict", "Win chance", "Better"], &[1, 2, 4]);
    for (number, fault, ReviewedMove { colour, played, best, score, .. }) in review.faults() {
        let [before, after] = [best.score, *score].map(|score| percent(score.win_chance(rule)));
        table.push([
            number.to_string(),
            format!("{colour} {played}"),
            fault.to_string(),
            format!("{before} to {after}"),
            format_cells(&best.pv, " "),
        ]);
    }
    let sentence = |(number, _, one): (usize, _, &ReviewedMove)| {
        let why = one.explanation.as_ref().filter(|why| why.cause != Cause::Score)?;
        Some(format!("{number}. {} {}: {}\n", one.colour, one.played, why.sentence))
    };
    let sentences = Vec::from_iter(review.faults().map(sentence));
    let by_score = match sentences.contains(&None) {
        true => {
            "A move marked as a mistake or a blunder is the engine's opinion. No forced win was found.\n"
        }
        false => "",
    };
    let worst = review
        .worst(rule)
        .map_or_else(String::new, |number| format!("The worst was move {number}.\n"));
    format!(
        "{given}{}\n{}{by_score}{worst}",
        table.text(),
        String::from_iter(sentences.into_iter().flatten())
    )
}
