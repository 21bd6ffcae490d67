//! What the server keeps for each open page: a desk, and a thread that thinks for as long as the page asks for news.

use std::collections::HashMap;
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::desk::{Desk, Thinker};
use crate::engine::{STACK_BYTES, cores, on_every_core};
use crate::search::system_clock;

/// A page that is dropped makes its steps again, and so loses nothing.
const MOST_PAGES: usize = 8;
const ENGINE_MEMORY: u64 = 256 << 20;
/// A request for news waits so long for some. A page that asks for none for much longer has gone.
const NEWS_WAIT: Duration = Duration::from_millis(500);
const GONE_AFTER: Duration = Duration::from_secs(3);
/// After the first, progress goes out no more often than this.
const NEWS_INTERVAL: Duration = Duration::from_millis(60);

#[derive(Default)]
pub struct Pages(Mutex<HashMap<u64, Arc<Page>>>);

pub struct Page {
    desk: Mutex<Desk>,
    jobs: Sender<(u64, String)>,
    post: Arc<Post>,
}

struct Post {
    state: Mutex<State>,
    changed: Condvar,
}

/// The page numbers its jobs, so that requests may come in any order.
struct State {
    job: u64,
    /// Every job up to this one should end now.
    stopped: u64,
    heard: Instant,
    progress: Option<String>,
    result: Option<String>,
}

/// One page's panic must not take the others with it.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Pages {
    pub fn get(&self, number: u64) -> Result<Arc<Page>> {
        let mut pages = lock(&self.0);
        if !pages.contains_key(&number) {
            let oldest = pages
                .iter()
                .min_by_key(|(_, page)| lock(&page.post.state).heard)
                .map(|(&number, _)| number);
            oldest.filter(|_| pages.len() >= MOST_PAGES).and_then(|oldest| pages.remove(&oldest));
            pages.insert(number, Arc::new(Page::new()?));
        }
        lock(&pages[&number].post.state).heard = Instant::now();
        Ok(Arc::clone(&pages[&number]))
    }
}

impl Post {
    fn publish(&self, job: u64, change: impl FnOnce(&mut State)) {
        let mut state = lock(&self.state);
        if state.job == job {
            change(&mut state);
            self.changed.notify_all();
        }
    }

    fn should_stop(&self, job: u64) -> bool {
        let state = lock(&self.state);
        state.job != job || state.stopped >= job || state.heard.elapsed() > GONE_AFTER
    }
}

impl Page {
    fn new() -> Result<Page> {
        let state =
            State { job: 0, stopped: 0, heard: Instant::now(), progress: None, result: None };
        let (post, (jobs, queue)) = (
            Arc::new(Post { state: state.into(), changed: Condvar::new() }),
            channel::<(u64, String)>(),
        );
        let page = Page { desk: Mutex::default(), jobs, post: Arc::clone(&post) };
        std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
            let mut thinker = Thinker::new(cores(), ENGINE_MEMORY, system_clock);
            for (job, text) in queue {
                let report = |progress| post.publish(job, |state| state.progress = Some(progress));
                let result =
                    on_every_core(|| thinker.run(&text, &report, &|| post.should_stop(job)));
                post.publish(job, |state| state.result = Some(result));
            }
        })?;
        Ok(page)
    }

    pub fn ask(&self, request: &str) -> String {
        lock(&self.desk).answer(request)
    }

    /// Ends any earlier job, and returns the first news of this one.
    pub fn think(&self, job: u64, text: String) -> String {
        let mut state = lock(&self.post.state);
        if job > state.job {
            (state.job, state.progress, state.result) = (job, None, None);
            if self.jobs.send((job, text)).is_err() {
                state.result =
                    Some(r#"{"error":"the engine has failed; reload the page"}"#.to_owned());
            }
            self.post.changed.notify_all();
        }
        drop(state);
        self.wait(job)
    }

    pub fn news(&self, job: u64) -> String {
        let is_open = |state: &mut State| state.job == job && state.result.is_none();
        drop(self.post.changed.wait_timeout_while(lock(&self.post.state), NEWS_INTERVAL, is_open));
        self.wait(job)
    }

    fn wait(&self, job: u64) -> String {
        let is_quiet = |state: &mut State| {
            state.job == job && state.result.is_none() && state.progress.is_none()
        };
        let waited =
            self.post.changed.wait_timeout_while(lock(&self.post.state), NEWS_WAIT, is_quiet);
        let (mut state, _) = waited.unwrap_or_else(PoisonError::into_inner);
        match (state.result.clone(), state.job == job) {
            (_, false) => {
                r#"{"result":{"error":"the server no longer has that search"}}"#.to_owned()
            }
            (Some(result), _) => format!(r#"{{"result":{result}}}"#),
            (None, _) => {
                format!(r#"{{"progress":{}}}"#, state.progress.take().as_deref().unwrap_or("null"))
            }
        }
    }

    pub fn stop(&self, job: u64) -> String {
        let mut state = lock(&self.post.state);
        state.stopped = state.stopped.max(job);
        "null".to_owned()
    }
}
