//! Loading and saving a game in play, and keeping one that Ctrl-C would lose.

use std::ffi::OsStr;
use std::io::Write;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result, ensure};

use crate::io::output::{Output, Replace};
use crate::io::text::printable;
use crate::record::PSQ_PEOPLE;
use crate::terminal::open::{Choices, flag};
use crate::{Collection, Colour, Format, Game, Move, Outcome, Record, Rule, SeatedGame, Size};

/// The file that a game was loaded from. Saving keeps all that it held.
pub struct Source {
    collection: Collection,
    index: usize,
    /// What its text was read as, and is written as again.
    encoding: Option<String>,
}

impl Source {
    pub fn record(&self) -> &Record {
        &self.collection.records[self.index]
    }
}

/// The game, and what to tell the player. `rule` and `size` are for a record that states none.
pub fn load(
    game: &str,
    choices: &Choices,
    rule: Rule,
    size: Size,
) -> Result<(Game, Source, Vec<String>)> {
    ensure!(game != crate::io::output::STDIN, "stdin is where your moves come from; name a file");
    let with_extension = Path::new(game).with_extension("sgf");
    let is_short = Path::new(game).extension().is_none() && !Path::new(game).exists();
    let collection = match choices.open(OsStr::new(game), size) {
        _ if is_short && with_extension.is_file() => {
            choices.open(with_extension.as_os_str(), size)?
        }
        Err(_) if is_short && !game.contains([' ', '/']) => {
            choices.open(with_extension.as_os_str(), size)?
        }
        opened => opened?,
    };
    let index = choices.index(&collection)?;
    let (end, stop) = collection.records[index].end_of_play();
    let replay = collection.records[index].replay(end, rule)?;
    ensure!(replay.is_from_empty_board(), "only a game from the empty board can be loaded");
    let games = collection.records.len();
    let others = (games > 1)
        .then(|| format!("It is game {} of {games}; add --game N for another", index + 1));
    let notes = collection.typed_notes.iter().chain(&replay.notes).chain(&stop);
    let notes = others.into_iter().chain(notes.map(|note| note.worded(flag)));
    let notes = notes.chain(replay.ruling.map(|(_, why)| why)).collect();
    Ok((replay.game, Source { collection, index, encoding: choices.encoding.clone() }, notes))
}

/// All that is needed to write a game down.
#[derive(Clone)]
pub struct Scoresheet {
    pub seated: SeatedGame,
    pub source: Option<Arc<Source>>,
    /// Black's and White's, each with whether it is a person's.
    pub players: [(String, bool); 2],
}

impl Scoresheet {
    /// The game becomes the main line of the record that it was loaded from.
    fn collection(&self, format: Format) -> Result<Collection> {
        let game = self.seated.game();
        let (mut collection, index) = match &self.source {
            Some(source) => (source.collection.clone(), source.index),
            None => (Collection::new(vec![Record::new(game.position().size())]), 0),
        };
        let record = &mut collection.records[index];
        let mut node = record.root();
        for (index, cell) in game.moves().into_iter().enumerate() {
            let played = Move::Stone(Colour::after(index), cell);
            // A comment may stand in a node of its own between two moves.
            let next = record.line_after(node).find(|&next| record.move_at(next).is_some());
            node = match next.filter(|&next| record.move_at(next) == Some(played)) {
                Some(next) => next,
                None => record.play(node, played)?,
            };
        }
        let is_as_loaded = self.source.as_ref().is_some_and(|source| {
            let loaded = source.record();
            let replay = loaded.replay(loaded.end_of_play().0, game.position().rule());
            replay.is_ok_and(|replay| replay.game == *game)
        });
        if !is_as_loaded {
            record.end_main_line_at(node);
            record.set_result(game.ending().map(|ending| Outcome::of(ending.winner())));
        }
        if self.seated.opening_rule().is_some() {
            record.set_opening(&self.seated);
        }
        record.set_rule(Some(game.position().rule()));
        for (colour, (name, is_person)) in Colour::BOTH.into_iter().zip(&self.players) {
            if record.player(colour).is_empty() {
                let is_for_piskvork = *is_person && format == Format::Psq;
                record.set_player(
                    colour,
                    if is_for_piskvork { PSQ_PEOPLE[colour.index()] } else { name },
                );
            }
        }
        if matches!(format, Format::Psq | Format::Pos) {
            collection.records = vec![collection.records.swap_remove(index)];
        }
        Ok(collection)
    }

    /// In the format that the name says, or else as SGF. Returns what the format could not hold.
    pub fn save(&self, path: &Path) -> Result<Vec<String>> {
        let format = Format::for_writing(path).unwrap_or(Format::Sgf);
        let output = Output::new(path, Replace::Anything, None::<&Path>)?;
        // Its other text would be written back as the marks that stand for what could not be read.
        ensure!(
            !path.exists() || self.source.as_ref().is_none_or(|source| source.collection.is_whole),
            "the game was not read whole, so it replaces no file; name a new one"
        );
        let encoding = self.source.as_ref().and_then(|source| source.encoding.as_deref());
        let mut written = self.collection(format)?.write(format, encoding)?;
        output.write(&written.bytes)?;
        if Format::for_writing(path).is_none() {
            written.notes.push("it is SGF, whatever its name".to_owned());
        }
        Ok(written.notes)
    }
}

/// The game as it stands, if it has moves that no file holds. A signal's handler reads this.
static UNSAVED: Mutex<Option<Scoresheet>> = Mutex::new(None);

pub fn set_unsaved(scoresheet: Option<Scoresheet>) {
    *UNSAVED.lock().unwrap_or_else(PoisonError::into_inner) = scoresheet;
}

/// Writes the unsaved game, if there is one, to a new file, and says where.
pub fn keep_unsaved() {
    // Held to the end, so that a second caller cannot exit while the first is writing.
    let mut unsaved = UNSAVED.lock().unwrap_or_else(PoisonError::into_inner);
    let Some(scoresheet) = unsaved.take() else { return };
    let keep_in = |folder: &Path| {
        let mut builder = tempfile::Builder::new();
        let file = builder
            .prefix("fivefold-")
            .suffix(".sgf")
            .make_in(folder, |path| std::fs::File::create_new(path))?;
        file.as_file()
            .write_all(&scoresheet.collection(Format::Sgf)?.write(Format::Sgf, None)?.bytes)?;
        file.keep().map(|(_, path)| path).context("it cannot be kept")
    };
    let line = match keep_in(Path::new("")).or_else(|_| keep_in(&std::env::temp_dir())) {
        Ok(path) => format!("The game is kept in {}", path.display()),
        Err(error) => format!(
            "The game cannot be kept ({error}). Its moves: {}",
            crate::format_cells(&scoresheet.seated.game().moves(), "")
        ),
    };
    // The terminal may have gone.
    let _ = writeln!(std::io::stdout(), "{}", printable(&line));
}
