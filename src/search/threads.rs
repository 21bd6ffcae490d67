//! Lazy SMP: every thread searches the same position, and they help each other through the table.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use rayon::ThreadPool;

use super::clock::Budget;
use super::searcher::Searcher;
use super::{History, Limits, Params, Score, Table};
use crate::board::{MAX_PLY, with_rules};
use crate::eval::Evaluator;
use crate::game::{Cell, Position};
use crate::simd::{Backend, with_simd};

#[derive(Clone, Debug, Default)]
pub struct Report {
    pub depth: u32,
    pub score: Score,
    /// Moves made on the board, by all threads. Fours tried on the bare lines do not count.
    pub nodes: u64,
    pub time: Duration,
    pub pv: Vec<Cell>,
}

/// Whoever is waiting for the search. Both methods are called on the thread that started it.
pub trait Watcher {
    /// After each finished depth: one line or more, best first.
    fn progress(&mut self, _lines: &[Report]) {}

    /// Asked many times a millisecond.
    fn interrupted(&mut self) -> bool {
        false
    }
}

impl Watcher for () {}

/// Which moves to look at, and how many of them to report.
pub struct Focus {
    pub lines: usize,
    /// Report no more lines after the first that is lost.
    pub until_lost: bool,
    pub banned: Vec<Cell>,
}

impl Focus {
    pub const BEST_MOVE: Focus = Focus { lines: 1, until_lost: false, banned: Vec::new() };
}

pub struct Job<'a> {
    pub position: &'a Position,
    pub limits: Limits,
    pub focus: &'a Focus,
    pub evaluator: &'a Evaluator,
    pub params: &'a Params,
    pub table: &'a Table,
    pub backend: Backend,
}

pub struct Shared {
    pub budget: Option<Budget>,
    /// The ply at which the board is full or the stacks are: a draw.
    pub horizon: usize,
    pub nodes: AtomicU64,
    pub stop: AtomicBool,
}

/// Releases the helpers when the main thread is done, even by a panic.
struct StopOnDrop<'a>(&'a AtomicBool);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

impl Job<'_> {
    /// Searches on this thread with the first history, and in `pool` with each of the others.
    pub fn run(
        &self,
        histories: &mut [History],
        pool: Option<&ThreadPool>,
        watcher: &mut dyn Watcher,
    ) -> Vec<Report> {
        let empty_cells = self.position.empty_cells().count();
        let shared = &Shared {
            budget: self.limits.budget(empty_cells),
            horizon: empty_cells.min(MAX_PLY - 1),
            nodes: AtomicU64::new(0),
            stop: AtomicBool::new(false),
        };
        let (own_history, helper_histories) =
            histories.split_first_mut().expect("at least one thread");
        let mut lead = || {
            let _stop = StopOnDrop(&shared.stop);
            self.run_thread(shared, own_history, Some(watcher))
        };
        let helper_reports = &Mutex::new(Vec::new());
        let mut lines = match pool {
            None => lead(),
            Some(pool) => pool.in_place_scope(|scope| {
                for history in helper_histories {
                    scope.spawn(move |_| {
                        let best = self.run_thread(shared, history, None).into_iter().take(1);
                        helper_reports.lock().expect("pushing does not panic").extend(best);
                    });
                }
                lead()
            }),
        };
        // Several lines are only comparable if one thread searched them all.
        if let ([best], 1) = (&mut lines[..], self.focus.lines) {
            for report in helper_reports.lock().expect("pushing does not panic").drain(..) {
                if report.outranks(best) {
                    *best = report;
                }
            }
        }
        let (nodes, time) = (shared.nodes.load(Relaxed), self.limits.started.elapsed());
        lines.into_iter().map(|line| Report { nodes, time, ..line }).collect()
    }

    fn run_thread<'a>(
        &'a self,
        shared: &'a Shared,
        history: &'a mut History,
        watcher: Option<&'a mut dyn Watcher>,
    ) -> Vec<Report> {
        with_rules!(self.position.rule, R => with_simd!(self.backend, simd => {
            Searcher::<R, _>::new(self, shared, history, watcher, simd).deepen()
        }))
    }
}

impl Report {
    pub fn unsearched(cell: Cell) -> Report {
        Report { pv: vec![cell], ..Report::default() }
    }

    fn outranks(&self, other: &Report) -> bool {
        if self.score.is_win() || other.score.is_win() {
            self.score > other.score
        } else {
            self.depth > other.depth
        }
    }
}
