//! A zone is checked by the solver, which shares no search with it, and whose proofs the referee checks.

use std::sync::Arc;

use rand::prelude::*;

use super::known_wins::Defenders;
use super::prover::LeafProver;
use super::zone::Win;
use crate::board::Square;
use crate::engine::{Engine, Limits};
use crate::eval::{Evaluator, Weights};
use crate::game::{Cell, Game, Position, Rule, Size, Stone};
use crate::solver::{Goal, Solution, solve};

/// A position of a careless game, in which the side to move wins by threats but not at once.
fn won_position(rng: &mut StdRng, prover: &mut LeafProver, rule: Rule) -> (Position, Win) {
    let (size, mut engine) = (Size::new(11, 11).unwrap(), Engine::new());
    loop {
        let mut game = Game::new(rule, size);
        while game.ending().is_none() && game.len() < 40 {
            let position = game.position();
            prover.reset();
            match prover.prove(position, 300) {
                Ok(win) if win.plies >= 7 => return (position.clone(), win),
                Ok(_) => break,
                Err(_) => {}
            }
            let is_near = |cell: &Cell| cell.distance(size.centre()) <= 3;
            let careless = game.legal_moves().into_iter().filter(is_near).choose(rng);
            let careful = || engine.best_line(position, Limits::nodes(50)).unwrap().pv[0];
            game.play(careless.filter(|_| rng.random_bool(0.5)).unwrap_or_else(careful)).unwrap();
        }
    }
}

#[test]
fn stones_outside_a_zone_leave_the_win_as_it_was() {
    let mut rng = StdRng::seed_from_u64(36);
    for rule in [Rule::Freestyle, Rule::Standard, Rule::Renju] {
        let evaluator = Arc::new(Evaluator::new(Weights::embedded(rule, Size::DEFAULT)));
        let mut prover = LeafProver::new(&evaluator, &|| false);
        let mut stones_added = 0;
        while stones_added < 400 {
            let (mut position, mut win) = won_position(&mut rng, &mut prover, rule);
            // The defender gets every stone that the zone allows, the nearest to its own stones first.
            let defender = !position.to_move;
            loop {
                let own = position.cells_of(defender);
                let mut free =
                    Vec::from_iter(position.empty_cells().filter(|&cell| win.ignores(cell)));
                free.shuffle(&mut rng);
                let nearness = |cell: &Cell| own.iter().map(|stone| stone.distance(*cell)).min();
                let Some(cell) = free.into_iter().min_by_key(nearness) else { break };
                win =
                    win.with_stone(Square::from_cell(cell), &Defenders::of(&position).all).unwrap();
                position.place(cell, Stone::Live(defender)).unwrap();
                stones_added += 1;
            }
            match solve(&position, Goal::Vct, &|| false).unwrap() {
                Solution::Win { proof, .. } => drop(proof.check().unwrap()),
                other => panic!("{other:?} {position:?}"),
            }
        }
    }
}

#[test]
fn what_is_proved_by_analogy_is_won() {
    let mut rng = StdRng::seed_from_u64(37);
    for rule in [Rule::Freestyle, Rule::Standard, Rule::Renju] {
        let evaluator = Arc::new(Evaluator::new(Weights::embedded(rule, Size::DEFAULT)));
        let (mut prover, mut outcomes) = (LeafProver::new(&evaluator, &|| false), [0; 2]);
        for _ in 0..6 {
            let (base, win) = won_position(&mut rng, &mut prover, rule);
            // The stones that may matter are the test, and a replay must find out which of them do.
            let doubtful = base.empty_cells().filter(|&cell| !win.ignores(cell));
            for cell in doubtful.sample(&mut rng, 12) {
                let mut position = base.clone();
                position.place(cell, Stone::Live(!base.to_move)).unwrap();
                let is_proved = prover.prove_by_analogy(&position, 0).is_some();
                outcomes[usize::from(is_proved)] += 1;
                let solution = || solve(&position, Goal::Vct, &|| false).unwrap();
                assert!(!is_proved || matches!(solution(), Solution::Win { .. }), "{position:?}");
            }
        }
        assert!(outcomes.iter().all(|&count| count > 0), "{outcomes:?}");
    }
}
