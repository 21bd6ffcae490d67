//! From game trees to a database, and the labels by which a tree states a result.

use anyhow::Result;

use super::appraisal::MATE;
use super::key::{Oriented, rule_number};
use super::{Appraisal, Bound, Database, Entry, Label, dispute_note};
use crate::game::{Colour, Position, Rule, Stone};
use crate::record::{Mark, Move, NodeId, Record, Visit};

/// In SGF, where a label cannot say it all: `label value depth bound`, or nothing for no record.
pub const PROPERTY: &str = "DB";
pub const NO_RECORD: &str = "none";

/// What a solver's library means by a move's label. `stones` counts that move too.
pub fn stated_by(label: &str, stones: usize) -> Option<Appraisal> {
    let (letter, rest) = label.split_at_checked(1)?;
    let number: Option<i32> = rest.parse().ok();
    let decided = |label, sign: i32| {
        let plies = number.map(|last| last.saturating_sub(stones as i32));
        let value =
            plies.filter(|plies| (0..500).contains(plies)).map_or(0, |plies| sign * (MATE - plies));
        Appraisal { label, value: value as i16, ..Appraisal::UNDECIDED }
    };
    let valued = |value: i32| {
        Some(Appraisal {
            value: value.try_into().ok()?,
            bound: Bound::Exact,
            ..Appraisal::UNDECIDED
        })
    };
    match letter {
        "a" if rest.is_empty() => Some(decided(Label::WON, 0)),
        "c" if rest.is_empty() => Some(decided(Label::LOST, 0)),
        "W" if number.is_some() => Some(decided(Label::WON, -1)),
        "L" if number.is_some() => Some(decided(Label::LOST, 1)),
        "v" => valued(number?.checked_neg()?),
        "m" => valued(number?),
        _ => None,
    }
}

/// The inverse of `stated_by`, as far as a label can say it.
pub fn label_for(appraisal: Appraisal, stones: usize) -> String {
    let side = usize::from(appraisal.label.is(Label::LOST));
    match appraisal.plies_to_end() {
        Some(plies) if appraisal.is_decided() => {
            format!("{}{}", ["W", "L"][side], stones as i32 + plies)
        }
        None if appraisal.is_decided() => ["a", "c"][side].to_owned(),
        _ if appraisal.bound == Bound::Exact => format!("v{}", -i32::from(appraisal.value)),
        _ => String::new(),
    }
}

pub fn property_for(Appraisal { label, value, depth, bound }: Appraisal) -> String {
    format!("{} {value} {depth} {}", label.0, bound as u8)
}

fn stated_by_property(text: &str) -> Option<Appraisal> {
    let numbers: Option<Vec<i16>> = text.split(' ').map(|number| number.parse().ok()).collect();
    let [label, value, depth, bound] = numbers?.try_into().ok()?;
    Some(Appraisal { label: Label(label as i8), value, depth, bound: Bound::from_bits(bound) })
}

/// A board text may only look like a result, which the node's property then shows.
fn label_is_result(record: &Record, node: NodeId, stones: usize) -> bool {
    let label = record.label(node);
    match record.property(node, PROPERTY) {
        Some(text) => stated_by_property(&text).is_some_and(|own| label_for(own, stones) == label),
        None => stated_by(label, stones).is_some(),
    }
}

/// `None` unless the sides have taken turns on empty cells.
fn position_at(record: &Record, node: NodeId, before: &Position) -> Option<Position> {
    let mut position = before.clone();
    for &(cell, colour) in record.set_up(node) {
        position.place(cell, Stone::Live(colour?)).ok()?;
    }
    position.to_move = Colour::after(position.stones().len());
    match record.move_at(node) {
        None => {}
        Some(Move::Stone(colour, cell)) if colour == position.to_move => {
            position.play(cell).ok()?
        }
        Some(_) => return None,
    }
    Some(position)
}

impl Database {
    /// Adds each position of the trees, under their own rule or else `rule`. Returns what the user should be told.
    pub fn absorb_trees(&mut self, records: &[Record], rule: Rule) -> Result<Vec<String>> {
        let (mut left_out, mut disputes) = (0, 0);
        for record in records {
            let counts = self.absorb_tree(record, rule)?;
            (left_out, disputes) = (left_out + counts.0, disputes + counts.1);
        }
        let why =
            "a database holds only positions in which the sides have taken turns on empty cells";
        let loss = (left_out > 0).then(|| format!("{left_out} moves are left out: {why}"));
        Ok(loss.into_iter().chain(dispute_note(disputes)).collect())
    }

    /// How many moves had to be left out, and at how many positions the tree disagreed with what was there.
    fn absorb_tree(&mut self, record: &Record, rule: Rule) -> Result<(usize, usize)> {
        record.ensure_decoded()?;
        let rule = record.rule().unwrap_or(rule);
        rule_number(rule)?;
        let (mut path, mut left_out, mut disputes) =
            (vec![Some(Position::new(rule, record.size()))], 0, 0);
        for visit in record.walk() {
            let Visit::Enter(node) = visit else {
                path.pop();
                continue;
            };
            let before = path.last().and_then(Option::as_ref);
            let position = before.and_then(|before| position_at(record, node, before));
            match position
                .as_ref()
                .and_then(|position| Some((position, Oriented::of(position).ok()?)))
            {
                Some((position, own)) => {
                    if let Some(entry) = self.entry_at(record, node, &own, position.stones().len())
                    {
                        disputes += usize::from(self.absorb_entry(own.key, entry)?);
                    }
                }
                None => left_out += usize::from(record.move_at(node).is_some()),
            }
            path.push(position);
        }
        Ok((left_out, disputes))
    }

    fn entry_at(
        &self,
        record: &Record,
        node: NodeId,
        own: &Oriented,
        stones: usize,
    ) -> Option<Entry> {
        let mut entry = Entry { comment: self.encode(record.comment(node)), ..Entry::default() };
        let labels = record.children(node).filter_map(|child| {
            let (cell, label) = (record.move_at(child)?.cell()?, record.label(child));
            (!label.is_empty() && !label_is_result(record, child, stones + 1))
                .then_some((cell, label))
        });
        let marks = record.marks(node).iter().filter_map(|(cell, mark)| match mark {
            Mark::Text(text) => Some((*cell, text.as_str())),
            _ => None,
        });
        for (cell, text) in labels.chain(marks) {
            entry.set_board_text(own.to_key(cell), &self.encode(text));
        }
        let property = record.property(node, PROPERTY);
        let stated = match &property {
            Some(property) => stated_by_property(property),
            None => stated_by(record.label(node), stones),
        };
        let is_implied = stones > 0 && property.as_deref() != Some(NO_RECORD);
        let is_recorded = is_implied || stated.is_some() || entry != Entry::default();
        is_recorded.then(|| Entry { appraisal: stated.unwrap_or(Appraisal::UNDECIDED), ..entry })
    }
}
