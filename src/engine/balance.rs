//! Openings and moves that favour neither side.

use rand::prelude::*;

use super::{Engine, Limits, RootMoves, SearchListener};
use crate::game::{Cell, Game, Position, Rule, Size, Verdict};

/// The stones of a random opening lie within this many steps of one point.
const SPREAD: i64 = 3;
const CANDIDATES: usize = 128;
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
struct Quiet<'a>(&'a mut dyn SearchListener);

impl SearchListener for Quiet<'_> {
    fn should_stop(&mut self) -> bool {
        self.0.should_stop()
    }
}

impl Engine {
    /// Three stones for Swap2. The `seed` varies them.
    pub(crate) fn balanced_opening(
        &mut self,
        rule: Rule,
        size: Size,
        seed: u64,
        limits: Limits,
        listener: &mut dyn SearchListener,
    ) -> Vec<Cell> {
        // A node or depth limit asks for repeatable play; otherwise openings should vary.
        let mut rng = StdRng::seed_from_u64(if limits.counts_work() { 0 } else { seed });
        let candidates = (0..CANDIDATES).map(|_| random_opening(&mut rng, rule, size, 3).moves());
        self.most_balanced(&Position::new(rule, size), candidates.collect(), 0, limits, listener)
            .expect("any three stones leave a game open")
    }

    /// `count` moves, the first not banned, after which the side now to move leads by about `lead`.
    /// `None` if all that were tried end the game.
    pub(crate) fn balancing_moves(
        &mut self,
        position: &Position,
        count: usize,
        lead: i32,
        banned: &[Cell],
        limits: Limits,
        listener: &mut dyn SearchListener,
    ) -> Option<Vec<Cell>> {
        let is_near = |cell: &Cell| {
            position.stones().iter().map(|(stone, _)| cell.distance(*stone)).min().unwrap_or(0) <= 4
        };
        let cells: Vec<Cell> = position.empty_cells().filter(is_near).collect();
        let mut rng = StdRng::seed_from_u64(0);
        let firsts = cells.iter().filter(|cell| !banned.contains(cell));
        let candidates = firsts.map(|&first| {
            std::iter::once(first).chain(cells.sample(&mut rng, count - 1).copied()).collect()
        });
        self.most_balanced(position, candidates.collect(), lead, limits, listener)
    }

    /// The candidate whose score comes closest to `lead`, as far as the limits let us tell. Each
    /// round searches the closer half again with three times the nodes, so most of the effort goes
    /// to the finalists.
    fn most_balanced(
        &mut self,
        start: &Position,
        candidates: Vec<Vec<Cell>>,
        lead: i32,
        limits: Limits,
        listener: &mut dyn SearchListener,
    ) -> Option<Vec<Cell>> {
        let stopwatch = limits.start();
        let turn = limits.budget(start.empty_cells().count()).map(|budget| budget.hard);
        let mut nodes_left = limits.nodes.unwrap_or(u64::MAX);
        let mut ranked: Vec<(Option<u32>, Position, Vec<Cell>)> = candidates
            .into_iter()
            .filter_map(|moves| Some((None, open_after(start, &moves)?, moves)))
            .collect();
        let mut nodes = FIRST_NODES;
        'rounds: while ranked.len() > 1 {
            for (miss, position, _) in &mut ranked {
                let trial = Limits { turn, time_left: None, spent: stopwatch.elapsed(), ..limits }
                    .with_nodes(nodes.min(nodes_left));
                let report = self.search_or_fall_back(
                    position,
                    trial,
                    &RootMoves::BEST_MOVE,
                    &mut Quiet(listener),
                )?;
                nodes_left = nodes_left.saturating_sub(report.nodes);
                let sign = if position.to_move == start.to_move { 1 } else { -1 };
                // Earlier rounds keep a say, so that one lucky search does not decide.
                *miss = Some(
                    lead.abs_diff(sign * report.score.0).saturating_add(miss.unwrap_or(0) / 3),
                );
                let late = trial.budget(1).is_some_and(|budget| stopwatch.elapsed() >= budget.hard);
                if late || nodes_left == 0 || listener.should_stop() {
                    break 'rounds;
                }
            }
            ranked.sort_by_key(|&(miss, ..)| miss);
            ranked.truncate(ranked.len() / 2);
            nodes *= 3;
        }
        let best = ranked.into_iter().min_by_key(|(miss, ..)| miss.unwrap_or(u32::MAX));
        best.map(|(.., moves)| moves)
    }
}

/// `None` if a move cannot be played, or ends the game.
fn open_after(start: &Position, moves: &[Cell]) -> Option<Position> {
    let mut position = start.clone();
    for &cell in moves {
        position.play(cell).ok()?;
        if position.verdict(cell, !position.to_move) != Verdict::Ordinary || position.is_full() {
            return None;
        }
    }
    Some(position)
}
