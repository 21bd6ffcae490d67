//! The one door to the search: a position and limits in, progress and a move out.

pub mod balance;
pub mod bench;
mod finish;
mod level;
mod rescue;
#[cfg(test)]
mod tests;

use std::sync::{Arc, LazyLock};

use rayon::{ThreadPool, ThreadPoolBuilder};

pub use self::level::Level;
use crate::eval::{Evaluator, Weights};
use crate::game::{Position, Rule};
pub use crate::search::{Focus, Limits, Params, Report, Score, Tunable, Watcher, logistic};
use crate::search::{History, Job, Table};
use crate::simd::Backend;

const MAX_THREADS: usize = 256;
/// More would spend a short turn just taking their turns.
const THREADS_PER_CORE: usize = 4;
/// Deep enough for the longest line, in a build without optimisation too.
pub const STACK_BYTES: usize = 8 << 20;

const MIB: u64 = 1 << 20;
/// The table's ceiling when no memory limit is given, and under any limit.
const DEFAULT_MEMORY: u64 = 350 * MIB;
pub const MAX_TABLE: u64 = 16 << 30;
/// The program, its pattern tables and its buffers; then each thread's stack and scratch space.
const BASE_MEMORY: u64 = 14 * MIB;
const THREAD_MEMORY: u64 = MIB;
/// Enough table for a thread's work in a millisecond, and for one node.
const TABLE_BYTES_PER_MILLISECOND: u64 = 64 << 10;
const TABLE_BYTES_PER_NODE: u64 = 128;

pub fn cores() -> usize {
    static CORES: LazyLock<usize> =
        LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
    *CORES
}

pub fn max_threads() -> usize {
    MAX_THREADS.min(THREADS_PER_CORE * cores())
}

pub struct Engine {
    pub threads: usize,
    /// For the whole process, in bytes.
    pub memory: Option<u64>,
    /// For the table alone. Without a limit for the process, it takes the default's place.
    pub table_memory: Option<u64>,
    /// Keep the table for any position of the same rule and size, not only for a later one of the
    /// same game. Results then depend on what was searched before.
    pub keeps_table: bool,
    pub level: Level,
    pub params: Params,
    pub backend: Backend,
    evaluators: [Option<Arc<Evaluator>>; Rule::ALL.len()],
    table: Option<Table>,
    histories: Vec<History>,
    pool: Option<ThreadPool>,
    /// The position that the table and the histories last served.
    previous: Option<Position>,
}

impl Engine {
    pub fn new() -> Engine {
        Engine {
            threads: 1,
            memory: None,
            table_memory: None,
            keeps_table: false,
            level: Level::FULL,
            params: Params::default(),
            backend: Backend::fastest(),
            evaluators: Default::default(),
            table: None,
            histories: Vec::new(),
            pool: None,
            previous: None,
        }
    }

    pub fn with_evaluator(evaluator: &Arc<Evaluator>) -> Engine {
        let mut engine = Engine::new();
        engine.set_evaluator(Arc::clone(evaluator));
        engine
    }

    /// Replaces the embedded weights of the evaluator's rule.
    pub fn set_evaluator(&mut self, evaluator: Arc<Evaluator>) {
        let rule = evaluator.rule();
        self.evaluators[rule as usize] = Some(evaluator);
        self.new_game();
    }

    /// The next search will go as it would in a new process.
    pub fn new_game(&mut self) {
        self.previous = None;
    }

    /// The size of the table in bytes, and the percentage of it that is in use.
    pub fn table_usage(&self) -> (usize, usize) {
        let fill = |table: &Table| if self.previous.is_some() { table.fill() } else { 0 };
        self.table.as_ref().map_or((0, 0), |table| (table.bytes(), fill(table)))
    }

    /// `None` only on a full board. If every empty cell is forbidden, the move is one of them.
    pub fn search(
        &mut self,
        position: &Position,
        limits: Limits,
        watcher: &mut dyn Watcher,
    ) -> Option<Report> {
        let best = self.analyse(position, limits, &Focus::BEST_MOVE, watcher).pop();
        best.or_else(|| position.empty_cells().next().map(Report::unsearched))
    }

