//! A session's games as the bytes of a file.

use std::path::Path;

use anyhow::{Context, Result};

use super::document::{Decision, Document, Node};
use super::request::Edit;
use super::state::Session;
use crate::database::{self, BoardFilter, Database, Labels};
use crate::error::Setting;
use crate::game::{Colour, Rule};
use crate::record::{Collection, Format, Outcome, PSQ_PEOPLE, Record};

/// What a file's main line is to be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    /// The tree as it stands. A format without variations gets the line that is shown.
    Tree,
    /// The game up to the position that is shown. All else stays, as variations.
    UpToHere,
}

pub struct Export {
    pub bytes: Vec<u8>,
    /// What the format holds in another way, or not at all.
    pub notes: Vec<String>,
    /// The file holds everything that the session does.
    #[cfg_attr(
        not(feature = "tools"),
        expect(dead_code, reason = "only a served file is saved in place")
    )]
    pub is_whole: bool,
    /// The edit to make once the file has been written.
    pub saved: Edit,
}

/// What an export has to tell, in the front end's own words.
struct Notes {
    names: fn(Setting) -> &'static str,
    words: Vec<String>,
    has_loss: bool,
}

impl Notes {
    fn add(&mut self, words: String, is_loss: bool) {
        self.words.push(words);
        self.has_loss |= is_loss;
    }

    fn add_database_notes(&mut self, notes: &[database::Note]) {
        for note in notes {
            // A session has no setting for labels, so advice on that would mislead.
            let is_about_labels = note.setting() == Some(Setting::Labels);
            let words = if is_about_labels { note.to_string() } else { note.worded(self.names) };
            self.add(words, note.is_loss());
        }
    }
}

impl Session {
    /// Writes the format that the extension of `name` stands for. `names` is as for `view`.
    pub fn export(
        &mut self,
        name: &Path,
        encoding: Option<&str>,
        extent: Extent,
        names: fn(Setting) -> &'static str,
    ) -> Result<Export> {
        let mut notes = Notes { names, words: Vec::new(), has_loss: false };
        let bytes = if Database::is_named(name) {
            let (mut database, mut bytes) = (self.as_database(&mut notes)?, Vec::new());
            database.write(|write| Ok(write(&mut bytes)?))?;
            bytes
        } else {
            let format = Format::for_writing(name).context("that format cannot be written")?;
            let is_tree = matches!(format, Format::Sgf | Format::RenLib);
            let game = self.shown().game;
            let games = match &self.document.database {
                Some(database) if is_tree => {
                    self.document.database_trees(database, format, &mut notes)?
                }
                database => {
                    if database.is_some() {
                        notes.add(format!("{format} holds only the line that is shown"), true);
                    }
                    self.finished_games(format, extent, is_tree)?
                }
            };
            let written = games.write_game(game.min(games.records.len() - 1), format, encoding)?;
            for note in &written.typed_notes {
                notes.add(note.worded(names), note.is_loss());
            }
            written.bytes
        };
        let is_whole = !notes.has_loss;
        let revision = is_whole.then(|| self.content_revision());
        let saved = Edit::Saved { checksum: crc32fast::hash(&bytes), revision };
        Ok(Export { bytes, notes: notes.words, is_whole, saved })
    }

    /// SGF of the game up to here. Unlike `export` it never refuses, so it serves when the program must exit.
    #[cfg(feature = "tools")]
    pub fn snapshot(&mut self) -> Result<String> {
        let games = self.finished_games(Format::Sgf, Extent::UpToHere, true)?;
        Ok(games.records.iter().map(Record::snapshot).collect())
    }

    /// False if the file that was opened held something that could not be read, and so is in no export.
    #[cfg(feature = "tools")]
    pub fn was_read_whole(&self) -> bool {
        self.document.collection.is_whole || self.document.database.is_some()
    }

