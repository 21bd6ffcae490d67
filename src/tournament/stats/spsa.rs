//! Simultaneous perturbation (SPSA): nudge every parameter at random, play the two directions against
//! each other, and move towards the winner. `fivefold tune` and `fivefold train tune` both use it.

use std::ops::RangeInclusive;

use rand::prelude::*;

#[derive(Clone, Debug)]
pub struct Dimension {
    pub range: RangeInclusive<f64>,
    /// How far each side is nudged from the current point.
    pub step: f64,
}

/// One pair of games to play.
pub struct Trial {
    nudges: Vec<f64>,
    /// The values of the two sides, which lie on either side of the current point.
    pub sides: [Vec<f64>; 2],
}

pub struct Spsa {
    dimensions: Vec<Dimension>,
    pairs: u64,
    /// How many steps a parameter moves when a pair is won, at the start. It falls to a third.
    rate: f64,
    /// The start, and then the point after each pair.
    path: Vec<Vec<f64>>,
}

impl Spsa {
    pub fn new(dimensions: Vec<Dimension>, start: Vec<f64>, pairs: u64, rate: f64) -> Spsa {
        Spsa { dimensions, pairs, rate, path: vec![start] }
    }

    pub fn path(&self) -> &[Vec<f64>] {
        &self.path
    }

    pub fn point(&self) -> &[f64] {
        &self.path[self.path.len() - 1]
    }

    pub fn pairs_played(&self) -> u64 {
        self.path.len() as u64 - 1
    }

    pub fn trial(&self, rng: &mut impl Rng) -> Trial {
        let nudge =
            |dimension: &Dimension| if rng.random() { dimension.step } else { -dimension.step };
        let nudges = Vec::from_iter(self.dimensions.iter().map(nudge));
        Trial { sides: [1.0, -1.0].map(|sign| self.moved(&nudges, sign)), nudges }
    }

    /// `lead` is by how much the trial's first side won, from -1 to 1. Several trials may be under way
    /// at once, and end in any order.
    pub fn learn(&mut self, trial: &Trial, lead: f64) {
        let rate = self.rate / (1.0 + 2.0 * self.pairs_played() as f64 / self.pairs as f64);
        self.path.push(self.moved(&trial.nudges, rate * lead));
    }

    /// Adds the point that a pair of an earlier run led to.
    pub fn resume_at(&mut self, point: Vec<f64>) {
        self.path.push(point);
    }

    /// The mean of the second half of the path, since luck keeps each single point off the peak.
    pub fn result(&self) -> Vec<f64> {
        let half = &self.path[self.path.len() / 2..];
        let mean =
            |index: usize| half.iter().map(|point| point[index]).sum::<f64>() / half.len() as f64;
        (0..self.dimensions.len()).map(mean).collect()
    }

    /// The current point plus `nudges` times `factor`, kept within each range.
    fn moved(&self, nudges: &[f64], factor: f64) -> Vec<f64> {
        let parts = self.dimensions.iter().zip(self.point()).zip(nudges);
        let moved = parts.map(|((Dimension { range, .. }, value), nudge)| {
            (value + factor * nudge).clamp(*range.start(), *range.end())
        });
        moved.collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_climbs_a_known_slope_through_noise() {
        let dimensions = [10.0, 0.5].map(|step| Dimension { range: 0.0..=300.0, step });
        // One peak lies four steps above its start, and the other two steps below.
        let steps_off =
            |values: &[f64]| (values[0] - 90.0).abs() / 10.0 + (values[1] - 199.0).abs() / 0.5;
        let mut spsa = Spsa::new(dimensions.into(), vec![50.0, 200.0], 3000, 0.04);
        let mut rng = StdRng::seed_from_u64(1);
        for _ in 0..3000 {
            let trial = spsa.trial(&mut rng);
            let chance = 0.5 + (steps_off(&trial.sides[1]) - steps_off(&trial.sides[0])) / 20.0;
            spsa.learn(&trial, if rng.random_bool(chance) { 1.0 } else { -1.0 });
        }
        assert!(steps_off(&spsa.result()) < 1.5, "{:?}", spsa.result());
    }
}
