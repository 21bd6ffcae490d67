//! What the explorer's games show about the position.

use anyhow::Result;
use serde::Serialize;

use super::departures::{DeparturesView, departure_view, repertoire};
use crate::game::{Cell, Likeness, Position};
use crate::record::{Format, Outcome};
use crate::session::archive::{Archive, Exploring, Listed};
use crate::session::defaults::{LISTED_DEPARTURES, LISTED_GAMES};
use crate::session::request::NewGame;
use crate::session::state::Session;
use crate::study::{GameFilter, GameId, Tally};

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ExplorerView {
    #[cfg_attr(test, ts(type = "Tally"))]
    pub tally: Tally,
    #[cfg_attr(test, ts(type = "[string, Tally][]"))]
    pub moves: Vec<(Cell, Tally)>,
    /// The latest games that reached the position.
    pub games: Vec<ExploredGame>,
    /// How many of the games state no rule.
    pub without_rule: usize,
    /// For each other rule or board: a game to explore it from, and the number of its games. They do not count here.
    pub other_boards: Vec<(NewGame, usize)>,
    /// What is open has lines that games can leave.
    pub is_library: bool,
    pub departures: Option<DeparturesView>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ExploredGame {
    pub players: [String; 2],
    /// Such as `1–0`.
    pub result: &'static str,
    pub next: Option<Cell>,
    /// Its event and its date, or else its place in its file.
    pub origin: String,
}

pub fn view(
    session: &mut Session,
    archive: &mut Archive,
    asked: &Exploring,
) -> Result<ExplorerView> {
    let (shown, filter) = (session.shown(), asked.filter());
    let (document, turn) = (&session.document, session.document.turn(shown)?);
    let (record, position) = (document.record(shown.game), turn.game().position());
    let found = archive.explorer.explore(position, &filter, LISTED_GAMES);
    // Of moves that a symmetry makes the same, the one that the open tree has is shown.
    let own =
        Vec::from_iter(document.children(shown).filter_map(|on| document.move_at(on)?.cell()));
    let shown_as = |cell: Cell| {
        let twins = position.twins(cell, Likeness::Exact);
        [cell].into_iter().chain(twins).find(|cell| own.contains(cell)).unwrap_or(cell)
    };
    let games = found.games.iter().map(|&id| explored_game(archive, id, position));
    let games = games.map(|game| ExploredGame { next: game.next.map(shown_as), ..game }).collect();
    let moves = found.moves.iter().map(|one| (shown_as(one.cell), one.tally)).collect();
    archive.listed =
        Some(Listed { games: found.games, stones: position.stones().len(), rows: record.rows() });

    // Counting the other boards takes a second pass over all the games, so only the first move has them.
    let is_start = position.stones().is_empty() || found.tally.games == 0;
    let boards = if is_start { archive.explorer.boards(&filter) } else { Vec::new() };
    let others =
        boards.into_iter().filter(|board| (board.0, board.1) != (position.rule, position.size()));
    let other_boards = others.map(|(rule, size, games)| {
        (NewGame { rule, size, engine_seat: None, ..NewGame::default() }, games)
    });
    let has_lines = document.database.is_some()
        || document.collection.format == Format::RenLib
        || document.games() > 1
        || record.has_variations();
    let is_library = has_lines && !session.is_own;
    Ok(ExplorerView {
        tally: found.tally,
        moves,
        games,
        without_rule: found.without_rule,
        other_boards: other_boards.collect(),
        is_library,
        departures: (is_library && asked.wants_departures)
            .then(|| departures(session, archive, position, filter))
            .transpose()?,
    })
}

fn departures(
    session: &mut Session,
    archive: &mut Archive,
    position: &Position,
    filter: GameFilter,
) -> Result<DeparturesView> {
    let library = (session.content_revision(), position.rule, position.size());
    let (_, repertoire) = match archive.repertoire.take().filter(|(known, _)| *known == library) {
        Some(known) => archive.repertoire.insert(known),
        None => {
            archive.departures = None;
            archive.repertoire.insert((library, repertoire(&session.document, position)?))
        }
    };
    if let Some((_, view)) = archive.departures.as_ref().filter(|(known, _)| *known == filter) {
        return Ok(view.clone());
    }
    let found = archive.explorer.departures(repertoire, position.rule, &filter, LISTED_DEPARTURES);
    let places = found.places.into_iter();
    let view = DeparturesView {
        stayed: found.stayed.games,
        left: found.left.games,
        places: places.map(|left| departure_view(&mut session.document, position, left)).collect(),
    };
    Ok(archive.departures.insert((filter, view)).1.clone())
}

fn explored_game(archive: &Archive, id: GameId, position: &Position) -> ExploredGame {
    let game = archive.explorer.game(id);
    let known = Vec::from_iter([game.event, game.date].into_iter().filter(|text| !text.is_empty()));
    ExploredGame {
        players: game.players.map(str::to_owned),
        result: match game.result {
            Some(Outcome::Win(winner)) => ["1–0", "0–1"][winner.index()],
            Some(Outcome::Draw) => "½–½",
            None => "*",
        },
        next: game.moves.get(position.stones().len()).copied(),
        origin: match known.is_empty() {
            true => format!("{}, game {}", game.file, game.number),
            false => known.join(", "),
        },
    }
}
