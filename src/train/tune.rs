//! Tunes the search by games of the engine against itself.

use std::sync::Arc;

use anyhow::Result;
use rand::rngs::StdRng;
use rayon::prelude::*;

use super::game_pair::{Allowance, MATCH_BALANCE, play_pair};
use super::seeds::rng_for;
use crate::engine::{Engine, Overrides, Params, Tunable};
use crate::eval::{Evaluator, Weights};
use crate::game::{Rule, Size};
use crate::job::progress::{note, progress_bar};
use crate::tournament::stats::spsa::{Dimension, Spsa};

/// So many pairs are played from one point before it moves, which makes the result the same on any number of cores.
const BATCH: u64 = 32;
/// The point is noted this often, so that a run that is stopped is not lost.
const PAIRS_BETWEEN_NOTES: u64 = 8 * BATCH;

pub struct Tuning {
    /// Taken in turn, pair by pair.
    pub rules: Vec<Rule>,
    pub size: Size,
    pub allowance: Allowance,
    pub pairs: u64,
    pub seed: u64,
    /// How many steps a tunable moves when a pair is won, at the start. It falls to a third.
    pub rate: f64,
    pub weights: Option<Weights>,
    /// Where the tunables start, and where those that are not tuned stay. Any other that is tuned
    /// starts from its value under the first rule.
    pub start: Overrides,
}

impl Tuning {
    /// Tunes `names`, or those that its games can judge if there are none. Returns a line for each, under the name given.
    pub fn run(&self, names: &[String]) -> Result<String> {
        let mut names = Vec::from_iter(names.iter().map(String::as_str));
        if names.is_empty() {
            // At fixed nodes the network costs nothing, so when to skip it takes timed games.
            let all = Params::TUNABLES.iter().map(|tunable| tunable.name);
            let has_clock = matches!(self.allowance, Allowance::Game(_));
            names.extend(all.filter(|name| {
                !name.starts_with("network_") && name.starts_with("clock_") == has_clock
            }));
        }
        let tunables: Vec<_> =
            names.iter().map(|name| Tunable::called(name)).collect::<Result<_>>()?;
        let weights = |&rule: &Rule| {
            let given = self.weights.clone().filter(|weights| weights.rule() == rule);
            given.unwrap_or_else(|| Weights::embedded(rule, self.size))
        };
        let evaluators =
            Vec::from_iter(self.rules.iter().map(weights).map(Evaluator::new).map(Arc::new));

        let bar = progress_bar(0, self.pairs);
        let dimension = |tunable: &&Tunable| Dimension {
            range: f64::from(*tunable.range.start())..=f64::from(*tunable.range.end()),
            step: tunable.step.into(),
        };
        let before = self.start.params(self.rules[0], self.size);
        let start = tunables.iter().map(|tunable| f64::from(tunable.value_in(&before))).collect();
        let mut spsa =
            Spsa::new(tunables.iter().map(dimension).collect(), start, self.pairs, self.rate);
        for first in (0..self.pairs).step_by(BATCH as usize) {
            let done = (first + BATCH).min(self.pairs);
            let play = |number: u64| {
                let mut rng = rng_for(self.seed, number);
                let trial = spsa.trial(&mut rng);
                let evaluator = &evaluators[number as usize % evaluators.len()];
                (self.play(evaluator, &names, &trial.sides, &mut rng), trial)
            };
            let played: Vec<_> = (first..done).into_par_iter().map(play).collect();
            played.iter().for_each(|(lead, trial)| spsa.learn(trial, *lead));
            bar.set_position(done);
            if done.is_multiple_of(PAIRS_BETWEEN_NOTES) {
                let values = names
                    .iter()
                    .zip(rounded(spsa.point()))
                    .map(|(name, value)| format!("{name}={value}"));
                let line = format!("after {done} pairs: {}", Vec::from_iter(values).join(","));
                bar.suspend(|| note(&line));
            }
        }
        let tuned = rounded(&spsa.result());
        bar.finish_and_clear();
        let line = |((name, tunable), value): ((&str, &Tunable), i32)| {
            format!("{name} = {value}  # was {}\n", tunable.value_in(&before))
        };
        Ok(names.into_iter().zip(tunables).zip(tuned).map(line).collect())
    }

    /// The first side's lead in one pair of games.
    fn play(
        &self,
        evaluator: &Arc<Evaluator>,
        names: &[&str],
        sides: &[Vec<f64>; 2],
        rng: &mut StdRng,
    ) -> f64 {
        let mut engines = sides.each_ref().map(|values| {
            let mut engine = Engine::with_evaluator(evaluator);
            engine.overrides = self.start.clone();
            for (name, value) in names.iter().zip(rounded(values)) {
                engine.overrides.set(name, value).expect("the tuner keeps to each range");
            }
            engine
        });
        let opening = MATCH_BALANCE.find(&mut engines[0], rng, evaluator.rule(), self.size);
        let halves: usize = play_pair(&mut engines, &opening, [self.allowance; 2]).iter().sum();
        halves as f64 / 2.0 - 1.0
    }
}

fn rounded(point: &[f64]) -> Vec<i32> {
    point.iter().map(|value| value.round() as i32).collect()
}
