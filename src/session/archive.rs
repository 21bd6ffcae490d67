//! The explorer's games. They belong to the page, so they stay while other games are opened.

use anyhow::{Context, Result, ensure};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};

use super::defaults::{LISTED_PLAYERS, MAX_FILE_BYTES};
use super::request::{Cursor, File, Look, Place, Source};
use super::view::departures::DeparturesView;
use crate::error::{Setting, worded};
use crate::game::{Colour, NamedOpening, Rule, Size, format_cells};
use crate::record::Rows;
use crate::study::{Explorer, GameFilter, GameId, Repertoire};

pub struct Archive {
    pub explorer: Explorer,
    pub listed: Option<Listed>,
    /// The open library's positions, with the revision, the rule and the board that they were taken for.
    pub repertoire: Option<((usize, Rule, Size), Repertoire)>,
    /// They do not depend on the position, so they are kept for as long as the library and this filter hold.
    pub departures: Option<(GameFilter, DeparturesView)>,
}

/// The games that the last view listed.
pub struct Listed {
    pub games: Vec<GameId>,
    /// The number of stones in that view's position, and the edge at which its board had row 1.
    pub stones: usize,
    pub rows: Rows,
}

/// What the files held.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Holdings {
    games: usize,
    duplicates: usize,
    /// The most active first.
    players: Vec<String>,
    /// Each opening has its number and its name.
    openings: Vec<(String, &'static str)>,
    notes: Vec<String>,
    /// The indices of the files that could not be read.
    unread: Vec<usize>,
}

/// What a page asks of the explorer. An empty text filters nothing.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Exploring {
    player: String,
    colour: Option<Colour>,
    since: Option<u16>,
    opening: String,
    pub wants_departures: bool,
}

impl Exploring {
    pub fn filter(&self) -> GameFilter {
        GameFilter {
            player: Some(self.player.trim().to_owned()).filter(|name| !name.is_empty()),
            colour: self.colour,
            since: self.since,
            opening: self.opening.parse().ok(),
            ..GameFilter::default()
        }
    }
}

impl Archive {
    /// A file that cannot be read is left out, with a note.
    pub fn read(files: &[File], names: fn(Setting) -> &'static str) -> Result<(Archive, Holdings)> {
        let bytes = files.iter().map(|file| file.base64.len() as u64 / 4 * 3).sum::<u64>();
        let megabytes = MAX_FILE_BYTES >> 20;
        ensure!(bytes <= MAX_FILE_BYTES, "the explorer's files may have {megabytes} MB in all");
        let (mut explorer, mut notes, mut unread) =
            (Explorer::new(Rule::default()), Vec::new(), Vec::new());
        for (index, file) in files.iter().enumerate() {
            let name = &file.name;
            let mut read = || {
                let bytes = STANDARD.decode(&file.base64)?;
                anyhow::Ok(explorer.read(name, &bytes, &file.read_options()?)?)
            };
            match read() {
                Ok(told) => {
                    notes.extend(told.iter().map(|note| format!("{name}: {}", note.worded(names))))
                }
                Err(error) => {
                    notes.insert(
                        unread.len(),
                        format!("cannot read {name}: {}", worded(&error, names)),
                    );
                    unread.push(index);
                }
            }
        }
        let players = explorer.players().into_iter().take(LISTED_PLAYERS);
        let holdings = Holdings {
            games: explorer.game_count(),
            duplicates: explorer.duplicates(),
            players: players.map(|(name, _)| name.to_owned()).collect(),
            openings: NamedOpening::all().map(|one| (one.to_string(), one.name())).collect(),
            notes,
            unread,
        };
        Ok((Archive { explorer, listed: None, repertoire: None, departures: None }, holdings))
    }

    pub fn forget_library(&mut self) {
        (self.repertoire, self.departures) = (None, None);
    }

    /// One of the games that the last view listed, turned as that view's position was, and the way to that position.
    pub fn listed_game(&self, index: usize) -> Result<(Source, Look)> {
        let listed = self.listed.as_ref().filter(|listed| index < listed.games.len());
        let Listed { games, stones, rows } = listed.context("that game is no longer listed")?;
        let id = games[index];
        let (game, mut record) = (self.explorer.game(id), self.explorer.record(id));
        record.set_rows(*rows);
        let name = match game.players {
            ["", ""] => format!("{}, game {}", game.file, game.number),
            [black, white] => format!("{black} – {white}"),
        };
        let source = Source::File(File::of_text(&format!("{name}.sgf"), &record.snapshot()));
        let end = Place { game: 0, line: format_cells(&game.moves, " ") };
        Ok((source, Look::At(Cursor { end, depth: *stones, ..Cursor::default() })))
    }
}
