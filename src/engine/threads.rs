//! The helper threads, and each thread's history.

use std::sync::LazyLock;

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::search::History;

const MAX_THREADS: usize = 256;
/// More would spend a short turn just taking their turns.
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
    /// The caller's thread has the first.
    pub histories: Vec<History>,
    pub pool: Option<ThreadPool>,
}

impl Threads {
    /// Makes ready `count` threads with the caller's, or only that one if the system refuses more.
    pub fn prepare(&mut self, count: usize, keeps_histories: bool) {
        let helpers = count.min(max_threads()).saturating_sub(1);
        if helpers != self.helpers() {
            self.pool = None;
            if helpers > 0 {
                let pool =
                    ThreadPoolBuilder::new().num_threads(helpers).stack_size(STACK_BYTES).build();
                self.pool =
                    pool.inspect_err(|error| log::warn!("searching on one thread: {error}")).ok();
            }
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
