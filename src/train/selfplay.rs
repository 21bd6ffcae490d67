//! Games of the engine against itself at fixed nodes, in this process.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::Result;
use rand::prelude::*;
use rayon::prelude::*;

use super::book::Balance;
use super::seeds::rng_for;
use crate::engine::{Engine, Limits, SearchInfo};
use crate::eval::{Evaluator, Weights};
use crate::game::{Game, Rule, Size};
use crate::job::progress::{note, progress_bar};
use crate::job::shard::Shard;
use crate::self_play::file::{self, Writer};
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
    pub fn run(&self, games: u64, shard: Shard, path: &Path) -> Result<usize> {
        let (rule, size, nodes) = (self.weights.rule(), self.size, self.nodes);
        self.fill(games, shard, path, |engines, rng, number| {
            play_from_random_opening(engines, rng, rule, size, nodes, number)
        })
    }

    /// As `run`, where `make` makes the game that has each number. It runs on every core.
    pub fn fill(
        &self,
        games: u64,
        shard: Shard,
        path: &Path,
        make: impl Fn(&mut [Engine; 2], &mut StdRng, u64) -> PlayedGame + Sync,
    ) -> Result<usize> {
        let (writer, done) = self.open(path)?;
        let wanted = (0..games).filter(|number| shard.owns(*number) && !done.contains(number));
        let total = done.len() + wanted.clone().count();

        let (writer, evaluator) =
            (Mutex::new(writer), Arc::new(Evaluator::new(self.weights.clone())));
        let bar = progress_bar(done.len() as u64, total as u64);
        wanted.par_bridge().try_for_each_init(
            || [(); 2].map(|()| Engine::with_evaluator(&evaluator)),
            |engines, number| {
                let game = make(engines, &mut rng_for(self.seed, number), number);
                bar.inc(1);
                writer.lock().expect("writing does not panic").append(&game)
            },
        )?;
        bar.finish_and_clear();
        Ok(total)
    }

    /// Adds to the file at `path` the games of this self-play that other machines have written to
    /// `shares`. One that cannot be read is passed over, since its games can be played again.
    pub fn take_games(&self, shares: &[PathBuf], path: &Path) -> Result<()> {
        let (mut writer, mut done) = self.open(path)?;
        for share in shares {
            match file::read(share) {
                Ok((settings, games)) if settings == self.settings() => {
                    let mut fresh = games.iter().filter(|game| done.insert(game.number));
                    fresh.try_for_each(|game| writer.append(game))?;
                }
                Ok(_) => note(&format!("note: {} holds the games of another run", share.display())),
                Err(error) => note(&format!("note: {error:#}")),
            }
        }
        Ok(())
    }

    fn settings(&self) -> SelfPlaySettings {
        let SelfPlay { ref weights, size, nodes, seed } = *self;
        SelfPlaySettings {
            rule: weights.rule(),
            size,
            nodes,
            seed,
            weights_checksum: weights.checksum(),
        }
    }

    /// Starts the file or resumes it, and returns the numbers of the games that it holds.
    fn open(&self, path: &Path) -> Result<(Writer, HashSet<u64>)> {
        let (writer, done) = Writer::open(path, self.settings())?;
        Ok((writer, done.into_iter().map(|game| game.number).collect()))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn games_are_taken_once_and_only_from_the_same_self_play() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        let size = Size::new(9, 9).unwrap();
        let play =
            |seed| SelfPlay { weights: Weights::seed(Rule::Freestyle), size, nodes: 10, seed };
        play(1).run(6, "2/2".parse().unwrap(), &path("share")).unwrap();
        play(2).run(6, Shard::WHOLE, &path("other")).unwrap();
        play(1).take_games(&["share", "other", "share"].map(path), &path("all")).unwrap();
        assert_eq!(file::read(&path("all")).unwrap(), file::read(&path("share")).unwrap());
    }
}
