//! `games.jsonl`: appended to one whole line at a time, and read without holding it in memory.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::entry::{Entry, JOURNAL_VERSION};

pub const FILE_NAME: &str = "games.jsonl";
/// What is rebuilt from the journal, beside it.
pub const PGN: &str = "games.pgn";
pub const SGF: &str = "games.sgf";
pub const REPORT: &str = "report.html";
pub const PSQ: &str = "psq";
const LOCK_NAME: &str = ".lock";
const MAX_LINE_BYTES: u64 = 4 << 20;

/// Calls `visit` with each game, and returns how many bytes hold whole games. A last line that a
/// kill cut short is not among them; damage anywhere else is an error.
pub fn read(path: &Path, visit: impl FnMut(Entry) -> Result<()>) -> Result<u64> {
    let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
    read_from(BufReader::new(file), path, visit)
}

pub fn read_from(
    mut input: impl BufRead,
    path: &Path,
    mut visit: impl FnMut(Entry) -> Result<()>,
) -> Result<u64> {
    let (mut line, mut whole) = (Vec::new(), 0);
    for number in 1.. {
        line.clear();
        let length = input.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line)? as u64;
        let place = || format!("{} line {number}", path.display());
        ensure!(length < MAX_LINE_BYTES, "{} is longer than {MAX_LINE_BYTES} bytes", place());
        let text = crate::io::text::decode(&line);
        match (!text.trim().is_empty()).then(|| parse(&text)).transpose() {
            Ok(None) if length == 0 => break,
            Ok(None) => {}
            Ok(Some(entry)) => visit(entry)?,
            Err(_) if !line.ends_with(b"\n") && is_cut_short(&text) => {
                break;
            }
            Err(error) => {
                return Err(error.context(place() + " is not a game; mend or delete that line"));
            }
        }
        whole += length;
    }
    Ok(whole)
}

fn is_cut_short(line: &str) -> bool {
    serde_json::from_str::<serde::de::IgnoredAny>(line).is_err_and(|error| error.is_eof())
}

fn parse(line: &str) -> Result<Entry> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }

    let entry: Result<Entry, _> = serde_json::from_str(line);
    let version = match &entry {
        Ok(entry) => entry.version,
        Err(_) => serde_json::from_str::<Versioned>(line)?.version,
    };
    ensure!(
        version == JOURNAL_VERSION,
        "it has format version {version}, and this program reads {JOURNAL_VERSION}"
    );
    let entry = entry?;
    entry.check()?;
    Ok(entry)
}

/// The sole right to write a tournament's folder. The system drops it when the process ends.
pub struct Journal {
    pub path: PathBuf,
    file: File,
    _lock: File,
}

impl Journal {
    /// Locks the folder, shows `visit` the games that are there, and makes ready to add more.
    pub fn open(folder: &Path, visit: impl FnMut(Entry) -> Result<()>) -> Result<Journal> {
        let cannot_write = || format!("cannot write to {}", folder.display());
        let is_taken = |name: &&str| {
            let path = folder.join(name);
            path.read_dir().map_or(path.exists(), |mut files| files.next().is_some())
        };
        // Without a journal, nothing shows that these are ours to replace.
        if let Some(name) = [PGN, SGF, REPORT, PSQ].into_iter().find(is_taken) {
            ensure!(
                folder.join(FILE_NAME).exists(),
                "{}: its {name} is not from a tournament, and would be replaced; choose another --out",
                cannot_write()
            );
        }
        std::fs::create_dir_all(folder).with_context(cannot_write)?;
        let lock = File::create(folder.join(LOCK_NAME)).with_context(cannot_write)?;
        lock.try_lock()
            .with_context(|| format!("another run is writing to {}", folder.display()))?;

        let path = folder.join(FILE_NAME);
        let mut file = File::options()
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(&path)
            .with_context(cannot_write)?;
        let whole = read(&path, visit)?;
        file.set_len(whole)?;
        let mut last = [b'\n'];
        if whole > 0 {
            file.seek(SeekFrom::End(-1))?;
            file.read_exact(&mut last)?;
        }
        if last != [b'\n'] {
            file.write_all(b"\n")?;
        }
        Ok(Journal { path, file, _lock: lock })
    }

    pub fn append(&mut self, entry: &Entry) -> Result<()> {
        let line = serde_json::to_string(entry)? + "\n";
        self.file
            .write_all(line.as_bytes())
            .with_context(|| format!("cannot write {}", self.path.display()))
    }
}
