//! Joins records from several sources, and counts what had to give way.

use std::collections::HashSet;

use anyhow::Result;

use super::entry::{Entry, Losses};
use super::key::Key;
use super::note::{Note, Places};
use super::positions::Database;
use crate::game::Position;

/// The positions that have had one kind of loss, each counted once.
#[derive(Default)]
struct Tally {
    keys: HashSet<Key>,
    places: Places,
}

impl Tally {
    fn add(&mut self, key: &Key, shown_as: Option<&Position>) {
        if self.keys.insert(key.clone()) {
            self.places.add(shown_as.cloned().or_else(|| key.position()).as_ref());
        }
    }
}

#[derive(Default)]
pub struct Merge {
    labels: Tally,
    board_texts: Tally,
    overflows: Tally,
    values: usize,
}

impl Merge {
    /// `shown_as` is the position as its source has the board, for the notes.
    pub fn add(
        &mut self,
        database: &mut Database,
        key: Key,
        mut entry: Entry,
        shown_as: Option<&Position>,
    ) -> Result<()> {
        if !database.contains(&key) {
            return database.replace(key, Some(entry)).map(drop);
        }
        // A full record need not be read again for each of thousands of games that pass through it.
        if self.overflows.keys.contains(&key) {
            entry.comment.clear();
        }
        if entry != Entry::default() {
            let mut losses = Losses::default();
            database.update(key.clone(), |own| own.absorb(entry, &mut losses))?;
            self.count(&key, losses, shown_as);
        }
        Ok(())
    }

    pub fn count(&mut self, key: &Key, losses: Losses, shown_as: Option<&Position>) {
        let Losses { label, value, board_text, overflow } = losses;
        self.values += usize::from(value);
        let tallies = [&mut self.labels, &mut self.board_texts, &mut self.overflows];
        for (tally, is_lost) in tallies.into_iter().zip([label, board_text, overflow]) {
            if is_lost {
                tally.add(key, shown_as);
            }
        }
    }

    pub fn notes(self) -> Vec<Note> {
        let places = |tally: Tally| Some(tally.places).filter(|places| places.count > 0);
        let notes = [
            places(self.labels).map(Note::LabelsDisagree),
            places(self.board_texts).map(Note::BoardTextsDisagree),
            (self.values > 0).then_some(Note::ValuesDisagree { count: self.values }),
            places(self.overflows).map(Note::TextCut),
        ];
        notes.into_iter().flatten().collect()
    }
}
