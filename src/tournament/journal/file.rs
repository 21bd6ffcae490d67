//! `games.jsonl`, which is appended to one whole line at a time, and read without holding it in memory.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use super::entry::{Entry, JOURNAL_VERSION};
use super::folder::ensure_version;
use crate::io::draft::cannot_write;
use crate::io::text;

const MAX_LINE_BYTES: u64 = 4 << 20;

/// Calls `visit` with each game, and returns how many bytes hold whole games. A last line that a
/// kill cut short is not among them, but damage anywhere else is an error.
pub fn read(path: &Path, visit: impl FnMut(Entry) -> Result<()>) -> Result<u64> {
    let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
    read_from(BufReader::new(file), path, visit)
}

pub fn read_from(
    input: impl BufRead,
    path: &Path,
    visit: impl FnMut(Entry) -> Result<()>,
) -> Result<u64> {
    read_lines(input, path, parse, visit)
}

/// As `read_from`, for a journal whose lines `parse` understands.
pub fn read_lines<T>(
    mut input: impl BufRead,
    path: &Path,
    parse: impl Fn(&str) -> Result<T>,
    mut visit: impl FnMut(T) -> Result<()>,
) -> Result<u64> {
    let (mut line, mut whole) = (Vec::new(), 0);
    for number in 1.. {
        line.clear();
        let length = input.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line)? as u64;
        let place = || format!("{} line {number}", path.display());
        ensure!(length < MAX_LINE_BYTES, "{} is longer than {MAX_LINE_BYTES} bytes", place());
        let text = text::decode(&line);
        match (!text.trim().is_empty()).then(|| parse(&text)).transpose() {
            Ok(None) if length == 0 => break,
            Ok(None) => {}
            Ok(Some(entry)) => visit(entry)?,
            Err(_) if !line.ends_with(b"\n") && is_cut_short(&text) => break,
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
    let (entry, known) = (serde_json::from_str::<Entry>(line), 1..=JOURNAL_VERSION);
    if !entry.as_ref().is_ok_and(|entry| known.contains(&entry.version)) {
        ensure_version(line, known)?;
    }
    let entry = entry?;
    entry.check()?;
    Ok(entry)
}

/// A journal that is open for more lines. Whoever opens it holds the folder's lock.
pub struct Journal {
    path: PathBuf,
    file: File,
}

impl Journal {
    /// Opens or creates it, and drops what follows its first `whole` bytes.
    pub fn open(path: &Path, whole: u64) -> Result<Journal> {
        let open = || {
            let mut options = File::options();
            let mut file =
                options.read(true).write(true).create(true).truncate(false).open(path)?;
            file.set_len(whole)?;
            let mut last = [b'\n'];
            if whole > 0 {
                file.seek(SeekFrom::End(-1))?;
                file.read_exact(&mut last)?;
            }
            if last != [b'\n'] {
                file.write_all(b"\n")?;
            }
            std::io::Result::Ok(file)
        };
        Ok(Journal { file: open().with_context(|| cannot_write(path))?, path: path.to_owned() })
    }

    pub fn append(&mut self, entry: &impl Serialize) -> Result<()> {
        self.file.write_all(&line_of(entry)?).with_context(|| cannot_write(&self.path))
    }
}

pub fn line_of(entry: &impl Serialize) -> Result<Vec<u8>> {
    let mut line = serde_json::to_vec(entry)?;
    line.push(b'\n');
    Ok(line)
}
