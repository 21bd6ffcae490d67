//! Opening books: varied, balanced by search, and free of mirrored duplicates.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use anyhow::{Result, ensure};
use rand::prelude::*;
use rayon::prelude::*;

use super::seeds::rng_for;
use crate::engine::random_opening::random_opening;
use crate::engine::{Engine, Limits};
use crate::game::{Cell, Colour, Game, Rule, Size, Symmetry};
use crate::job::progress::progress_bar;

/// Where this many random openings in a row are not balanced, or not new, there are no more.
const ATTEMPTS: usize = 2000;

/// Which openings count as balanced.
pub struct Balance {
    pub stones: RangeInclusive<usize>,
    pub nodes: u64,
    /// The most points that either side may lead by.
    pub margin: i32,
}

impl Balance {
    /// A balanced opening or, on a board that seems to have none, any opening.
    pub fn find(&self, engine: &mut Engine, rng: &mut StdRng, rule: Rule, size: Size) -> Game {
        self.try_find(engine, rng, rule, size)
            .unwrap_or_else(|| random_opening(rng, rule, size, *self.stones.start()))
    }

    fn try_find(
        &self,
        engine: &mut Engine,
        rng: &mut StdRng,
        rule: Rule,
        size: Size,
    ) -> Option<Game> {
        let mut candidates = (0..ATTEMPTS).map(|_| {
            let stones = rng.random_range(self.stones.clone());
            random_opening(rng, rule, size, stones)
        });
        // Cheap searches with wider margins weed out most candidates first.
        let trials = [(self.nodes / 100, 3), (self.nodes / 10, 2), (self.nodes, 1)];
        candidates.find(|game| {
            trials.iter().filter(|&&(nodes, slack)| nodes >= 500 || slack == 1).all(
                |&(nodes, slack)| {
                    engine.new_game();
                    let report = engine.search(game.position(), Limits::nodes(nodes), &mut ());
                    report.is_some_and(|report| {
                        report.score.0.abs() <= self.margin.saturating_mul(slack)
                    })
                },
            )
        })
    }

    pub fn book(&self, rule: Rule, size: Size, count: usize, seed: u64) -> Result<Vec<Vec<Cell>>> {
        let most = *self.stones.end();
        ensure!(most <= size.area() / 3, "{most} stones are too many for an opening on {size}");
        let bar = progress_bar(0, count as u64);
        let (mut book, mut seen) = (Vec::new(), HashSet::new());
        let (mut drawn, mut repeats) = (0, 0);
        while book.len() < count {
            let batch = drawn..drawn + (count - book.len()) as u64;
            drawn = batch.end;
            let find = |engine: &mut Engine, number| {
                self.try_find(engine, &mut rng_for(seed, number), rule, size)
                    .inspect(|_| bar.inc(1))
            };
            let found: Option<Vec<Game>> =
                batch.into_par_iter().map_init(Engine::new, find).collect();
            ensure!(
                found.is_some() && repeats < ATTEMPTS,
                "cannot find {count} distinct balanced openings: allow more stones or a wider margin"
            );
            for moves in found.iter().flatten().map(Game::moves) {
                if seen.insert(canonical(&moves, size)) {
                    book.push(moves);
                    repeats = 0;
                } else {
                    repeats += 1;
                }
            }
            bar.set_position(book.len() as u64);
        }
        bar.finish_and_clear();
        Ok(book)
    }
}

/// The same for all move orders, reflections and rotations of one position.
fn canonical(moves: &[Cell], size: Size) -> Vec<(usize, Cell)> {
    let image = |symmetry: Symmetry| {
        let transform = |&cell| symmetry.apply(cell, size);
        let mut stones: Vec<_> =
            (0..).map(|i| Colour::after(i).index()).zip(moves.iter().map(transform)).collect();
        stones.sort_unstable();
        stones
    };
    Symmetry::of(size).map(image).min().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::parse_cells;

    #[test]
    fn mirrors_and_move_orders_are_one_opening_but_colours_matter() {
        let key = |moves| canonical(&parse_cells(moves).unwrap(), Size::DEFAULT);
        for same in ["b3a2a1", "o1o2n3", "a1b1c2", "o15n15m14"] {
            assert_eq!(key("a1a2b3"), key(same), "{same}");
        }
        assert_ne!(key("a1a2b3"), key("a2a1b3"));
    }

    #[test]
    fn a_board_runs_out_of_distinct_openings() {
        let (balance, size) =
            (Balance { stones: 1..=1, nodes: 1, margin: 30_000 }, Size::new(5, 5).unwrap());
        assert_eq!(balance.book(Rule::Freestyle, size, 6, 0).unwrap().len(), 6);
        assert!(balance.book(Rule::Freestyle, size, 7, 0).is_err());
    }
}
