//! How far an evaluator's static values and move scores are from the labels of a test set.

use anyhow::{Result, ensure};
use rayon::prelude::*;

use super::loss::Loss;
use super::network::{NetworkSample, integer_logits};
use super::positions::extract;
use crate::eval::{Evaluator, Weights};
use crate::self_play::{PlayedGame, SelfPlaySettings};

/// The factors that are tried on all values together, in twentieths.
const SCALES: std::ops::RangeInclusive<u8> = 5..=60;
/// A 95% interval reaches this many standard errors to each side.
const STANDARD_ERRORS: f64 = 1.96;

/// One evaluator's error in each position, in nats.
pub struct TestErrors {
    /// The Kullback-Leibler divergence of the value's win chance from the label's.
    pub values: Vec<f64>,
    /// Minus the logarithm of the share that the move scores give to the label's move.
    pub moves: Vec<f64>,
}

impl TestErrors {
    /// Positions that tactics settle are left out, and they are the same ones for all weights.
    pub fn of(
        weights: Weights,
        settings: &SelfPlaySettings,
        labelled: &[PlayedGame],
    ) -> Result<TestErrors> {
        let evaluator = Evaluator::new(weights);
        let samples: Result<Vec<Vec<NetworkSample>>> =
            labelled.par_iter().map(|game| extract(settings, game, &evaluator, 0.0)).collect();
        let samples = samples?.concat();
        ensure!(samples.len() >= 2, "it has too few positions that tactics do not settle");
        let (values, moves): (Vec<f32>, Vec<Vec<f32>>) =
            samples.par_iter().map(|sample| integer_logits(&evaluator, sample)).unzip();

        // Multiplying every value by one factor hardly changes play, so the best factor is used.
        let errors_at = |twentieths: u8| {
            let scale = f32::from(twentieths) / 20.0;
            let pairs = values.iter().zip(&samples);
            Vec::from_iter(pairs.map(|(value, sample)| divergence(value * scale, sample.target)))
        };
        let values = SCALES.map(errors_at).min_by(|a, b| mean(a).total_cmp(&mean(b)));
        let moves = moves.into_iter().filter(|logits| !logits.is_empty()).map(|mut logits| {
            let mut loss = Loss::default();
            loss.judge_moves(&mut logits);
            loss.policy()
        });
        Ok(TestErrors { values: values.expect("there are scales"), moves: moves.collect() })
    }
}

fn divergence(logit: f32, target: f32) -> f64 {
    let mut cross_entropy = Loss::default();
    cross_entropy.judge_value(logit, target);
    let chances = [target, 1.0 - target].map(f64::from).into_iter().filter(|&chance| chance > 0.0);
    cross_entropy.value() + chances.map(|chance| chance * chance.ln()).sum::<f64>()
}

pub fn mean(errors: &[f64]) -> f64 {
    errors.iter().sum::<f64>() / errors.len().max(1) as f64
}

/// The mean of `errors` less `baseline`, position by position, and half the width of its 95% interval.
pub fn paired_difference(errors: &[f64], baseline: &[f64]) -> (f64, f64) {
    let differences = Vec::from_iter(errors.iter().zip(baseline).map(|(own, base)| own - base));
    let (centre, count) = (mean(&differences), differences.len().max(2) as f64);
    let squares: f64 = differences.iter().map(|difference| (difference - centre).powi(2)).sum();
    (centre, STANDARD_ERRORS * (squares / (count - 1.0) / count).sqrt())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_that_equals_its_label_has_no_error() {
        assert!(divergence(3_f32.ln(), 0.75).abs() < 1e-6);
        assert!((divergence(0.0, 1.0) - 2_f64.ln()).abs() < 1e-6);
    }

    #[test]
    fn what_two_evaluators_share_does_not_widen_the_interval() {
        assert_eq!(paired_difference(&[1.5, 9.5, 4.5], &[1.0, 9.0, 4.0]), (0.5, 0.0));
        assert_eq!(paired_difference(&[2.0, 9.0], &[1.0, 10.0]), (0.0, STANDARD_ERRORS));
    }
}
