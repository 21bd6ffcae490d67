//! Yixin-Board's commands that open, save, import and export a database.
//!
//! The brain cannot ask before it replaces a file, so it writes beside one, and says where.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use encoding_rs::Encoding;

use super::database::NONE_IS_OPEN;
use crate::database::store::{self, Store};
use crate::database::{BoardFilter, Database, Key, Labels, MAX_BYTES};
use crate::game::Position;
use crate::io::output::Output;
use crate::io::text;
use crate::protocol::book::Book;
use crate::protocol::brain::{Brain, setting_name};
use crate::protocol::command::WithFile;
use crate::record::{self, Collection, Format, MAX_FILE_BYTES, ReadOptions};

impl Brain<'_> {
    pub(super) fn save_database(&mut self) -> Result<()> {
        let changed = self.book.store().filter(|store| store.database.has_changes());
        let Some(path) = changed.map(|store| store.path.clone()) else { return Ok(()) };
        let save = |brain: &mut Self| brain.book.store().map_or(Ok(Vec::new()), Store::save);
        let notes = self.behind_dialog("SAVE", &path, save)?;
        self.say_notes(notes);
        Ok(())
    }

    pub(super) fn with_file(&mut self, command: WithFile, path: &Path) -> Result<()> {
        ensure!(command == WithFile::Open || self.has_database(), NONE_IS_OPEN);
        let board = BoardFilter::only((self.settings.rule(), self.size()));
        match command {
            WithFile::Open => self.open_database(path),
            WithFile::ImportLibrary => {
                let other = self.library_as_database(path);
                self.merge(&other.with_context(|| format!("cannot read {}", path.display()))?, path)
            }
            WithFile::Merge => {
                let mut other = store::read(path, None, MAX_BYTES)?;
                self.assume_encoding_of(&mut other);
                self.merge(&other, path)
            }
            WithFile::ExportLibrary => {
                let (trees, notes) = self.database()?.trees(board, Format::RenLib)?;
                let written =
                    trees.write(Format::RenLib, self.settings.encoding.map(Encoding::name))?;
                self.say_notes(notes);
                self.say_record_notes(&written.typed_notes);
                self.write_new_file(path, |output| output.write(&written.bytes))
            }
            WithFile::Split => self.split(path),
            WithFile::Table { of_all_boards } => {
                let (table, notes) =
                    self.database()?.table(if of_all_boards { BoardFilter::ALL } else { board })?;
                self.say_notes(notes);
                self.write_new_file(path, |output| output.write(&table))
            }
        }
    }

    fn open_database(&mut self, path: &Path) -> Result<()> {
        self.save_database()?;
        self.book = Book::Unread(path.to_owned());
        self.settings.set("usedatabase", "1")?;
        self.has_database();
        Ok(())
    }

    fn assume_encoding_of(&self, database: &mut Database) {
        self.settings.encoding.into_iter().for_each(|encoding| database.assume_encoding(encoding));
    }

    fn say_record_notes(&mut self, notes: &[record::Note]) {
        notes.iter().for_each(|note| self.say(&note.worded(setting_name)));
    }

    /// The games go into a database of their own first, so that a failure leaves the open one as it was.
    fn library_as_database(&mut self, path: &Path) -> Result<Database> {
        let mut options = ReadOptions::new().with_name(path);
        // The other formats declare their encodings.
        if let Some(encoding) =
            self.settings.encoding.filter(|_| Format::for_writing(path) == Some(Format::RenLib))
        {
            options = options.with_encoding(encoding.name())?;
        }
        let mut games = Collection::read(&text::read_bytes(path, MAX_FILE_BYTES)?, &options)?;
        let rule = self.settings.rule();
        for record in games
            .records
            .iter_mut()
            .filter(|record| record.rule().is_none() || record.is_rule_assumed())
        {
            record.set_rule(Some(rule));
        }
        let mut database = Database::new();
        let notes = database.absorb_trees(&games.records, rule, Labels::usual_for(games.format))?;
        self.say_record_notes(&games.typed_notes);
        self.say_notes(notes);
        Ok(database)
    }

    fn merge(&mut self, other: &Database, path: &Path) -> Result<()> {
        let database = self.database_to_change()?;
        let before = database.len();
        let notes = database.absorb(other)?;
        let added = database.len() - before;
        self.say_notes(notes);
        self.say(&format!("{added} new records from {}", path.display()));
        Ok(())
    }

    /// Copies out all that follows the position that is shown. Another database is added to, as in Rapfi.
    fn split(&mut self, path: &Path) -> Result<()> {
        let empty = || Position::new(self.settings.rule(), self.size());
        let branch =
            self.database()?.branch(Key::of(&self.shown.clone().unwrap_or_else(empty))?)?;
        let is_own = self
            .book
            .store()
            .is_some_and(|own| same_file::is_same_file(&own.path, path).unwrap_or(false));
        let is_other_database = !is_own && store::holds_database(path);
        if let Some(mut other) =
            is_other_database.then(|| Store::open_to_write(path, None).ok()).flatten()
        {
            self.assume_encoding_of(&mut other.database);
            let notes = [other.database.absorb(&branch)?, other.save()?].concat();
            self.say_notes(notes);
            self.say(&format!("added {} records to {}", branch.len(), path.display()));
            return Ok(());
        }
        let mut part = Database::new();
        let notes = part.absorb_whole(branch)?;
        self.say_notes(notes);
        self.write_new_file(path, |output| part.write(|fill| output.write_by(fill)))
    }

    fn write_new_file(
        &mut self,
        path: &Path,
        write: impl FnOnce(&Output) -> Result<()>,
    ) -> Result<()> {
        let output = Output::at_or_beside(path)?;
        write(&output)?;
        let why = if output.path() == path {
            String::new()
        } else {
            format!("{} is there already, so it ", path.display())
        };
        self.say(&format!("{why}wrote {}", output.path().display()));
        Ok(())
    }
}
