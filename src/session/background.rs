//! A thinker on a thread of its own, so that the terminal and the server stay responsive.

use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::thinker::{Found, Job, Report, Thinker};
use crate::engine::{STACK_BYTES, cores, on_every_core, system_clock};

const ENGINE_MEMORY: u64 = 256 << 20;
/// A job ends when nobody has asked for a report for so long, as when its page has been closed.
const ABANDONED_AFTER: Duration = Duration::from_secs(3);

/// The caller numbers its jobs, so that a report of an earlier one is never taken for the latest's.
pub struct Background {
    jobs: Sender<(u64, Job)>,
    shared: Arc<Shared>,
}

struct Shared {
    state: Mutex<State>,
    changed: Condvar,
}

struct State {
    job: u64,
    /// Every job up to this one should end now.
    stopped: u64,
    asked: Instant,
    progress: Option<Found>,
    result: Option<Report>,
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn publish(&self, job: u64, change: impl FnOnce(&mut State)) {
        let mut state = self.lock();
        if state.job == job {
            change(&mut state);
            self.changed.notify_all();
        }
    }

    fn should_stop(&self, job: u64) -> bool {
        let state = self.lock();
        state.job != job || state.stopped >= job || state.asked.elapsed() > ABANDONED_AFTER
    }
}

impl Background {
    pub fn start(seed: u64) -> Result<Background> {
        let state =
            State { job: 0, stopped: 0, asked: Instant::now(), progress: None, result: None };
        let shared = Arc::new(Shared { state: state.into(), changed: Condvar::new() });
        let (jobs, queue) = channel::<(u64, Job)>();
        let background = Background { jobs, shared: Arc::clone(&shared) };
        let work = move || {
            let mut thinker = Thinker::new(cores(), ENGINE_MEMORY, system_clock, seed);
            for (number, job) in queue {
                let report = |found| shared.publish(number, |state| state.progress = Some(found));
                let result =
                    on_every_core(|| thinker.run(job, &report, &|| shared.should_stop(number)));
                shared.publish(number, |state| state.result = Some(result.into()));
            }
        };
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(work);
        thread.context("the system refuses a thread for the engine")?;
        Ok(background)
    }

    /// Ends any job of a lower number.
    pub fn begin(&self, number: u64, job: Job) {
        let mut state = self.shared.lock();
        if number > state.job {
            (state.job, state.asked, state.progress) = (number, Instant::now(), None);
            let failed = || Report::Error("the engine has failed; start it again".to_owned());
            state.result = self.jobs.send((number, job)).is_err().then(failed);
            self.shared.changed.notify_all();
        }
    }

    /// The job's result then comes at once.
    pub fn stop(&self, number: u64) {
        let mut state = self.shared.lock();
        state.stopped = state.stopped.max(number);
    }

    /// Waits for the result for up to `pause`, and then for the result or any progress for up to `wait`.
    pub fn report(&self, number: u64, pause: Duration, wait: Duration) -> Report {
        let is_open = |state: &mut State| state.job == number && state.result.is_none();
        let is_quiet = |state: &mut State| is_open(state) && state.progress.is_none();
        let (mut state, changed) = (self.shared.lock(), &self.shared.changed);
        state.asked = Instant::now();
        state = changed
            .wait_timeout_while(state, pause, is_open)
            .unwrap_or_else(PoisonError::into_inner)
            .0;
        state = changed
            .wait_timeout_while(state, wait, is_quiet)
            .unwrap_or_else(PoisonError::into_inner)
            .0;
        if state.job != number {
            return Report::Error("the engine no longer has that search".to_owned());
        }
        // The last progress goes first, since the result of a move does not repeat its evaluation.
        match state.progress.take() {
            None => state.result.clone().unwrap_or(Report::Progress(None)),
            progress => Report::Progress(progress),
        }
    }
}
