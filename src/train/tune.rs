//! Tunes the search by SPSA: nudge every tunable at random, play the two directions against each
//! other, and move towards the winner.

use std::sync::Arc;

use anyhow::{Context, Result};
use rand::prelude::*;
use rayon::prelude::*;

use super::duel::play_pair;
use super::selfplay::{OPENING_BALANCE, rng_for};
use crate::batch::{note, progress_bar};
use crate::engine::{Engine, Params, Tunable};
use crate::eval::{Evaluator, Weights};
use crate::game::{Rule, Size};

/// Pairs played from one point before it moves.
const BATCH: u64 = 32;
/// The point is noted this often, so that a run that is stopped is not lost.
const PAIRS_BETWEEN_NOTES: u64 = 8 * BATCH;

pub struct Tuning {
    /// Taken in turn, pair by pair.
    pub rules: Vec<Rule>,
    pub size: Size,
    pub nodes: u64,
    pub pairs: u64,
    pub seed: u64,
    /// How many steps a tunable moves when a pair is won, at the start. It falls to a third.
    pub rate: f64,
    pub weights: Option<Weights>,
}

impl Tuning {
    /// The tuned value of each of `names`, or of every tunable if there are none.
    pub fn run(&self, names: &[String]) -> Result<Vec<(&'static Tunable, i32)>> {
        let find = |name: &String| {
            Params::TUNABLES
                .iter()
                .find(|tunable| tunable.name == name)
                .with_context(|| format!("no tunable is called {name:?}"))
        };
        let tunables: Vec<&Tunable> = if names.is_empty() {
            // At fixed nodes the network costs nothing, so when to skip it takes timed games.
            Params::TUNABLES
                .iter()
                .filter(|tunable| !tunable.name.starts_with("network_"))
                .collect()
        } else {
            names.iter().map(find).collect::<Result<_>>()?
        };
        let mut point: Vec<(&Tunable, f64)> =
            tunables.into_iter().map(|tunable| (tunable, tunable.default.into())).collect();

        let weights = |&rule: &Rule| {
            let given = self.weights.clone().filter(|weights| weights.rule() == rule);
            given.unwrap_or_else(|| Weights::embedded(rule))
        };
        let evaluators =
            Vec::from_iter(self.rules.iter().map(weights).map(Evaluator::new).map(Arc::new));
        let engine = |()| {
            let mut engine = Engine::new();
            evaluators.iter().for_each(|evaluator| engine.set_evaluator(Arc::clone(evaluator)));
            engine
        };
        let bar = progress_bar(0, self.pairs);
        for first in (0..self.pairs).step_by(BATCH as usize) {
            let batch = first..(first + BATCH).min(self.pairs);
            let pulls: Result<Vec<Vec<f64>>> = batch
                .into_par_iter()
                .map_init(|| [(); 2].map(engine), |engines, pair| self.pull(engines, &point, pair))
                .collect();
            let rate = self.rate / (1.0 + 2.0 * first as f64 / self.pairs as f64);
            for pull in pulls? {
                for ((tunable, value), pull) in point.iter_mut().zip(pull) {
                    *value = clamp(tunable, *value + rate * pull);
                }
                bar.inc(1);
            }
            if bar.position().is_multiple_of(PAIRS_BETWEEN_NOTES) {
                let values =
                    point.iter().map(|(tunable, value)| format!("{}={value:.0}", tunable.name));
                let line =
                    format!("after {} pairs: {}", bar.position(), Vec::from_iter(values).join(","));
                bar.suspend(|| note(&line));
            }
        }
        bar.finish_and_clear();
        Ok(point.into_iter().map(|(tunable, value)| (tunable, value.round() as i32)).collect())
    }

    /// Plays one pair, and returns the nudge of each tunable times the lead of the nudged engine.
    fn pull(
        &self,
        engines: &mut [Engine; 2],
        point: &[(&Tunable, f64)],
        pair: u64,
    ) -> Result<Vec<f64>> {
        let mut rng = rng_for(self.seed, pair);
        let nudges: Vec<f64> = point
            .iter()
            .map(|(tunable, _)| f64::from(if rng.random() { tunable.step } else { -tunable.step }))
            .collect();
        for (engine, sign) in engines.iter_mut().zip([1.0, -1.0]) {
            for (&(tunable, value), nudge) in point.iter().zip(&nudges) {
                engine
                    .params
                    .set(tunable.name, clamp(tunable, value + sign * nudge).round() as i32)?;
            }
        }
        let rule = self.rules[pair as usize % self.rules.len()];
        let opening = OPENING_BALANCE.find(&mut engines[0], &mut rng, rule, self.size);
        let halves: usize = play_pair(engines, &opening, self.nodes).iter().sum();
        let lead = halves as f64 / 2.0 - 1.0;
        Ok(nudges.into_iter().map(|nudge| nudge * lead).collect())
    }
}

fn clamp(tunable: &Tunable, value: f64) -> f64 {
    value.clamp((*tunable.range.start()).into(), (*tunable.range.end()).into())
}
