//! From a database to game trees. A position that several move orders reach has its comment and its
//! continuations after the first of them, and is a leaf after the others.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use anyhow::Result;
use encoding_rs::Encoding;

use super::appraisal::Appraisal;
use super::boards::BoardFilter;
use super::charset::Charset;
use super::entry::{Entry, with_plain_breaks};
use super::key::{Key, Oriented, parents};
use super::note::{Field, Note};
use super::positions::Database;
use super::{library_label, property};
use crate::game::{Cell, Colour, Position, Rule, Size, Symmetry};
use crate::record::encoding::{self, TextOrigin};
#[cfg(feature = "tools")]
use crate::record::{self};
use crate::record::{Collection, Format, Mark, Move, NodeId, Record, Rows};

/// What the trees lack.
#[derive(Default)]
struct Omissions {
    unplayable: usize,
    /// The number of records that lose each field.
    fields: BTreeMap<Field, usize>,
}

struct Tree<'a> {
    record: Record,
    /// Each position's own node, and the symmetry that turns its key into what the tree shows.
    placed: HashMap<Key, (NodeId, Symmetry)>,
    has_properties: bool,
    encoding: &'static Encoding,
    has_undecoded: bool,
    omissions: &'a mut Omissions,
}

impl Database {
    /// The positions that `filter` takes, as trees to be written in `format`. SGF gets a tree for each
    /// rule and board, and every field. Another format gets the commonest, with what labels can say.
    pub fn trees(&self, filter: BoardFilter, format: Format) -> Result<(Collection, Vec<Note>)> {
        let (has_properties, mut omissions) = (format == Format::Sgf, Omissions::default());
        let others = self.boards_within(filter).into_iter().skip(1).filter(|_| has_properties);
        let chosen = Vec::from_iter([self.usual_board(filter)].into_iter().chain(others));
        let tree =
            |&(rule, size): &(Rule, Size)| self.tree(rule, size, has_properties, &mut omissions);
        let mut collection = Collection::new(chosen.iter().map(tree).collect::<Result<_>>()?);

        let (mut records, mut unplayable) = (0, self.len() + omissions.unplayable);
        for (rule, size, count) in self.boards() {
            unplayable -= count;
            records += if chosen.contains(&(rule, size)) { 0 } else { count };
        }
        let mut notes = Vec::from_iter(self.undecoded_note());
        notes.extend((records > 0).then_some(Note::OtherBoards { records }));
        notes.extend((unplayable > 0).then_some(Note::Unplayable { records: unplayable }));
        notes.extend(
            omissions
                .fields
                .into_iter()
                .map(|(field, records)| Note::NotInLabels { field, records }),
        );
        collection.is_whole = notes.is_empty();
        Ok((collection, notes))
    }

    /// The same, with the notes in the collection, as if a file of records had been read.
    #[cfg(feature = "tools")]
    pub fn to_collection(&self, filter: BoardFilter, format: Format) -> Result<Collection> {
        let (mut collection, notes) = self.trees(filter, format)?;
        for note in notes {
            collection.add_note(match note {
                Note::Undecoded { encoding, .. } => record::Note::Undecoded(encoding),
                other if other.is_loss() => record::Note::Lost(other.to_string()),
                other => record::Note::Other(other.to_string()),
            });
        }
        Ok(collection)
    }

