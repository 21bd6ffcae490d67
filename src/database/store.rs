//! A database in its file. A save takes in what other writers have saved meanwhile, and replaces the
//! file whole or not at all.

use std::fs::{self, File, TryLockError};
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};
use encoding_rs::Encoding;
use same_file::Handle;

use super::file::MAX_BYTES;
use super::note::Note;
use super::positions::Database;
use crate::io::draft::{self, Draft};

const LOCK_TIMEOUT: Duration = Duration::from_secs(60);
const LOCK_POLL: Duration = Duration::from_millis(20);

pub struct Store {
    pub path: PathBuf,
    pub database: Database,
}

impl AsMut<Database> for Store {
    fn as_mut(&mut self) -> &mut Database {
        &mut self.database
    }
}

/// The first bytes of a file, or none if it cannot be read.
fn head_of(path: &Path) -> Vec<u8> {
    let mut head = Vec::new();
    if path.is_file() {
        let _ = File::open(path).and_then(|file| file.take(16).read_to_end(&mut head));
    }
    head
}

/// Whether `path` is a file that begins, or is named, like a database.
pub fn holds_database(path: &Path) -> bool {
    path.is_file() && Database::recognises(&head_of(path), path)
}

/// `max_bytes` is the most memory that it may take.
pub fn read(
    path: &Path,
    encoding: Option<&'static Encoding>,
    max_bytes: usize,
) -> Result<Database> {
    let read = || Database::read(File::open(path)?, encoding, max_bytes);
    // A plain database has no header, so another format is looked for only once reading has failed.
    let outcome = read().map_err(|error| match other_format(&head_of(path)) {
        Some(advice) => anyhow!(advice),
        None => error,
    });
    outcome.with_context(|| format!("cannot read {}", path.display()))
}

fn other_format(head: &[u8]) -> Option<&'static str> {
    match head {
        [0x1f, 0x8b, 0x08, ..] => Some("it is compressed with gzip; unpack it first"),
        [0xff, b'R', b'e', b'n', ..] => {
            Some("it is a RenLib library; convert it to a .db file first")
        }
        [b'(', b';', ..] => Some("it is an SGF file; convert it to a .db file first"),
        _ => None,
    }
}

/// A missing or empty file holds no database yet.
fn read_if_any(
    path: &Path,
    encoding: Option<&'static Encoding>,
    max_bytes: usize,
) -> Result<Option<Database>> {
    match path.metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Ok(file) if file.is_file() && file.len() == 0 => Ok(None),
        _ => read(path, encoding, max_bytes).map(Some),
    }
}

impl Store {
    /// The file is made by the first save, if it is not there.
    pub fn open(
        path: &Path,
        encoding: Option<&'static Encoding>,
        max_bytes: usize,
    ) -> Result<Store> {
        let database = read_if_any(path, encoding, max_bytes)?.unwrap_or_else(Database::new);
        Ok(Store { path: path.to_owned(), database })
    }

    /// As `open`, but it finds out now, not after the work, if the file cannot be written.
    pub fn open_to_write(path: &Path, encoding: Option<&'static Encoding>) -> Result<Store> {
        let store = Store::open(path, encoding, MAX_BYTES)?;
        store
            .ensure_writable()
            .and_then(|()| Draft::begin(path))
            .with_context(|| draft::cannot_write(path))?;
        Ok(store)
    }

    fn ensure_writable(&self) -> Result<()> {
        let is_read_only = self.path.metadata().is_ok_and(|file| file.permissions().readonly());
        ensure!(!is_read_only, "it is read-only");
        Ok(())
    }

    /// There are notes if another writer's work was taken in. After an error the changes are still here.
    pub fn save(&mut self) -> Result<Vec<Note>> {
        let context = draft::cannot_write(&self.path);
        let _lock =
            self.ensure_writable().and_then(|()| Lock::take(&self.path)).context(context)?;
        let newer = read_if_any(&self.path, None, MAX_BYTES);
        let newer = newer.context("the file is left as it is")?;
        let notes = newer.map_or(Ok(Vec::new()), |newer| self.database.rebase(newer))?;
        self.database.write(|write| draft::replace_by(&self.path, write))?;
        Ok(notes)
    }

    /// As `save`, for the last one before an exit. If it fails, the work goes to a new file, which the error names.
    pub fn save_or_rescue(&mut self) -> Result<Vec<Note>> {
        self.save().or_else(|error| {
            let folders = [self.path.with_file_name(""), std::env::temp_dir()];
            match folders.iter().find_map(|folder| self.rescue(folder).ok()) {
                Some(path) => bail!("{error:#}; the work is kept in {}", path.display()),
                None => Err(error),
            }
        })
    }

    fn rescue(&mut self, folder: &Path) -> Result<PathBuf> {
        let mut file =
            tempfile::Builder::new().prefix("fivefold-").suffix(".db").tempfile_in(folder)?;
        self.database.write(|write| Ok(write(&mut file)?))?;
        Ok(file.keep()?.1)
    }
}

/// The database itself is replaced by each save, so the lock is on a file beside it.
struct Lock {
    path: PathBuf,
    _file: File,
}

impl Lock {
    fn take(database: &Path) -> Result<Lock> {
        let mut path = database.canonicalize().unwrap_or_else(|_| database.to_owned());
        path.as_mut_os_string().push(".fivefold-lock");
        let started = Instant::now();
        while started.elapsed() < LOCK_TIMEOUT {
            let file = File::options().create(true).append(true).read(true).open(&path)?;
            match file.try_lock() {
                // The last holder may have removed the file that we opened.
                Ok(())
                    if Handle::from_path(&path).ok()
                        != Some(Handle::from_file(file.try_clone()?)?) => {}
                Ok(()) => return Ok(Lock { path, _file: file }),
                Err(TryLockError::WouldBlock) => std::thread::sleep(LOCK_POLL),
                Err(TryLockError::Error(error)) => return Err(error.into()),
            }
        }
        bail!("another program has been saving it for a minute")
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // On Windows, a writer that is waiting could not open a file whose deletion is pending. A lock
        // file that stays there does no harm.
        if cfg!(unix) {
            let _ = fs::remove_file(&self.path);
        }
    }
}
