//! The line that is shown, the moves beside it, and what is written at its node.

use anyhow::Result;
use serde::Serialize;

use crate::database::{Appraisal, Child};
use crate::error::start_of;
use crate::game::{Cell, Colour, Game};
use crate::record::{Mark, Move};
use crate::session::document::{Document, Node};
use crate::session::request::Place;

/// A row of the line lists at most so many of the other moves in its place.
const SIBLINGS: usize = 6;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TreeView {
    /// The number of this game in its file, and of the last one.
    pub game: usize,
    pub games: usize,
    pub players: [String; 2],
    pub comment: String,
    /// The labels of the next moves, and the marks on other cells.
    pub labels: Vec<(Cell, String)>,
    pub next: Vec<Branch>,
    pub line: Vec<Row>,
    pub can_promote: bool,
    /// The branches that can be restored, the latest first.
    pub deleted: Vec<(Place, String)>,
    pub database: Option<Vec<KnownMove>>,
    pub proof: Option<ProofView>,
}

/// The open database proves a win here, or earlier in the line.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ProofView {
    pub winner: Colour,
    /// The position that is shown is itself proven.
    pub is_stored: bool,
    /// The quickest of the winner's proven moves, if it is the winner's turn.
    pub answer: Option<Cell>,
    /// It is the winner's turn, and the file leaves the win to a search.
    pub needs_search: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Branch {
    /// Its name in the line of a place.
    pub name: String,
    pub cell: Option<Cell>,
    pub colour: Option<Colour>,
    pub label: String,
    pub has_comment: bool,
}

/// A node of the line, with some of the moves that could have been made in its place, and a count of the rest.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Row {
    pub number: usize,
    pub own: Branch,
    pub others: Vec<Branch>,
    pub more: usize,
}

/// A move that the open database has a record or a board text for.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct KnownMove {
    pub cell: Cell,
    pub result: Option<String>,
    /// Whether the move wins, and within how many of the winner's moves. A label alone proves nothing.
    pub proven: Option<(bool, u32)>,
    pub text: String,
    pub comment: Option<String>,
}

/// `game` is the one at `line[depth]`.
pub fn view(document: &Document, line: &[Node], depth: usize, game: &Game) -> Result<TreeView> {
    let node = line[depth];
    let record = document.record(node.game);
    let branch = |node: Node| Branch {
        name: document.name(node),
        cell: document.move_at(node).and_then(Move::cell),
        colour: document.move_at(node).map(Move::colour),
        label: record.label(node.id).to_owned(),
        has_comment: !document.comment(node).is_empty(),
    };
    let mut number = 0;
    let row = |pair: &[Node]| {
        number += usize::from(document.move_at(pair[1]).is_some());
        let mut others = document.children(pair[0]).filter(|&other| other != pair[1]);
        let listed = others.by_ref().take(SIBLINGS).map(branch).collect();
        Row { number, own: branch(pair[1]), others: listed, more: others.count() }
    };
    let next = Vec::from_iter(document.children(node).map(branch));
    let database = known_moves(document, node, game)?;

    let known = database.iter().flatten().map(|known| (known.cell, known.text.clone()));
    let own = next.iter().filter_map(|branch| Some((branch.cell?, branch.label.clone())));
    let marks =
        record.marks(node.id).iter().map(|(cell, mark)| (*cell, mark_text(mark).to_owned()));
    let labels = known.chain(own).chain(marks).filter(|(_, text)| !text.is_empty()).collect();

    let is_variation = |pair: &[Node]| document.children(pair[0]).next() != Some(pair[1]);
    let deleted = document.deleted.iter().rev().filter(|deleted| deleted.place.game == node.game);
    Ok(TreeView {
        game: document.collection.number_of(node.game),
        games: document.collection.number_of(document.games() - 1),
        players: Colour::BOTH.map(|colour| record.player(colour).to_owned()),
        comment: document.comment(node),
        labels,
        next,
        line: line.windows(2).map(row).collect(),
        can_promote: database.is_none() && line[..=depth].windows(2).any(is_variation),
        deleted: deleted.map(|deleted| (deleted.place.clone(), deleted.words.clone())).collect(),
        proof: proof(document, &line[..=depth], database.as_deref().unwrap_or_default(), game),
        database,
    })
}

/// `game` is the one at the end of `path`, and `known` are its moves.
fn proof(
    document: &Document,
    path: &[Node],
    known: &[KnownMove],
    game: &Game,
) -> Option<ProofView> {
    let to_move = game.position().to_move;
    let wins = known.iter().filter_map(|known| Some((known.proven.filter(|p| p.0)?.1, known.cell)));
    let answer = wins.min().map(|(_, cell)| cell);
    let winner_at = |&node: &Node| {
        let (wins, _) = proven(document.entry(node)?.appraisal)?;
        let mover = !document.game_at(node).ok()?.position().to_move;
        Some(if wins { mover } else { !mover })
    };
    let here = answer.map(|_| to_move).or_else(|| winner_at(path.last()?));
    let winner = here.or_else(|| path.iter().rev().find_map(winner_at))?;
    let needs_search = winner == to_move && answer.is_none();
    let view = ProofView { winner, is_stored: here.is_some(), answer, needs_search };
    game.ending().is_none().then_some(view)
}

/// As `KnownMove::proven`, for the move that leads to the position with this appraisal.
fn proven(appraisal: Appraisal) -> Option<(bool, u32)> {
    let plies = appraisal.value.plies_to_end().filter(|_| appraisal.is_proof())?;
    Some((appraisal.value.0 < 0, (plies as u32 + 1).div_ceil(2)))
}

fn known_moves(document: &Document, node: Node, game: &Game) -> Result<Option<Vec<KnownMove>>> {
    let Some(database) = &document.database else { return Ok(None) };
    let known = |Child { cell, entry, board_text }: Child| KnownMove {
        cell,
        result: entry.as_ref().and_then(|entry| entry.appraisal.shown(game.position().rule)),
        proven: entry.as_ref().and_then(|entry| proven(entry.appraisal)),
        text: board_text,
        comment: entry.map(|entry| start_of(&database.decode(&entry.comment))),
    };
    let children = document.key(node).map(|_| database.children(game.position())).transpose()?;
    Ok(Some(children.into_iter().flatten().map(known).collect()))
}

fn mark_text(mark: &Mark) -> &str {
    match mark {
        Mark::Circle => "○",
        Mark::Cross => "×",
        Mark::Square => "□",
        Mark::Triangle => "△",
        Mark::Text(text) => text,
    }
}
