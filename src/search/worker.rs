//! One thread's place in the search: its best line so far, its node count, and when it must stop.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::params::WHOLE;
use super::stack::Stack;
use super::threads::{Job, Shared};
use super::{Score, SearchInfo, SearchListener};
use crate::board::{SQUARES, Square, SquareSet, filled};

/// The clock and the stop flag are checked once in this many nodes.
const POLL_INTERVAL: u64 = 128;
/// Early on, each node may fault a page of the table in, so the interval is this share of all nodes.
const EARLY_POLL_DIVISOR: u64 = 32;
/// Neither the clock nor the stop flag cuts these first iterations short, since they see a win by
/// fours for either side.
const SURE_ITERATIONS: u32 = 2;
/// They seldom need this many nodes, and get no more.
const SURE_NODES: u64 = 1500;

pub struct Worker<'a> {
    pub job: &'a Job<'a>,
    pub shared: &'a Shared,
    /// Only the main thread has one.
    pub listener: Option<&'a mut dyn SearchListener>,
    pub stack: Stack,
    /// The best root move so far, with its line.
    pub best: SearchInfo,
    /// Root moves that are banned, or taken by a better line.
    pub excluded_at_root: SquareSet,
    pub iteration: u32,
    /// Once set, every score on the way back to the root is meaningless.
    pub stopped: bool,
    nodes: u64,
    /// The nodes spent on each root move.
    root_nodes: Box<[u64; SQUARES]>,
    /// The sum of those.
    nodes_credited: u64,
    nodes_published: u64,
    next_poll: u64,
}

impl<'a> Worker<'a> {
    pub fn new(
        job: &'a Job,
        shared: &'a Shared,
        listener: Option<&'a mut dyn SearchListener>,
    ) -> Worker<'a> {
        Worker {
            job,
            shared,
            listener,
            stack: Stack::new(),
            best: SearchInfo::default(),
            excluded_at_root: SquareSet::default(),
            iteration: 0,
            stopped: false,
            nodes: 0,
            root_nodes: filled(0),
            nodes_credited: 0,
            nodes_published: 0,
            next_poll: 1,
        }
    }

    #[inline(always)]
    pub fn count_node(&mut self) {
        self.nodes += 1;
        if self.nodes >= self.next_poll {
            self.poll();
        }
    }

    /// The nodes of this thread alone.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// Counts other work as so many nodes.
    #[inline(always)]
    pub fn charge(&mut self, nodes: i32) {
        self.nodes += nodes as u64;
    }

    /// Counts the nodes since the last call as spent on a root move.
    pub fn credit_root_move(&mut self, square: Square) {
        self.root_nodes[square.index()] +=
            self.nodes - std::mem::replace(&mut self.nodes_credited, self.nodes);
    }

    /// The 128ths of the nodes that went to root moves other than `best`.
    pub fn other_moves_share(&self, best: Square) -> i32 {
        let others = self.nodes_credited - self.root_nodes[best.index()];
        (others * WHOLE as u64 / self.nodes_credited.max(1)) as i32
    }

    /// The time that counts against the budget.
    pub fn elapsed(&self) -> Duration {
        let by_nodes = |each: Duration| each.mul_f64(self.nodes as f64);
        self.job.limits.node_time.map_or_else(|| self.job.stopwatch.elapsed(), by_nodes)
    }

    /// Adds this thread's nodes to the shared count, and returns that.
    pub fn publish_nodes(&mut self) -> u64 {
        let fresh = self.nodes - std::mem::replace(&mut self.nodes_published, self.nodes);
        self.shared.nodes.fetch_add(fresh, Relaxed) + fresh
    }

    #[cold]
    fn poll(&mut self) {
        let job = self.job;
        let nodes_left = job.limits.nodes.unwrap_or(u64::MAX).saturating_sub(self.publish_nodes());
        let interval = POLL_INTERVAL.min(self.nodes / EARLY_POLL_DIVISOR + 1);
        self.next_poll = self.nodes + nodes_left.min(interval);
        let may_hurry = self.iteration > SURE_ITERATIONS || self.nodes > SURE_NODES;
        let is_late = self.shared.budget.is_some_and(|budget| self.elapsed() >= budget.hard);
        let hurried = match &mut self.listener {
            Some(listener) => may_hurry && (is_late || listener.should_stop()),
            // On a shared core, helpers that ran on would keep the main thread from answering.
            None => is_late,
        };
        self.stopped |= nodes_left == 0 || hurried || self.shared.stop.load(Relaxed);
    }

    /// Takes `square` as the move to play.
    pub fn adopt_line(&mut self, square: Square, score: i32) {
        self.stack.extend_pv(0, square);
        self.best.pv.clear();
        self.best.pv.extend(self.stack.root_pv().iter().map(|square| square.cell()));
        self.best.score = Score(score);
    }
}
