//! The samples of some self-play files, split into those to learn from and those held out.
//!
//! A game takes six bytes a move and a sample some hundreds, so only the games stay in memory. Their
//! samples are made again in each epoch, a window at a time, unless they all fit in one window.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use rand::prelude::*;
use rayon::prelude::*;

use super::loss::Loss;
use super::positions::{Sample, extract};
use crate::eval::Evaluator;
use crate::game::{Rule, Size};
use crate::self_play::{self, PlayedGame, SelfPlaySettings};

/// Every game with a number divisible by this is held out.
const HELD_OUT_EVERY: u64 = 16;
/// More would not make the held-out loss much surer.
const MAX_HELD_OUT: usize = 300_000;
/// The number of games that are turned into samples in one parallel batch.
const GAMES_AT_ONCE: usize = 1024;

/// How much of the files is used, and how much of that is in memory at a time. Both count samples.
#[derive(Clone, Copy)]
pub struct Extent {
    /// No more games are learned from once they have given this many. Later ones may be held out.
    pub enough: usize,
    pub window: usize,
}

impl Extent {
    pub const WHOLE: Extent = Extent { enough: usize::MAX, window: usize::MAX };
}

pub struct Dataset<T> {
    pub rule: Rule,
    /// That of the first file.
    pub size: Size,
    pub held_out: Vec<T>,
    /// How many samples there are to learn from.
    pub len: usize,
    /// The samples themselves, if they all fit in one window. Otherwise this is empty.
    pub resident: Vec<T>,
    extent: Extent,
    games: Vec<(SelfPlaySettings, PlayedGame)>,
    evaluator: Evaluator,
    result_share: f32,
}

impl<T: Sample> Dataset<T> {
    /// `evaluator` is asked once, for the rule and size of the first games, and `on_sample` is
    /// shown each sample to learn from, in order.
    pub fn load(
        files: &[PathBuf],
        result_share: f32,
        extent: Extent,
        evaluator: impl Fn(Rule, Size) -> Evaluator,
        mut on_sample: impl FnMut(&T),
    ) -> Result<Dataset<T>> {
        let mut loaded = None;
        for path in files {
            let (settings @ SelfPlaySettings { rule, size, .. }, games) =
                self_play::file::read(path)?;
            let data = loaded.get_or_insert_with(|| {
                let (held_out, resident, games) = Default::default();
                Dataset {
                    rule,
                    size,
                    held_out,
                    len: 0,
                    resident,
                    extent,
                    games,
                    evaluator: evaluator(rule, size),
                    result_share,
                }
            });
            ensure!(
                rule == data.rule,
                "{} holds {rule} games, and the first file {}",
                path.display(),
                data.rule
            );
            let (held_out, training): (Vec<_>, Vec<_>) = games
                .into_iter()
                .map(|game| (settings, game))
                .partition(|(_, game)| game.number % HELD_OUT_EVERY == 0);
            data.add(&held_out, &training, &mut on_sample)
                .with_context(|| format!("cannot use {}", path.display()))?;
        }
        let data = loaded.context("no games were given")?;
        for (samples, purpose) in
            [(data.len, "to learn from"), (data.held_out.len(), "to hold out")]
        {
            ensure!(
                samples > 0,
                "there are too few decisive games: none is left {purpose}, since those held out are the ones whose number divides by {HELD_OUT_EVERY}"
            );
        }
        Ok(data)
    }

    fn add(
        &mut self,
        held_out: &[(SelfPlaySettings, PlayedGame)],
        training: &[(SelfPlaySettings, PlayedGame)],
        on_sample: &mut impl FnMut(&T),
    ) -> Result<()> {
        for games in held_out.chunks(GAMES_AT_ONCE) {
            if self.held_out.len() < MAX_HELD_OUT {
                self.held_out.extend(self.samples(games.par_iter())?);
            }
        }
        for games in training.chunks(GAMES_AT_ONCE) {
            if self.len >= self.extent.enough {
                break;
            }
            let samples = self.samples(games.par_iter())?;
            samples.iter().for_each(&mut *on_sample);
            self.len += samples.len();
            if self.len <= self.extent.window {
                self.resident.extend(samples);
            } else {
                self.resident = Vec::new();
            }
            self.games.extend_from_slice(games);
        }
        Ok(())
    }

    fn samples<'a>(
        &self,
        games: impl IndexedParallelIterator<Item = &'a (SelfPlaySettings, PlayedGame)>,
    ) -> Result<Vec<T>> {
        let (evaluator, share) = (&self.evaluator, self.result_share);
        let by_game: Result<Vec<Vec<T>>> =
            games.map(|(settings, game)| extract(settings, game, evaluator, share)).collect();
        // The originals lie among the holes that replaying left in the heap, and keeping them would
        // take several times their size. Copies made in one go lie close together.
        Ok(by_game?.concat())
    }

    /// Shows `learn` every sample once, in a random order, in batches that are all full but the last.
    pub fn for_each_batch(&self, size: usize, rng: &mut StdRng, mut learn: impl FnMut(&[&T])) {
        if !self.resident.is_empty() {
            let mut order = Vec::from_iter(&self.resident);
            order.shuffle(rng);
            return order.chunks(size).for_each(learn);
        }
        // A window is drawn from all the files, so no part of an epoch sees only old games or new.
        let mut games = Vec::from_iter(&self.games);
        games.shuffle(rng);
        let (mut groups, mut window) = (
            games.chunks(GAMES_AT_ONCE.min(self.extent.window.div_ceil(64))).peekable(),
            Vec::new(),
        );
        while let Some(games) = groups.next() {
            window.extend(
                self.samples(games.par_iter().copied()).expect("these games were replayed once"),
            );
            let is_last = groups.peek().is_none();
            if window.len() >= self.extent.window || is_last {
                window.shuffle(rng);
                let left_over = if is_last { 0 } else { window.len() % size };
                window[left_over..].chunks(size).for_each(|batch| learn(&Vec::from_iter(batch)));
                window.truncate(left_over);
            }
        }
    }

    /// A table of the held-out losses of some named weights.
    pub fn report(&self, losses: &[(&str, Loss)]) -> String {
        let (positions, held_out) = (self.len, self.held_out.len());
        let mut text = format!("{positions} positions of {}, and {held_out} held out\n", self.rule);
        text += "held-out loss   value    move\n";
        for (name, loss) in losses {
            text += &format!("{name:<13} {:7.4} {:7.4}\n", loss.value(), loss.policy());
        }
        text
    }
}
