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
    fn progress(&mut self, _report: &Report) {}

    /// Asked many times a millisecond.
    fn interrupted(&mut self) -> bool {
        false
    }
}

impl Watcher for () {}

pub struct Job<'a> {
    pub position: &'a Position,
    pub limits: Limits,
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
    ) -> Report {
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
        let mut best = match pool {
            None => lead(),
            Some(pool) => pool.in_place_scope(|scope| {
                for history in helper_histories {
                    scope.spawn(move |_| {
                        let report = self.run_thread(shared, history, None);
                        helper_reports.lock().expect("pushing does not panic").push(report);
                    });
                }
                lead()
            }),
        };
        for report in helper_reports.lock().expect("pushing does not panic").drain(..) {
            if report.outranks(&best) {
                best = report;
            }
        }
        Report { nodes: shared.nodes.load(Relaxed), time: self.limits.started.elapsed(), ..best }
    }

    fn run_thread<'a>(
        &'a self,
        shared: &'a Shared,
        history: &'a mut History,
        watcher: Option<&'a mut dyn Watcher>,
    ) -> Report {
        with_rules!(self.position.rule, R => with_simd!(self.backend, simd => {
            Searcher::<R, _>::new(self, shared, history, watcher, simd).deepen()
        }))
    }
}

impl Report {
    fn outranks(&self, other: &Report) -> bool {
        if self.score.is_win() || other.score.is_win() {
            self.score > other.score
        } else {
            self.depth > other.depth
        }
    }
}
