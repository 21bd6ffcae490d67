//! The helper threads, and each thread's history.

use std::sync::LazyLock;

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::search::History;

const MAX_THREADS: usize = 256;
/// With more threads than this, a short move would be spent on switching between them.
const THREADS_PER_CORE: usize = 4;
/// Deep enough for the longest line, in a build without optimisation too.
pub const STACK_BYTES: usize = 8 << 20;

pub fn cores() -> usize {
    static CORES: LazyLock<usize> =
        LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
    *CORES
}

pub fn max_threads() -> usize {
    MAX_THREADS.min(THREADS_PER_CORE * cores())
}

#[derive(Default)]
pub struct Threads {
    /// One for each thread. The first belongs to the calling thread.
    pub histories: Vec<History>,
    pub pool: Option<ThreadPool>,
    /// How many helpers the pool was asked for.
    wanted: usize,
}

/// A pool of `count` threads, or of fewer if the system refuses so many.
fn pool_of(count: usize) -> Option<ThreadPool> {
    let mut counts =
        std::iter::successors(Some(count), |count| Some(count / 2)).take_while(|&count| count > 0);
    counts.find_map(|count| {
        let pool = ThreadPoolBuilder::new().num_threads(count).stack_size(STACK_BYTES).build();
        pool.inspect_err(|error| log::warn!("cannot start {count} threads: {error}")).ok()
    })
}

/// Runs `job` so that its parallel loops use every core, or as many threads as the system grants.
#[cfg(feature = "tools")]
pub fn on_every_core<T: Send>(job: impl FnOnce() -> T + Send) -> T {
    let usual = ThreadPoolBuilder::new().stack_size(STACK_BYTES).build().ok();
    let alone = || ThreadPoolBuilder::new().num_threads(1).use_current_thread().build().ok();
    match usual.or_else(|| pool_of(cores() / 2)).or_else(alone) {
        Some(pool) => pool.install(job),
        None => job(),
    }
}

impl Threads {
    /// Makes ready `count` threads with the caller's, or as many as the system grants.
    pub fn prepare(&mut self, count: usize, keeps_histories: bool) {
        let helpers = count.min(max_threads()).saturating_sub(1);
        if helpers != std::mem::replace(&mut self.wanted, helpers) {
            // The old threads go first, to make room.
            self.pool = None;
            self.pool = pool_of(helpers);
        }
        if !keeps_histories {
            self.histories.clear();
        }
        self.histories.resize_with(1 + self.helpers(), History::new);
    }

    fn helpers(&self) -> usize {
        self.pool.as_ref().map_or(0, ThreadPool::current_num_threads)
    }
}
