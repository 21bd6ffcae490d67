//! The whole loop: play, learn, and go on with the new weights only if they beat the ones before.

mod folder;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};

use self::folder::{Folder, Standing};
use super::dataset::{Dataset, Extent};
use super::game_pair::{Allowance, play_match};
use super::network::{Schedule, Training};
use super::seeds::rng_for;
use super::selfplay::{OPENING_BALANCE, SelfPlay};
use crate::engine::Engine;
use crate::eval::{Evaluator, Weights};
use crate::game::{Rule, Size};
use crate::io::output::{Output, Replace};
use crate::job::shard::Shard;
use crate::tournament::{Estimate, Results};

/// The match searches this many times as much as the first self-play, which is nearer to real games.
const MATCH_NODES: u64 = 5;
/// An endless run moves on a stage each time that a challenger is dropped, up to this one.
const LAST_STAGE: u32 = 3;
/// The tables are few, so this many positions are enough for them, and all stay in memory.
const TABLE_POSITIONS: usize = 600_000;
const TABLE_EPOCHS: usize = 6;
/// How often a machine that helps looks whether the next round has begun.
const POLL_INTERVAL: Duration = Duration::from_millis(500);

pub struct Rounds {
    pub rule: Rule,
    pub size: Size,
    pub games: u64,
    pub nodes: u64,
    pub pairs: u64,
    pub result_share: f32,
    pub schedule: Schedule,
    /// `None` for an endless run, which adapts its rounds and removes what it no longer needs.
    pub count: Option<u32>,
}

impl Rounds {
    /// Keeps all its work in `path`, and the weights that last won as `best.weights` there.
    ///
    /// Machines that share the folder may share the games. The first shard does all the rest, and
    /// its result does not depend on how much the others play.
    pub fn run(
        &self,
        start: Option<(&Path, Weights)>,
        shard: Shard,
        path: &Path,
        log: &mut impl Write,
    ) -> Result<()> {
        let cannot_train = || format!("cannot train in {}", path.display());
        let ((input, start), folder) = (start.unzip(), Folder(path));
        if shard.index() > 0 {
            return self.help(start.as_ref(), shard, &folder, log).with_context(cannot_train);
        }
        std::fs::create_dir_all(path).with_context(cannot_train)?;
        // If this command did not start the folder, a file of that name is the user's own, and must
        // not be replaced.
        let replace = Replace::if_forced(folder.is_started());
        let result = Output::new(&path.join("best.weights"), replace, input)?;
        let mut standing = self.open(start, &folder).with_context(cannot_train)?;
        if standing.rounds_done > 0 {
            writeln!(log, "round {} is done", standing.rounds_done)?;
        }
        while let Some(round) = self.next_round(&standing) {
            writeln!(log, "round {round}")?;
            let (play, games) = self.self_play(&standing);
            play.run(games, shard, &folder.games(round))?;
            // Whatever the helpers have not played by now is played here, so none can hold up the run.
            if !shard.is_whole() {
                play.take_games(&folder.shares(round)?, &folder.games(round))?;
                play.run(games, Shard::WHOLE, &folder.games(round))?;
            }
            let challenger = self.challenger(&standing, &folder, log)?;
            standing = self.judge(challenger, standing, !play.seed, log)?;
            result.write(&standing.best.to_bytes())?;
            folder.finish_round(&standing)?;
            if self.count.is_none() {
                folder.tidy(round)?;
            }
        }
        Ok(())
    }

    /// Plays this shard's games of each round that the first shard comes to.
    fn help(
        &self,
        start: Option<&Weights>,
        shard: Shard,
        folder: &Folder,
        log: &mut impl Write,
    ) -> Result<()> {
        if !folder.is_started() {
            writeln!(log, "waiting for shard 1 to start the folder")?;
        }
        while !folder.is_started() {
            std::thread::sleep(POLL_INTERVAL);
        }
        folder.ensure_started_with(&self.settings(), start)?;
        loop {
            let standing = folder.standing()?;
            let Some(round) = self.next_round(&standing) else { return Ok(()) };
            let (play, games) = self.self_play(&standing);
            let played = play.run(games, shard, &folder.share(round, shard.index()))?;
            writeln!(log, "round {round}: played {played} games for shard 1")?;
            while folder.rounds_done()? < round {
                std::thread::sleep(POLL_INTERVAL);
            }
        }
    }

