//! What every reader fills: the games so far, and notes for the user, within limits.

use std::borrow::Cow;

use anyhow::Result;
use encoding_rs::Encoding;

use super::encoding::decode_within;
use super::note::Note;
use super::options::ReadOptions;
use super::tree::Record;

const MAX_GAMES: usize = 1_000_000;
/// Nodes, set-up stones and marks in one file.
const MAX_ITEMS: usize = 20_000_000;
const MAX_UNDECODED_BYTES: usize = 20_000_000;
/// A collection may repeat a fault in every game.
const MAX_NOTES: usize = 12;

/// Past a limit a file is refused whole, while other damage costs only the part that has it.
#[derive(Debug, thiserror::Error)]
#[error("it has more than {0} {1}, which is the limit")]
pub struct PastLimit(pub usize, pub &'static str);

/// The parts of a file that are left out.
#[derive(Default)]
pub struct Damage {
    /// For each damaged game, how many good ones come before it.
    pub games: Vec<usize>,
    pub variations: usize,
    /// The place and the cause of the first damage, and the number of its game.
    pub first: Option<(anyhow::Error, usize)>,
}

/// Takes each game of a file that is too large to keep as records.
pub type Sink<'a> = &'a mut dyn FnMut(Record);

pub struct Reading<'a> {
    pub options: &'a ReadOptions,
    pub encoding: &'static Encoding,
    /// The games that no sink has taken.
    pub records: Vec<Record>,
    pub sink: Option<Sink<'a>>,
    /// The reader may still change `records`, so the sink must wait for them.
    pub is_holding: bool,
    /// How many games the sink has taken, and how many moves they have.
    pub taken: (usize, usize),
    pub notes: Vec<Note>,
    pub damage: Damage,
    /// Something other than `damage` has been left out.
    pub has_loss: bool,
    pub has_undecoded: bool,
    /// All the text so far is valid UTF-8, whatever encoding it is read in.
    pub is_valid_utf8: bool,
    items: usize,
    remarks: usize,
}

impl<'a> Reading<'a> {
    pub fn new(options: &'a ReadOptions, encoding: &'static Encoding) -> Reading<'a> {
        Reading {
            options,
            encoding,
            records: Vec::new(),
            sink: None,
            is_holding: false,
            taken: (0, 0),
            notes: Vec::new(),
            damage: Damage::default(),
            has_loss: false,
            has_undecoded: false,
            is_valid_utf8: true,
            items: 0,
            remarks: 0,
        }
    }

    pub fn note(&mut self, note: Note) {
        // Remarks have a limit of their own, so that many of them never hide a note of a loss.
        let is_remark = matches!(note, Note::Remark(..));
        let earlier = if is_remark { self.remarks } else { self.notes.len() - self.remarks };
        if earlier >= MAX_NOTES {
            let more = Note::Other("there are more notes".to_owned());
            if !self.notes.contains(&more) {
                self.notes.push(more);
            }
        } else if !self.notes.contains(&note) {
            self.remarks += usize::from(is_remark);
            self.notes.push(note);
        }
    }

    /// A note of something odd that only one format can have.
    pub fn note_oddity(&mut self, text: impl Into<String>) {
        self.note(Note::Other(text.into()));
    }

    /// A note of something that the records will lack.
    pub fn note_loss(&mut self, text: impl Into<String>) {
        self.has_loss = true;
        self.note(Note::Lost(text.into()));
    }

    pub fn count(&mut self, items: usize) -> Result<()> {
        self.items += items;
        anyhow::ensure!(self.items <= MAX_ITEMS, PastLimit(MAX_ITEMS, "moves and marks"));
        Ok(())
    }

    pub fn add(&mut self, mut record: Record) -> Result<()> {
        match self.sink.as_mut().filter(|_| !self.is_holding) {
            Some(sink) => {
                self.taken.0 += 1;
                self.taken.1 += record.nodes.iter().filter(|node| node.played.is_some()).count();
                sink(record);
            }
            None => {
                record.shrink_to_fit();
                self.records.push(record);
            }
        }
        self.check_games()
    }

    /// How many games have been read, without the damaged ones.
    pub fn games(&self) -> usize {
        self.taken.0 + self.records.len()
    }

    /// Adds a game, or counts it as damaged. `place` says where it is in the file, and is only asked
    /// for the first damage, since finding a line's number takes time.
    pub fn add_or_skip(
        &mut self,
        game: Result<Record>,
        place: impl FnOnce() -> Option<String>,
    ) -> Result<()> {
        match game {
            Ok(record) => self.add(record),
            Err(error) => {
                self.keep_first_damage(error, place)?;
                self.damage.games.push(self.games());
                self.check_games()
            }
        }
    }

    /// Counts damaged variations of the game that is being read. `error` is that of the first.
    pub fn skip_variations(
        &mut self,
        count: usize,
        error: anyhow::Error,
        place: impl FnOnce() -> Option<String>,
    ) -> Result<()> {
        self.damage.variations += count;
        self.keep_first_damage(error, place)
    }

    fn keep_first_damage(
        &mut self,
        error: anyhow::Error,
        place: impl FnOnce() -> Option<String>,
    ) -> Result<()> {
        if error.is::<PastLimit>() {
            return Err(error);
        }
        if self.damage.first.is_none() {
            let error = place().into_iter().fold(error, anyhow::Error::context);
            self.damage.first = Some((error, self.games() + 1));
        }
        Ok(())
    }

    fn check_games(&self) -> Result<()> {
        let games = self.games() + self.damage.games.len();
        anyhow::ensure!(games <= MAX_GAMES, PastLimit(MAX_GAMES, "games"));
        Ok(())
    }

    pub fn decode<'b>(&mut self, bytes: &'b [u8]) -> Result<Cow<'b, str>> {
        let decoded = decode_within(bytes, self.encoding, MAX_UNDECODED_BYTES);
        self.has_undecoded |= decoded.as_ref().is_none_or(|&(_, has_undecoded)| has_undecoded);
        self.is_valid_utf8 = self.is_valid_utf8 && str::from_utf8(bytes).is_ok();
        let limit = PastLimit(MAX_UNDECODED_BYTES, "bytes that do not decode");
        Ok(decoded.ok_or(limit)?.0)
    }
}

/// The lines of `text` that are not blank, trimmed, each with its number.
pub fn filled_lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    let lines = crate::io::text::lines(text).map(str::trim);
    (1..).zip(lines).filter(|(_, line)| !line.is_empty())
}

/// The number of the line that byte `at` of `text` is on.
pub fn line_at(text: &str, at: usize) -> usize {
    let before = &text.as_bytes()[..at.min(text.len())];
    let ends_line = |&(index, &byte): &(usize, &u8)| {
        byte == b'\n' || byte == b'\r' && text.as_bytes().get(index + 1) != Some(&b'\n')
    };
    1 + before.iter().enumerate().filter(ends_line).count()
}

/// The place of an error, for `Reading::add_or_skip`.
pub fn on_line(number: usize) -> Option<String> {
    Some(format!("line {number}"))
}
