//! The statistics against published values, and by simulation.

use rand::prelude::*;

use super::results::expected_score;
use super::*;

fn of_pairs(pairs: [u64; 5]) -> Results {
    let mut results = Results::default();
    for (halves, count) in pairs.into_iter().enumerate() {
        (0..count).for_each(|_| add_pair(&mut results, [halves / 2, halves.div_ceil(2)]));
    }
    results
}

fn add_pair(results: &mut Results, [first, second]: [usize; 2]) {
    results.add(first, None);
    results.add(second, Some(first));
}

/// A pair with a true mean of `elo`, on an opening that leans to one colour, with some draws.
fn simulate_pair(rng: &mut StdRng, elo: f64) -> [usize; 2] {
    let score = expected_score(elo);
    let room = score.min(1.0 - score);
    let lean = rng.random_range(0.0..0.8) * room;
    [lean, -lean].map(|lean| {
        let (roll, half_draws) = (rng.random::<f64>(), 0.2 * room);
        usize::from(roll < score + lean + half_draws)
            + usize::from(roll < score + lean - half_draws)
    })
}

fn table(players: usize, pairings: &[(usize, usize, Vec<[usize; 2]>)]) -> Vec<Vec<Results>> {
    let mut table = vec![vec![Results::default(); players]; players];
    for (a, b, pairs) in pairings {
        for pair in pairs {
            add_pair(&mut table[*a][*b], *pair);
            add_pair(&mut table[*b][*a], pair.map(|halves| 2 - halves));
        }
    }
    table
}

#[test]
fn elo_matches_the_logistic_table_and_a_worked_interval() {
    // 75% is 190.8 Elo. The pairs' deviation is 0.25, so the margin is 1.96 * 0.25 / 10.
    assert_eq!(
        Estimate::of(&of_pairs([0, 0, 50, 0, 50])).unwrap().to_string(),
        "+191 [+148, +240]"
    );
}

#[test]
fn extreme_results_give_bounds_and_never_certainty() {
    assert!(Estimate::of(&Results::default()).is_none());
    // Wilson's 95% lower limits for 1 of 1 and for 10 of 10 are 0.2065 and 0.7225.
    assert_eq!(Estimate::of(&of_pairs([0, 0, 0, 0, 1])).unwrap().to_string(), "above -234");
    assert_eq!(Estimate::of(&of_pairs([10, 0, 0, 0, 0])).unwrap().to_string(), "below -166");
    assert_eq!(Estimate::of(&of_pairs([0, 0, 100, 0, 0])).unwrap().to_string(), "+0 [-68, +68]");
}

#[test]
fn the_likelihood_ratio_matches_published_values() {
    // The logistic pentanomial results that fastchess's test suite publishes.
    for (hypotheses, pairs, llr) in [
        ("0.5,2.5", [223, 9863, 21279, 10037, 246], -3.07),
        ("0,2", [871, 26175, 55983, 26678, 821], -4.98),
    ] {
        let sprt: Sprt = hypotheses.parse().unwrap();
        assert!((sprt.llr(pairs) - llr).abs() < 0.02, "{}", sprt.llr(pairs));
        assert!((sprt.bounds()[1] - 2.944).abs() < 0.001);
    }
}

#[test]
fn the_test_errs_about_as_often_as_it_says() {
    let mut rng = StdRng::seed_from_u64(7);
    let sprt: Sprt = "0,50".parse().unwrap();
    for (elo, wrong) in [(0.0, Decision::H1), (50.0, Decision::H0)] {
        let mut run = || {
            let mut results = Results::default();
            loop {
                add_pair(&mut results, simulate_pair(&mut rng, elo));
                if let Some(decision) = sprt.decide(results.pairs) {
                    break decision;
                }
            }
        };
        let errors = (0..600).filter(|_| run() == wrong).count();
        assert!((12..=42).contains(&errors), "{errors} of 600 at {elo} Elo");
    }
}

#[test]
fn intervals_cover_the_truth_95_times_in_100() {
    let mut rng = StdRng::seed_from_u64(8);
    let truth = [150.0, 30.0, -60.0, -120.0];
    let (mut by_pairing, mut by_rating) = (0, 0);
    for _ in 0..1000 {
        let pairings = [(0, 1), (0, 2), (0, 3), (1, 2), (2, 3)].map(|(a, b)| {
            (a, b, (0..60).map(|_| simulate_pair(&mut rng, truth[a] - truth[b])).collect())
        });
        let table = table(4, &pairings);
        let covers = |estimate: Option<Estimate>, elo| {
            estimate.is_some_and(|e| (e.low..=e.high).contains(&elo))
        };
        by_pairing += usize::from(covers(Estimate::of(&table[0][1]), 120.0));
        by_rating += Ratings::fit(&table, &[None; 4])
            .players
            .into_iter()
            .zip(truth)
            .filter(|&(e, elo)| covers(e, elo))
            .count();
    }
    assert!((925..=975).contains(&by_pairing), "{by_pairing} of 1000");
    assert!((3740..=3900).contains(&by_rating), "{by_rating} of 4000");
}

#[test]
fn ratings_are_exact_on_a_chain_and_finite_on_a_sweep() {
    let three_of_four = vec![[2, 2], [2, 0]];
    let chain = Ratings::fit(
        &table(4, &[(0, 1, three_of_four.clone()), (1, 2, three_of_four)]),
        &[None; 4],
    );
    let elos: Vec<_> =
        chain.players.iter().map(|estimate| estimate.map(|e| e.elo.round())).collect();
    assert_eq!((elos, chain.padded), (vec![Some(191.0), Some(0.0), Some(-191.0), None], false));

    let sweep = Ratings::fit(&table(3, &[(0, 1, vec![[2, 2]; 5000])]), &[None; 3]);
    let [winner, loser] = [0, 1].map(|player| sweep.players[player].unwrap());
    assert!(sweep.padded && winner.elo.is_finite() && winner.high.is_infinite());
    // Wilson's lower limit for 5,000 of 5,000 is odds of 5,000 to 3.84.
    assert_eq!((winner.low - loser.elo).round(), 1246.0);
}

#[test]
fn an_anchored_rating_does_not_depend_on_which_anchors_were_met() {
    let mut rng = StdRng::seed_from_u64(9);
    let anchors = [None, Some(700.0), Some(1000.0), Some(1150.0), Some(1400.0)];
    for met in [&[1, 2][..], &[3, 4], &[2], &[1, 2, 3, 4]] {
        let mut covered = 0;
        for _ in 0..200 {
            let mut pairs = |anchor: usize| {
                Vec::from_iter(
                    (0..60).map(|_| simulate_pair(&mut rng, 1050.0 - anchors[anchor].unwrap())),
                )
            };
            let pairings = Vec::from_iter(met.iter().map(|&anchor| (0, anchor, pairs(anchor))));
            let players = Ratings::fit(&table(5, &pairings), &anchors).players;
            assert_eq!(players[met[0]].map(|anchor| anchor.elo), anchors[met[0]]);
            covered += usize::from(players[0].is_some_and(|e| (e.low..=e.high).contains(&1050.0)));
        }
        assert!((180..200).contains(&covered), "{covered} of 200 against {met:?}");
    }
}
