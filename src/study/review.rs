//! Goes through a game, and finds where it was thrown away.

use std::collections::HashSet;
use std::time::Instant;

use anyhow::{Result, ensure};
use rayon::prelude::*;

use super::percent;
use crate::batch::progress_bar;
use crate::engine::{Engine, Focus, Limits, Report, Score};
use crate::game::{Cell, Colour, Position, Verdict, format_cells};
use crate::record::Judged;
use crate::view::table::Table;

/// The drop in win chance that makes a move a mistake, and a blunder.
const MISTAKE: f64 = 0.1;
const BLUNDER: f64 = 0.25;
/// A move is only blamed after its position has had this many times the usual search.
const SECOND_LOOK: u32 = 4;
/// The far end of a line that proves nothing is little more than a guess.
const SHOWN_PLIES: usize = 9;

/// A position to search, by its number, and a move to leave out there.
type Look = (usize, Option<Cell>);

pub struct Review {
    pub judged: Judged,
    pub moves: Vec<Reviewed>,
}

pub struct Reviewed {
    pub colour: Colour,
    pub played: Cell,
    /// The best line instead of this move, and its score for the mover.
    pub best: Report,
    /// For the mover, after the move.
    pub score: Score,
    pub fault: Option<Fault>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    Mistake,
    Blunder,
    AllowsWin,
    MissedWin,
    Forbidden,
}

impl Fault {
    pub fn name(self) -> &'static str {
        ["mistake", "blunder", "allows a forced win", "misses a forced win", "forbidden"]
            [self as usize]
    }
}

impl Review {
    /// `limits` are for each position.
    pub fn run(judged: Judged, limits: Limits) -> Result<Review> {
        ensure!(judged.is_from_empty_board(), "only a game from the empty board can be reviewed");
        ensure!(!judged.moves.is_empty(), "the game has no moves");
        let mut positions = vec![judged.start.clone()];
        for &cell in &judged.moves {
            let mut next = positions[positions.len() - 1].clone();
            next.play(cell)?;
            positions.push(next);
        }
        if judged.game.ending().is_some() {
            positions.pop();
        }

        let bar = progress_bar(0, positions.len() as u64);
        let search = |engine: &mut Engine, &(place, banned): &Look, effort: u32| {
            let limits = Limits {
                started: Instant::now(),
                turn: limits.turn.map(|turn| turn * effort),
                nodes: limits.nodes.map(|nodes| nodes.saturating_mul(effort.into())),
                ..limits
            };
            engine.new_game();
            let (position, focus) =
                (&positions[place], Focus { banned: Vec::from_iter(banned), ..Focus::BEST_MOVE });
            let mut best =
                engine.search_surely(position, limits, &focus, &mut ()).expect("the game is open");
            engine.finish_line(position, &mut best);
            bar.inc(1);
            best
        };
        let search_all = |looks: &[Look], effort: u32| -> Vec<Report> {
            looks
                .par_iter()
                .map_init(Engine::new, |engine, look| search(engine, look, effort))
                .collect()
        };
        let mut reports =
            search_all(&Vec::from_iter((0..positions.len()).map(|place| (place, None))), 1);
        let mut taken = HashSet::new();
        loop {
            let mut looks = second_looks(&compare(&positions, &judged.moves, &reports), &reports);
            looks.retain(|&look| taken.insert(look));
            if looks.is_empty() {
                break;
            }
            bar.inc_length(looks.len() as u64);
            for (report, &(place, _)) in search_all(&looks, SECOND_LOOK).into_iter().zip(&looks) {
                reports[place] = report;
            }
        }
        bar.finish_and_clear();
        Ok(Review { moves: compare(&positions, &judged.moves, &reports), judged })
    }

    pub fn chance(&self, score: Score) -> f64 {
        score.win_chance(self.judged.start.rule)
    }

