//! Makes the test set: positions from different games, each labelled once by a deep search.
//!
//! It is stored as a self-play file. Each position is the opening of a game that has one move.

use std::path::Path;

use anyhow::Result;
use rand::prelude::*;

use super::selfplay::{SelfPlay, is_open, play_from_random_opening, think};
use crate::engine::{Engine, Limits, RootMoves, Score};
use crate::game::{Game, Rule, Size};
use crate::job::shard::Shard;
use crate::self_play::{PlayedGame, Turn};

/// The nodes a move of the games that the positions come from, and of the steps away from them.
const CHEAP_NODES: u64 = 400;
/// Later positions are mostly those of dead draws.
const MAX_MOVES: usize = 50;
/// A position inside a search tree is up to this many plies away from its game.
const MAX_PLIES_OFF_THE_GAME: usize = 6;
/// Each of those plies is one of this many best moves.
const MOVES_TRIED: usize = 4;

/// Labels those of the first `positions` that are this shard's and not yet in the file, with
/// `deep.nodes` each. Returns how many positions the file then holds.
pub fn label(deep: SelfPlay, positions: u64, shard: Shard, path: &Path) -> Result<usize> {
    let (rule, size, nodes) = (deep.weights.rule(), deep.size, deep.nodes);
    // With the seed as it is, the positions would come from the openings of training games.
    let deep = SelfPlay { seed: !deep.seed, ..deep };
    deep.fill(positions, shard, path, |engines, rng, number| {
        let game = loop {
            if let Some(game) = draw_position(engines, rng, rule, size, number) {
                break game;
            }
        };
        engines[0].new_game();
        let report = think(&mut engines[0], &game, Limits::nodes(nodes));
        let turn = Turn { played: report.pv[0], best: report.pv[0], score: report.score.0 as i16 };
        PlayedGame { number, winner: None, opening: game.moves(), moves: vec![turn] }
    })
}

/// A position of a new game. For an odd `number` it is one that only a search would visit, since
/// those are what the evaluator is mostly asked about. `None` if the game ended on the way there.
fn draw_position(
    engines: &mut [Engine; 2],
    rng: &mut StdRng,
    rule: Rule,
    size: Size,
    number: u64,
) -> Option<Game> {
    let played = play_from_random_opening(engines, rng, rule, size, CHEAP_NODES, number);
    let undecided = played.moves.iter().take_while(|turn| !Score(turn.score.into()).is_proven());
    let length = rng.random_range(0..=undecided.take(MAX_MOVES).count());
    let moves = played.moves[..length].iter().map(|turn| turn.played);
    let cells = Vec::from_iter(played.opening.iter().copied().chain(moves));
    let mut game = Game::from_moves(rule, size, &cells).expect("these moves were just played");

    let plies = if number % 2 == 1 { rng.random_range(1..=MAX_PLIES_OFF_THE_GAME) } else { 0 };
    let (limits, choices) = (Limits::nodes(CHEAP_NODES), RootMoves::best(MOVES_TRIED));
    for _ in 0..plies {
        let mut lines = engines[0].analyze(game.position(), limits, &choices, &mut ()).ok()?;
        lines.retain(|line| !line.score.is_proven());
        let Some(line) = lines.choose(rng) else { break };
        game.play(line.pv[0]).expect("the engine plays on empty cells");
    }
    is_open(&game).then_some(game)
}
