//! The engine's part in puzzles: finding them, judging a move, and hints.

use std::ops::ControlFlow;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::request::{Help, TrainEdit, Verdict};
use crate::engine::Limits;
use crate::game::{Cell, Colour, Game};
use crate::record::{Collection, ReadOptions, Rows};
use crate::study::prover::Prover;
use crate::study::{Fault, Judgement, Puzzle, Refutation, Review};

type ShouldStop<'a> = &'a (dyn Fn() -> bool + Sync);

/// Which of a game's mistakes become puzzles.
#[derive(Clone, PartialEq, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Mistakes {
    /// The first so many moves are not judged.
    pub given: usize,
    /// Without one, both sides count.
    pub colour: Option<Colour>,
    /// From a review that is there already: each move's number, and whether it missed a win or else allowed one.
    pub known: Option<Vec<(usize, bool)>>,
    pub players: [String; 2],
    pub flipped: bool,
}

pub fn sgf_of(puzzles: &[Puzzle]) -> String {
    puzzles.iter().map(|puzzle| puzzle.record().snapshot()).collect()
}

pub fn find(
    game: &Game,
    which: &Mistakes,
    limits: Limits,
    should_stop: ShouldStop,
) -> Result<Vec<Puzzle>> {
    let fault = |&(number, is_missed): &(usize, bool)| {
        (number, if is_missed { Fault::MissedWin } else { Fault::AllowsWin })
    };
    let mut faults = match &which.known {
        Some(known) => Vec::from_iter(known.iter().map(fault)),
        None => {
            let quietly = &|_, _| ControlFlow::Continue(());
            let review = Review::until(game, which.given, limits, quietly, should_stop)?;
            Vec::from_iter(review.faults().map(|(number, fault, _)| (number, fault)))
        }
    };
    faults.retain(|&(number, _)| {
        (1..=game.moves().len()).contains(&number)
            && which.colour.is_none_or(|colour| colour == Colour::after(number - 1))
    });
    let mut puzzles = Puzzle::of_faults(&mut Prover::new(should_stop), game, faults.into_iter())?;
    let rows = if which.flipped { Rows::Bottom } else { Rows::Top };
    let players = which.players.each_ref().map(String::as_str);
    puzzles.iter_mut().for_each(|puzzle| puzzle.credit(players, rows));
    Ok(puzzles)
}

/// The puzzle of this SGF, and its game after `line`.
fn follow(sgf: &str, line: &[Cell]) -> Result<(Puzzle, Game)> {
    let read = Collection::read(sgf.as_bytes(), &ReadOptions::new())?;
    let puzzle = Puzzle::of_record(&read.records[0]).context("that is no puzzle")?;
    let mut game = Game::set_up(puzzle.position.clone());
    line.iter().try_for_each(|&cell| game.play(cell))?;
    Ok((puzzle, game))
}

pub fn judge(sgf: &str, line: Vec<Cell>, should_stop: ShouldStop) -> Result<TrainEdit> {
    let (&cell, before) = line.split_last().context("there is no move to judge")?;
    let (puzzle, game) = follow(sgf, before)?;
    let verdict = match puzzle.judge(game.position(), cell, should_stop)? {
        Judgement::Solved => Verdict::Solved,
        Judgement::Right { reply } => Verdict::Right(reply),
        Judgement::Wrong { refutation: Refutation::NoWinLeft, line } => Verdict::NoWinLeft(line),
        Judgement::Wrong { line, .. } => Verdict::Loses(line),
        Judgement::Unknown => Verdict::Unknown,
    };
    Ok(TrainEdit::Judged { line, verdict })
}

pub fn hint(sgf: &str, line: Vec<Cell>, should_stop: ShouldStop) -> Result<TrainEdit> {
    let (puzzle, game) = follow(sgf, &line)?;
    let hint = puzzle.hint(game.position(), should_stop);
    let help =
        hint.map(|it| Help { is_by_fours: it.is_by_fours, stones: it.stones, line: it.line });
    Ok(TrainEdit::Hinted { line, help })
}