    /// Each with its move's number.
    pub fn faults(&self) -> impl Iterator<Item = (usize, Fault, &Reviewed)> {
        (1..)
            .zip(&self.moves)
            .filter_map(|(number, reviewed)| Some((number, reviewed.fault?, reviewed)))
    }

    pub fn table(&self) -> Table {
        let mut table = Table::new(["#", "Move", "Verdict", "Win chance", "Better"], &[1, 2, 4]);
        for (number, fault, Reviewed { colour, played, best, score, .. }) in self.faults() {
            let [before, after] = [best.score, *score].map(|score| percent(self.chance(score)));
            table.push([
                number.to_string(),
                format!("{colour} {played}"),
                fault.name().to_owned(),
                format!("{before} to {after}"),
                format_cells(&best.pv, " "),
            ]);
        }
        table
    }
}

/// The unproven positions on either side of a blamed move. A move that is proven to lose is left
/// out, since the search may still think it the best.
fn second_looks(reviewed: &[Reviewed], reports: &[Report]) -> Vec<Look> {
    let is_blamed = |place: usize| reviewed.get(place).is_some_and(|one| one.fault.is_some());
    let look = |place: usize| {
        let lost = reviewed.get(place).filter(|one| one.score.is_loss()).map(|one| one.played);
        let is_suspect = lost.is_some() || is_blamed(place) || is_blamed(place.wrapping_sub(1));
        (is_suspect && !reports[place].score.is_proven()).then_some((place, lost))
    };
    (0..reports.len()).filter_map(look).collect()
}

/// From the last move back, so that what the game itself showed corrects the earlier searches.
fn compare(positions: &[Position], moves: &[Cell], reports: &[Report]) -> Vec<Reviewed> {
    let mut reviewed: Vec<Reviewed> = Vec::new();
    let mut reply = reports.get(moves.len()).cloned().unwrap_or_default();
    for ((position, &played), report) in positions.iter().zip(moves).zip(reports).rev() {
        let verdict = position.verdict(played, position.to_move);
        let mut score = match verdict {
            Verdict::Five => Score::FIVE,
            Verdict::Forbidden => Score::FIVE.before_move(),
            Verdict::Ordinary => reply.score.before_move(),
        };
        let mut best = report.clone();
        if best.score.is_loss() || best.score.is_win() && best.pv[0] == played {
            score = best.score;
        } else if best.pv[0] == played && !score.is_loss() || score > best.score {
            (best.score, best.pv) = (score, [&[played], &reply.pv[..]].concat());
        }
        let [before, after] = [best.score, score].map(|score| score.win_chance(position.rule));
        let fault = match () {
            _ if verdict == Verdict::Forbidden => Some(Fault::Forbidden),
            _ if best.score.is_win() && !score.is_win() => Some(Fault::MissedWin),
            _ if before - after < MISTAKE => None,
            _ if score.is_loss() => Some(Fault::AllowsWin),
            _ if before - after < BLUNDER => Some(Fault::Mistake),
            _ => Some(Fault::Blunder),
        };
        if !best.score.is_win() {
            best.pv.truncate(SHOWN_PLIES);
        }
        reply = best.clone();
        reviewed.push(Reviewed { colour: position.to_move, played, best, score, fault });
    }
    reviewed.reverse();
    reviewed
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Rule;
    use crate::game::samples::{cell, played};

    #[test]
    fn one_refuted_move_does_not_prove_its_position_lost() {
        let positions = ["", "h8", "h8a1"].map(|moves| played(Rule::Freestyle, moves));
        let reports = [("h8", Score(0)), ("a1", Score(0)), ("i8", Score::FIVE)]
            .map(|(best, score)| Report { score, ..Report::unsearched(cell(best)) });
        let reviewed = compare(&positions, &[cell("h8"), cell("a1")], &reports);
        assert_eq!((reviewed[0].score, reviewed[1].fault), (Score(0), Some(Fault::AllowsWin)));
        assert_eq!(second_looks(&reviewed, &reports), [(1, Some(cell("a1")))]);
    }
}
