//! Openings that favour neither side, for Swap2 and for books.

use rand::prelude::*;

use super::{Engine, Limits, Watcher};
use crate::game::{Cell, Game, Rule, Size};

/// The stones of a random opening lie within this many steps of one point.
const SPREAD: i64 = 3;
const FIRST_NODES: u64 = 1500;

/// A loose cluster of `stones` moves anywhere on the board, in which the game is still open.
pub fn random_opening(rng: &mut impl Rng, rule: Rule, size: Size, stones: usize) -> Game {
    loop {
        let centre = size.cells().choose(rng).expect("a board has cells");
        let spread = rng.random_range(SPREAD - 1..=SPREAD + 1) + stones as i64 / 8;
        let is_near = |cell: &Cell| i64::from(cell.distance(centre)) <= spread;
        let mut cells: Vec<Cell> = size.cells().filter(is_near).collect();
        cells.shuffle(rng);
        if let Some(Ok(game)) =
            cells.get(..stones).map(|moves| Game::from_opening(rule, size, moves))
        {
            return game;
        }
    }
}

/// Passes on only the order to stop, since the progress of many small searches would be noise.
struct Quiet<'a>(&'a mut dyn Watcher);

impl Watcher for Quiet<'_> {
    fn interrupted(&mut self) -> bool {
        self.0.interrupted()
    }
}

impl Engine {
    /// The most level of `candidates` that the limits let us find. Each round searches the more
    /// level half again with three times the nodes, so most of the effort goes to the finalists.
    pub fn most_level(
        &mut self,
        candidates: Vec<Game>,
        limits: Limits,
        watcher: &mut dyn Watcher,
    ) -> Option<Game> {
        let budget = limits.budget(candidates.first()?.position().empty_cells().count());
        let mut nodes_left = limits.nodes.unwrap_or(u64::MAX);
        let mut ranked: Vec<(i32, Game)> =
            candidates.into_iter().map(|game| (i32::MAX, game)).collect();
        let mut nodes = FIRST_NODES;
        'rounds: while ranked.len() > 1 {
            for (imbalance, game) in &mut ranked {
                let turn = budget.map(|budget| budget.hard);
                let trial =
                    Limits { turn, clock: None, nodes: Some(nodes.min(nodes_left)), ..limits };
                let report = self.search_surely(game.position(), trial, &mut Quiet(watcher))?;
                nodes_left = nodes_left.saturating_sub(report.nodes);
                // Earlier rounds keep a say, so that one lucky search does not decide.
                *imbalance =
                    report.score.0.abs() + if *imbalance == i32::MAX { 0 } else { *imbalance / 3 };
                let late =
                    trial.budget(1).is_some_and(|budget| limits.started.elapsed() >= budget.hard);
                if late || nodes_left == 0 || watcher.interrupted() {
                    break 'rounds;
                }
            }
            ranked.sort_by_key(|&(imbalance, _)| imbalance);
            ranked.truncate(ranked.len() / 2);
            nodes *= 3;
        }
        ranked.into_iter().min_by_key(|&(imbalance, _)| imbalance).map(|(_, game)| game)
    }
}
