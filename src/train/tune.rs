//! Tunes the search by SPSA: nudge every tunable at random, play the two directions against each
//! other, and move towards the winner.

use anyhow::{Context, Result};
use rand::prelude::*;
use rayon::prelude::*;

use super::selfplay::{OPENING_BALANCE, is_open, rng_for, think};
use crate::batch::progress_bar;
use crate::engine::{Engine, Limits, Params, Tunable};
use crate::game::{Colour, Game, Rule, Size};

/// Pairs played from one point before it moves.
const BATCH: u64 = 16;

pub struct Tuning {
    /// Taken in turn, pair by pair.
    pub rules: Vec<Rule>,
    pub size: Size,
    pub nodes: u64,
    pub pairs: u64,
    pub seed: u64,
    /// How many steps a tunable moves when a pair is won, at the start. It falls to a third.
    pub rate: f64,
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
            Params::TUNABLES.iter().collect()
        } else {
            names.iter().map(find).collect::<Result<_>>()?
        };
        let mut point: Vec<(&Tunable, f64)> =
            tunables.into_iter().map(|tunable| (tunable, tunable.default.into())).collect();

        let bar = progress_bar(0, self.pairs);
        for first in (0..self.pairs).step_by(BATCH as usize) {
            let batch = first..(first + BATCH).min(self.pairs);
            let pulls: Result<Vec<Vec<f64>>> = batch
                .into_par_iter()
                .map_init(
                    || [Engine::new(), Engine::new()],
                    |engines, pair| self.pull(engines, &point, pair),
                )
                .collect();
            let rate = self.rate / (1.0 + 2.0 * first as f64 / self.pairs as f64);
            for pull in pulls? {
                for ((tunable, value), pull) in point.iter_mut().zip(pull) {
                    *value = clamp(tunable, *value + rate * pull);
                }
                bar.inc(1);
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
        let mut lead = 0.0;
        for nudged in Colour::BOTH {
            lead += duel(engines, opening.clone(), self.nodes)
                .map_or(0.0, |winner| if winner == nudged { 0.5 } else { -0.5 });
            engines.swap(0, 1);
        }
        Ok(nudges.into_iter().map(|nudge| nudge * lead).collect())
    }
}

/// The winner, with the first engine as Black. An announced win is real, so the game ends there.
fn duel(engines: &mut [Engine; 2], mut game: Game, nodes: u64) -> Option<Colour> {
    engines.iter_mut().for_each(Engine::new_game);
    while is_open(&game) {
        let colour = game.position().to_move;
        let report = think(&mut engines[colour.index()], &game, Limits::nodes(nodes));
        if report.score.is_win() {
            return Some(colour);
        }
        game.play(report.pv[0]).expect("the engine plays on empty cells");
    }
    game.ending()?.winner()
}

fn clamp(tunable: &Tunable, value: f64) -> f64 {
    value.clamp((*tunable.range.start()).into(), (*tunable.range.end()).into())
}
