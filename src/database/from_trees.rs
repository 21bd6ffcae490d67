//! From game trees to a database.

use anyhow::Result;

use super::appraisal::Appraisal;
use super::charset::Charset;
use super::entry::{Entry, Losses};
use super::key::{Oriented, rule_number};
use super::merge::Merge;
use super::note::Note;
use super::positions::Database;
use super::{library_label, property};
use crate::game::{Colour, Position, Rule, Stone};
use crate::record::{Content, Format, Mark, Move, NodeId, Record, Visit};

/// How to take a label such as `a`, `c` or `W21`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Labels {
    /// As a solver's library means it.
    Results,
    /// As a letter that a comment refers to.
    Texts,
}

impl Labels {
    pub fn usual_for(format: Format) -> Labels {
        if format == Format::RenLib { Labels::Results } else { Labels::Texts }
    }
}

struct Import<'a> {
    database: &'a mut Database,
    labels: Labels,
    /// Whether the current tree is a database that version 0.1.0 wrote as SGF.
    is_version_1: bool,
    merge: Merge,
    /// The number of labels that spell a result, and of positions that a database cannot hold.
    result_labels: usize,
    left_out: usize,
}

impl Database {
    /// Adds each position of the trees, under their own rule or else `rule`. After an error, some of
    /// them may have been added.
    pub fn absorb_trees(
        &mut self,
        records: &[Record],
        rule: Rule,
        labels: Labels,
    ) -> Result<Vec<Note>> {
        let mut import = Import {
            database: self,
            labels,
            is_version_1: false,
            merge: Merge::default(),
            result_labels: 0,
            left_out: 0,
        };
        records
            .iter()
            .try_for_each(|record| import.add_tree(record, record.rule().unwrap_or(rule)))?;

        let Import { merge, result_labels: count, left_out: positions, .. } = import;
        let lost = contents_lost(records);
        let notes = [
            records.iter().any(|record| record.rule().is_none()).then_some(Note::RuleAssumed(rule)),
            (count > 0).then_some(match labels {
                Labels::Results => Note::LabelsAsResults { count },
                Labels::Texts => Note::LabelsAsTexts { count },
            }),
            (!lost.is_empty()).then_some(Note::NotInDatabase(lost)),
            (positions > 0).then_some(Note::OutOfTurn { positions }),
        ];
        Ok(notes.into_iter().flatten().chain(merge.notes()).collect())
    }
}

/// What the records hold that a database cannot. Passes and uneven set-ups have a note of their own.
fn contents_lost(records: &[Record]) -> Vec<Content> {
    use Content::{Highlights, Marks, Opening, Players, Properties, Result, Times};
    let is_lost = |content: &Content| match content {
        Properties => records
            .iter()
            .any(|record| record.has_property_besides(&[property::NAME, property::VERSION_NAME])),
        other => matches!(other, Highlights | Marks | Players | Opening | Result | Times),
    };
    Content::held_by(records).into_iter().filter(is_lost).collect()
}

impl Import<'_> {
    fn add_tree(&mut self, record: &Record, rule: Rule) -> Result<()> {
        rule_number(rule)?;
        record.ensure_decoded()?;
        let has_property = |visit| matches!(visit, Visit::Enter(node) if record.property(node, property::NAME).is_some());
        self.is_version_1 = record.property(record.root(), property::VERSION_NAME).is_none()
            && record.walk().any(has_property);
        let mut path = vec![Some(Position::new(rule, record.size()))];
        for visit in record.walk() {
            let Visit::Enter(node) = visit else {
                path.pop();
                continue;
            };
            let before = path.last().and_then(Option::as_ref);
            let position = before.and_then(|before| position_at(record, node, before));
            match position.as_ref().map(|position| (position, Oriented::of(position))) {
                Some((position, Ok(own))) => self.add_node(record, node, position, own)?,
                _ => self.left_out += 1,
            }
            path.push(position);
        }
        Ok(())
    }

    /// The appraisal that a node states, and its board text.
    fn read<'r>(
        &self,
        record: &'r Record,
        node: NodeId,
        stones: usize,
    ) -> (Option<Appraisal>, &'r str) {
        let label = record.label(node);
        let stated = match record.property(node, property::NAME) {
            Some(property) => property::read(&property, label, stones),
            None if self.is_version_1 => property::implied_in_version_1(label, stones),
            None => library_label::read(label, stones).filter(|_| self.labels == Labels::Results),
        };
        stated.map_or((None, label), |(appraisal, text)| (Some(appraisal), text))
    }

    fn add_node(
        &mut self,
        record: &Record,
        node: NodeId,
        position: &Position,
        own: Oriented,
    ) -> Result<()> {
        let (stones, charset) = (position.stones().len(), self.database.charset);
        let (mut entry, mut losses) = (Entry::default(), Losses::default());
        let labels = record.children(node).filter_map(|child| {
            Some((record.move_at(child)?.cell()?, self.read(record, child, stones + 1).1))
        });
        let marks = record.marks(node).iter().filter_map(|(cell, mark)| match mark {
            Mark::Text(text) => Some((*cell, text.as_str())),
            _ => None,
        });
        for (cell, text) in labels.chain(marks).filter(|(_, text)| !text.trim().is_empty()) {
            entry.add_board_text(own.to_key(cell), &charset.encode(text.trim())?, &mut losses);
        }

        let (stated, own_text) = self.read(record, node, stones);
        // A label on a node without a move has no cell, so it joins the comment.
        let label_without_cell = if record.move_at(node).is_none() { own_text } else { "" };
        let comment = format!("{label_without_cell}\n\n{}", record.comment(node));
        entry.comment = encoded_within(comment.trim(), charset, entry.spare_bytes(), &mut losses)?;

        let property = record.property(node, property::NAME);
        let spells_result = library_label::read(record.label(node), stones).is_some();
        self.result_labels +=
            usize::from(spells_result && property.is_none() && !self.is_version_1);
        let is_implied = stones > 0 && property.as_deref() != Some(property::NO_RECORD);
        self.merge.count(&own.key, losses, Some(position));
        if is_implied || stated.is_some() || entry != Entry::default() {
            entry.appraisal = stated.unwrap_or(Appraisal::UNDECIDED);
            self.merge.add(self.database, own.key, entry, Some(position))?;
        }
        Ok(())
    }
}

/// As much of `text` as fits into so many bytes.
fn encoded_within(
    mut text: &str,
    charset: Charset,
    max_bytes: usize,
    losses: &mut Losses,
) -> Result<Vec<u8>> {
    loop {
        let encoded = charset.encode(text)?;
        if encoded.len() <= max_bytes {
            return Ok(encoded);
        }
        losses.overflow = true;
        let share = (text.len() as u64 * max_bytes as u64 / encoded.len() as u64) as usize;
        text = (0..=share).rev().find_map(|end| text.get(..end)).unwrap_or_default();
    }
}

/// `None` unless the sides have taken turns on empty cells.
fn position_at(record: &Record, node: NodeId, before: &Position) -> Option<Position> {
    let mut position = before.clone();
    for &(cell, colour) in record.set_up(node) {
        position.place(cell, Stone::Live(colour?)).ok()?;
    }
    position.to_move = Colour::after(position.stones().len());
    if record.stated_turn(node).is_some_and(|colour| colour != position.to_move)
        && record.move_at(node).is_none()
    {
        return None;
    }
    match record.move_at(node) {
        None => {}
        Some(Move::Stone(colour, cell)) if colour == position.to_move => {
            position.play(cell).ok()?
        }
        Some(_) => return None,
    }
    Some(position)
}
