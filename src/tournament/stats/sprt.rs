//! The generalised sequential probability ratio test on pairs of games, in logistic Elo.

use std::str::FromStr;

use anyhow::{Context, Error, Result, ensure};
use serde::{Deserialize, Serialize};

use super::results::expected_score;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
    /// The chance of accepting `elo1` when `elo0` is true.
    #[serde(default = "default_error_rate")]
    pub alpha: f64,
    /// The chance of accepting `elo0` when `elo1` is true.
    #[serde(default = "default_error_rate")]
    pub beta: f64,
}

fn default_error_rate() -> f64 {
    0.05
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    H0,
    H1,
}

impl FromStr for Sprt {
    type Err = Error;

    fn from_str(text: &str) -> Result<Sprt> {
        let elos = text
            .split_once(',')
            .and_then(|(elo0, elo1)| elo0.trim().parse().ok().zip(elo1.trim().parse().ok()));
        let (elo0, elo1) = elos.context("expected two Elo differences, such as 0,10")?;
        Ok(Sprt { elo0, elo1, alpha: default_error_rate(), beta: default_error_rate() })
    }
}

impl Sprt {
    pub fn check(&self) -> Result<()> {
        ensure!(
            -1000.0 <= self.elo0 && self.elo0 < self.elo1 && self.elo1 <= 1000.0,
            "sprt needs elo0 below elo1, both within 1000 of 0"
        );
        ensure!(
            [self.alpha, self.beta].iter().all(|&rate| 0.0 < rate && rate < 0.5),
            "sprt needs alpha and beta between 0 and 0.5"
        );
        Ok(())
    }

    pub fn bounds(&self) -> [f64; 2] {
        [(self.beta / (1.0 - self.alpha)).ln(), ((1.0 - self.beta) / self.alpha).ln()]
    }

    /// The log-likelihood ratio, from the counts of pairs that scored 0 to 4 half points.
    pub fn llr(&self, pairs: [u64; 5]) -> f64 {
        // An outcome that has not been seen gets a tiny count, or no distribution might have the tested mean.
        let counts = pairs.map(|count| (count as f64).max(1e-3));
        log_likelihood(counts, expected_score(self.elo1))
            - log_likelihood(counts, expected_score(self.elo0))
    }

    /// How many pairs it takes in all, if the ratio goes on as it has so far.
    pub fn expected_pairs(&self, pairs: [u64; 5]) -> f64 {
        let (llr, [lower, upper]) = (self.llr(pairs), self.bounds());
        // A ratio near zero would predict an endless test, so it counts as a fifth of the way to a bound.
        let share = (llr / if llr < 0.0 { lower } else { upper }).max(0.2);
        pairs.iter().sum::<u64>() as f64 / share
    }

    pub fn decide(&self, pairs: [u64; 5]) -> Option<Decision> {
        let (llr, [lower, upper]) = (self.llr(pairs), self.bounds());
        (llr <= lower).then_some(Decision::H0).or((llr >= upper).then_some(Decision::H1))
    }
}

/// The log-likelihood of the likeliest distribution that has this mean, up to a term that depends only on the counts.
/// Its probabilities are the observed ones divided by `1 + slope * deviation`, for the one slope
/// that gives the mean, which bisection finds.
fn log_likelihood(counts: [f64; 5], mean: f64) -> f64 {
    let outcomes =
        || (0..).zip(counts).map(|(halves, count)| (f64::from(halves) / 4.0 - mean, count));
    let (mut low, mut high) = (-1.0 / (1.0 - mean), 1.0 / mean);
    for _ in 0..48 {
        let slope = f64::midpoint(low, high);
        let excess: f64 = outcomes()
            .map(|(deviation, count)| count * deviation / (1.0 + slope * deviation))
            .sum();
        (low, high) = if excess > 0.0 { (slope, high) } else { (low, slope) };
    }
    -outcomes()
        .map(|(deviation, count)| count * (f64::midpoint(low, high) * deviation).ln_1p())
        .sum::<f64>()
}
