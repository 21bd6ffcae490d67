//! Begins a session from a new game, from a file's bytes, or from games that have been read.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::document::{Document, Node};
use super::request::{File, Mode, NewGame, Source};
use super::state::Session;
use crate::database::{Database, MAX_BYTES};
use crate::game::{Rule, SeatedGame, Size};
use crate::record::{Collection, Note, ReadOptions, Record, Rows, encoding_called};

impl Session {
    pub fn open(source: Source) -> Result<Session> {
        let mut session = match &source {
            Source::New(game) => return Session::new_game(game),
            Source::File(file) => Session::of_file(file)?,
            Source::Version1 { source, kept } => Session::of_version_1(source, kept)?,
        };
        session.source = Some(source);
        Ok(session)
    }

    pub fn new_game(game: &NewGame) -> Result<Session> {
        ensure!(game.engine_seat.is_none_or(|seat| seat < 2), "a game has the seats 0 and 1");
        let mut record = Record::new(game.size);
        record.set_rule(Some(game.rule));
        if let Some(opening_rule) = game.opening_rule {
            record.set_opening(&SeatedGame::new(opening_rule, game.rule, game.size)?);
        }
        let document = Document::new(Collection::new(vec![record]), None)?;
        let mut session = Session::of_document(document, game);
        (session.is_own, session.cursor.mode) = (true, Mode::Play);
        Ok(session)
    }

    /// Opens the games to play on at the end of one, or at the start of a puzzle.
    /// The rule of `settings` is for a record that states none.
    #[cfg(feature = "tools")]
    pub fn of_games(mut games: Collection, index: usize, settings: &NewGame) -> Result<Session> {
        let record = &mut games.records[index];
        if record.rule().is_none() {
            record.set_rule(Some(settings.rule));
        }
        if let Some(puzzle) = crate::study::Puzzle::answered_by(record) {
            *record = crate::study::Puzzle { answer: Vec::new(), ..puzzle }.record();
        }
        let mut session = Session::of_document(Document::new(games, None)?, settings);
        let end = session.document.main_line_end(index);
        let replay = session.document.record(index).replay(end.id, settings.rule)?;
        for note in replay.notes {
            session.document.collection.add_note(note);
        }
        session.cursor.mode = Mode::Play;
        session.start_at(end.with(replay.node))?;
        Ok(session)
    }

    /// The person takes this side, and the engine the other.
    #[cfg(feature = "tools")]
    pub fn take_side(&mut self, colour: crate::game::Colour) -> Result<()> {
        let engines = self.document.turn(self.play.live)?.seat_of(!colour);
        self.play.seats.engine = self.play.seats.engine.map(|_| engines);
        Ok(())
    }

    /// A single game is shown at its end, and a tree at its root.
    pub(super) fn of_file(file: &File) -> Result<Session> {
        let what = if file.name.is_empty() { "that text" } else { &file.name };
        let bytes = STANDARD.decode(&file.base64)?;
        let document = read(file, &bytes).with_context(|| format!("cannot read {what}"))?;
        let defaults = NewGame::default();
        let settings = NewGame { level: file.level.unwrap_or(defaults.level), ..defaults };
        let mut session = Session::of_document(document, &settings);
        (session.name, session.checksums) = (file.name.clone(), vec![crc32fast::hash(&bytes)]);

        let (record, end) = (session.document.record(0), session.document.main_line_end(0));
        let last_playable = end.with(record.play_through(end.id, Rule::default())?.0.node);
        let start = if record.has_variations() { session.document.root(0) } else { last_playable };
        session.start_at(start)?;
        Ok(session)
    }

    /// The engine takes the side that is not to move, so that nothing is played unasked.
    fn start_at(&mut self, node: Node) -> Result<()> {
        let waiting = self.document.turn(node)?.seat() ^ 1;
        self.play.seats.engine = self.play.seats.engine.map(|_| waiting);
        (self.play.live, self.opened_at) = (node, node);
        self.show(node);
        Ok(())
    }
}

fn read(file: &File, bytes: &[u8]) -> Result<Document> {
    let (name, encoding) = (Path::new(&file.name), file.encoding.as_deref());
    if Database::recognises(bytes, name) {
        return with_a_game_for_each_board(Database::read(
            bytes,
            encoding.map(encoding_called).transpose()?,
            MAX_BYTES,
        )?);
    }
    Document::new(Collection::read(bytes, &file.read_options()?)?, None)
}

impl File {
    pub(super) fn of_text(name: &str, text: &str) -> File {
        File { name: name.to_owned(), base64: STANDARD.encode(text), ..File::default() }
    }

    pub(super) fn read_options(&self) -> Result<ReadOptions> {
        // Moves that were played on the usual board fit a larger one, but may not fit a smaller one.
        let size = self.size.filter(|size| size.width().min(size.height()) > Size::DEFAULT.width());
        let options = ReadOptions::new().with_name(Path::new(&self.name));
        let options = options.with_default_rule(self.rule.unwrap_or_default());
        let options = size.into_iter().fold(options, ReadOptions::with_size);
        Ok(self.encoding.iter().try_fold(options, |options, label| options.with_encoding(label))?)
    }
}

fn with_a_game_for_each_board(database: Database) -> Result<Document> {
    let mut boards = database.boards();
    if boards.is_empty() {
        boards.push((Rule::default(), Size::DEFAULT, 0));
    }
    let empty = |(rule, size, _)| {
        let mut record = Record::new(size);
        record.set_rule(Some(rule));
        record.set_rows(Rows::Bottom);
        record
    };
    let mut collection = Collection::new(boards.into_iter().map(empty).collect());
    if database.undecoded_note().is_some() {
        collection.add_note(Note::Undecoded(database.encoding().name()));
    }
    Document::new(collection, Some(database))
}
