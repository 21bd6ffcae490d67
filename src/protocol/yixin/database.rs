//! Yixin-Board's database commands.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::command::{AtPosition, WithFile};
use crate::database::store::{self, Store};
use crate::database::{Appraisal, Bound, Child, Database, Key, Label, MAX_BYTES};
use crate::game::{Position, Rule};
use crate::io::output::{Output, Replace};
use crate::io::text;
use crate::protocol::brain::Brain;
use crate::protocol::command::{Owner, Point};
use crate::protocol::stones::Stones;
use crate::record::{Collection, Format, MAX_FILE_BYTES, ReadOptions};

const NONE_IS_OPEN: &str = "no database is open; open one, or name it in pbrain-fivefold.cfg";

impl Brain<'_> {
    fn say_of_database(&mut self, message: &str) {
        self.link.output.send_lines(&format!("MESSAGE DATABASE {message}"));
    }

    /// The window shows a dialog from a `START` until its `DONE`, which must come whatever happens.
    fn behind_dialog<T>(
        &mut self,
        verb: &str,
        path: &Path,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.say(&format!("DATABASE {verb} START {}", path.display()));
        let outcome = work(self);
        self.say(&format!("DATABASE {verb} DONE"));
        outcome
    }

    /// Whether a database is open, once its file has been read.
    fn has_database(&mut self) -> bool {
        if let Some(path) =
            self.book.unread_path().filter(|path| self.settings.uses_database() && path.exists())
        {
            self.behind_dialog("LOAD", &path, |brain| brain.wait_for_book(None));
        }
        self.wait_for_book(None)
    }

    fn database(&mut self) -> Result<&mut Database> {
        self.book.store().map(|store| &mut store.database).context(NONE_IS_OPEN)
    }

    fn database_to_change(&mut self) -> Result<&mut Database> {
        ensure!(!self.settings.database_is_read_only, "the database is read-only");
        self.database()
    }

    pub(super) fn at_position(&mut self, command: AtPosition, moves: &[Point]) -> Result<()> {
        let has_database = self.has_database();
        let stones = Stones::alternating(self.size(), moves, Owner::Opponent)?;
        if !has_database {
            // The window queries after every move, unasked.
            let is_query = matches!(command, AtPosition::Query { .. } | AtPosition::QueryOne);
            return if is_query { Ok(()) } else { bail!(NONE_IS_OPEN) };
        }
        let position = self.shown.insert(stones.position(self.settings.rule())?).clone();
        let key = Key::of(&position)?;
        match command {
            AtPosition::Query { children, comment } => {
                if children {
                    self.list_children(&position)?;
                }
                if comment {
                    let database = self.database()?;
                    let text = database
                        .get(&key)
                        .map_or_else(String::new, |entry| database.decode(&entry.comment));
                    self.say_of_database(&format!(
                        "TEXT \"{}\"",
                        text.replace('\\', "\\\\").replace('"', "\\\"")
                    ));
                }
            }
            AtPosition::QueryOne => self.show_one(&key)?,
            AtPosition::Appraise { label, value, depth } => {
                self.database_to_change()?.update(key.clone(), |entry| {
                    let known = &mut entry.appraisal;
                    *known = Appraisal {
                        label: label.unwrap_or(known.label),
                        value: value.unwrap_or(known.value),
                        depth: depth.unwrap_or(known.depth),
                        bound: depth.map_or(known.bound, |_| Bound::Exact),
                    };
                })?;
                self.show_one(&key)?;
            }
            AtPosition::Comment(comment) => {
                let database = self.database()?;
                // The window sends back whatever it shows, even a text that did not decode.
                let old = database
                    .get(&key)
                    .map_or_else(String::new, |entry| database.decode(&entry.comment));
                if old != comment.trim() {
                    let comment = database.encode(&comment);
                    self.database_to_change()?.update(key, |entry| entry.comment = comment)?;
                }
            }
            AtPosition::BoardText(point, text) => {
                let (cell, mut after) = (stones.cell(point)?, position.clone());
                after.play(cell)?;
                let database = self.database_to_change()?;
                database.set_board_text(&position, cell, &text)?;
                if !text.is_empty() {
                    database.update(Key::of(&after)?, |_| ())?;
                }
            }
            AtPosition::Order(is_ordered) => self.database_to_change()?.update(key, |entry| {
                let label = &mut entry.appraisal.label;
                if is_ordered || label.is(Label::ALWAYS) {
                    *label = if is_ordered { Label::ALWAYS } else { Label::UNDECIDED };
                }
            })?,
            AtPosition::DeleteOne => self.database_to_change()?.remove(key),
            AtPosition::DeleteChildren { filter, recurses } => {
                let count =
                    self.database_to_change()?.prune(key, |known| filter.takes(known), recurses);
                self.say(&format!("deleted {count} records"));
                self.list_children(&position)?;
            }
        }
        Ok(())
    }

    fn list_children(&mut self, position: &Position) -> Result<()> {
        if let Ok(database) = self.database_to_change() {
            database.update(Key::of(position)?, |_| ())?;
        }
        self.say_of_database("REFRESH");
        for Child { cell, entry, board_text } in self.database()?.children(position)? {
            let has_comment =
                u8::from(entry.as_ref().is_some_and(|entry| !entry.comment.is_empty()));
            let known = entry.map_or(Appraisal::UNDECIDED, |entry| entry.appraisal);
            let (tag, Appraisal { value, depth, bound, .. }) = (tag(known, position.rule), known);
            let (row, column, bound) = (cell.x, cell.y, bound as u8);
            self.say(&format!(
                "DATABASE {row} {column} {tag} {value} {depth} {bound} {has_comment} {board_text}"
            ));
        }
        self.say_of_database("DONE");
        Ok(())
    }

    fn show_one(&mut self, key: &Key) -> Result<()> {
        let fields = self.database()?.get(key).map_or("0 0 0 0".to_owned(), |entry| {
            let known @ Appraisal { label, value, depth, bound } = entry.appraisal;
            let shown = known.shown(self.settings.rule()).unwrap_or_default();
            format!("{} {value} {depth} {} {shown}", label.0, bound as u8)
        });
        self.say_of_database(format!("ONE {fields}").trim_end());
        Ok(())
    }

    pub(super) fn save_database(&mut self) -> Result<()> {
        let changed = self.book.store().filter(|store| store.database.has_changes());
        let Some(path) = changed.map(|store| store.path.clone()) else { return Ok(()) };
        if self.behind_dialog("SAVE", &path, |brain| {
            brain.book.store().map_or(Ok(false), Store::save)
        })? {
            self.say("another program had changed the database; its work is kept too");
        }
        Ok(())
    }

    pub(super) fn with_file(&mut self, command: WithFile, path: &Path) -> Result<()> {
        if command == WithFile::Open {
            self.save_database()?;
            self.book.choose(path);
            self.settings.set("usedatabase", "1")?;
            self.has_database();
            return Ok(());
        }
        ensure!(self.has_database(), NONE_IS_OPEN);
        let (rule, size) = (self.settings.rule(), self.size());
        let own = self.book.store().map(|store| store.path.clone());
        let before = self.database()?.len();
        match command {
            WithFile::Open => {}
            WithFile::ImportLibrary => {
                let read = || {
                    anyhow::Ok(Collection::read(
                        &text::read_bytes(path, MAX_FILE_BYTES)?,
                        &ReadOptions::new().with_name(path),
                    )?)
                };
                let games = read().with_context(|| format!("cannot read {}", path.display()))?;
                let notes = self.database_to_change()?.absorb_trees(&games.records, rule)?;
                games.notes.iter().chain(&notes).for_each(|note| self.say(note));
            }
            WithFile::Merge => {
                let notes =
                    self.database_to_change()?.absorb(&store::read(path, None, MAX_BYTES)?)?;
                notes.iter().for_each(|note| self.say(note));
            }
            WithFile::ExportLibrary => {
                let output = Output::new(path, Replace::Nothing, own)?;
                let tree = self.database()?.tree(rule, size)?.0;
                output.write(&Collection::new(vec![tree]).write(Format::RenLib, None)?.bytes)?;
            }
            WithFile::Split => {
                let root =
                    Key::of(&self.shown.clone().unwrap_or_else(|| Position::new(rule, size)))?;
                Output::new(path, Replace::Anything, own)?;
                let mut part = Store::open_to_write(path, None)?;
                part.database.absorb(&self.database()?.branch(root)?)?;
                part.save()?;
            }
            WithFile::Table { of_all_boards } => {
                let output = Output::new(
                    path,
                    Replace::Generated(|head| {
                        head.starts_with(crate::database::CSV_HEADER.as_bytes())
                    }),
                    own,
                )?;
                output.write(
                    self.database()?.csv((!of_all_boards).then_some((rule, size))).as_bytes(),
                )?;
            }
        }
        let added = self.database()?.len() - before;
        self.say(&match command {
            WithFile::ImportLibrary | WithFile::Merge => {
                format!("{added} new records from {}", path.display())
            }
            _ => format!("wrote {}", path.display()),
        });
        Ok(())
    }
}

/// What the window draws on a move's cell: up to four characters in one number, or -1 for nothing.
fn tag(known: Appraisal, rule: Rule) -> i32 {
    let pack = |text: String| text.bytes().take(4).fold(0, |tag, byte| tag << 8 | i32::from(byte));
    known.shown(rule).map_or(-1, pack)
}
