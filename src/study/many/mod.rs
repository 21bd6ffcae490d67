//! A review of many games, and what it shows about each player.

mod accuracy;
mod players;

use std::ops::ControlFlow;

pub use accuracy::accuracy;
pub use players::{Player, Stage, players};
use rayon::prelude::*;

use super::json::ReviewData;
use super::prover::Provers;
use super::{Fault, ListedGame, Puzzle, Review, Task};
use crate::engine::Limits;
use crate::error::Result;
use crate::game::Game;

/// One of the games.
pub struct StudiedGame<'a> {
    pub listed: ListedGame<'a>,
    pub game: Game,
    /// For Black and for White, whether that side's player is being studied.
    pub is_studied: [bool; 2],
    pub review: Option<ReviewData>,
}

/// Reviews each of `games` that has no review yet, roughly in their order, and tells `on_done` of it
/// at once. Each core takes a game, and helps with the others' once there are none left.
pub fn review_all<E: Send>(
    games: &mut [StudiedGame],
    limits: Limits,
    on_done: &(dyn Fn(&StudiedGame) -> Result<(), E> + Sync),
    should_stop: &(dyn Fn() -> bool + Sync),
) -> Result<(), E> {
    let provers = Provers::new(should_stop);
    let open = games.iter_mut().filter(|one| one.review.is_none()).take_while(|_| !should_stop());
    open.par_bridge().try_for_each(|one| {
        let goes_on = |_, _| ControlFlow::Continue(());
        let Ok(review) = Review::by(&provers, &one.game, one.listed.given, limits, &goes_on) else {
            return Ok(());
        };
        one.review = Some(review.data(one.game.position().rule()));
        on_done(one)
    })
}

/// The puzzles with these `tasks` from the studied players' mistakes, each position once. `on_done`
/// is called after each game.
pub fn puzzles(
    games: &[StudiedGame],
    tasks: &[Task],
    on_done: &(dyn Fn() + Sync),
    should_stop: &(dyn Fn() -> bool + Sync),
) -> Result<Vec<Puzzle>> {
    let provers = Provers::new(should_stop);
    let faults = tasks
        .iter()
        .map(|&task| if task == Task::Win { Fault::MissedWin } else { Fault::AllowsWin });
    let faults = Vec::from_iter(faults.map(|fault| (fault, Some(fault.to_string()))));
    let of_game = |StudiedGame { listed, game, is_studied, review }: &StudiedGame| {
        let moves = (1..).zip(review.iter().flat_map(|review| &review.moves));
        let found =
            moves.filter(|(_, one)| is_studied[one.colour.index()]).filter_map(|(number, one)| {
                Some((number, faults.iter().find(|fault| fault.1 == one.verdict)?.0))
            });
        let mut puzzles = provers.lend(|prover| Puzzle::of_faults(prover, game, found))?;
        puzzles.iter_mut().for_each(|puzzle| puzzle.credit(listed.players, listed.rows));
        on_done();
        Ok(puzzles)
    };
    let mut puzzles = games.par_iter().map(of_game).collect::<Result<Vec<_>>>()?.concat();
    let mut seen = std::collections::HashSet::new();
    puzzles.retain(|puzzle| seen.insert(puzzle.identity()));
    Ok(puzzles)
}
