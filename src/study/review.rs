//! Goes through a game, and finds where it was thrown away.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::explain::{Explanation, explain};
use super::prover::Provers;
use crate::engine::{Engine, Limits, RootMoves, Score, SearchInfo, Until};
use crate::error::{Error, Result};
#[cfg(feature = "session")]
use crate::game::Rule;
use crate::game::{Cell, Colour, Ending, Game, Position, Verdict};

/// The drop in win chance that makes a move a mistake, and a blunder.
const MISTAKE: f64 = 0.1;
const BLUNDER: f64 = 0.25;
/// A move that allows a win within this many plies is a mistake, however bad the position already was.
const SUDDEN_PLIES: u32 = 8;
/// Before a move is called a mistake, its position is searched again with this many times the limits.
const RE_SEARCH_FACTOR: u32 = 4;
/// An unproven line is cut to this length, since its far end is little more than a guess.
const SHOWN_PLIES: usize = 9;

/// A position to search, by its number, and a move to leave out there.
type SearchRequest = (usize, Option<Cell>);

/// The engine's verdict on each move of a game.
///
/// ```
/// use std::ops::ControlFlow;
/// use fivefold::{Fault, Game, Limits, Review, Rule, Size, parse_cells};
///
/// // Black has an open three from move 5 on, and never uses it.
/// let game = Game::from_moves(Rule::Freestyle, Size::DEFAULT, &parse_cells("g8a1h8c1i8e1o15")?)?;
/// let review = Review::of(&game, Limits::nodes(2000), &|_, _| ControlFlow::Continue(()))?;
/// assert_eq!(review.moves[6].fault, Some(Fault::MissedWin));
/// # Ok::<(), fivefold::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Review {
    /// In the order played.
    pub moves: Vec<ReviewedMove>,
    /// So many of the first moves were not the players' own choice, and have no fault.
    pub given: usize,
}

/// One move of a [`Review`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ReviewedMove {
    /// Who made it.
    pub colour: Colour,
    /// The move.
    pub played: Cell,
    /// The best line in its place, which may begin with the same move. Its score is for the mover.
    pub best: SearchInfo,
    /// For the mover, after the move.
    pub score: Score,
    /// What was wrong with it, if anything.
    pub fault: Option<Fault>,
    /// Why, if it has a fault.
    pub explanation: Option<Explanation>,
}

/// What was wrong with a move. It prints as the words that a review uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault {
    /// The win chance fell by a tenth or more.
    Mistake,
    /// The win chance fell by a quarter or more.
    Blunder,
    /// A mistake after which the opponent has a proven win.
    AllowsWin,
    /// There was a proven win, and after this move there is none.
    MissedWin,
    /// The move is forbidden, and lost the game.
    Forbidden,
}

impl std::fmt::Display for Fault {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let names =
            ["mistake", "blunder", "allows a forced win", "misses a forced win", "forbidden"];
        f.write_str(names[*self as usize])
    }
}

impl Review {
    /// Searches each position within `limits`, on every core, and those around a mistake again
    /// with four times as much. After each search, `progress` is told how many are done and how
    /// many are planned. If it breaks, the review ends with [`Error::Stopped`].
    pub fn of(
        game: &Game,
        limits: Limits,
        progress: &(dyn Fn(usize, usize) -> ControlFlow<()> + Sync),
    ) -> Result<Review> {
        Review::after_opening(game, 0, limits, progress)
    }

    /// As [`of`](Review::of), but the first `given` moves, such as those of a book, are not judged.
    pub fn after_opening(
        game: &Game,
        given: usize,
        limits: Limits,
        progress: &(dyn Fn(usize, usize) -> ControlFlow<()> + Sync),
    ) -> Result<Review> {
        Review::until(game, given, limits, progress, &|| false)
    }

    /// As [`after_opening`](Review::after_opening), but `should_stop` ends it even in the middle of a search.
    pub fn until(
        game: &Game,
        given: usize,
        limits: Limits,
        progress: &(dyn Fn(usize, usize) -> ControlFlow<()> + Sync),
        should_stop: &(dyn Fn() -> bool + Sync),
    ) -> Result<Review> {
        Review::by(&Provers::new(should_stop), game, given, limits, progress)
    }

