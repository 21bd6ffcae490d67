//! Hands out the games that are missing, records those that end, and shows the progress.

use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};

use super::entry::Entry;
use super::journal::Journal;
use super::standings::Standings;
use super::summary;
use crate::job::progress::{note, progress_bar};

/// Lines of progress over a whole run, where stderr is not a terminal.
const PROGRESS_LINES: u64 = 20;

pub struct Ledger {
    pub journal: Journal,
    pub standings: Standings,
    share: Box<dyn Iterator<Item = u64> + Send>,
    planned: u64,
    bar: ProgressBar,
    /// When this run began, and with how many games.
    began: (Instant, u64),
    next_line: u64,
}

impl Ledger {
    /// `share` is the games that are this run's to play.
    pub fn new(
        journal: Journal,
        standings: Standings,
        share: impl Iterator<Item = u64> + Clone + Send + 'static,
    ) -> Ledger {
        let (done, planned) = (
            share.clone().filter(|&game| standings.has(game)).count() as u64,
            share.clone().count() as u64,
        );
        let bar = progress_bar(done, planned);
        bar.set_style(
            ProgressStyle::with_template("{bar:10} {wide_msg}").expect("the template is valid"),
        );
        let (share, began) = (Box::new(share), (Instant::now(), done));
        Ledger { journal, standings, share, planned, bar, began, next_line: done + 2 }
    }

    pub fn next_game(&mut self) -> Option<u64> {
        self.standings
            .decision()
            .is_none()
            .then(|| self.share.find(|&game| !self.standings.has(game)))?
    }

    pub fn record(&mut self, entry: &Entry) -> Result<()> {
        // The test ends at the first bound that it crosses; games under way then do not count.
        if self.standings.decision().is_some() {
            return Ok(());
        }
        self.journal.append(entry)?;
        self.standings.add(entry)?;
        self.bar.inc(1);
        let done = self.bar.position();
        let for_test = self
            .standings
            .sprt
            .map(|sprt| 2.0 * sprt.expected_pairs(self.standings.results[0][1].pairs));
        let total = for_test
            .map_or(self.planned, |games| (games as u64).clamp(done, self.planned.max(done)));
        self.bar.set_length(total);
        if !self.bar.is_hidden() {
            self.bar.set_message(self.progress(done, total));
        } else if done >= self.next_line {
            self.next_line = done + total.div_ceil(PROGRESS_LINES).clamp(2, 500);
            note(&self.progress(done, total));
        }
        Ok(())
    }

    fn progress(&self, done: u64, total: u64) -> String {
        let pace = self.began.0.elapsed().as_secs_f64() / (done - self.began.1) as f64;
        let left =
            humantime::format_duration(Duration::from_secs((pace * (total - done) as f64) as u64));
        let about = if total < self.planned { "~" } else { "" };
        format!(
            "{done}/{about}{total}  {about}{left} left  {}",
            summary::running_score(&self.standings)
        )
    }

    pub fn clear_progress(&self) {
        self.bar.finish_and_clear();
    }
}
