//! Yixin-Board's commands that show and edit one position of the database.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use crate::database::{Appraisal, Bound, Child, Database, Key, Label};
use crate::game::{Position, Rule};
use crate::io::text::counted;
use crate::protocol::brain::Brain;
use crate::protocol::command::{AtPosition, Owner, Point};
use crate::protocol::stones::Stones;

pub const NONE_IS_OPEN: &str = "no database is open; open one, or name it in pbrain-fivefold.cfg";

impl Brain<'_> {
    fn say_of_database(&mut self, message: &str) {
        self.link.output.send_lines(&format!("MESSAGE DATABASE {message}"));
    }

    /// The window shows a dialog from a `START` until its `DONE`, which must come whatever happens.
    pub(super) fn behind_dialog<T>(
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
    pub(super) fn has_database(&mut self) -> bool {
        if let Some(path) =
            self.book.unread_path().filter(|path| self.settings.uses_database() && path.exists())
        {
            self.behind_dialog("LOAD", &path, |brain| brain.wait_for_book(None));
            self.say_notes(self.book.database().and_then(Database::undecoded_note));
        }
        self.wait_for_book(None)
    }

    pub(super) fn database(&self) -> Result<&Database> {
        self.book.database().context(NONE_IS_OPEN)
    }

    pub(super) fn database_to_change(&mut self) -> Result<&mut Database> {
        ensure!(self.settings.may_change_database(), "the database is read-only");
        self.book.store().map(|store| &mut store.database).context(NONE_IS_OPEN)
    }

    pub(super) fn at_position(&mut self, command: AtPosition, moves: &[Point]) -> Result<()> {
        let has_database = self.has_database();
        let stones = Stones::alternating(self.size(), moves, Owner::Opponent)?;
        if !has_database {
            // The window queries after every move, whether or not a database is in use.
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
                    let text = self.database()?.comment(&position);
                    let quoted = text.replace('\\', "\\\\").replace('"', "\\\"");
                    self.say_of_database(&format!("TEXT \"{quoted}\""));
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
            // The window sends back the comment that it shows, even if nobody has changed it.
            AtPosition::Comment(comment)
                if comment.trim() == self.database()?.comment(&position) => {}
            AtPosition::Comment(comment) => {
                ensure_intact(&comment)?;
                self.database_to_change()?.set_comment(&position, &comment)?;
            }
            AtPosition::BoardText(point, text) => {
                let (cell, mut after) = (stones.cell(point)?, position.clone());
                after.play(cell)?;
                ensure_intact(&text)?;
                let database = self.database_to_change()?;
                database.set_board_text(&position, cell, &text)?;
                if !text.is_empty() {
                    database.update(Key::of(&after)?, |_| ())?;
                }
            }
            AtPosition::AlwaysPlay(is_wanted) => {
                self.database_to_change()?.update(key, |entry| {
                    let label = &mut entry.appraisal.label;
                    if is_wanted || *label == Label::Always {
                        *label = if is_wanted { Label::Always } else { Label::Undecided };
                    }
                })?
            }
            AtPosition::DeleteOne => self.database_to_change()?.remove(key)?,
            AtPosition::DeleteChildren { filter, recurses } => {
                let count =
                    self.database_to_change()?.prune(key, |known| filter.takes(known), recurses)?;
                self.say(&format!("deleted {}", counted(count, "record")));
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
        let mut children = self.database()?.children(position)?;
        children.sort_by_key(|child| (child.cell.y, child.cell.x));
        for Child { cell, entry, board_text } in children {
            let has_comment =
                u8::from(entry.as_ref().is_some_and(|entry| !entry.comment.is_empty()));
            let known = entry.map_or(Appraisal::UNDECIDED, |entry| entry.appraisal);
            let (tag, value, depth) = (tag(known, position.rule), known.value.0, known.depth);
            let (row, column, bound) = (cell.x, cell.y, known.bound as u8);
            self.say(&format!(
                "DATABASE {row} {column} {tag} {value} {depth} {bound} {has_comment} {board_text}"
            ));
        }
        self.say_of_database("DONE");
        Ok(())
    }

    fn show_one(&mut self, key: &Key) -> Result<()> {
        let fields = self.database()?.appraisal(key).map_or("0 0 0 0".to_owned(), |known| {
            let Appraisal { label, value, depth, bound } = known;
            let shown = known.shown(self.settings.rule()).unwrap_or_default();
            format!("{} {} {depth} {} {shown}", label.number(), value.0, bound as u8)
        });
        self.say_of_database(format!("ONE {fields}").trim_end());
        Ok(())
    }
}

/// Input that is not UTF-8 arrives with replacement characters, which must never be stored.
fn ensure_intact(text: &str) -> Result<()> {
    ensure!(
        !text.contains(char::REPLACEMENT_CHARACTER),
        "the text is not stored, since the window did not send it as UTF-8"
    );
    Ok(())
}

/// What the window draws on a move's cell: up to four characters in one number, or -1 for nothing.
fn tag(known: Appraisal, rule: Rule) -> i32 {
    let pack = |text: String| text.bytes().take(4).fold(0, |tag, byte| tag << 8 | i32::from(byte));
    known.shown(rule).map_or(-1, pack)
}
