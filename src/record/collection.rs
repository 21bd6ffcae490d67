//! The games of one file, with what the user should be told about them.

use super::format::Format;
use super::merge;
use super::note::Note;
use super::tree::Record;
use crate::error::{Error, Result, Setting};

/// The games of one file or one pasted text.
///
/// ```
/// use fivefold::{Collection, Format, ReadOptions};
///
/// let pasted = Collection::read("1. h8 h9 2. i8 {a good shape} i9 1-0".as_bytes(), &ReadOptions::new())?;
/// assert_eq!(pasted.records[0].move_count(), 4);
///
/// let library = pasted.write(Format::RenLib, None)?;
/// assert_eq!(library.notes[0], "a RenLib library cannot hold the result");
/// let again = Collection::read(&library.bytes, &ReadOptions::new())?;
/// assert_eq!((again.format, again.records[0].move_count()), (Format::RenLib, 4));
/// # Ok::<(), fivefold::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Collection {
    /// Reading gives at least one.
    pub records: Vec<Record>,
    /// What it was read from.
    pub format: Format,
    /// What the user should be told, in English: what was odd, and what could not be read.
    pub notes: Vec<String>,
    /// The same notes as data, for a program that words them itself.
    pub typed_notes: Vec<Note>,
    /// False if the file held text or moves that could not be read.
    pub is_whole: bool,
    /// For each damaged game that is left out, how many records come before it.
    pub(super) gaps: Vec<usize>,
}

impl Collection {
    /// These records, to be written.
    pub fn new(records: Vec<Record>) -> Collection {
        let (notes, typed_notes, gaps) = Default::default();
        Collection { records, format: Format::Sgf, notes, typed_notes, is_whole: true, gaps }
    }

    pub(crate) fn add_note(&mut self, note: Note) {
        self.notes.push(note.worded(Setting::name));
        self.typed_notes.push(note);
    }

    /// The number that `records[index]` has in its file, counted from 1. A damaged game is left
    /// out of `records`, but still has its number.
    pub fn number_of(&self, index: usize) -> usize {
        index + 1 + self.gaps.partition_point(|&before| before <= index)
    }

    /// The inverse of [`number_of`](Collection::number_of). It fails for a damaged game.
    pub fn index_of(&self, number: usize) -> Result<usize> {
        let games = self.games_in_file();
        let mut candidates = 0..self.records.len().min(number);
        candidates.rfind(|&index| self.number_of(index) == number).ok_or_else(|| {
            Error::Record(match (1..=games).contains(&number) {
                true => format!("game {number} is damaged, and cannot be read"),
                false => format!("there is no game {number}: there are {games}"),
            })
        })
    }

    /// Damaged games count too.
    pub(crate) fn games_in_file(&self) -> usize {
        self.records.len() + self.gaps.len()
    }

    /// All the games as one tree, in which games that begin alike share their moves. The notes of
    /// the result say what one tree could not keep. It fails if the games' boards differ.
    pub fn merge(&self) -> Result<Collection> {
        let (tree, notes) = merge::tree(&self.records).map_err(Error::of_record)?;
        let mut merged = Collection::new(vec![tree]);
        notes.into_iter().for_each(|note| merged.add_note(note));
        Ok(merged)
    }

    /// The tree of [`merge`](Collection::merge), without its notes.
    pub fn merged(&self) -> Result<Record> {
        Ok(self.merge()?.records.remove(0))
    }
}
