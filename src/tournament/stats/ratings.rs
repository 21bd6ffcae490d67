//! Ratings for many players: the Bradley-Terry model by maximum likelihood, a draw counting as
//! half a win.

use super::{ELO_PER_LOGIT, Estimate, Results, Z95, expected_score};

type Matrix = Vec<Vec<f64>>;

pub struct Ratings {
    /// Relative to the mean of the rated players or, of two, to each other. `None` for one whom no games link to the rest.
    pub players: Vec<Option<Estimate>>,
    /// Some players never dropped a point to the rest, so no finite ratings fit, and one drawn game
    /// was added to each pairing.
    pub padded: bool,
}

/// Those that can be reached from `start` along `linked`, in order.
fn reachable(start: usize, players: usize, linked: impl Fn(usize, usize) -> bool) -> Vec<usize> {
    let mut found = vec![start];
    let mut next = 0;
    while let Some(&from) = found.get(next) {
        let more: Vec<usize> =
            (0..players).filter(|to| linked(from, *to) && !found.contains(to)).collect();
        found.extend(more);
        next += 1;
    }
    found.sort_unstable();
    found
}

impl Ratings {
    /// `results[a][b]` is from the side of player `a`.
    pub fn fit(results: &[Vec<Results>]) -> Ratings {
        let everyone = results.len();
        let mut ratings = Ratings { players: vec![None; everyone], padded: false };
        let Some(first) =
            results.iter().position(|row| row.iter().any(|results| results.count() > 0))
        else {
            return ratings;
        };
        let rated = reachable(first, everyone, |a, b| results[a][b].count() > 0);
        if let [_, _] = results {
            ratings.players = vec![Estimate::of(&results[0][1]), Estimate::of(&results[1][0])];
            return ratings;
        }
        ratings.padded = reachable(first, everyone, |a, b| results[a][b].points() > 0.0) != rated
            || reachable(first, everyone, |a, b| results[b][a].points() > 0.0) != rated;

        let with_padding = |mut results: Results| {
            if ratings.padded && results.count() > 0 {
                results.add(1, None);
            }
            results
        };
        let table: Vec<Vec<Results>> = rated
            .iter()
            .map(|&a| rated.iter().map(|&b| with_padding(results[a][b])).collect())
            .collect();
        for (&player, estimate) in rated.iter().zip(maximise(&table)) {
            ratings.players[player] = Some(estimate);
        }
        ratings
    }
}

fn maximise(table: &[Vec<Results>]) -> Vec<Estimate> {
    let players = 0..table.len();
    let mut elos = vec![0.0; table.len()];
    let mut inverse = Matrix::new();
    for _ in 0..100 {
        // Newton's method, with steps kept short enough not to overshoot.
        let expected = |a: usize, b: usize| expected_score(elos[a] - elos[b]);
        inverse = centred_inverse(table.len(), |a, b| {
            table[a][b].count() as f64 * expected(a, b) * expected(b, a)
        });
        let surplus = |a: usize| {
            players
                .clone()
                .map(|b| table[a][b].points() - table[a][b].count() as f64 * expected(a, b))
                .sum::<f64>()
        };
        let surpluses: Vec<f64> = players.clone().map(surplus).collect();
        let steps: Vec<f64> = inverse
            .iter()
            .map(|row| row.iter().zip(&surpluses).map(|(x, y)| x * y).sum())
            .collect();
        let longest = steps.iter().fold(0.0_f64, |longest, step| longest.max(step.abs()));
        elos.iter_mut()
            .zip(steps)
            .for_each(|(elo, step)| *elo += ELO_PER_LOGIT * step / longest.max(1.0));
        if longest < 1e-9 {
            break;
        }
    }

    // The sandwich estimate, from the observed spread of each pairing's pairs, and one more pair of
    // the greatest spread. As for a pairing's own interval, all have that where too little is observed.
    let spread = |a: usize, b: usize| {
        let (results, expected) = (&table[a][b], expected_score(elos[a] - elos[b]));
        let (observed, greatest) =
            (results.squared_residuals(expected), 4.0 * expected * (1.0 - expected));
        match results.shows_spread() {
            true => observed + greatest,
            false => observed.max(greatest * results.count().div_ceil(2) as f64),
        }
    };
    let pairings: Vec<_> = players
        .clone()
        .flat_map(|a| (0..a).map(move |b| (a, b)))
        .map(|(a, b)| (a, b, spread(a, b)))
        .collect();
    let estimate = |(&elo, row): (&f64, &Vec<f64>)| {
        let variance: f64 =
            pairings.iter().map(|&(a, b, spread)| (row[a] - row[b]).powi(2) * spread).sum();
        let margin = Z95 * ELO_PER_LOGIT * variance.sqrt();
        Estimate { elo, low: elo - margin, high: elo + margin }
    };
    elos.iter().zip(&inverse).map(estimate).collect()
}

/// The inverse of a connected graph's Laplacian, on vectors that sum to zero.
fn centred_inverse(size: usize, weight: impl Fn(usize, usize) -> f64) -> Matrix {
    // Adding one to every entry makes it positive definite, and changes nothing for such vectors.
    let entry = |a: usize, b: usize| {
        1.0 + if a == b { (0..size).map(|c| weight(a, c)).sum() } else { -weight(a, b) }
    };
    let mut matrix: Matrix = (0..size).map(|a| (0..size).map(|b| entry(a, b)).collect()).collect();
    for pivot in 0..size {
        let scale = 1.0 / std::mem::replace(&mut matrix[pivot][pivot], 1.0);
        matrix[pivot].iter_mut().for_each(|value| *value *= scale);
        let pivot_row = matrix[pivot].clone();
        for (_, row) in matrix.iter_mut().enumerate().filter(|&(index, _)| index != pivot) {
            let factor = std::mem::take(&mut row[pivot]);
            row.iter_mut().zip(&pivot_row).for_each(|(value, above)| *value -= factor * above);
        }
    }
    matrix
}
