//! Writes a file whole or not at all: beside its target first, and then renamed over it.
//!
//! This asks nobody, so it is for files in a folder of our own. A path that a user names needs an
//! [`Output`](super::output::Output).

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result};
use tempfile::NamedTempFile;

const PREFIX: &str = ".fivefold-";
const SUFFIX: &str = ".draft";

/// Writes the contents of a file.
pub type Fill<'a> = &'a dyn Fn(&mut dyn Write) -> io::Result<()>;

pub fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// Such as `/dev/stdout` or a pipe. It holds nothing to lose, and must not be renamed over.
pub fn is_device(path: &Path) -> bool {
    path.metadata().is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir())
}

#[cfg(feature = "tools")]
pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    replace_by(path, &|file| file.write_all(bytes))
}

/// As `replace`, with whatever `fill` writes.
pub fn replace_by(path: &Path, fill: Fill) -> Result<()> {
    let write = || {
        if is_device(path) {
            return Ok(fill(&mut File::create(path)?)?);
        }
        let mut draft = Draft::begin(path)?;
        fill(&mut draft)?;
        draft.flush()?;
        draft.file.get_ref().as_file().sync_all()?;
        draft.finish()
    };
    write().with_context(|| cannot_write(path))
}

/// A file on its way to a path. If it is dropped unfinished, it leaves nothing behind.
pub struct Draft {
    file: BufWriter<NamedTempFile>,
    target: PathBuf,
}

impl Draft {
    pub fn begin(path: &Path) -> Result<Draft> {
        // A link stays a link: it is the file behind it that is replaced.
        let target = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let folder = target.parent().context("it names no file")?;
        if !folder.is_dir() {
            let words = format!("there is no folder {}", path.parent().unwrap_or(folder).display());
            return Err(io::Error::new(ErrorKind::NotFound, words).into());
        }
        clear_abandoned_drafts(folder);
        let file = tempfile::Builder::new()
            .prefix(PREFIX)
            .suffix(SUFFIX)
            .make_in(folder, create_locked)?;
        if let Ok(old) = target.metadata() {
            file.as_file().set_permissions(old.permissions())?;
        }
        Ok(Draft { file: BufWriter::new(file), target })
    }

    pub fn finish(self) -> Result<()> {
        let file = self.file.into_inner().map_err(io::IntoInnerError::into_error)?;
        // On Windows the lock would keep readers out of the finished file until it is closed.
        #[cfg(windows)]
        let _ = file.as_file().unlock();
        Ok(file.persist(&self.target).map(drop).map_err(|error| error.error)?)
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// Unlike a temporary file, a draft gets the permissions that any new file would. Its lock tells other
/// processes that its writer is alive.
fn create_locked(path: &Path) -> io::Result<File> {
    let file = File::create_new(path)?;
    // Where the file system has no locks, no draft is ever taken for abandoned.
    let _ = file.lock();
    // Another process may have cleared it away just before the lock. This error asks for a new name.
    if path.exists() { Ok(file) } else { Err(ErrorKind::AlreadyExists.into()) }
}

/// Removes the drafts of saves that were killed. Each folder is listed only once in a run, or else
/// writing many files into one folder would take time that grows as the square of their number.
fn clear_abandoned_drafts(folder: &Path) {
    static CLEARED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    // The guard is held to the end, so that no other thread begins a draft here meanwhile.
    let Ok(mut cleared) = CLEARED.lock() else { return };
    if !cleared.insert(folder.to_owned()) {
        return;
    }
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let is_draft =
            name.to_str().is_some_and(|name| name.starts_with(PREFIX) && name.ends_with(SUFFIX));
        if is_draft
            && entry.file_type().is_ok_and(|kind| kind.is_file())
            && let Ok(draft) = File::open(entry.path())
            && draft.try_lock_shared().is_ok()
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_save_clears_abandoned_drafts_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name| folder.path().join(name);
        fs::write(path(".fivefold-killed.draft"), "half").unwrap();
        fs::write(path(".fivefold-config"), "mine").unwrap();
        let _in_use = create_locked(&path(".fivefold-living.draft")).unwrap();
        replace(&path("game.sgf"), b"new").unwrap();
        let names = fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().file_name());
        assert_eq!(
            Vec::from_iter(BTreeSet::from_iter(names)),
            [".fivefold-config", ".fivefold-living.draft", "game.sgf"]
        );
    }

    #[test]
    fn a_failed_save_leaves_the_old_file_and_no_draft() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("game.sgf");
        fs::write(&path, "old").unwrap();
        let fail: Fill = &|file| file.write_all(b"half").and(Err(ErrorKind::StorageFull.into()));
        assert!(replace_by(&path, fail).is_err());
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
