//! From a database to game trees. A position that several move orders reach has its comment and its
//! continuations after the first of them, and is a leaf after the others.

use std::cmp::Reverse;
use std::collections::HashMap;

use anyhow::Result;

use super::from_trees::{NO_RECORD, PROPERTY, label_for, property_for, stated_by};
use super::key::{Oriented, parents};
use super::{Appraisal, BoardFilter, Database, Entry, Key};
use crate::game::{Cell, Colour, Position, Rule, Size, Symmetry};
use crate::record::{Collection, Format, Mark, Move, NodeId, Record, Rows};

struct Tree<'a> {
    database: &'a Database,
    record: Record,
    /// Each position's own node, and the symmetry that turns its key into what the tree shows.
    placed: HashMap<Key, (NodeId, Symmetry)>,
}

impl Database {
    /// A tree for each rule and board that `filter` takes, to be written in `format`.
    pub fn to_collection(&self, filter: BoardFilter, format: Format) -> Result<Collection> {
        let (mut collection, mut left_out) = (Collection::new(Vec::new()), self.len());
        let others =
            self.boards_within(filter).into_iter().skip(1).filter(|_| format == Format::Sgf);
        for (rule, size) in std::iter::once(self.usual_board(filter)).chain(others) {
            let (tree, records) = self.tree(rule, size)?;
            collection.records.push(tree);
            left_out -= records;
        }
        let left_out = (left_out > 0).then(|| {
            format!("{left_out} records of other rules or boards, or with passes, are left out")
        });
        for text in self.encoding_note().into_iter().chain(left_out) {
            collection.add_note(crate::record::Note::Lost(text));
        }
        collection.is_whole = collection.notes.is_empty();
        Ok(collection)
    }

    /// The positions of one rule and board as a tree, and how many records that holds.
    pub fn tree(&self, rule: Rule, size: Size) -> Result<(Record, usize)> {
        let mut record = Record::new(size);
        record.set_rule(Some(rule));
        record.set_rows(Rows::Bottom);
        let empty = Key::of(&Position::new(rule, size))?;
        let placed = HashMap::from([(empty.clone(), (record.root(), Symmetry::IDENTITY))]);
        let (mut tree, mut count) = (Tree { database: self, record, placed }, 0);
        for (key, entry) in self.entries().filter(|(key, _)| key.0.starts_with(&empty.0)) {
            if let Some(position) = key.position() {
                tree.add(key, &position, &entry)?;
                count += 1;
            }
        }
        Ok((tree.record, count))
    }
}

impl Tree<'_> {
    fn add(&mut self, key: Key, position: &Position, entry: &Entry) -> Result<()> {
        let mut places = Vec::new();
        for (cell, parent) in parents(position) {
            places.extend(self.add_move(position, cell, &parent)?);
        }
        let place @ (node, symmetry) = match places.first() {
            Some(&place) => place,
            None => self.add_orphan(position)?,
        };
        self.placed.insert(key, place);
        let mut nodes = Vec::from_iter(places.into_iter().map(|(node, _)| node).chain([node]));
        nodes.sort();
        nodes.dedup();
        nodes
            .into_iter()
            .for_each(|node| self.appraise(node, entry.appraisal, position.stones().len()));

        self.record.set_comment(node, &self.database.decode(&entry.comment));
        // Each stays a mark, unless a move on its cell comes to take it as its label.
        let size = position.size();
        let texts = entry.board_texts.iter().filter(|(cell, _)| size.contains(*cell));
        let mark = |(cell, text): &(Cell, Vec<u8>)| {
            (symmetry.apply(*cell, size), Mark::Text(self.database.decode(text)))
        };
        let marks = Vec::from_iter(texts.map(mark));
        if !marks.is_empty() {
            self.record.set_marks(node, marks)?;
        }
        Ok(())
    }

    /// Adds the move from `parent` to `position`, if the tree has that parent.
    fn add_move(
        &mut self,
        position: &Position,
        cell: Cell,
        parent: &Oriented,
    ) -> Result<Option<(NodeId, Symmetry)>> {
        let Some(&(node, to_tree)) = self.placed.get(&parent.key) else { return Ok(None) };
        let size = position.size();
        let turns = parent.symmetries.iter().map(|to_key| to_key.then(to_tree));
        let images = Vec::from_iter(turns.map(|turn| (turn.apply(cell, size), turn)));
        // Upwards and to the right, as books print their openings.
        let &(image, turn) =
            images.iter().max_by_key(|(image, _)| (image.y, image.x)).expect("there is one");
        let child = self.record.play(node, Move::Stone(!position.to_move, image))?;

        let stones = position.stones().len();
        let mut marks = self.record.marks(node).to_vec();
        let is_own = |(place, mark): &(Cell, Mark)| {
            let is_plain = matches!(mark, Mark::Text(text) if stated_by(text, stones).is_none());
            is_plain && images.iter().any(|(image, _)| image == place)
        };
        if let Some((_, Mark::Text(text))) =
            marks.iter().position(is_own).map(|index| marks.remove(index))
        {
            self.record.set_label(child, &text);
            self.record.set_marks(node, marks)?;
        }
        Ok(Some((child, turn)))
    }

    /// No record leads here, so the stones are played from the centre out, through nodes with no record.
    fn add_orphan(&mut self, position: &Position) -> Result<(NodeId, Symmetry)> {
        let centre = position.size().centre();
        let mut sides = Colour::BOTH.map(|colour| position.cells_of(colour));
        sides.iter_mut().for_each(|cells| cells.sort_by_key(|cell| Reverse(cell.distance(centre))));
        let (mut node, stones) = (self.record.root(), position.stones().len());
        for (count, colour) in (1..=stones).zip(Colour::BOTH.into_iter().cycle()) {
            let played = Move::Stone(colour, sides[colour.index()].pop().expect("they took turns"));
            let is_new =
                self.record.children(node).all(|child| self.record.move_at(child) != Some(played));
            node = self.record.play(node, played)?;
            if is_new && count < stones {
                self.record.add_property(node, PROPERTY, NO_RECORD);
            }
        }
        Ok((node, Symmetry::IDENTITY))
    }

    fn appraise(&mut self, node: NodeId, appraisal: Appraisal, stones: usize) {
        if stones > 0 && self.record.label(node).is_empty() {
            self.record.set_label(node, &label_for(appraisal, stones));
        }
        let implied = stated_by(self.record.label(node), stones).unwrap_or(Appraisal::UNDECIDED);
        // In a file, a board text on this move's cell cannot be told from its label.
        let cell = self.record.move_at(node).and_then(Move::cell);
        let marks = self.record.parent(node).map_or(&[][..], |parent| self.record.marks(parent));
        if implied != appraisal || stones == 0 || marks.iter().any(|(on, _)| Some(*on) == cell) {
            self.record.add_property(node, PROPERTY, &property_for(appraisal));
        }
    }
}