    /// The best lines, best first. There are none if every empty cell is forbidden or banned.
    pub fn analyse(
        &mut self,
        position: &Position,
        limits: Limits,
        focus: &Focus,
        watcher: &mut dyn Watcher,
    ) -> Vec<Report> {
        if position.is_full() {
            return Vec::new();
        }
        let evaluator = Arc::clone(
            self.evaluators[position.rule as usize]
                .get_or_insert_with(|| Arc::new(Evaluator::new(Weights::embedded(position.rule)))),
        );
        let Some(limits) = self.level.restrain(limits) else {
            return Vec::from_iter(self.level.glance(position, &evaluator, &focus.banned));
        };
        let continues = self.previous.replace(position.clone()).is_some_and(|previous| {
            (previous.rule, previous.size()) == (position.rule, position.size())
                && (self.keeps_table || leads_to(&previous, position))
        });
        self.prepare_threads(continues);
        let table = self.prepare_table(position, &limits, continues);
        let table = self.table.insert(table);
        let (evaluator, params, backend) = (&*evaluator, &self.params, self.backend);
        let job = Job { position, limits, focus, evaluator, params, table, backend };
        job.run(&mut self.histories, self.pool.as_ref(), watcher)
    }

    fn prepare_threads(&mut self, continues: bool) {
        // Threads may take half of the memory that is free for them and the table.
        let affordable =
            (self.free_memory() / 2 / THREAD_MEMORY).min(max_threads() as u64) as usize;
        let wanted = if self.level == Level::FULL { self.threads } else { 1 };
        let helpers = wanted.min(affordable).saturating_sub(1);
        if helpers != self.helpers() {
            let builder = ThreadPoolBuilder::new().num_threads(helpers).stack_size(STACK_BYTES);
            self.pool = (helpers > 0)
                .then(|| {
                    builder
                        .build()
                        .inspect_err(|error| log::warn!("searching on one thread: {error}"))
                        .ok()
                })
                .flatten();
        }
        if !continues {
            self.histories.clear();
        }
        self.histories.resize_with(1 + self.helpers(), History::new);
    }

    fn helpers(&self) -> usize {
        self.pool.as_ref().map_or(0, ThreadPool::current_num_threads)
    }

    fn free_memory(&self) -> u64 {
        self.memory.unwrap_or(DEFAULT_MEMORY).saturating_sub(BASE_MEMORY)
    }

    /// Sized by what the limits can fill: a larger table would only cost page faults and cache misses.
    fn prepare_table(&mut self, position: &Position, limits: &Limits, continues: bool) -> Table {
        let threads = self.histories.len() as u64;
        let free = self.free_memory().saturating_sub(threads * THREAD_MEMORY) / 16 * 15;
        let allowed = match self.table_memory {
            Some(bytes) if self.memory.is_none() => bytes,
            bytes => free.min(bytes.unwrap_or(free)),
        };
        let allowed = allowed.min(MAX_TABLE);
        // Each ply of depth takes less than twice the nodes of the one before.
        let nodes =
            limits.nodes.into_iter().chain(limits.depth.map(|depth| 32 << depth.min(40))).min();
        let by_nodes = nodes.map(|nodes| nodes.saturating_mul(TABLE_BYTES_PER_NODE));
        let by_time = limits.budget(position.empty_cells().count()).map(|budget| {
            budget.hard.as_millis().min(MAX_TABLE.into()) as u64
                * threads
                * TABLE_BYTES_PER_MILLISECOND
        });
        let useful = match (by_nodes, by_time) {
            // If the nodes can be reached in time, the clock must not change the search.
            (Some(by_nodes), Some(by_time)) if by_nodes / 16 > by_time => by_time,
            _ => by_nodes.or(by_time).unwrap_or(MAX_TABLE),
        };
        let useful = useful.min(MAX_TABLE).next_power_of_two();
        let [wanted, allowed] = [useful.min(allowed), allowed]
            .map(|bytes| usize::try_from(bytes).unwrap_or(usize::MAX).max(Table::MIN_BYTES));

        let fits = |table: &Table| {
            table.bytes() == wanted || continues && (wanted / 2..=allowed).contains(&table.bytes())
        };
        let mut table = self.table.take().filter(fits).unwrap_or_else(|| Table::new(wanted));
        if !continues {
            table.forget();
        }
        table.begin_search();
        table
    }
}

/// Whether `later` is `earlier` with more stones, in whatever order they were listed.
fn leads_to(earlier: &Position, later: &Position) -> bool {
    earlier.stones().len() < later.stones().len()
        && earlier.stones().iter().all(|&(cell, stone)| later.stone(cell) == Some(stone))
}
