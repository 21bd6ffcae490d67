//! Copies games into one tree, and into the plainer trees and lines that other formats hold.

use anyhow::{Result, ensure};

use super::tree::{Markup, Visit};
use super::{Move, NodeId, Record, Rows};
use crate::game::{Cell, Colour, Size};

#[derive(Clone, Copy)]
struct Graft {
    /// Every node is a move, and the sides take turns: passes are added where they do not.
    in_turn: bool,
    /// A move that is there already is followed, not added again.
    shares_moves: bool,
}

/// One tree that keeps all that SGF can say of each node.
pub fn tree(records: &[Record], rows: Rows) -> Result<Record> {
    let mut tree =
        Record { rows, ..Record::new(records.first().map_or(Size::DEFAULT, Record::size)) };
    let graft = Graft { in_turn: false, shares_moves: true };
    records.iter().try_for_each(|record| graft.add(record, &mut tree))?;
    tree.rule = records.first().and_then(Record::rule);
    tree.rule = tree.rule.filter(|_| records.iter().all(|record| record.rule == tree.rule));
    Ok(tree)
}

/// One tree as RenLib keeps it. A single record keeps even the moves that it repeats.
pub fn library(records: &[Record]) -> Result<Record> {
    let mut library = Record { rows: Rows::Bottom, ..Record::new(Size::DEFAULT) };
    let graft = Graft { in_turn: true, shares_moves: records.len() > 1 };
    records.iter().try_for_each(|record| graft.add(record, &mut library))?;
    Ok(library)
}

/// The main line as turns from Black's first, each with its time. `None` is a pass.
pub fn turns(record: &Record) -> Result<Vec<(Option<Cell>, u32)>> {
    let mut line = Record { rows: record.rows, ..Record::new(record.size) };
    let graft = Graft { in_turn: true, shares_moves: false };
    let mut place = NodeId::ROOT;
    for node in std::iter::once(NodeId::ROOT).chain(record.main_line()) {
        place = graft.add_node(record, node, &mut line, place)?;
    }
    let turn = |node| (line.move_at(node).and_then(Move::cell), line.node(node).millis);
    Ok(line.main_line().map(turn).collect())
}

impl Graft {
    fn add(self, from: &Record, to: &mut Record) -> Result<()> {
        ensure!(from.size == to.size, "a game on {} does not fit a tree on {}", from.size, to.size);
        let mut places = vec![NodeId::ROOT];
        for visit in from.walk() {
            match visit {
                Visit::Enter(node) => {
                    let place = self.add_node(from, node, to, places[places.len() - 1])?;
                    places.push(place);
                }
                Visit::Leave(_) => drop(places.pop()),
            }
        }
        Ok(())
    }

    /// Adds `node` below `place`, and returns where its children go.
    fn add_node(
        self,
        from: &Record,
        node: NodeId,
        to: &mut Record,
        mut place: NodeId,
    ) -> Result<NodeId> {
        // A picture stays as it is, and so do names that have no picture.
        let mirrors =
            matches!((from.rows, to.rows), (Rows::Top, Rows::Bottom) | (Rows::Bottom, Rows::Top));
        let moved = |cell| if mirrors { from.size.mirrored(cell) } else { cell };
        let played =
            from.move_at(node).map(|played| Move::new(played.colour(), played.cell().map(moved)));
        let Markup { set_up, to_move, marks } = from.markup.get(&node).cloned().unwrap_or_default();
        let set_up = Vec::from_iter(set_up.into_iter().map(|(cell, colour)| (moved(cell), colour)));
        if self.in_turn {
            ensure!(
                set_up.iter().all(|stone| stone.1.is_some()),
                "only SGF can take stones off the board"
            );
            for stone in alternated(&set_up, next_colour(to, place)) {
                place = self.add_move(to, place, stone);
            }
        } else if !set_up.is_empty() || to_move.is_some() {
            place = to.push(place, None);
            *to.markup_mut(place) = Markup { set_up, to_move, marks: Vec::new() };
        }
        place = played.map_or(place, |played| self.add_move(to, place, played));

        let source = from.node(node);
        to.add_comment(place, from.comment(node));
        if to.label(place).is_empty() {
            to.set_label(place, from.label(node));
        }
        let target = to.node_mut(place);
        target.is_highlighted |= source.is_highlighted;
        target.millis = target.millis.max(source.millis);
        if !self.in_turn {
            if target.properties.len == 0 && played.is_some() {
                to.node_mut(place).properties = to.store(from.text_of(source.properties));
            }
            for mark in marks.into_iter().map(|(cell, mark)| (moved(cell), mark)) {
                if !to.marks(place).contains(&mark) {
                    to.markup_mut(place).marks.push(mark);
                }
            }
        }
        Ok(place)
    }

    fn add_move(self, to: &mut Record, mut place: NodeId, played: Move) -> NodeId {
        let is_out_of_turn = self.in_turn && next_colour(to, place) != played.colour();
        for played in
            is_out_of_turn.then_some(Move::Pass(!played.colour())).into_iter().chain([played])
        {
            place = if self.shares_moves {
                to.find_or_push(place, played)
            } else {
                to.push(place, Some(played))
            };
        }
        place
    }
}

fn next_colour(record: &Record, node: NodeId) -> Colour {
    record.move_at(node).map_or(Colour::Black, |played| !played.colour())
}

/// Set-up stones as moves, in turn from `first` for as long as both sides have some.
fn alternated(set_up: &[(Cell, Option<Colour>)], first: Colour) -> Vec<Move> {
    let mut moves = Vec::new();
    for (turn, colour) in [first, !first].into_iter().enumerate() {
        let own = set_up.iter().filter(|stone| stone.1 == Some(colour));
        moves.extend(
            own.enumerate().map(|(index, stone)| (2 * index + turn, Move::Stone(colour, stone.0))),
        );
    }
    moves.sort_by_key(|&(order, _)| order);
    moves.into_iter().map(|(_, played)| played).collect()
}
