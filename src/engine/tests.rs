//! The search's promises, checked with the referee.

use rand::prelude::*;

use super::*;
use crate::game::samples::{cell, cells_judged, crowd, played};
use crate::game::{Colour, Game, Size, Verdict, parse_cells};

fn think(engine: &mut Engine, position: &Position, nodes: u64) -> SearchInfo {
    engine.search(position, Limits::nodes(nodes), &mut ()).unwrap()
}

/// Whether the engine, as the side to move, makes five within `plies` against every reply.
fn delivers(engine: &mut Engine, position: &Position, plies: i32) -> bool {
    let attack = think(engine, position, 20_000).pv[0];
    let next = position.after(attack);
    match position.verdict(attack, position.to_move) {
        Verdict::Five => true,
        Verdict::Forbidden => false,
        Verdict::Ordinary => {
            plies >= 3
                && cells_judged(&next, next.to_move, Verdict::Five).is_empty()
                && cells_judged(&next, next.to_move, Verdict::Ordinary).into_iter().all(|reply| {
                    let last = next.after(reply);
                    !last.is_full() && delivers(engine, &last, plies - 2)
                })
        }
    }
}

#[test]
fn announced_wins_are_delivered_against_every_reply() {
    let mut rng = StdRng::seed_from_u64(4);
    let mut engine = Engine::new();
    for rule in Rule::ALL {
        let mut checked = 0;
        while checked < 8 {
            let position = crowd(&mut rng, rule, 8);
            let score = think(&mut engine, &position, 3000).score.to_string();
            if let Some(plies @ 5..=7) =
                score.strip_prefix("+M").map(|plies| plies.parse().unwrap())
            {
                assert!(delivers(&mut engine, &position, plies), "{score} {position:?}");
                checked += 1;
            }
        }
    }
}

#[test]
fn a_value_that_the_outlook_magnifies_is_no_proof() {
    use crate::eval::network::layout::{TO_HIDDEN, TO_OUTLOOK, TO_VALUE};

    // Black leads by all that a network can say, and only White's positions have any life.
    let weights = Weights::seed(Rule::Renju).with_network(|side, vector, lane| {
        let for_black = [16_000, -16_000][side];
        match (vector, lane) {
            _ if vector == TO_HIDDEN.end() - 1 => 16_000,
            _ if TO_VALUE.vectors().contains(&vector) => for_black / 8,
            (_, 2) if vector == TO_OUTLOOK.at(3, 0) => -for_black,
            _ => 0,
        }
    });
    let mut engine = Engine::with_evaluator(&Arc::new(Evaluator::new(weights)));
    // Then one iteration is one ply, and ends on White's positions.
    engine.overrides.set("distance_cost", 0).unwrap();
    let game = Game::from_moves(Rule::Renju, Size::DEFAULT, &parse_cells("c3d4").unwrap()).unwrap();
    let score = engine.best_line(game.position(), Limits::none().with_depth(1)).unwrap().score;
    assert!(score.points().is_some_and(|points| points > 20_000), "{score}");
}

#[test]
fn whoever_announces_a_win_wins_and_every_move_is_allowed() {
    let mut rng = StdRng::seed_from_u64(5);
    let mut decided = 0;
    for rule in Rule::ALL.into_iter().cycle().take(60) {
        let size = Size::new(rng.random_range(5..=22), rng.random_range(5..=22)).unwrap();
        let mut game = random_opening::random_opening(&mut rng, rule, size, 4);
        let mut engines = [Engine::new(), Engine::new()];
        let mut announced = None;
        while game.ending().is_none() {
            let position = game.position();
            let report = think(&mut engines[position.to_move.index()], position, 1500);
            if report.score.is_win() {
                assert_eq!(*announced.get_or_insert(position.to_move), position.to_move);
            }
            let allowed = position.verdict(report.pv[0], position.to_move) != Verdict::Forbidden;
            assert!(
                allowed || cells_judged(position, position.to_move, Verdict::Ordinary).is_empty()
            );
            game.play(report.pv[0]).unwrap();
        }
        if announced.is_some() {
            assert_eq!(game.ending().unwrap().winner(), announced, "{game:?}");
            decided += 1;
        }
    }
    assert!(decided >= 30, "only {decided} games were decided");
}

#[test]
fn any_crowd_of_stones_gets_an_empty_cell_under_any_node_limit() {
    let mut rng = StdRng::seed_from_u64(6);
    let mut engine = Engine::new();
    for rule in Rule::ALL.into_iter().cycle().take(500) {
        let position = crowd(&mut rng, rule, 22);
        let nodes = *[1, 10, 500].choose(&mut rng).unwrap();
        let report = think(&mut engine, &position, nodes);
        assert!(report.nodes <= nodes);
        assert_eq!(position.stone(report.pv[0]), None);
        let allowed = position.verdict(report.pv[0], position.to_move) != Verdict::Forbidden;
        assert!(allowed || cells_judged(&position, position.to_move, Verdict::Ordinary).is_empty());
    }
}

