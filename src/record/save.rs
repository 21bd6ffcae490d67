//! Saves records in a file, through the one writer that loses nobody's work.

use std::io;
use std::path::Path;

use super::collection::Collection;
use super::format::Format;
use super::note::Note;
use crate::error::{Error, Result, Setting};
use crate::io::draft::cannot_write;
use crate::io::output::{AlreadyThere, Output, Replace};

impl Format {
    /// As `for_writing`, with an error for a name that says no format.
    pub(crate) fn of_output(path: &Path) -> Result<Format> {
        let extensions = "its name must end in .sgf, .lib, .psq, .pos or .txt";
        Format::for_writing(path)
            .ok_or_else(|| Error::Record(format!("{}: {extensions}", cannot_write(path))))
    }
}

impl Collection {
    /// [Writes](Collection::write) the format that the name ends in, and returns the notes of that.
    ///
    /// A file that is not empty is replaced only with `force`, and keeps its permissions. The new
    /// file is written beside it and then renamed, so a failure leaves the old one whole. This needs
    /// the feature `files`.
    pub fn save(&self, path: &Path, encoding: Option<&str>, force: bool) -> Result<Vec<Note>> {
        let format = Format::of_output(path)?;
        let output =
            Output::new(path, Replace::if_forced(force), None::<&Path>).map_err(file_error)?;
        let written = self.write(format, encoding)?;
        output.write(&written.bytes).map_err(file_error)?;
        Ok(written.typed_notes)
    }
}

fn file_error(error: anyhow::Error) -> Error {
    let cause = format!("{error:#}");
    if error.is::<AlreadyThere>() {
        return Error::NeedsSetting { cause, setting: Setting::Force };
    }
    let kind = error.downcast_ref().map_or(io::ErrorKind::Other, io::Error::kind);
    Error::File { cause, kind }
}
