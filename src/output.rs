//! The one way that a command writes a file, so that none of the user's is lost.
//!
//! An output is never an input, and replaces only a file of its own kind. That is checked before the
//! work begins. It is written beside its target and renamed, so the old file stays if writing fails.

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use same_file::Handle;
use tempfile::NamedTempFile;

use crate::database::{self, Database};
use crate::record::{self, openings};
use crate::{Collection, Format, ReadOptions, Record, Rule, Size, text};

/// Enough of a file to tell its kind by.
const HEAD_BYTES: u64 = 4096;
/// As an input, this name stands for stdin.
pub const STDIN: &str = "-";

#[derive(Clone, Copy)]
pub enum Kind {
    Weights,
    Proof,
    Book,
    ReviewPage,
    Record(Format),
    Database,
    DatabaseTable,
}

/// A path that may be written.
pub struct Output {
    path: PathBuf,
}

impl Output {
    pub fn new(
        path: &Path,
        kind: Kind,
        inputs: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<Output> {
        let inputs = Vec::from_iter(inputs.into_iter().map(|input| input.as_ref().to_owned()));
        check(path, kind, &inputs).with_context(|| cannot_write(path))?;
        Ok(Output { path: path.to_owned() })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        replace(&self.path, bytes)
    }
}

pub fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

fn check(path: &Path, kind: Kind, inputs: &[PathBuf]) -> Result<()> {
    ensure!(
        !path.is_dir() && !path.to_string_lossy().ends_with(std::path::is_separator),
        "it is a folder"
    );
    if is_device(path) {
        return Ok(());
    }
    if path.exists() {
        let own = Handle::from_path(path)?;
        let open = |input: &PathBuf| match input.to_str() {
            Some(STDIN) => Handle::stdin().ok(),
            _ => input.is_file().then(|| Handle::from_path(input).ok())?,
        };
        ensure!(
            !inputs.iter().filter_map(open).any(|input| input == own),
            "it is an input too; name another file"
        );
        ensure!(
            kind.describes(path)?,
            "it is there already and is not {}; name another file, or delete it",
            kind.name()
        );
        ensure!(!path.metadata()?.permissions().readonly(), "it is read-only");
    }
    Draft::begin(path).map(drop)
}

/// Such as `/dev/stdout` or a pipe. It holds nothing to lose, and must not be renamed over.
fn is_device(path: &Path) -> bool {
    path.metadata().is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir())
}

impl Kind {
    fn name(self) -> String {
        match self {
            Kind::Weights => "a weight file".to_owned(),
            Kind::Proof => "a proof".to_owned(),
            Kind::Book => "a book of openings".to_owned(),
            Kind::ReviewPage => "a review".to_owned(),
            Kind::Database => "a database that can be read whole".to_owned(),
            Kind::DatabaseTable => "a database's table".to_owned(),
            Kind::Record(format) => format!("{format} that can be read whole"),
        }
    }

    /// An empty file is of every kind.
    fn describes(self, path: &Path) -> Result<bool> {
        let mut head = Vec::new();
        File::open(path)?.take(HEAD_BYTES).read_to_end(&mut head)?;
        let has = |part: &str| text::decode(&head).contains(part);
        let whole = || text::read_bytes(path, record::MAX_FILE_BYTES);
        let largest = Size::new(Size::MAX_SIDE as i64, Size::MAX_SIDE as i64)?;
        Ok(match self {
            _ if head.is_empty() => true,
            Kind::Weights => head.starts_with(&crate::eval::WEIGHTS_FORMAT.magic),
            Kind::Proof => has("\"to_move\"") && has("\"steps\""),
            Kind::ReviewPage => head.starts_with(b"<!DOCTYPE html>") && has("<title>Review: "),
            Kind::Book => openings::parse(&text::decode(&whole()?), Rule::Caro, largest).is_ok(),
            Kind::Database => Database::read(File::open(path)?, None, database::MAX_BYTES).is_ok(),
            Kind::DatabaseTable => has(database::CSV_HEADER),
            Kind::Record(format) => {
                // Latin-1 decodes any bytes, since text in another code page is no damage.
                let options = ReadOptions::new().with_name(path);
                let options = match format {
                    Format::RenLib | Format::Psq => options.with_encoding("latin1")?,
                    Format::MoveList => options.with_size(largest),
                    _ => options,
                };
                // Prose that only mentions some moves is read too, with its words as titles and comments.
                let is_prose = |read: &Collection| {
                    format == Format::MoveList && read.records.iter().any(Record::has_words)
                };
                let read = Collection::read(&whole()?, &options);
                read.is_ok_and(|read| read.format == format && read.is_whole && !is_prose(&read))
            }
        })
    }
}

/// Writes `path` whole or not at all. It is for files in a folder of our own; others need an `Output`.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    replace_by(path, &|file| file.write_all(bytes))
}

/// The same, with whatever `fill` writes.
pub fn replace_by(path: &Path, fill: &dyn Fn(&mut dyn Write) -> io::Result<()>) -> Result<()> {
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
            bail!("there is no folder {}", path.parent().unwrap_or(folder).display());
        }
        // Unlike a temporary file, this gets the permissions that any new file would.
        let create = |path: &Path| File::create_new(path);
        let file = tempfile::Builder::new().prefix(".fivefold-").make_in(folder, create)?;
        if let Ok(old) = target.metadata() {
            file.as_file().set_permissions(old.permissions())?;
        }
        Ok(Draft { file: BufWriter::new(file), target })
    }

    pub fn finish(self) -> Result<()> {
        let file = self.file.into_inner().map_err(io::IntoInnerError::into_error)?;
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
