//! Simultaneous perturbation: nudge every tunable at random, play the two directions against each
//! other, and move towards the winner.

use rand::prelude::*;
use rayon::prelude::*;

use super::selfplay::rng_for;
use crate::engine::Tunable;

/// Pairs played from one point before it moves.
pub const BATCH: u64 = 32;

pub struct Spsa<'a> {
    pub tunables: &'a [&'static Tunable],
    /// Their values at the start.
    pub start: Vec<i32>,
    pub pairs: u64,
    pub seed: u64,
    /// How many steps a tunable moves when a pair is won, at the start. It falls to a third.
    pub rate: f64,
}

/// One pair of games to play.
pub struct Trial {
    pub number: u64,
    pub rng: StdRng,
    /// The two sides' values of the tunables.
    pub values: [Vec<i32>; 2],
}

impl Spsa<'_> {
    /// `play` gives the first side's lead, from -1 to 1, and `on_batch` is told how many pairs are
    /// done and where they have led. The result is the mean of the second half of the way, since
    /// luck keeps each point off the peak.
    pub fn run(
        &self,
        play: impl Fn(Trial) -> f64 + Sync,
        mut on_batch: impl FnMut(u64, &[i32]),
    ) -> Vec<i32> {
        let mut point = Vec::from_iter(self.start.iter().copied().map(f64::from));
        let (mut mean, mut counted) = (point.clone(), 0.0);
        for first in (0..self.pairs).step_by(BATCH as usize) {
            let end = (first + BATCH).min(self.pairs);
            let pull = |number| {
                let mut rng = rng_for(self.seed, number);
                let nudge =
                    |tunable: &&Tunable| if rng.random() { tunable.step } else { -tunable.step };
                let nudges = Vec::from_iter(self.tunables.iter().map(nudge).map(f64::from));
                let values = [1.0, -1.0].map(|sign| rounded(&self.moved(&point, &nudges, sign)));
                (play(Trial { number, rng, values }), nudges)
            };
            let pulls: Vec<_> = (first..end).into_par_iter().map(pull).collect();
            let rate = self.rate / (1.0 + 2.0 * first as f64 / self.pairs as f64);
            for (lead, nudges) in pulls {
                point = self.moved(&point, &nudges, rate * lead);
            }
            if 2 * end > self.pairs {
                counted += 1.0;
                mean.iter_mut()
                    .zip(&point)
                    .for_each(|(mean, value)| *mean += (value - *mean) / counted);
            }
            on_batch(end, &rounded(&point));
        }
        rounded(&mean)
    }

    /// `point` plus `nudges` times `factor`, within each tunable's range.
    fn moved(&self, point: &[f64], nudges: &[f64], factor: f64) -> Vec<f64> {
        let moved = self.tunables.iter().zip(point).zip(nudges).map(|((tunable, value), nudge)| {
            (value + factor * nudge)
                .clamp((*tunable.range.start()).into(), (*tunable.range.end()).into())
        });
        moved.collect()
    }
}

fn rounded(point: &[f64]) -> Vec<i32> {
    point.iter().map(|value| value.round() as i32).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_climbs_a_known_slope_through_noise() {
        let tunables = ["razor_margin", "skip_depth"].map(|name| Tunable::called(name).unwrap());
        let start = [50, 200];
        // One peak lies above its start, and one below.
        let peaks = [start[0] + 4 * tunables[0].step, start[1] - 2 * tunables[1].step];
        let steps_off = |values: &[i32]| -> f64 {
            (0..2)
                .map(|i| f64::from((values[i] - peaks[i]).abs()) / f64::from(tunables[i].step))
                .sum()
        };
        let play = |Trial { mut rng, values: [first, second], .. }| {
            let chance = 0.5 + (steps_off(&second) - steps_off(&first)) / 20.0;
            if rng.random_bool(chance) { 1.0 } else { -1.0 }
        };
        let found =
            Spsa { tunables: &tunables, start: start.into(), pairs: 3000, seed: 1, rate: 0.04 }
                .run(play, |_, _| ());
        assert!(steps_off(&found) < 1.5, "{found:?} for {peaks:?}");
    }
}