    pub(crate) fn by(
        provers: &Provers,
        game: &Game,
        given: usize,
        limits: Limits,
        progress: &(dyn Fn(usize, usize) -> ControlFlow<()> + Sync),
    ) -> Result<Review> {
        let should_stop = provers.should_stop;
        let (moves, positions) = (game.moves(), open_positions(game));
        let (done, mut planned) = (AtomicUsize::new(0), 0);
        let mut search_all = |requests: &[SearchRequest], effort: u32| -> Result<Vec<SearchInfo>> {
            planned += requests.len();
            let limits = Limits {
                turn: limits.turn.map(|turn| turn * effort),
                nodes: limits.nodes.map(|nodes| nodes.saturating_mul(effort.into())),
                ..limits
            };
            let search = |&(place, banned): &SearchRequest| {
                let best = provers.lend(|prover| {
                    best_line(
                        &mut prover.engine,
                        &positions[place],
                        limits,
                        banned,
                        Until(should_stop),
                    )
                });
                let goes_on = progress(done.fetch_add(1, Relaxed) + 1, planned).is_continue();
                (goes_on && !should_stop()).then_some(best).ok_or(Error::Stopped)
            };
            requests.par_iter().map(search).collect()
        };
        let mut lines =
            search_all(&Vec::from_iter((0..positions.len()).map(|place| (place, None))), 1)?;
        let mut taken = HashSet::new();
        loop {
            let mut reviewed = compare(&positions, &moves, &lines);
            reviewed.iter_mut().take(given).for_each(|one| one.fault = None);
            let mut requests = re_searches(&reviewed, &lines);
            requests.retain(|&request| request.0 >= given && taken.insert(request));
            if requests.is_empty() {
                explain_faults(&positions, &mut reviewed, &lines, provers);
                let review = Review { given: given.min(reviewed.len()), moves: reviewed };
                return (!should_stop()).then_some(review).ok_or(Error::Stopped);
            }
            for (line, &(place, _)) in
                search_all(&requests, RE_SEARCH_FACTOR)?.into_iter().zip(&requests)
            {
                lines[place] = line;
            }
        }
    }

    /// The number of the move that cost the most win chance, or of the first such.
    #[cfg(feature = "session")]
    pub(crate) fn worst(&self, rule: Rule) -> Option<usize> {
        let kept =
            |one: &ReviewedMove| one.score.win_chance(rule) - one.best.score.win_chance(rule);
        self.faults().min_by(|a, b| kept(a.2).total_cmp(&kept(b.2))).map(|(number, ..)| number)
    }

    /// Each with its move's number.
    pub(crate) fn faults(&self) -> impl Iterator<Item = (usize, Fault, &ReviewedMove)> {
        (1..)
            .zip(&self.moves)
            .filter_map(|(number, reviewed)| Some((number, reviewed.fault?, reviewed)))
    }
}

fn explain_faults(
    positions: &[Position],
    reviewed: &mut [ReviewedMove],
    lines: &[SearchInfo],
    provers: &Provers,
) {
    let why = |(place, one): (usize, &ReviewedMove)| {
        let reply = reviewed.get(place + 1).map(|next| &next.best).or(lines.get(place + 1));
        let reply = reply.map_or(&[][..], |reply| &reply.pv);
        one.fault.map(|_| {
            provers.lend(|prover| {
                explain(prover, &positions[place], one.played, &one.best, one.score, reply)
            })
        })
    };
    let explanations: Vec<_> = reviewed.par_iter().enumerate().map(why).collect();
    reviewed.iter_mut().zip(explanations).for_each(|(one, why)| one.explanation = why);
}

/// The position before each move, and the last one if the game goes on.
fn open_positions(game: &Game) -> Vec<Position> {
    let mut game = game.clone();
    // Passes do not show what the last stone was worth, so its position is searched too.
    let is_open = matches!(game.ending(), None | Some(Ending::Passes));
    let mut positions = Vec::from_iter(is_open.then(|| game.position().clone()));
    while game.undo().is_some() {
        positions.push(game.position().clone());
    }
    positions.reverse();
    positions
}