#[test]
fn a_search_that_is_stopped_at_once_gives_the_static_value() {
    // Black's stones stand together in the middle, and White's in the corners.
    for (moves, leads) in [("h8a1i9a15j8o1", true), ("h8a1i9a15j8o1h10", false)] {
        for nodes in 1..=30 {
            let score = think(&mut Engine::new(), &played(Rule::Freestyle, moves), nodes).score;
            assert!(if leads { score.0 > 100 } else { score.0 < -100 }, "{score} at {nodes} nodes");
        }
    }
}

#[test]
fn a_long_win_by_fours_is_followed_to_its_end_on_one_node_a_move() {
    let opening = "l2m4l3m5j5k4j4k3k6l4j2j3i4h3m6l7k7n6o7l8k9k5l6i2l5i6j8j7h5g5j10l10i9h10h8g7g6j9l11m3k11l12\
        j6k8i11j11h7h6f5i10h11k1k2e4f4g3i3f7f10h9g8n2o1k12l13l9m10m1m2";
    let mut game =
        Game::from_opening(Rule::Freestyle, Size::DEFAULT, &parse_cells(opening).unwrap()).unwrap();
    let mut engines = [Engine::new(), Engine::new()];
    while game.ending().is_none() {
        let colour = game.position().to_move;
        let report = think(&mut engines[colour.index()], game.position(), 1);
        assert_eq!(report.score.is_win(), colour == Colour::White, "{game:?}");
        game.play(report.pv[0]).unwrap();
    }
    assert_eq!(game.ending().unwrap().winner(), Some(Colour::White));
}

#[test]
fn a_lost_side_resists_longest() {
    // Black has two open threes. White's only delay is the four on the first row, at d1 or e1.
    let position = played(Rule::Freestyle, "g8a1h8b1i8c1l3o15l4m15l5");
    let report = think(&mut Engine::new(), &position, 50_000);
    assert_eq!(report.score.to_string(), "-M6");
    assert!([cell("d1"), cell("e1")].contains(&report.pv[0]), "{report:?}");
}

#[test]
#[cfg(feature = "tools")]
fn the_signature_is_the_pinned_one_on_both_paths() {
    /// Of `fivefold bench --nodes 5000`.
    const SIGNATURE: u32 = 4_164_947_156;
    let [scalar, fastest] = [Backend::Scalar, Backend::fastest()]
        .map(|backend| bench::run(backend, 1, Limits::nodes(5000)));
    // A change that is meant to alter the search puts its new signature here.
    assert_eq!([scalar.signature, fastest.signature], [SIGNATURE; 2]);
}

fn lines(position: &Position, lines: usize, banned: &str) -> Vec<(String, String)> {
    let root_moves = RootMoves::best(lines).excluding(parse_cells(banned).unwrap());
    let lines = Engine::new().search_lines(position, Limits::nodes(60_000), &root_moves, &mut ());
    lines.iter().map(|line| (line.pv[0].to_string(), line.score.to_string())).collect()
}

#[test]
fn further_lines_are_the_next_best_moves() {
    let pairs = |pairs: &[(&str, &str)]| -> Vec<_> {
        pairs.iter().map(|&(cell, score)| (cell.to_owned(), score.to_owned())).collect()
    };
    let both_have_fours = played(Rule::Freestyle, "h8a1i8a2j8a3k8a4");
    assert_eq!(
        lines(&both_have_fours, 3, ""),
        pairs(&[("g8", "+M1"), ("l8", "+M1"), ("a5", "+M3")])
    );
    assert_eq!(lines(&both_have_fours, 1, "g8 l8"), pairs(&[("a5", "+M3")]));
    assert_eq!(lines(&both_have_fours, 1, "g8 l8 a5")[0].1, "-M2");
    // With both ends of the three banned, White's four is the longest resistance.
    let checked = played(Rule::Freestyle, "g8a1h8b1o15c1i8");
    assert!(["d1", "e1"].contains(&lines(&checked, 1, "f8 j8")[0].0.as_str()));
}

#[test]
fn a_ban_leaves_no_false_proof_behind() {
    let position = played(Rule::Freestyle, "g8a1h8c15i8");
    let mut engine = Engine { keeps_table: true, ..Engine::new() };
    let root_moves =
        RootMoves { banned: parse_cells("e8 f8 j8 k8").unwrap(), ..RootMoves::BEST_MOVE };
    assert!(
        engine.search_lines(&position, Limits::nodes(5000), &root_moves, &mut ())[0]
            .score
            .is_loss()
    );
    // Had the loss been stored, i8 would now look like a win in five.
    let earlier = think(&mut engine, &played(Rule::Freestyle, "g8a1h8c15"), 200);
    assert_ne!(earlier.score.to_string(), "+M5");
}

