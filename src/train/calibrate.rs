//! How scores turn into results, measured on the games of a tournament between copies of the engine.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::engine::{Score, logistic};
use crate::game::{Colour, Rule};
use crate::job::table::TextTable;
use crate::tournament::read_journal;

const BINS: usize = 5;

pub struct Calibration {
    rule: Rule,
    games: usize,
    /// Each unproven score, with the mover's result.
    samples: Vec<(i32, f64)>,
}

impl Calibration {
    pub fn load(journals: &[PathBuf]) -> Result<Calibration> {
        let (mut rule, mut games, mut samples) = (None, 0, Vec::new());
        for journal in journals {
            read_journal(journal, |entry| {
                ensure!(
                    *rule.get_or_insert(entry.tournament.terms.rule) == entry.tournament.terms.rule,
                    "the games are not all of one rule"
                );
                games += 1;
                for (stones, eval) in (entry.opening.0.len()..).zip(&entry.evals) {
                    let result = entry
                        .result
                        .winner()
                        .map_or(0.5, |winner| f64::from(winner == Colour::after(stones)));
                    samples.extend(
                        eval.as_ref()
                            .and_then(|eval| eval.parse().ok())
                            .map(|points| (points, result)),
                    );
                }
                Ok(())
            })?;
        }
        ensure!(!samples.is_empty(), "the journals hold no evaluations");
        Ok(Calibration { rule: rule.unwrap_or_default(), games, samples })
    }

    /// The points for odds of e to 1 under which the results are most likely.
    fn best_scale(&self) -> f64 {
        let loss = |scale: f64| -> f64 {
            let surprise = |&(points, result): &(i32, f64)| {
                let chance = logistic(f64::from(points) / scale).clamp(1e-6, 1.0 - 1e-6);
                -result * chance.ln() - (1.0 - result) * (1.0 - chance).ln()
            };
            self.samples.iter().map(surprise).sum()
        };
        let scales = (5..=150).map(|tens| f64::from(10 * tens)).map(|scale| (loss(scale), scale));
        scales.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0.0, |(_, scale)| scale)
    }

    /// The best scale, and how the built-in win chance fares.
    pub fn text(&self) -> String {
        let mut bins = [(0_u32, 0.0, 0.0); BINS];
        for &(points, result) in &self.samples {
            let chance = Score(points).win_chance(self.rule);
            let (count, claimed, scored) =
                &mut bins[((chance * BINS as f64) as usize).min(BINS - 1)];
            (*count, *claimed, *scored) = (*count + 1, *claimed + chance, *scored + result);
        }
        let mut table = TextTable::new(["Positions", "Win chance", "Result"], &[]);
        for (count, claimed, scored) in bins.into_iter().filter(|bin| bin.0 > 0) {
            let mean = |sum: f64| format!("{:.1}%", 100.0 * sum / f64::from(count));
            table.push([count.to_string(), mean(claimed), mean(scored)]);
        }
        let (Calibration { rule, games, .. }, scale) = (self, self.best_scale());
        format!("{games} games of {rule}: odds of e to 1 at {scale} points\n{}", table.text())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_recovers_the_scale_that_made_the_results() {
        let samples =
            (-500..500).map(|points| (points, logistic(f64::from(points) / 330.0))).collect();
        assert_eq!(Calibration { rule: Rule::Caro, games: 0, samples }.best_scale(), 330.0);
    }
}
