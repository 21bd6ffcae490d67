//! The speed of making and undoing moves, on the positions of the bench.

use std::hint::black_box;
use std::time::{Duration, Instant};

use super::bench::{positions, rate};
use crate::board::{Board, with_rules};
use crate::eval::{Evaluator, Weights};
use crate::game::{Position, Rule, Size};
use crate::simd::{Backend, Simd, with_simd};

const MAKE_UNDO_ROUNDS: u64 = 400;

pub fn make_undo_per_second(backend: Backend) -> u64 {
    let (mut pairs, mut time) = (0, Duration::ZERO);
    for rule in Rule::ALL {
        let evaluator = Evaluator::new(Weights::embedded(rule, Size::DEFAULT));
        for position in positions(rule) {
            let started = Instant::now();
            pairs += with_simd!(backend, simd => make_and_undo(&position, &evaluator, simd));
            time += started.elapsed();
        }
    }
    rate(pairs, time)
}

fn make_and_undo(position: &Position, evaluator: &Evaluator, simd: impl Simd) -> u64 {
    with_rules!(position.rule, R => {
        let mut board = Board::<R, _>::new(position, evaluator.tallies(), simd);
        let squares = board.near_stones();
        for square in (0..MAKE_UNDO_ROUNDS).flat_map(|_| squares.iter()) {
            board.make(square);
            black_box(&mut board).undo();
        }
        MAKE_UNDO_ROUNDS * squares.len() as u64
    })
}
