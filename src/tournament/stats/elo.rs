//! The Elo difference of one pairing.

use std::fmt;

use super::results::{ELO_PER_LOGIT, Results, Z95};

/// Elo with its 95% interval. A perfect score makes some of these infinite.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    pub elo: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    /// `None` if there are no games.
    pub fn of(results: &Results) -> Option<Estimate> {
        let score = results.score()?;
        let games = results.count() as f64;
        let margin = Z95 * results.squared_residuals(score).sqrt() / games;
        let is_normal = results.shows_spread() && margin < score.min(1.0 - score);
        let (low, high) = if is_normal {
            (score - margin, score + margin)
        } else {
            wilson(score, (games / 2.0).ceil())
        };
        let elo = |score: f64| ELO_PER_LOGIT * (score / (1.0 - score)).ln();
        Some(Estimate { elo: elo(score), low: elo(low), high: elo(high) })
    }
}

/// Wilson's interval, which takes each pair to be as uncertain as its mean allows.
pub fn wilson(score: f64, pairs: f64) -> (f64, f64) {
    let pull = Z95 * Z95 / pairs;
    let low = |score: f64| {
        2.0 * score * score
            / (2.0 * score + pull + (pull * (pull + 4.0 * score * (1.0 - score))).sqrt())
    };
    (low(score), 1.0 - low(1.0 - score))
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [elo, low, high] = [self.elo, self.low, self.high].map(|elo| elo.round() as i64);
        match (self.low.is_finite(), self.high.is_finite()) {
            (true, true) => write!(f, "{elo:+} [{low:+}, {high:+}]"),
            (true, false) => write!(f, "above {low:+}"),
            (false, _) => write!(f, "below {high:+}"),
        }
    }
}
