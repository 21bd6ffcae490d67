//! The files of a tournament's folder, and the right to write them.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::io::{draft, text};

pub const JOURNAL: &str = "games.jsonl";
/// The games that `--replay` took out of the journal.
pub const SET_ASIDE: &str = "set-aside.jsonl";
pub const ROSTER: &str = "tournament.json";
pub const BOOK: &str = "book-copy.txt";
/// The title and the leagues of an event, each of which has a folder of its own.
pub const EVENT: &str = "event.json";
pub const PGN: &str = "games.pgn";
pub const SGF: &str = "games.sgf";
pub const REPORT: &str = "report.html";
pub const CSV: &str = "standings.csv";
pub const PSQ: &str = "psq";
const LOCK: &str = ".lock";
const MAX_JSON_BYTES: u64 = 16 << 20;

/// The sole right to write a folder. The system takes it back when the process ends.
pub struct Lock {
    _file: File,
}

impl Lock {
    /// `length` is that of the journal when the caller read it. If it has changed, so has the folder.
    pub fn for_league(folder: &Path, length: u64) -> Result<Lock> {
        let lock = Lock::take(folder, JOURNAL, &[PGN, SGF, REPORT, PSQ, CSV, BOOK, EVENT])?;
        let length_now = folder.join(JOURNAL).metadata().map_or(0, |journal| journal.len());
        ensure!(length_now == length, another_run(folder));
        Ok(lock)
    }

    pub fn for_event(folder: &Path) -> Result<Lock> {
        Lock::take(folder, EVENT, &[REPORT, CSV, JOURNAL])
    }

    /// `own` is the file that shows the folder to be ours. Without it, none of `generated` may be there.
    pub fn take(folder: &Path, own: &str, generated: &[&str]) -> Result<Lock> {
        let cannot_write = || format!("cannot write to {}", folder.display());
        let is_taken = |name: &&&str| {
            let path = folder.join(name);
            path.read_dir().map_or(path.exists(), |mut files| files.next().is_some())
        };
        if let Some(name) = generated.iter().find(is_taken) {
            ensure!(
                folder.join(own).exists(),
                "{}: its {name} is not from this tournament, and would be replaced; choose another --out",
                cannot_write()
            );
        }
        std::fs::create_dir_all(folder).with_context(cannot_write)?;
        let file = File::create(folder.join(LOCK)).with_context(cannot_write)?;
        file.try_lock().with_context(|| another_run(folder))?;
        Ok(Lock { _file: file })
    }
}

fn another_run(folder: &Path) -> String {
    format!("another run is writing to {}", folder.display())
}

/// Returns an error unless `json` is an object of this format version.
pub fn ensure_version(json: &str, known: std::ops::RangeInclusive<u32>) -> Result<()> {
    #[derive(serde::Deserialize)]
    struct Versioned {
        version: u32,
    }

    let Versioned { version } = serde_json::from_str(json)?;
    ensure!(
        known.contains(&version),
        "it has format version {version}, and this program reads up to version {}",
        known.end()
    );
    Ok(())
}

/// Returns `None` if there is no such file.
pub fn read_json<T: DeserializeOwned>(path: &Path, version: u32) -> Result<Option<T>> {
    if !path.exists() {
        return Ok(None);
    }
    let json = text::read_file(path, MAX_JSON_BYTES)?;
    let parse =
        || ensure_version(&json, 1..=version).and_then(|()| Ok(serde_json::from_str(&json)?));
    parse().with_context(|| format!("cannot use {}", path.display()))
}

pub fn write_json(path: &Path, value: &impl Serialize) -> Result<()> {
    draft::replace(path, (serde_json::to_string_pretty(value)? + "\n").as_bytes())
}
