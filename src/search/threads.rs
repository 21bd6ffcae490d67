//! Lazy SMP: every thread searches the same position, and they help each other through the table.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use rayon::ThreadPool;

use super::clock::{Budget, Stopwatch};
use super::deepen::{RootSearch, deepen};
use super::searcher::Searcher;
use super::worker::Worker;
use super::{History, Limits, Params, RootMoves, SearchInfo, SearchListener, TranspositionTable};
use crate::board::{MAX_PLY, with_rules};
use crate::eval::Evaluator;
use crate::game::Position;
use crate::simd::{Backend, with_simd};

pub struct Job<'a> {
    pub position: &'a Position,
    pub limits: Limits,
    pub stopwatch: Stopwatch,
    pub root_moves: &'a RootMoves,
    pub evaluator: &'a Evaluator,
    pub params: &'a Params,
    pub table: &'a TranspositionTable,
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
        listener: &mut dyn SearchListener,
    ) -> Vec<SearchInfo> {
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
            self.run_thread(shared, own_history, Some(listener))
        };
        let helper_lines = &Mutex::new(Vec::new());
        let mut lines = match pool {
            None => lead(),
            Some(pool) => pool.in_place_scope(|scope| {
                for history in helper_histories {
                    scope.spawn(move |_| {
                        let best = self.run_thread(shared, history, None).into_iter().take(1);
                        helper_lines.lock().expect("pushing does not panic").extend(best);
                    });
                }
                lead()
            }),
        };
        // Several lines are only comparable if one thread searched them all.
        if let ([best], 1) = (&mut lines[..], self.root_moves.lines) {
            for line in helper_lines.lock().expect("pushing does not panic").drain(..) {
                if line.outranks(best) {
                    *best = line;
                }
            }
        }
        let (nodes, time) = (shared.nodes.load(Relaxed), self.stopwatch.elapsed());
        lines.into_iter().map(|line| SearchInfo { nodes, time, ..line }).collect()
    }

    fn run_thread<'a>(
        &'a self,
        shared: &'a Shared,
        history: &'a mut History,
        listener: Option<&'a mut dyn SearchListener>,
    ) -> Vec<SearchInfo> {
        let worker = Worker::new(self, shared, listener);
        let mut searcher: Box<dyn RootSearch> = with_rules!(self.position.rule, R => with_simd!(self.backend, simd => {
            Searcher::<R, _>::boxed(worker, history, simd)
        }));
        deepen(&mut *searcher)
    }
}
