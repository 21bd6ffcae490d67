//! Games of the engine against itself at fixed nodes, in this process.

use std::collections::HashSet;
use std::path::Path;
use std::sync::{Arc, Mutex};

use anyhow::Result;
use rand::prelude::*;
use rayon::prelude::*;

use super::book::Balance;
use super::games::{PlayedGame, Recipe, Writer};
use crate::batch::{Shard, progress_bar};
use crate::engine::{Engine, Limits};
use crate::eval::{Evaluator, Weights};
use crate::game::{Game, Rule, Size};

/// Few games are decided after this, and the rest would take a third of all the time.
const DRAW_AT_STONES: usize = 130;
/// Looser than a book's, so that the evaluator also learns what an advantage looks like.
const OPENING_BALANCE: Balance = Balance { stones: 1..=8, nodes: 1500, margin: 180 };

pub struct SelfPlay {
    pub weights: Weights,
    pub size: Size,
    pub nodes: u64,
    pub seed: u64,
}

impl SelfPlay {
    /// Plays those of the first `games` that are this shard's and not yet in the file.
    /// Returns how many games the file then holds.
    pub fn run(self, games: u64, shard: Shard, path: &Path) -> Result<usize> {
        let SelfPlay { weights, size, nodes, seed } = self;
        let rule = weights.rule();
        let (writer, done) = Writer::open(
            path,
            Recipe { rule, size, nodes, seed, weights_checksum: weights.checksum() },
        )?;
        let done: HashSet<u64> = done.into_iter().map(|game| game.number).collect();
        let wanted = (0..games).filter(|number| shard.owns(*number) && !done.contains(number));
        let total = done.len() + wanted.clone().count();

        let (writer, evaluator) = (Mutex::new(writer), Arc::new(Evaluator::new(weights)));
        let bar = progress_bar(done.len() as u64, total as u64);
        wanted.par_bridge().try_for_each_init(
            || Engine::with_evaluator(&evaluator),
            |engine, number| {
                let opening = opening(engine, rule, size, seed, number);
                let game = play(std::slice::from_mut(engine), opening, nodes, Until::Five);
                bar.inc(1);
                writer
                    .lock()
                    .expect("writing does not panic")
                    .append(&PlayedGame { number, ..game })
            },
        )?;
        bar.finish_and_clear();
        Ok(total)
    }
}

/// The generator of item `number` of a seeded job, whatever order the items are made in.
pub fn rng_for(seed: u64, number: u64) -> StdRng {
    StdRng::from_seed(bytemuck::cast([seed.to_le(), number.to_le(), 0, 0]))
}

pub fn opening(engine: &mut Engine, rule: Rule, size: Size, seed: u64, number: u64) -> Game {
    OPENING_BALANCE.find(engine, &mut rng_for(seed, number), rule, size)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Until {
    Five,
    /// A win that the search announces is real, so the rest only matters as training data.
    Proof,
}

/// Plays on from `game`. Black has the first engine and White the last, so one may play both.
pub fn play(engines: &mut [Engine], mut game: Game, nodes: u64, until: Until) -> PlayedGame {
    engines.iter_mut().for_each(Engine::new_game);
    let (opening, mut moves) = (game.moves(), Vec::new());
    while game.ending().is_none() && opening.len() + moves.len() < DRAW_AT_STONES {
        let engine = &mut engines[game.position().to_move.index() % engines.len()];
        let report = engine
            .search(game.position(), Limits::nodes(nodes), &mut ())
            .expect("an open game has an empty cell");
        if until == Until::Proof && report.score.is_win() {
            return PlayedGame { number: 0, winner: Some(game.position().to_move), opening, moves };
        }
        game.play(report.pv[0]).expect("the engine plays on empty cells");
        moves.push((report.pv[0], report.score.0 as i16));
    }
    PlayedGame {
        number: 0,
        winner: game.ending().and_then(|ending| ending.winner()),
        opening,
        moves,
    }
}
