//! The brain's database, which is read on a thread of its own while the game goes on.

use std::path::PathBuf;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

use anyhow::{Result, bail, ensure};

use super::settings::Settings;
use crate::database::store::Store;
use crate::database::{Database, MAX_BYTES, TooLarge};

/// A database may always take the memory limit divided by this. That leaves room for the search, and
/// for the second copy that a save needs.
const MEMORY_DIVISOR: u64 = 3;
/// A database that is never saved may take all of the limit but so many bytes, if that is more.
const BYTES_FOR_SEARCH: u64 = 100 << 20;

pub enum Book {
    Absent,
    /// The memory limit comes after `START`, so the file is not read until it is needed.
    Unread(PathBuf),
    Reading {
        outcome: Receiver<Result<Store>>,
        max_bytes: usize,
    },
    Open(Store),
}

/// The most memory that the database may take. Yixin-Board's user has opened the file in order to
/// study it, so there the default limit does not apply, and only one that `max_memory` has set does.
fn max_bytes(settings: &Settings) -> usize {
    let limit =
        if settings.for_yixin { settings.memory.total } else { settings.memory.total_in_force() };
    let Some(limit) = limit else { return MAX_BYTES };
    let if_never_saved =
        if settings.for_yixin { 0 } else { limit.saturating_sub(BYTES_FOR_SEARCH) };
    (limit / MEMORY_DIVISOR).max(if_never_saved).min(MAX_BYTES as u64) as usize
}

impl Book {
    pub fn unread_path(&self) -> Option<PathBuf> {
        if let Book::Unread(path) = self { Some(path.clone()) } else { None }
    }

    pub fn store(&mut self) -> Option<&mut Store> {
        if let Book::Open(store) = self { Some(store) } else { None }
    }

    pub fn database(&self) -> Option<&Database> {
        if let Book::Open(store) = self { Some(&store.database) } else { None }
    }

    /// The bytes that the search must leave to it.
    pub fn memory(&self, settings: &Settings) -> u64 {
        let bytes = match self {
            Book::Absent | Book::Unread(_) => 0,
            Book::Reading { max_bytes, .. } => *max_bytes as u64,
            Book::Open(store) if settings.may_change_database() => {
                2 * store.database.memory() as u64
            }
            Book::Open(store) => store.database.memory() as u64,
        };
        // The table leaves a 16th of its share unused as a safety margin, and so does the database.
        bytes + bytes / 15
    }

    /// Starts reading the file if need be, and waits for that for at most `timeout`.
    /// Only Yixin-Board may name a file that is not there yet.
    pub fn load(&mut self, settings: &Settings, timeout: Duration) -> Result<()> {
        let max_bytes = max_bytes(settings);
        if let Some(path) = self.unread_path() {
            ensure!(settings.for_yixin || path.exists(), "there is no file {}", path.display());
            let (sender, outcome) = channel();
            // Nobody listens if another file has been chosen since.
            std::thread::Builder::new()
                .spawn(move || drop(sender.send(Store::open(&path, None, max_bytes))))?;
            *self = Book::Reading { outcome, max_bytes };
        }
        if let Book::Reading { outcome, .. } = self {
            match outcome.recv_timeout(timeout) {
                Ok(store) => *self = Book::Open(store?),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => bail!("reading it failed"),
            }
        }
        let Some(Store { database, .. }) = self.store() else { return Ok(()) };
        settings.encoding.into_iter().for_each(|encoding| database.assume_encoding(encoding));
        // The limit may have been lowered since. A database with unsaved edits stays in any case.
        ensure!(database.memory() <= max_bytes || database.has_changes(), TooLarge(max_bytes));
        Ok(())
    }
}
