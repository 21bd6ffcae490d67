//! The losses that training minimises.

use std::ops::AddAssign;

use crate::engine::logistic;

/// Sums of cross-entropies, in nats.
#[derive(Clone, Copy, Default)]
pub struct Loss {
    values: f64,
    positions: usize,
    moves: f64,
    choices: usize,
}

impl Loss {
    pub fn value(self) -> f64 {
        self.values / self.positions.max(1) as f64
    }

    pub fn policy(self) -> f64 {
        self.moves / self.choices.max(1) as f64
    }

    /// Counts a value, and returns the loss's gradient along it.
    pub fn judge_value(&mut self, logit: f32, target: f32) -> f32 {
        self.values += f64::from(logit.max(0.0) + (-logit.abs()).exp().ln_1p() - target * logit);
        self.positions += 1;
        logistic(logit.into()) as f32 - target
    }

    /// Counts the logits of a position's moves, and turns each into the loss's gradient along it.
    pub fn judge_moves(&mut self, logits: &mut [f32]) {
        /// A move this far below the best gets a gradient of exactly zero, which is work saved.
        const HOPELESS: f32 = -8.0;

        let Some(&chosen) = logits.first() else { return };
        let best =
            logits.iter().fold(chosen, |best, &logit| if logit > best { logit } else { best });
        let mut total = 0.0;
        for logit in logits.iter_mut() {
            *logit = if *logit - best > HOPELESS { (*logit - best).exp() } else { 0.0 };
            total += *logit;
        }
        logits.iter_mut().for_each(|odds| *odds /= total);
        logits[0] -= 1.0;
        self.moves += f64::from(total.ln() + best - chosen);
        self.choices += 1;
    }
}

impl AddAssign for Loss {
    fn add_assign(&mut self, other: Loss) {
        self.values += other.values;
        self.positions += other.positions;
        self.moves += other.moves;
        self.choices += other.choices;
    }
}
