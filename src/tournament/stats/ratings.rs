//! Ratings for many players: the Bradley-Terry model by maximum likelihood, a draw counting as
//! half a win.

use super::elo::{Estimate, wilson};
use super::results::{ELO_PER_LOGIT, Results, Z95, expected_score};

type Matrix = Vec<Vec<f64>>;

pub struct Ratings {
    /// This is `None` for a player whom no games link to the others, or to an anchor. The interval of
    /// one who has won or lost every game is open at that end.
    pub players: Vec<Option<Estimate>>,
    /// Some players never dropped a point to the rest, so no finite ratings fit, and one drawn game
    /// was added to each pairing between the two groups.
    pub padded: bool,
}

/// Whether each player can be reached from each other along `linked`.
fn reachability(players: usize, linked: impl Fn(usize, usize) -> bool) -> Vec<Vec<bool>> {
    let row = |a: usize| Vec::from_iter((0..players).map(|b| a == b || linked(a, b)));
    let mut reaches = Vec::from_iter((0..players).map(row));
    for between in 0..players {
        let onward = reaches[between].clone();
        for row in reaches.iter_mut().filter(|row| row[between]) {
            row.iter_mut().zip(&onward).for_each(|(reached, onward)| *reached |= onward);
        }
    }
    reaches
}

impl Ratings {
    /// `results[a][b]` is from the side of player `a`. The players that have an anchor keep it as
    /// their rating. If none has, the ratings are relative to their mean.
    pub fn fit(results: &[Vec<Results>], anchors: &[Option<f64>]) -> Ratings {
        let everyone = results.len();
        let mut ratings = Ratings { players: vec![None; everyone], padded: false };
        let has_played =
            |&player: &usize| results[player].iter().any(|results| results.count() > 0);
        let anchor = anchors.iter().position(Option::is_some);
        let Some(first) = anchor.or((0..everyone).find(has_played)) else { return ratings };

        let are_anchors = |a: usize, b: usize| anchors[a].is_some() && anchors[b].is_some();
        let met = reachability(everyone, |a, b| are_anchors(a, b) || results[a][b].count() > 0);
        let scored =
            reachability(everyone, |a, b| are_anchors(a, b) || results[a][b].points() > 0.0);
        let rated = Vec::from_iter((0..everyone).filter(|&player| met[first][player]));
        let mut with_padding = |a: usize, b: usize| {
            let mut results = results[a][b];
            if results.count() > 0 && !(scored[a][b] && scored[b][a]) {
                results.add(1, None);
                ratings.padded = true;
            }
            results
        };
        let table = Vec::from_iter(
            rated.iter().map(|&a| Vec::from_iter(rated.iter().map(|&b| with_padding(a, b)))),
        );
        let estimates =
            maximise(&table, &Vec::from_iter(rated.iter().map(|&player| anchors[player])));
        for (&player, &estimate) in rated.iter().zip(&estimates) {
            let opponents = rated.iter().zip(&estimates);
            let games = opponents.map(|(&other, rating)| (rating.elo, results[player][other]));
            let bound =
                anchors[player].is_none().then(|| bound_of_sweep(estimate.elo, games.collect()));
            ratings.players[player] = Some(bound.flatten().unwrap_or(estimate));
        }
        ratings
    }
}

/// If a player has won or lost all games against opponents of these ratings, its rating has a bound on
/// one side only. That is the rating at which its score would be the limit of Wilson's interval.
fn bound_of_sweep(elo: f64, games: Vec<(f64, Results)>) -> Option<Estimate> {
    let total: Results = games.iter().map(|&(_, results)| results).sum();
    let score = total.score().filter(|&score| score == 0.0 || score == 1.0)?;
    let (low, high) = wilson(score, total.count().div_ceil(2) as f64);
    let points = total.count() as f64 * if score == 1.0 { low } else { high };
    let (mut below, mut above) = (elo - 5000.0, elo + 5000.0);
    for _ in 0..40 {
        let middle = f64::midpoint(below, above);
        let expected = |(other, results): &(f64, Results)| {
            results.count() as f64 * expected_score(middle - other)
        };
        (below, above) = if games.iter().map(expected).sum::<f64>() < points {
            (middle, above)
        } else {
            (below, middle)
        };
    }
    Some(match score == 1.0 {
        true => Estimate { elo, low: below, high: f64::INFINITY },
        false => Estimate { elo, low: f64::NEG_INFINITY, high: above },
    })
}

fn maximise(table: &[Vec<Results>], anchors: &[Option<f64>]) -> Vec<Estimate> {
    let players = 0..table.len();
    let given = Vec::from_iter(anchors.iter().flatten());
    let start = given.iter().copied().sum::<f64>() / given.len().max(1) as f64;
    let mut elos = Vec::from_iter(anchors.iter().map(|anchor| anchor.unwrap_or(start)));
    let mut inverse = Matrix::new();
    for _ in 0..200 {
        // This is Newton's method, with steps kept short enough not to overshoot.
        let expected = |a: usize, b: usize| expected_score(elos[a] - elos[b]);
        inverse = inverse_laplacian(anchors, |a, b| {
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

    // The intervals are sandwich estimates. Each pairing adds the observed spread of its pairs, and
    // one more pair of the greatest spread. Where too little is observed, all its pairs have the greatest.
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

/// The inverse of a connected graph's Laplacian. With anchors it is that of the other players, and the
/// anchors' rows and columns are zero. Without any, it is the inverse on vectors that sum to zero.
fn inverse_laplacian(anchors: &[Option<f64>], weight: impl Fn(usize, usize) -> f64) -> Matrix {
    let size = anchors.len();
    // Adding one to every entry makes the matrix invertible, and changes nothing for such vectors.
    let shift = f64::from(anchors.iter().all(Option::is_none));
    let entry = |a: usize, b: usize| match anchors[a].or(anchors[b]) {
        Some(_) => 0.0,
        None if a == b => shift + (0..size).map(|c| weight(a, c)).sum::<f64>(),
        None => shift - weight(a, b),
    };
    let mut matrix: Matrix = (0..size).map(|a| (0..size).map(|b| entry(a, b)).collect()).collect();
    for pivot in (0..size).filter(|&pivot| anchors[pivot].is_none()) {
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
