//! All that a page draws of one place. Its size does not grow with the tree.

use std::collections::HashMap;

use anyhow::Result;
use serde_json::{Value, json};

use super::game_text::GameText;
use super::{Papers, Place, seated};
use crate::database::{Child, Database, Key};
use crate::record::link_fragment;
use crate::{
    Choice, Colour, Game, Mark, Move, NamedOpening, NodeId, Position, Record, Rows, SeatedGame,
    Step, Zone, format_cells,
};

/// Of a line: so many nodes beyond the one that is shown, each with so many of its siblings.
const AHEAD: usize = 500;
const SIBLINGS: usize = 6;

impl Papers {
    pub(super) fn view(&self, place: &Place) -> Result<Value> {
        let (record, node) = (self.record(place.game)?, self.node(place)?);
        let line = Vec::from_iter(self.line(place)?.take(place.depth.saturating_add(AHEAD)));
        let path = line.iter().map(|&(index, _)| index).collect();
        let at = Place { game: place.game, path, depth: place.depth.min(line.len()) };

        let (replay, obstacle) = record.play_through(node, self.rule)?;
        let replay = record.replay(node, self.rule).unwrap_or(replay);
        let (game, seated) = (&replay.game, seated(record, &replay.game));
        let position = game.position();
        let flag = self.flagged.get(&(place.game, node));
        let flag = flag.map(|&loser| format!("{} won: {loser} ran out of time", !loser));
        let obstacle =
            obstacle.map(|error| format!("Move {} cannot be played: {error}", replay.count + 1));
        let named = NamedOpening::of(&game.moves(), position.size())
            .filter(|_| replay.is_from_empty_board());
        Ok(json!({
            "width": position.size().width(),
            "height": position.size().height(),
            "rule": position.rule,
            "flipped": record.rows() == Rows::Bottom,
            "players": Colour::BOTH.map(|colour| record.player(colour)),
            "games": self.collection.records.len(),
            "notes": self.collection.notes,
            "stones": stones(record, &line[..at.depth], position),
            "last": record.move_at(replay.node).and_then(Move::cell),
            "to_move": position.to_move,
            "ending": replay.outcome().map(|(_, why)| why).or(obstacle),
        "flag": flag,
        "opening_rule": seated.opening_rule().map(|rule| rule.to_string()),
            "five": game.five(),
            "foul_lines": game.foul().map_or_else(Vec::new, |foul| foul.lines),
            "forbidden": forbidden(game),
            "turn": turn(&seated),
            "opening_name": named.map(|named| format!("{named}, {}", named.name())),
            "comment": self.database.as_ref().and_then(|database| stored_comment(database, position)).as_deref().unwrap_or(record.comment(node)),
            "marks": marks(record, node),
            "next": Vec::from_iter(record.children(node).enumerate().map(|child| branch(record, child))),
            "line": rows(record, &line),
            "database": self.database.as_ref().and_then(|database| known(database, position).ok()),
            "game": GameText::of(&seated),
            "given": record.given_stones(node),
            "moves": format_cells(&game.moves(), ""),
            "is_from_empty_board": replay.is_from_empty_board(),
            "link": link_fragment(&seated, record.rows()),
            "at": at,
        }))
    }
}

fn stones(record: &Record, line: &[(usize, NodeId)], position: &Position) -> Value {
    let moves = line.iter().filter_map(|&(_, node)| record.move_at(node));
    let numbers: HashMap<_, usize> = moves.map(Move::cell).zip(1..).collect();
    let stone = |cell| json!({ "cell": cell, "colour": position.colour_at(cell), "number": numbers.get(&Some(cell)) });
    position.stones().iter().map(|&(cell, _)| stone(cell)).collect()
}

fn forbidden(game: &Game) -> Value {
    let fouls = game
        .forbidden_moves()
        .into_iter()
        .filter_map(|cell| Some((cell, game.position().foul(cell)?)));
    fouls
        .map(|(cell, foul)| json!({ "cell": cell, "foul": foul.to_string(), "lines": foul.lines }))
        .collect()
}

/// Who acts, and what they may do. `cells` is null where any empty one will do.
fn turn(seated: &SeatedGame) -> Value {
    let is_free =
        matches!(seated.step(), Step::Play | Step::Place(Zone::Anywhere) | Step::Offer { .. });
    let legal = if is_free { Vec::new() } else { seated.legal_choices() };
    let button = |&choice: &Choice| json!({ "choice": choice.to_string(), "words": seated.in_words(&[choice], "") });
    json!({
        "seat": seated.seat(),
        "black_seat": seated.seat_of(Colour::Black),
        "task": (seated.step() != Step::Play).then(|| seated.task()),
        "buttons": Vec::from_iter(legal.iter().filter(|choice| choice.cell().is_none()).map(button)),
        "cells": (!is_free).then(|| Vec::from_iter(legal.iter().filter_map(|choice| choice.cell()))),
        "offers": seated.open_offers(),
    })
}

fn marks(record: &Record, node: NodeId) -> Value {
    let text = |mark: &Mark| match mark {
        Mark::Circle => "○".to_owned(),
        Mark::Cross => "×".to_owned(),
        Mark::Square => "□".to_owned(),
        Mark::Triangle => "△".to_owned(),
        Mark::Text(text) => text.clone(),
    };
    record
        .marks(node)
        .iter()
        .map(|(cell, mark)| json!({ "cell": cell, "text": text(mark) }))
        .collect()
}

fn branch(record: &Record, (index, node): (usize, NodeId)) -> Value {
    let played = record.move_at(node);
    json!({
        "index": index,
        "name": played.map_or_else(|| "…".to_owned(), |played| played.to_string()),
        "cell": played.and_then(Move::cell),
        "colour": played.map(Move::colour),
        "label": record.label(node),
        "has_comment": !record.comment(node).is_empty(),
    })
}

/// Each node of the line, with its number and the moves that could have been made in its place.
fn rows(record: &Record, line: &[(usize, NodeId)]) -> Value {
    let mut number = 0;
    let row = |&(index, node): &(usize, NodeId)| {
        number += usize::from(record.move_at(node).is_some());
        let parent = record.parent(node).unwrap_or(node);
        let mut others = record.children(parent).enumerate().filter(|&(other, _)| other != index);
        let shown =
            Vec::from_iter(others.by_ref().take(SIBLINGS).map(|other| branch(record, other)));
        json!({ "number": number, "own": branch(record, (index, node)), "others": shown, "more": others.count() })
    };
    line.iter().map(row).collect()
}

fn known(database: &Database, position: &Position) -> Result<Value> {
    let children = database.children(position)?;
    let child = |Child { cell, entry, board_text }: Child| {
        json!({
            "cell": cell,
            "result": entry.as_ref().and_then(|entry| entry.appraisal.shown(position.rule)),
            "text": board_text,
            "comment": entry.map(|entry| crate::error::start_of(&database.decode(&entry.comment))),
        })
    };
    Ok(children.into_iter().map(child).collect())
}

fn stored_comment(database: &Database, position: &Position) -> Option<String> {
    database.get(&Key::of(position).ok()?).map(|entry| database.decode(&entry.comment))
}