    fn next_round(&self, standing: &Standing) -> Option<u32> {
        Some(standing.rounds_done + 1)
            .filter(|&round| self.count.is_none_or(|count| round <= count))
    }

    fn settings(&self) -> String {
        let Rounds { rule, size, games, nodes, pairs, schedule: Schedule { epochs, rate }, .. } =
            self;
        let version = if self.count.is_some() { "version 1:" } else { "version 2: forever," };
        format!(
            "{version} {rule}, {size}, {games} games, {nodes} nodes, {pairs} pairs, {epochs} epochs, rate {rate}"
        )
    }

    /// Starts the folder, or checks that it is this run's.
    fn open(&self, start: Option<Weights>, folder: &Folder) -> Result<Standing> {
        if !folder.is_started() {
            let embedded = || Weights::embedded(self.rule, self.size);
            folder.start(&self.settings(), &start.clone().unwrap_or_else(embedded))?;
        }
        folder.ensure_started_with(&self.settings(), start.as_ref())?;
        folder.standing()
    }

    /// The next round's self-play, and its number of games. Weights that have stopped gaining need
    /// better games, so each stage has fewer and deeper ones.
    fn self_play(&self, Standing { rounds_done, best, stage }: &Standing) -> (SelfPlay, u64) {
        // New weights get new openings.
        let seed = u64::from(best.checksum()) << 32 | u64::from(rounds_done + 1);
        let depth = u64::from((*stage).min(LAST_STAGE)) + 1;
        let nodes = self.nodes.saturating_mul(depth);
        (
            SelfPlay { weights: best.clone(), size: self.size, nodes, seed },
            self.games.div_ceil(depth),
        )
    }

    /// Trains the next round's challenger, unless it is there already.
    fn challenger(
        &self,
        standing: &Standing,
        folder: &Folder,
        log: &mut impl Write,
    ) -> Result<Weights> {
        let round = standing.rounds_done + 1;
        let (games, out) = (folder.remembered_games(round), folder.challenger(round));
        if !out.exists() {
            let start = match self.count.is_none() && standing.stage == 0 {
                true => self.with_fitted_tables(&standing.best, folder.games(round))?,
                false => standing.best.clone(),
            };
            // A lower rate keeps more of what earlier games taught.
            let rate = self.schedule.rate / (1 << standing.stage.min(LAST_STAGE)) as f32;
            let training = Training::load(&games, self.result_share, |_, _| start.clone())?;
            let output = Output::new(&out, Replace::Nothing, &games)?;
            write!(log, "{}", training.run(Schedule { rate, ..self.schedule }, &output)?)?;
        }
        Weights::load(&out)
    }

    fn with_fitted_tables(&self, best: &Weights, games: PathBuf) -> Result<Weights> {
        let extent = Extent { enough: TABLE_POSITIONS, ..Extent::WHOLE };
        let evaluator = |rule, _| Evaluator::new(Weights::seed(rule));
        let mut data = Dataset::load(&[games], self.result_share, extent, evaluator, |_| ())?;
        Ok(data.fit(Some(best), TABLE_EPOCHS).with_network_of(best))
    }

    /// Plays the match, and returns where the run stands after it.
    fn judge(
        &self,
        challenger: Weights,
        before: Standing,
        seed: u64,
        log: &mut impl Write,
    ) -> Result<Standing> {
        let results = self.play_match([&challenger, &before.best], seed);
        let estimate = Estimate::of(&results).context("a match needs a pair of games")?;
        let (rounds_done, is_kept) = (before.rounds_done + 1, estimate.elo > 0.0);
        let verdict = if is_kept { "kept" } else { "dropped" };
        writeln!(log, "{estimate} Elo in {} games: {verdict}", results.count())?;
        if is_kept {
            return Ok(Standing { rounds_done, best: challenger, ..before });
        }
        if self.count.is_some() || before.stage >= LAST_STAGE {
            return Ok(Standing { rounds_done, ..before });
        }
        writeln!(log, "the next rounds play deeper games, and learn at half the rate")?;
        Ok(Standing { rounds_done, stage: before.stage + 1, ..before })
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