#[test]
fn several_lines_stay_distinct_and_in_order_wherever_the_search_stops() {
    let mut rng = StdRng::seed_from_u64(7);
    let mut engine = Engine::new();
    for rule in Rule::ALL.into_iter().cycle().take(300) {
        let position = crowd(&mut rng, rule, 12);
        let banned = position.empty_cells().sample(&mut rng, 3);
        let root_moves = RootMoves { until_lost: rng.random(), banned, ..RootMoves::best(4) };
        let limits = Limits::nodes(rng.random_range(1..1500));
        let lines = engine.search_lines(&position, limits, &root_moves, &mut ());
        let mut moves: Vec<_> =
            lines.iter().map(|line| line.pv[0]).chain(root_moves.banned).collect();
        moves.sort();
        assert!(moves.windows(2).all(|pair| pair[0] != pair[1]), "{lines:?} {position:?}");
        assert!(lines.is_sorted_by(|better, worse| better.score >= worse.score));
    }
}

#[test]
fn a_finished_line_ends_with_the_five() {
    let moves = "g8a1h8c1i9e1i10g1";
    let position = played(Rule::Freestyle, moves);
    let mut engine = Engine::new();
    let mut line = think(&mut engine, &position, 5000);
    engine.extend_pv(&position, &mut line);
    let whole = [parse_cells(moves).unwrap(), line.pv].concat();
    let game = Game::from_moves(Rule::Freestyle, Size::DEFAULT, &whole).unwrap();
    assert_eq!(game.ending().unwrap().winner(), Some(Colour::Black));
}

#[test]
fn every_level_takes_a_five_blocks_a_four_and_avoids_forbidden_cells() {
    for (seed, level) in (0..).zip(Level::all()) {
        assert_eq!(level.to_string().parse(), Ok(level));
        let mut engine = Engine { level, seed, ..Engine::new() };
        let mut choice = |moves| think(&mut engine, &played(Rule::Renju, moves), 2000).pv[0];
        assert_eq!(choice("h8a1i8a2j8a3k8g8b9a4"), cell("l8"));
        assert_eq!(choice("a1o15a2m13a3c9a4"), cell("a5"));
        assert_ne!(choice("f8l12g8k11h6j10h7i9m13a1"), cell("h8"));
    }
}

#[test]
fn a_level_plays_another_game_with_another_seed_and_the_same_with_the_same() {
    for level in ["1", "2", "3", "4.5", "6"] {
        let game = |seed| {
            let mut engine = Engine { level: level.parse().unwrap(), seed, ..Engine::new() };
            let mut position = played(Rule::Freestyle, "h8");
            for _ in 0..7 {
                let cell = think(&mut engine, &position, 2000).pv[0];
                position.play(cell).unwrap();
            }
            Vec::from_iter(position.stones().iter().map(|&(cell, _)| cell))
        };
        let games = std::collections::HashSet::<_>::from_iter((0..6).map(game));
        assert!(games.len() >= 4 && games.contains(&game(0)), "{level}: {games:?}");
    }
}

#[test]
fn a_line_from_the_depth_before_never_outranks_a_finished_one() {
    let position = played(Rule::Freestyle, "c4e5d7f3");
    let root_moves = RootMoves { lines: 3, ..RootMoves::BEST_MOVE };
    for nodes in (500..6000).step_by(100) {
        let lines =
            Engine::new().search_lines(&position, Limits::nodes(nodes), &root_moves, &mut ());
        assert!(lines.is_sorted_by(|better, worse| better.depth >= worse.depth), "{lines:?}");
    }
}

#[test]
fn in_caro_a_four_may_be_answered_from_beyond_its_end() {
    // White threatens m10. Black's o12 shuts that five in, and is the four that wins.
    let moves = "k10i8j9k8j8j7h9i9i6j10h6i7g7j6i10h8k5g8f8i5f10e9\
                 k11l7k7k6l5i11m8l9k12k13l11m11l13j11m12o14l12j12l14l15k14j13j14n11";
    let report = think(&mut Engine::new(), &played(Rule::Caro, moves), 500);
    assert_eq!((report.pv[0], report.score.to_string()), (cell("o12"), "+M5".to_owned()));
}

#[test]
fn a_large_board_has_weights_of_its_own_unless_some_are_given() {
    let [small, large] = [15, 20].map(|side| Size::new(side, side).unwrap());
    let searched = |engine: &mut Engine, size| {
        let game = Game::from_moves(Rule::Freestyle, size, &parse_cells("c4e5d7f3").unwrap());
        let line = think(engine, game.unwrap().position(), 3000);
        (line.score, line.pv)
    };
    let given = |size| {
        let mut engine = Engine::new();
        engine.set_weights(&Weights::embedded(Rule::Freestyle, size).to_bytes()).unwrap();
        engine
    };
    let mut engine = Engine::new();
    for (size, other) in [(small, large), (large, small), (small, large)] {
        let found = searched(&mut engine, size);
        assert_eq!(found, searched(&mut given(size), size));
        assert_ne!(found, searched(&mut given(other), size));
    }
}
