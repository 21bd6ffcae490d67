//! Copies games into one tree, and into the plainer trees and lines that other formats hold.
//!
//! The cost is linear in what the games hold, however many of them share a move.

mod comments;
mod graft;

use anyhow::Result;

use self::graft::{Graft, Shape};
use super::contents::Content;
use super::note::Note;
use super::tree::{Move, NodeId, Record, Rows};
use crate::game::{Cell, Rule, Size};

/// One tree that keeps all that SGF can say of each node, and notes of what it could not keep.
pub fn tree(records: &[Record]) -> Result<(Record, Vec<Note>)> {
    let has = |rows| records.iter().any(|record| record.rows == rows);
    let rows = [Rows::Bottom, Rows::Top].into_iter().find(|&rows| has(rows));
    let size = records.first().map_or(Size::DEFAULT, Record::size);
    let empty = Record { rows: rows.unwrap_or(Rows::Unstated), ..Record::new(size) };
    let mut graft = Graft::new(empty, Shape::Any, true);
    records.iter().try_for_each(|record| graft.add(record))?;
    let (mut tree, mut lost, mut notes) = graft.finish(records);

    lost.extend(keep_common_details(records, &mut tree));
    if records.len() > 1 || !lost.is_empty() {
        notes.insert(0, Note::OneTree(records.len(), lost));
    }
    let unstated = records.iter().filter(|record| record.rule.is_none()).count();
    if let Some(rule) = tree.rule.filter(|&rule| unstated > 0 && rule != Rule::default()) {
        notes.push(Note::RuleShared(unstated, rule));
    }
    if has(Rows::Top) && has(Rows::Bottom) {
        let text = "the games count rows from different edges, so those that count from the top \
                    keep their picture, and their cells' names change";
        notes.push(Note::Other(text.to_owned()));
    }
    Ok((tree, notes))
}

/// Gives `tree` each detail that all the games agree on, and returns the kinds that they do not.
fn keep_common_details(records: &[Record], tree: &mut Record) -> Vec<Content> {
    let Some(first) = records.first() else { return Vec::new() };
    let mut lost = Vec::new();
    let mut agree = |content, is_same: &dyn Fn(&Record) -> bool| {
        let is_common = records.iter().all(is_same);
        lost.extend((!is_common).then_some(content));
        is_common
    };
    if agree(Content::Players, &|other| other.players == first.players) {
        tree.players = first.players.clone();
    }
    // A game that states no rule is taken to be under that of the others.
    let ruled = records.iter().find(|record| record.rule.is_some()).unwrap_or(first);
    if agree(Content::Rule, &|other| other.rule.is_none() || other.rule == ruled.rule) {
        tree.rule = ruled.rule;
    }
    let has_same_words = records.iter().all(|other| other.rule_words == first.rule_words);
    if has_same_words && tree.rule == first.rule {
        tree.rule_words = first.rule_words.clone();
    }
    let is_same_opening = |other: &Record| {
        (&other.opening, other.stones_before_swap()) == (&first.opening, first.stones_before_swap())
    };
    if agree(Content::Opening, &is_same_opening) && first.rows == tree.rows {
        (tree.opening, tree.swap_stones) = (first.opening.clone(), first.stones_before_swap());
    }
    let is_same_result =
        |other: &Record| (other.result, &other.result_words) == (first.result, &first.result_words);
    if agree(Content::Result, &is_same_result) {
        (tree.result, tree.result_words) = (first.result, first.result_words.clone());
    }
    lost
}

/// One tree as RenLib keeps it. A single record keeps even the moves that it repeats.
pub fn library(records: &[Record]) -> Result<(Record, Vec<Note>)> {
    let empty = Record { rows: Rows::Bottom, ..Record::new(Size::DEFAULT) };
    let mut graft = Graft::new(empty, Shape::InTurn, records.len() > 1);
    records.iter().try_for_each(|record| graft.add(record))?;
    let (library, _, mut notes) = graft.finish(records);
    if records.len() > 1 {
        notes.insert(0, Note::OneTree(records.len(), Vec::new()));
    }
    Ok((library, notes))
}

/// The main line as turns from Black's first, each with its time. `None` is a pass.
pub fn turns(record: &Record) -> Result<Vec<(Option<Cell>, u32)>> {
    let empty = Record { rows: record.rows, ..Record::new(record.size) };
    let (mut graft, mut place) = (Graft::new(empty, Shape::InTurn, false), NodeId::ROOT);
    for node in std::iter::once(NodeId::ROOT).chain(record.main_line()) {
        place = graft.add_node(record, node, place)?;
    }
    let (line, ..) = graft.finish(&[]);
    let turn = |node| (line.move_at(node).and_then(Move::cell), line.node(node).millis);
    Ok(line.main_line().map(turn).collect())
}
