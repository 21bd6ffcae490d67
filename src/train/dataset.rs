//! The samples of some self-play files, split into those to learn from and those held out.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use super::games::{self, SelfPlaySettings};
use super::loss::Loss;
use super::positions::{Sample, extract};
use crate::eval::Evaluator;
use crate::game::Rule;

/// Every game with a number divisible by this is held out.
const HELD_OUT_EVERY: u64 = 16;

pub struct Dataset<T> {
    pub rule: Rule,
    pub training: Vec<T>,
    pub held_out: Vec<T>,
}

impl<T: Sample> Dataset<T> {
    /// `evaluator` is asked once, for the rule of the games.
    pub fn load(
        files: &[PathBuf],
        result_share: f32,
        evaluator: impl Fn(Rule) -> Evaluator,
    ) -> Result<Dataset<T>> {
        let mut loaded: Option<(Dataset<T>, Evaluator)> = None;
        for path in files {
            let (settings @ SelfPlaySettings { rule, .. }, games) = games::read(path)?;
            let (data, evaluator) = loaded.get_or_insert_with(|| {
                (Dataset { rule, training: Vec::new(), held_out: Vec::new() }, evaluator(rule))
            });
            ensure!(
                rule == data.rule,
                "{} holds {rule} games, and the first file {}",
                path.display(),
                data.rule
            );
            let samples: Result<Vec<Vec<T>>> = games
                .par_iter()
                .map(|game| extract(&settings, game, evaluator, result_share))
                .collect();
            let samples = samples.with_context(|| format!("cannot use {}", path.display()))?;
            for (game, samples) in games.iter().zip(samples) {
                match game.number % HELD_OUT_EVERY {
                    0 => data.held_out.extend(samples),
                    _ => data.training.extend(samples),
                }
            }
        }
        let (data, _) = loaded.context("no games were given")?;
        for (samples, purpose) in
            [(&data.training, "to learn from"), (&data.held_out, "to hold out")]
        {
            ensure!(
                !samples.is_empty(),
                "there are too few decisive games: none is left {purpose}, since those held out are the ones whose number divides by {HELD_OUT_EVERY}"
            );
        }
        Ok(data)
    }

    /// A table of the held-out losses of some named weights.
    pub fn report(&self, losses: &[(&str, Loss)]) -> String {
        let (positions, held_out) = (self.training.len(), self.held_out.len());
        let mut text = format!("{positions} positions of {}, and {held_out} held out\n", self.rule);
        text += "held-out loss   value    move\n";
        for (name, loss) in losses {
            text += &format!("{name:<13} {:7.4} {:7.4}\n", loss.value(), loss.policy());
        }
        text
    }
}
