//! One decision that takes many searches, which share its limits.

use std::time::Duration;

use super::{Engine, Limits, RootMoves, SearchInfo, SearchListener};
use crate::game::Position;
use crate::search::Stopwatch;

/// The most work that a decision takes, whatever its limits allow. More would hardly improve it.
const MOST_NODES: u64 = 12_000_000;
/// A shorter search is noise, so it is better to leave some candidates unseen.
const LEAST_NODES: u64 = 1500;

pub struct Deliberation<'a> {
    engine: &'a mut Engine,
    listener: &'a mut dyn SearchListener,
    limits: Limits,
    stopwatch: Stopwatch,
    nodes_left: u64,
    time: Duration,
}

/// Ends one search when its share of the time is used. It passes no progress on, since a decision
/// takes too many searches for that to be readable.
struct Share<'a> {
    listener: &'a mut dyn SearchListener,
    stopwatch: Stopwatch,
    until: Duration,
    nodes: u64,
}

impl SearchListener for Share<'_> {
    fn progress(&mut self, lines: &[SearchInfo]) {
        self.nodes = lines[0].nodes;
    }

    fn should_stop(&mut self) -> bool {
        self.nodes >= LEAST_NODES / 2 && self.stopwatch.elapsed() >= self.until
            || self.listener.should_stop()
    }
}

impl<'a> Deliberation<'a> {
    pub fn new(
        engine: &'a mut Engine,
        position: &Position,
        limits: Limits,
        listener: &'a mut dyn SearchListener,
    ) -> Deliberation<'a> {
        let budget = limits.budget(position.empty_cells().count());
        let time = budget.map_or(Duration::MAX, |budget| budget.hard);
        let nodes_left = limits.nodes.unwrap_or(MOST_NODES).min(MOST_NODES);
        Deliberation { engine, listener, limits, stopwatch: limits.start(), nodes_left, time }
    }

    pub fn is_over(&mut self) -> bool {
        self.nodes_left == 0 || self.stopwatch.elapsed() >= self.time || self.listener.should_stop()
    }

    /// Searches an open `position`, and returns at least one line. It spends what is left of the
    /// limits, divided by `parts`.
    pub fn search(
        &mut self,
        position: &Position,
        root_moves: &RootMoves,
        parts: usize,
    ) -> Vec<SearchInfo> {
        let (stopwatch, spent) = (self.stopwatch, self.stopwatch.elapsed());
        let nodes = (self.nodes_left / parts as u64).max(LEAST_NODES).min(self.nodes_left).max(1);
        let limits = Limits { spent, ..self.limits }.with_nodes(nodes);
        let until = spent + self.time.saturating_sub(spent) / parts as u32;
        let mut share = Share { listener: self.listener, stopwatch, until, nodes: 0 };
        let lines = self.engine.lines_or_fall_back(position, limits, root_moves, &mut share);
        self.nodes_left = self.nodes_left.saturating_sub(lines[0].nodes);
        lines
    }

    /// The candidate of least `cost`, by successive halving: each round has an equal share, and
    /// looks again at the better half. `cost` is told into how many parts the rest is divided.
    pub fn cheapest<T>(
        &mut self,
        candidates: Vec<T>,
        mut cost: impl FnMut(&mut Self, &mut T, usize) -> u32,
    ) -> Option<T> {
        let mut ranked = Vec::from_iter(candidates.into_iter().map(|candidate| (None, candidate)));
        'rounds: while ranked.len() > 1 {
            let parts = ranked.len() * ranked.len().ilog2() as usize;
            for (done, (total, candidate)) in ranked.iter_mut().enumerate() {
                // The costs of earlier rounds still count, so that one lucky search does not
                // decide.
                *total = Some(cost(self, candidate, parts - done) + total.unwrap_or(0) / 3);
                if self.is_over() {
                    ranked.truncate(done + 1);
                    break 'rounds;
                }
            }
            ranked.sort_by_key(|&(total, _)| total);
            ranked.truncate(ranked.len() / 2);
        }
        ranked.into_iter().min_by_key(|&(total, _)| total).map(|(_, candidate)| candidate)
    }
}