    fn tree(
        &self,
        rule: Rule,
        size: Size,
        has_properties: bool,
        omissions: &mut Omissions,
    ) -> Result<Record> {
        let mut record = Record::new(size);
        record.set_rule(Some(rule));
        record.set_rows(Rows::Bottom);
        if has_properties {
            record.add_property(record.root(), property::VERSION_NAME, property::VERSION);
        }
        let empty = Key::of(&Position::new(rule, size))?;
        let placed = HashMap::from([(empty.clone(), (record.root(), Symmetry::IDENTITY))]);
        let encoding = self.encoding();
        let mut tree =
            Tree { record, placed, has_properties, encoding, has_undecoded: false, omissions };
        for (key, entry) in self.entries().filter(|(key, _)| key.0.starts_with(&empty.0)) {
            match key.position() {
                Some(position) => tree.add(key, &position, &entry)?,
                None => tree.omissions.unplayable += 1,
            }
        }
        let is_named = matches!(self.charset, Charset::Named(_));
        tree.record.set_text_origin(TextOrigin::new(encoding, is_named, tree.has_undecoded));
        Ok(tree.record)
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
        let (appraisal, stones) = (entry.appraisal, position.stones().len());
        if self.has_properties {
            nodes.into_iter().for_each(|node| self.add_property(node, appraisal, stones));
        } else {
            self.add_labels(&nodes, appraisal, stones);
        }

        let comment = self.decode(&with_plain_breaks(&entry.comment));
        self.record.set_comment(node, &comment);
        // Each board text is a mark for now. `add_move` makes it the label of a later move on its cell.
        let size = position.size();
        let texts = entry.board_texts.iter().filter(|(cell, _)| size.contains(*cell));
        let mark = |(cell, text): &(Cell, Vec<u8>)| {
            (symmetry.apply(*cell, size), Mark::Text(self.decode(text.trim_ascii())))
        };
        let marks = Vec::from_iter(texts.map(mark));
        if !marks.is_empty() {
            self.record.set_marks(node, marks)?;
        }
        Ok(())
    }

    fn decode(&mut self, text: &[u8]) -> String {
        let (text, has_undecoded) = encoding::decode(text, self.encoding);
        self.has_undecoded |= has_undecoded;
        text.into_owned()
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
        // Of equivalent moves, the highest and then the rightmost is shown, as books print openings.
        let &(image, turn) =
            images.iter().max_by_key(|(image, _)| (image.y, image.x)).expect("there is one");
        let child = self.record.play(node, Move::Stone(!position.to_move, image))?;

        let mut marks = self.record.marks(node).to_vec();
        let is_own = |(place, _): &(Cell, Mark)| images.iter().any(|(image, _)| image == place);
        if self.record.label(child).is_empty()
            && let Some((_, Mark::Text(text))) =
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
            if is_new && count < stones && self.has_properties {
                self.record.add_property(node, property::NAME, property::NO_RECORD);
            }
        }
        Ok((node, Symmetry::IDENTITY))
    }

    /// The label is for people and for other programs, and the property is what we read back.
    fn add_property(&mut self, node: NodeId, appraisal: Appraisal, stones: usize) {
        let text = self.record.label(node).to_owned();
        if stones > 0 && text.is_empty() {
            self.record.set_label(node, &library_label::write(appraisal, stones));
        }
        if appraisal != Appraisal::UNDECIDED
            || stones == 0
            || library_label::read(&text, stones).is_some()
        {
            self.record.add_property(
                node,
                property::NAME,
                &property::write(appraisal, &text, stones),
            );
        }
    }

    /// `nodes` all have one position, so a field is lost only if none of their labels says it.
    fn add_labels(&mut self, nodes: &[NodeId], appraisal: Appraisal, stones: usize) {
        let mut said = Appraisal::UNDECIDED;
        for &node in nodes.iter().filter(|_| stones > 0) {
            let label = library_label::write_with_text(self.record.label(node), appraisal, stones);
            said = library_label::read(&label, stones).map_or(said, |(read, _)| said.merged(read));
            self.record.set_label(node, &label);
        }
        let has_lost_value =
            said.value != appraisal.value || appraisal.has_value() && !said.has_value();
        let has_other_bound = said.bound != appraisal.bound && !appraisal.is_proof();
        for (field, is_lost) in [
            (Field::Label, said.label.letter() != appraisal.label.letter()),
            (Field::Value, has_lost_value),
            (Field::Depth, said.depth != appraisal.depth || has_other_bound && !has_lost_value),
        ] {
            if is_lost {
                *self.omissions.fields.entry(field).or_default() += 1;
            }
        }
    }
}