fn best_line(
    engine: &mut Engine,
    position: &Position,
    limits: Limits,
    banned: Option<Cell>,
    mut until: Until,
) -> SearchInfo {
    engine.new_game();
    let root_moves = RootMoves::best(1).excluding(banned);
    let best = engine.search_or_fall_back(position, limits, &root_moves, &mut until);
    let mut best = best.expect("the game is open");
    engine.extend_pv(position, &mut best);
    best
}

/// The positions to search again: the unproven ones before and after each move that has a fault. A move
/// that is proven to lose is banned from that search, which might otherwise still think it the best.
fn re_searches(reviewed: &[ReviewedMove], lines: &[SearchInfo]) -> Vec<SearchRequest> {
    let is_blamed = |place: usize| reviewed.get(place).is_some_and(|one| one.fault.is_some());
    let request = |place: usize| {
        let lost = reviewed.get(place).filter(|one| one.score.is_loss()).map(|one| one.played);
        let is_suspect = lost.is_some() || is_blamed(place) || is_blamed(place.wrapping_sub(1));
        (is_suspect && !lines[place].score.is_proven()).then_some((place, lost))
    };
    (0..lines.len()).filter_map(request).collect()
}

/// Compares each move with the best line. It works from the last move back, so that what later
/// positions have shown corrects the searches of earlier ones.
fn compare(positions: &[Position], moves: &[Cell], lines: &[SearchInfo]) -> Vec<ReviewedMove> {
    let mut reviewed: Vec<ReviewedMove> = Vec::new();
    let mut reply = lines.get(moves.len()).cloned().unwrap_or_default();
    for ((position, &played), line) in positions.iter().zip(moves).zip(lines).rev() {
        let verdict = position.verdict(played, position.to_move);
        let mut score = match verdict {
            Verdict::Five => Score::FIVE,
            Verdict::Forbidden => Score::FIVE.before_move(),
            Verdict::Ordinary => reply.score.before_move(),
        };
        let mut best = line.clone();
        if best.score.is_loss() || best.score.is_win() && best.pv[0] == played {
            score = best.score;
        } else if best.pv[0] == played && !score.is_loss() || score > best.score {
            (best.score, best.pv) = (score, [&[played], &reply.pv[..]].concat());
        }
        let [before, after] = [best.score, score].map(|score| score.win_chance(position.rule));
        let is_sudden = score.is_loss() && score.plies_to_end() <= Some(SUDDEN_PLIES);
        let fault = match () {
            _ if verdict == Verdict::Forbidden => Some(Fault::Forbidden),
            _ if best.score.is_win() && !score.is_win() => Some(Fault::MissedWin),
            _ if is_sudden && !best.score.is_loss() => Some(Fault::AllowsWin),
            _ if before - after < MISTAKE => None,
            _ if score.is_loss() => Some(Fault::AllowsWin),
            _ if before - after < BLUNDER => Some(Fault::Mistake),
            _ => Some(Fault::Blunder),
        };
        if !best.score.is_win() {
            best.pv.truncate(SHOWN_PLIES);
        }
        reply = best.clone();
        reviewed.push(ReviewedMove {
            colour: position.to_move,
            played,
            best,
            score,
            fault,
            explanation: None,
        });
    }
    reviewed.reverse();
    reviewed
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::samples::{cell, played};

    #[test]
    fn one_refuted_move_does_not_prove_its_position_lost() {
        let positions = ["", "h8", "h8a1"].map(|moves| played(Rule::Freestyle, moves));
        let lines = [("h8", Score(0)), ("a1", Score(0)), ("i8", Score::FIVE)]
            .map(|(best, score)| SearchInfo { score, ..SearchInfo::unsearched(cell(best)) });
        let reviewed = compare(&positions, &[cell("h8"), cell("a1")], &lines);
        assert_eq!((reviewed[0].score, reviewed[1].fault), (Score(0), Some(Fault::AllowsWin)));
        assert_eq!(re_searches(&reviewed, &lines), [(1, Some(cell("a1")))]);
    }
}