    /// The games with their openings, players and results written into them.
    fn finished_games(
        &mut self,
        format: Format,
        extent: Extent,
        is_tree: bool,
    ) -> Result<Collection> {
        let (shown, line) = (self.shown(), self.line(usize::MAX));
        let mut games = self.document.collection.clone();
        for (game, record) in games.records.iter_mut().enumerate() {
            let is_cut =
                game == shown.game && extent == Extent::UpToHere && shown != self.opened_at;
            let mut end = self.document.main_line_end(game);
            if is_cut || game == shown.game && !is_tree {
                end = if is_cut { shown } else { *line.last().expect("a line has its root") };
                record.end_main_line_at(end.id);
            }
            let is_own = self.is_own && game == 0;
            let events = self.document.events(end);
            let is_played =
                record.result().is_none() && (events.is_played || events.decision.is_some());
            let is_in_play = game == shown.game && extent == Extent::UpToHere;
            if !(is_own || is_in_play || is_played || record.opening().is_some()) {
                continue;
            }

            let turn = self.document.turn(end)?;
            if let Some(opening) = &turn.opening {
                record.set_opening(opening);
            }
            if is_own || is_cut || is_played {
                record.set_result(turn.outcome().map(|(winner, _)| Outcome::of(winner)));
                if let Some(Decision::LostOnTime(loser)) = turn.decision {
                    record.set_win_on_time(!loser);
                }
            }
            let seats = if is_in_play {
                Some(self.play.seats)
            } else {
                self.play.main_line_seats.filter(|_| is_own)
            };
            let Some(seats) = seats else { continue };
            for colour in Colour::BOTH {
                let seat = turn.seat_of(colour);
                let name = match format {
                    // Piskvork knows a person by this name.
                    Format::Psq if seats.engine != Some(seat) => {
                        PSQ_PEOPLE[colour.index()].to_owned()
                    }
                    _ => seats.name(seat),
                };
                if record.player(colour).is_empty() {
                    record.set_player(colour, &name);
                }
            }
        }
        Ok(games)
    }

    fn as_database(&mut self, notes: &mut Notes) -> Result<Database> {
        let Some(database) = &self.document.database else {
            let (mut database, games) =
                (Database::new(), self.finished_games(Format::Sgf, Extent::Tree, true)?);
            let labels = Labels::usual_for(games.format);
            let told = database.absorb_trees(&games.records, Rule::default(), labels)?;
            notes.add_database_notes(&told);
            return Ok(database);
        };
        if (0..self.document.games()).any(|game| !self.document.beyond_database(game).is_empty()) {
            let words = "a database holds no line after a pass and no uneven set-up, but SGF does";
            notes.add(words.to_owned(), true);
        }
        Ok(database.clone())
    }
}

impl Document {
    /// The nodes of a database's game that stand for no entry, each before its children.
    fn beyond_database(&self, game: usize) -> Vec<Node> {
        let (mut queue, mut found) = (vec![self.root(game)], Vec::new());
        while let Some(node) = queue.pop() {
            if self.key(node).is_none() {
                found.push(node);
            }
            queue.extend(Vec::from_iter(self.children(node)).into_iter().rev());
        }
        found
    }

    /// The whole database as trees, with the lines and the set-ups that only the session holds.
    fn database_trees(
        &self,
        database: &Database,
        format: Format,
        notes: &mut Notes,
    ) -> Result<Collection> {
        let (mut trees, told) = database.trees(BoardFilter::ALL, format)?;
        notes.add_database_notes(&told);
        for game in 0..self.games() {
            let (own, extra) = (self.record(game), self.beyond_database(game));
            let is_same_board = |tree: &&mut Record| {
                (tree.rule(), tree.size()) == (own.rule(), own.size())
                    && [&**tree, own].iter().all(|record| record.set_up(record.root()).is_empty())
            };
            let has_trees = !trees.records.is_empty();
            match trees.records.iter_mut().find(is_same_board) {
                Some(tree) if self.key(self.root(game)).is_some() => {
                    for node in extra {
                        let mut moves =
                            self.path_to(node).into_iter().filter_map(|on| self.move_at(on));
                        let copy =
                            moves.try_fold(tree.root(), |on, played| tree.play(on, played))?;
                        // Two games that both begin on the empty board may have the same line.
                        tree.add_comment(copy, own.comment(node.id));
                        if !own.label(node.id).is_empty() {
                            tree.set_label(copy, own.label(node.id));
                        }
                        tree.set_marks(copy, [tree.marks(copy), own.marks(node.id)].concat())?;
                    }
                }
                _ if extra.is_empty() && has_trees => {}
                _ => trees.records.push(own.clone()),
            }
        }
        Ok(trees)
    }
}
