//! What the server keeps for each open page: its session and its engine.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use crate::session::{Background, JsonSession};

/// Beyond this, the page that has been idle longest is dropped. It sends its steps again when it needs to.
const MOST_PAGES: usize = 8;
/// How long a request for a report waits for progress.
const REPORT_WAIT: Duration = Duration::from_millis(500);
/// After the first, progress goes out no more often than this.
const REPORT_INTERVAL: Duration = Duration::from_millis(60);

/// Each page has a number, and the time of its last request.
#[derive(Default)]
pub struct Pages(Mutex<HashMap<u64, (Instant, Arc<Page>)>>);

pub struct Page {
    session: Mutex<JsonSession>,
    engine: Background,
}

/// Ignores poisoning, so that a panic in one request does not stop the other pages.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Pages {
    pub fn get(&self, number: u64) -> Result<Arc<Page>> {
        let mut pages = lock(&self.0);
        let page = match pages.remove(&number) {
            Some((_, page)) => page,
            None => Arc::new(Page {
                session: Mutex::default(),
                engine: Background::start(rand::random())?,
            }),
        };
        let oldest = pages.iter().min_by_key(|(_, (used, _))| used).map(|(&number, _)| number);
        if let Some(oldest) = oldest.filter(|_| pages.len() >= MOST_PAGES) {
            pages.remove(&oldest);
        }
        pages.insert(number, (Instant::now(), Arc::clone(&page)));
        Ok(page)
    }
}

impl Page {
    pub fn session(&self) -> MutexGuard<'_, JsonSession> {
        lock(&self.session)
    }

    /// Ends any earlier job, and returns the first report of this one.
    pub fn think(&self, number: u64, job: &str) -> Result<String> {
        self.engine.begin(number, serde_json::from_str(job).context("the job is not understood")?);
        Ok(serde_json::to_string(&self.engine.report(number, Duration::ZERO, REPORT_WAIT))?)
    }

    pub fn report(&self, number: u64) -> Result<String> {
        Ok(serde_json::to_string(&self.engine.report(number, REPORT_INTERVAL, REPORT_WAIT))?)
    }

    pub fn stop(&self, number: u64) -> String {
        self.engine.stop(number);
        "null".to_owned()
    }
}
