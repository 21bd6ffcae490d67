//! What long work on a database shares: a line of progress, saves as it goes, and when to stop.

use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::database_place::print_notes;
use crate::database::Note;
use crate::database::store::Store;
use crate::job::interrupt;
use crate::job::progress::note;

/// The least time between two saves: in seconds, and as a multiple of the time that a save takes.
const SAVE_INTERVAL: Duration = Duration::from_secs(1);
const SAVE_INTERVAL_FACTOR: u32 = 20;
/// Without a terminal, progress is a line this often.
const NOTE_INTERVAL: Duration = Duration::from_secs(5);
const REDRAW_INTERVAL: Duration = Duration::from_millis(250);

pub struct LongRun {
    display: ProgressBar,
    started: Instant,
    time: Option<Duration>,
    next_save: Duration,
    next_line: Duration,
}

impl LongRun {
    /// It ends after `time`, or at Ctrl-C. Dropping it clears its line.
    pub fn start(time: Option<Duration>) -> Result<LongRun> {
        interrupt::watch();
        let display = ProgressBar::new_spinner()
            .with_style(ProgressStyle::with_template("{spinner} {elapsed}  {wide_msg}")?)
            .with_finish(ProgressFinish::AndClear);
        if !display.is_hidden() {
            display.enable_steady_tick(REDRAW_INTERVAL);
        }
        let (next_save, next_line) = (Duration::ZERO, Duration::ZERO);
        Ok(LongRun { display, started: Instant::now(), time, next_save, next_line })
    }

    pub fn stop_rule(&self) -> impl Fn() -> bool + Sync + use<> {
        let (started, time) = (self.started, self.time);
        move || time.is_some_and(|time| started.elapsed() >= time) || interrupt::has_come()
    }

    /// Shows the line if one is due, or if `is_urgent`.
    pub fn show(&mut self, is_urgent: bool, line: impl FnOnce() -> String) {
        if is_urgent || self.started.elapsed() >= self.next_line {
            if self.display.is_hidden() {
                note(&line());
                self.next_line = self.started.elapsed() + NOTE_INTERVAL;
            } else {
                self.display.set_message(format!("{}; Ctrl-C stops", line()));
                self.next_line = self.started.elapsed() + REDRAW_INTERVAL;
            }
        }
    }

    pub fn tell(&self, notes: Vec<Note>) {
        if !notes.is_empty() {
            self.display.suspend(|| print_notes(notes));
        }
    }

    /// Saves if that is due, or if `is_urgent`.
    pub fn save(&mut self, is_urgent: bool, store: &mut Store) -> Result<()> {
        if is_urgent || self.started.elapsed() >= self.next_save {
            let saving = Instant::now();
            self.tell(store.save_or_rescue()?);
            let pause = SAVE_INTERVAL.max(saving.elapsed() * SAVE_INTERVAL_FACTOR);
            self.next_save = self.started.elapsed() + pause;
        }
        Ok(())
    }
}
