//! One side's results, counted by games and by pairs, and the logistic scale that turns them into Elo.

/// Standard deviations either side of a 95% interval.
pub const Z95: f64 = 1.959_964;
/// With fewer pairs, their observed spread is not to be trusted.
const ENOUGH_PAIRS: f64 = 10.0;
pub const ELO_PER_LOGIT: f64 = 400.0 / std::f64::consts::LN_10;

pub fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + (-elo / ELO_PER_LOGIT).exp())
}

/// One side's results, counted by the half points that it scored.
#[derive(Clone, Copy, Debug, Default)]
pub struct Results {
    /// Losses, draws and wins.
    pub games: [u64; 3],
    pub pairs: [u64; 5],
    /// Games whose partner is not played yet.
    singles: [u64; 3],
}

impl Results {
    /// `partner` is the result of the pair's other game, if that was added before.
    pub fn add(&mut self, halves: usize, partner: Option<usize>) {
        self.games[halves] += 1;
        match partner {
            None => self.singles[halves] += 1,
            Some(partner) => {
                self.singles[partner] = self.singles[partner].saturating_sub(1);
                self.pairs[halves + partner] += 1;
            }
        }
    }

    pub fn count(&self) -> u64 {
        self.games.iter().sum()
    }

    pub fn points(&self) -> f64 {
        self.games[1] as f64 / 2.0 + self.games[2] as f64
    }

    pub fn score(&self) -> Option<f64> {
        (self.count() > 0).then(|| self.points() / self.count() as f64)
    }

    /// Whether there are enough pairs, and differences among them, to go by their spread.
    pub(super) fn shows_spread(&self) -> bool {
        self.count() as f64 / 2.0 >= ENOUGH_PAIRS
            && self.score().is_some_and(|score| self.squared_residuals(score) > 0.0)
    }

    /// The sum of the squared residuals in points, over pairs and single games, if each game is expected to give `expected`.
    pub(super) fn squared_residuals(&self, expected: f64) -> f64 {
        let sum = |counts: &[u64], games: f64| -> f64 {
            (0..)
                .zip(counts)
                .map(|(halves, &count)| {
                    count as f64 * (f64::from(halves) / 2.0 - games * expected).powi(2)
                })
                .sum()
        };
        sum(&self.pairs, 2.0) + sum(&self.singles, 1.0)
    }
}

impl std::iter::Sum for Results {
    fn sum<I: Iterator<Item = Results>>(all: I) -> Results {
        fn add<const N: usize>(a: [u64; N], b: [u64; N]) -> [u64; N] {
            std::array::from_fn(|i| a[i] + b[i])
        }
        all.fold(Results::default(), |a, b| Results {
            games: add(a.games, b.games),
            pairs: add(a.pairs, b.pairs),
            singles: add(a.singles, b.singles),
        })
    }
}
