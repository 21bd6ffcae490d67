//! Long work runs on a thread of its own, without the GIL, while the caller's watches for Ctrl-C.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

/// A thread of Python's may have too small a stack for the search.
pub const STACK_BYTES: usize = 8 << 20;
const SIGNAL_POLL: Duration = Duration::from_millis(25);

/// `work` must end soon after its flag is raised.
pub fn interruptible<T: Send>(
    py: Python<'_>,
    work: impl FnOnce(&AtomicBool) -> T + Send,
) -> PyResult<T> {
    let stop = &AtomicBool::new(false);
    py.detach(|| {
        std::thread::scope(|scope| {
            let (running, ended) = channel::<()>();
            let worker = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(
                scope,
                move || {
                    let _running = running;
                    work(stop)
                },
            )?;
            let mut signal = Ok(());
            while signal.is_ok()
                && ended.recv_timeout(SIGNAL_POLL) == Err(RecvTimeoutError::Timeout)
            {
                signal = Python::try_attach(|py| py.check_signals()).unwrap_or(Ok(()));
            }
            stop.store(signal.is_err(), Relaxed);
            let outcome = worker
                .join()
                .map_err(|_| PyRuntimeError::new_err("fivefold failed, which is a bug in it"));
            signal.and(outcome)
        })
    })
}

/// A pool for one call. The global one would not survive a fork, as `multiprocessing` makes.
pub fn in_pool<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> PyResult<T> {
    let most = 4 * std::thread::available_parallelism().map_or(1, usize::from);
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads.min(most))
        .stack_size(STACK_BYTES)
        .build();
    Ok(pool.map_err(|error| PyRuntimeError::new_err(error.to_string()))?.install(work))
}
