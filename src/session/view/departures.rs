//! Where the explorer's games left the library that is open.

use anyhow::Result;
use serde::Serialize;

use crate::database::BoardFilter;
use crate::game::{Cell, Colour, Position, format_cells};
use crate::record::{Format, Move};
use crate::session::document::{Document, Node};
use crate::session::request::Place;
use crate::study::{Departure, Repertoire};

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct DeparturesView {
    /// The games that kept to the library as far as it goes, and those that did not.
    pub stayed: usize,
    pub left: usize,
    pub places: Vec<DepartureView>,
}

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct DepartureView {
    /// The library's own line to the last position that the games shared with it, and that line's length.
    pub at: Option<(Place, usize)>,
    pub line: String,
    pub number: usize,
    pub played: Cell,
    pub expected: Vec<Cell>,
    /// The opponent of the filter's player made the move.
    pub is_opponents: bool,
    pub games: usize,
}

/// The positions of the document's lines that have the board of `position`.
pub fn repertoire(document: &Document, position: &Position) -> Result<Repertoire> {
    let Some(database) = &document.database else {
        let records = &document.collection.records;
        let first = records.iter().position(|record| record.size() == position.size());
        return Ok(Repertoire::of(&records[first.unwrap_or(0)..]));
    };
    let board = BoardFilter { rule: Some(position.rule), size: Some(position.size()) };
    Ok(Repertoire::of(&database.trees(board, Format::Sgf)?.0.records))
}

/// `position` gives the rule and the board.
pub fn departure_view(
    document: &mut Document,
    position: &Position,
    left: Departure,
) -> DepartureView {
    let is_on_board = |&game: &usize| {
        let record = document.record(game);
        let is_other_rule = document.database.is_some() && record.rule() != Some(position.rule);
        record.size() == position.size() && !is_other_rule
    };
    let games = Vec::from_iter((0..document.games()).filter(is_on_board));
    let node = games.into_iter().find_map(|game| find_stones(document, game, &left.line));
    DepartureView {
        at: node.map(|node| (document.place_of(node), document.path_to(node).len() - 1)),
        line: format_cells(&left.line, " "),
        number: left.line.len() + 1,
        played: left.played,
        expected: left.expected,
        is_opponents: !left.is_own,
        games: left.tally.games,
    }
}

/// The node that has just the stones of `line`, in any order.
fn find_stones(document: &mut Document, game: usize, line: &[Cell]) -> Option<Node> {
    let fits = |played: Move| {
        let ply = line.iter().position(|&cell| Some(cell) == played.cell());
        ply.is_some_and(|ply| Colour::after(ply) == played.colour())
    };
    let mut queue = vec![(document.root(game), 0)];
    while let Some((node, stones)) = queue.pop() {
        if stones == line.len() {
            return Some(node);
        }
        document.list_database_moves(node).ok()?;
        queue.extend(document.children(node).filter_map(|child| match document.move_at(child) {
            Some(played) => fits(played).then_some((child, stones + 1)),
            None => Some((child, stones)),
        }));
    }
    None
}
