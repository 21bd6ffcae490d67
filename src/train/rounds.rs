//! The whole loop: play, train the network, and go on with it only if it beats the one before.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::game_pair::{Allowance, play_match};
use super::network::{Schedule, Training};
use super::seeds::rng_for;
use super::selfplay::{OPENING_BALANCE, SelfPlay};
use crate::engine::Engine;
use crate::eval::{Evaluator, Weights};
use crate::game::{Rule, Size};
use crate::io::draft;
use crate::io::output::{Output, Replace};
use crate::io::text;
use crate::job::shard::Shard;
use crate::tournament::{Estimate, Results};

/// A round learns from its own games and from those of the rounds just before.
const ROUNDS_REMEMBERED: u32 = 4;
/// The match searches this many times as much as self-play, which is nearer to real games.
const MATCH_NODES: u64 = 5;
const SETTINGS_FILE: &str = "settings.txt";
const MAX_SETTINGS_BYTES: u64 = 1000;

pub struct Rounds {
    pub rule: Rule,
    pub size: Size,
    pub games: u64,
    pub nodes: u64,
    pub pairs: u64,
    pub result_share: f32,
    pub schedule: Schedule,
}

impl Rounds {
    /// Keeps all its work in `folder`, and the weights that last won as `best.weights` there.
    pub fn run(
        &self,
        start: Option<(&Path, Weights)>,
        rounds: u32,
        folder: &Path,
        log: &mut impl Write,
    ) -> Result<()> {
        let cannot_train = || format!("cannot train in {}", folder.display());
        let (input, start) = start.unzip();
        std::fs::create_dir_all(folder).with_context(cannot_train)?;
        // If this command did not start the folder, a file of that name is the user's own, and must
        // not be replaced.
        let replace = Replace::if_forced(folder.join(SETTINGS_FILE).exists());
        let result = Output::new(&folder.join("best.weights"), replace, input)?;
        let mut best = self.open(start, folder).with_context(cannot_train)?;
        let file = |round: u32, kind: &str| folder.join(format!("round-{round}.{kind}"));
        for round in 1..=rounds {
            let winner = file(round, "winner");
            if winner.exists() {
                writeln!(log, "round {round} is done")?;
                best = Weights::load(&winner)?;
                continue;
            }
            writeln!(log, "round {round}")?;
            // New weights get new openings.
            let seed = u64::from(best.checksum()) << 32 | u64::from(round);
            let play = SelfPlay { weights: best.clone(), size: self.size, nodes: self.nodes, seed };
            play.run(self.games, Shard::WHOLE, &file(round, "games"))?;
            let remembered = round.saturating_sub(ROUNDS_REMEMBERED) + 1..=round;
            let games = remembered.map(|round| file(round, "games")).filter(|path| path.exists());
            best =
                self.challenge(&best, &Vec::from_iter(games), &file(round, "weights"), !seed, log)?;
            result.write(&best.to_bytes())?;
            draft::replace(&winner, &best.to_bytes())?;
        }
        Ok(())
    }

    /// Starts the folder or checks that it is this run's, and returns the weights that it began with.
    fn open(&self, start: Option<Weights>, folder: &Path) -> Result<Weights> {
        let Rounds { rule, size, games, nodes, pairs, schedule: Schedule { epochs, rate }, .. } =
            self;
        let settings = format!(
            "version 1: {rule}, {size}, {games} games, {nodes} nodes, {pairs} pairs, {epochs} epochs, rate {rate}"
        );
        let [settings_path, start_path] =
            [SETTINGS_FILE, "start.weights"].map(|name| folder.join(name));
        if !settings_path.exists() {
            let first = start.clone().unwrap_or_else(|| Weights::embedded(*rule, *size));
            ensure!(
                !start_path.exists() || Weights::load(&start_path)? == first,
                "it holds a start.weights of its own"
            );
            draft::replace(&start_path, &first.to_bytes())?;
            draft::replace(&settings_path, format!("{settings}\n").as_bytes())?;
        }
        let found = text::read_file(&settings_path, MAX_SETTINGS_BYTES)?;
        ensure!(
            found.trim() == settings,
            "it was started with other settings, in {}",
            found.trim()
        );
        let first = Weights::load(&start_path)?;
        ensure!(
            start.is_none_or(|start| start == first),
            "it was started from other weights; leave out --weights to resume it"
        );
        Ok(first)
    }

    /// Trains a challenger, unless it is there already, and returns the winner.
    fn challenge(
        &self,
        best: &Weights,
        games: &[PathBuf],
        out: &Path,
        seed: u64,
        log: &mut impl Write,
    ) -> Result<Weights> {
        if !out.exists() {
            let training = Training::load(games, self.result_share, |_, _| best.clone())?;
            write!(
                log,
                "{}",
                training.run(self.schedule, &Output::new(out, Replace::Nothing, games)?)?
            )?;
        }
        let challenger = Weights::load(out)?;
        let results = self.play_match([&challenger, best], seed);
        let estimate = Estimate::of(&results).context("a match needs a pair of games")?;
        let (verdict, winner) =
            if estimate.elo > 0.0 { ("kept", challenger) } else { ("dropped", best.clone()) };
        writeln!(log, "{estimate} Elo in {} games: {verdict}", results.count())?;
        Ok(winner)
    }

    fn play_match(&self, players: [&Weights; 2], seed: u64) -> Results {
        let evaluators = players.map(|weights| Arc::new(Evaluator::new(weights.clone())));
        play_match(
            || evaluators.each_ref().map(Engine::with_evaluator),
            |judge, pair| {
                OPENING_BALANCE.find(judge, &mut rng_for(seed, pair), self.rule, self.size)
            },
            self.pairs,
            Allowance::Move(self.nodes.saturating_mul(MATCH_NODES)),
        )
    }
}
