//! Games of the engine against itself at fixed nodes, in this process.

use std::collections::HashSet;
use std::path::Path;
use std::sync::{Arc, Mutex};

use anyhow::Result;
use rand::prelude::*;
use rayon::prelude::*;

use super::book::Balance;
use super::seeds::rng_for;
use crate::engine::{Engine, Limits, SearchInfo};
use crate::eval::{Evaluator, Weights};
use crate::game::{Game, Rule, Size};
use crate::job::progress::progress_bar;
use crate::job::shard::Shard;
use crate::self_play::file::Writer;
use crate::self_play::{PlayedGame, SelfPlaySettings, Turn};

/// Few games are decided after this, and the rest would take a third of all the time.
const DRAW_AT_STONES: usize = 130;
/// Looser than a book's, so that the evaluator also learns what an advantage looks like.
pub const OPENING_BALANCE: Balance = Balance { stones: 1..=8, nodes: 1500, margin: 180 };
/// How often a shallow search picks the move, while neither side leads by the margin.
const EXPLORATION_CHANCE: f64 = 0.35;
const EXPLORATION_MARGIN: i32 = 400;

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
        let (rule, size, nodes) = (self.weights.rule(), self.size, self.nodes);
        self.fill(games, shard, path, |engines, rng, number| {
            play_from_random_opening(engines, rng, rule, size, nodes, number)
        })
    }

    /// As `run`, where `make` makes the game that has each number. It runs on every core.
    pub fn fill(
        self,
        games: u64,
        shard: Shard,
        path: &Path,
        make: impl Fn(&mut [Engine; 2], &mut StdRng, u64) -> PlayedGame + Sync,
    ) -> Result<usize> {
        let SelfPlay { weights, size, nodes, seed } = self;
        let rule = weights.rule();
        let (writer, done) = Writer::open(
            path,
            SelfPlaySettings { rule, size, nodes, seed, weights_checksum: weights.checksum() },
        )?;
        let done: HashSet<u64> = done.into_iter().map(|game| game.number).collect();
        let wanted = (0..games).filter(|number| shard.owns(*number) && !done.contains(number));
        let total = done.len() + wanted.clone().count();

        let (writer, evaluator) = (Mutex::new(writer), Arc::new(Evaluator::new(weights)));
        let bar = progress_bar(done.len() as u64, total as u64);
        wanted.par_bridge().try_for_each_init(
            || [(); 2].map(|()| Engine::with_evaluator(&evaluator)),
            |engines, number| {
                let game = make(engines, &mut rng_for(seed, number), number);
                bar.inc(1);
                writer.lock().expect("writing does not panic").append(&game)
            },
        )?;
        bar.finish_and_clear();
        Ok(total)
    }
}

pub fn is_open(game: &Game) -> bool {
    game.ending().is_none() && game.len() < DRAW_AT_STONES
}

pub fn think(engine: &mut Engine, game: &Game, limits: Limits) -> SearchInfo {
    engine.search(game.position(), limits, &mut ()).expect("an open game has an empty cell")
}

/// Now and then the move played is a shallow search's, so that the evaluator also sees, and is
/// corrected on, the moves that it overrates.
pub fn play_from_random_opening(
    [engine, explorer]: &mut [Engine; 2],
    rng: &mut StdRng,
    rule: Rule,
    size: Size,
    nodes: u64,
    number: u64,
) -> PlayedGame {
    let balance = Balance { nodes: OPENING_BALANCE.nodes.min(nodes), ..OPENING_BALANCE };
    let mut game = balance.find(engine, rng, rule, size);
    engine.new_game();
    let (opening, mut moves) = (game.moves(), Vec::new());
    while is_open(&game) {
        let report = think(engine, &game, Limits::nodes(nodes));
        let mut played = report.pv[0];
        if report.score.0.abs() < EXPLORATION_MARGIN && rng.random_bool(EXPLORATION_CHANCE) {
            explorer.new_game();
            played = think(
                explorer,
                &game,
                Limits { depth: Some(rng.random_range(1..=2)), ..Limits::nodes(nodes) },
            )
            .pv[0];
        }
        game.play(played).expect("the engine plays on empty cells");
        moves.push(Turn { played, best: report.pv[0], score: report.score.0 as i16 });
    }
    PlayedGame { number, winner: game.ending().and_then(|ending| ending.winner()), opening, moves }
}
