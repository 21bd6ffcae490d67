//! What records hold that a format has no place for.

use super::{Format, NodeId, Record, Rows, merge};
use crate::game::Rule;

/// Something that a record may hold, the formats besides SGF that can hold it too, and its test.
type Feature = (&'static str, &'static [Format], fn(&Record) -> bool);

fn any_node(record: &Record, test: impl Fn(NodeId) -> bool) -> bool {
    record.all_nodes().any(test)
}

const FEATURES: [Feature; 13] = [
    ("variations", &[Format::RenLib], |record| {
        any_node(record, |node| record.node(node).next_sibling.is_some())
    }),
    ("comments", &[Format::RenLib], |record| {
        any_node(record, |node| !record.comment(node).is_empty())
    }),
    ("labels", &[Format::RenLib], |record| any_node(record, |node| !record.label(node).is_empty())),
    ("highlighted moves", &[Format::RenLib], |record| {
        any_node(record, |node| record.is_highlighted(node))
    }),
    ("marks on other cells", &[], |record| any_node(record, |node| !record.marks(node).is_empty())),
    ("set-up stones, which become moves", &[], |record| {
        any_node(record, |node| !record.set_up(node).is_empty())
    }),
    (
        "a pass or a move out of turn, or what follows it",
        &[Format::RenLib, Format::Pos, Format::MoveList],
        |record| {
            merge::turns(record).is_ok_and(|turns| turns.iter().any(|(cell, _)| cell.is_none()))
        },
    ),
    ("the players", &[Format::Psq], |record| record.players.iter().any(|name| !name.is_empty())),
    ("the rule", &[], |record| record.rule.is_some()),
    ("the opening's swaps and offers", &[], |record| record.opening.is_some()),
    ("the result", &[], |record| record.result.is_some()),
    ("times", &[Format::Psq], |record| any_node(record, |node| record.node(node).millis > 0)),
    ("other SGF properties", &[], |record| {
        any_node(record, |node| record.node(node).properties.len > 0)
    }),
];

pub fn losses(records: &[Record], format: Format) -> Vec<String> {
    let mut notes = Vec::new();
    let mut records = records;
    if matches!(format, Format::Psq | Format::Pos) && records.len() > 1 {
        notes.push(format!(
            "{format} holds one game, so only the first of {} is written",
            records.len()
        ));
        records = &records[..1];
    }
    let is_lost = |(_, holders, test): &&Feature| {
        format != Format::Sgf && !holders.contains(&format) && records.iter().any(test)
    };
    let mut lost = Vec::from_iter(FEATURES.iter().filter(is_lost).map(|feature| feature.0));
    if format == Format::MoveList
        && records.iter().any(|record| record.size != crate::Size::DEFAULT)
    {
        lost.push("the board's size");
    }
    if !lost.is_empty() {
        notes.push(format!("{format} cannot hold {}", lost.join("; ")));
    }
    let has = |rows| records.iter().any(|record| record.rows == rows);
    notes.extend(match format {
        Format::RenLib | Format::Pos if has(Rows::Top) => Some(mirrored(format, "bottom")),
        Format::Psq if has(Rows::Bottom) => Some(mirrored(format, "top")),
        Format::MoveList if has(Rows::Bottom) => {
            Some(format!("{format} keeps the cells' names, but not that row 1 is at the bottom"))
        }
        _ => None,
    });
    notes
}

fn mirrored(format: Format, edge: &str) -> String {
    format!(
        "{format} counts rows from the {edge}, so the picture is kept and the cells' names change"
    )
}

/// The move onto a stone by which a manager's game was lost. Only psq gives that a meaning.
pub fn illegal_move(record: &Record) -> Option<NodeId> {
    let end = record.is_refereed.then(|| record.main_line().last())??;
    let (replay, stop) = record.play_through(end, Rule::default()).ok()?;
    matches!(stop?, crate::Error::Occupied(_)).then(|| record.children(replay.node).next())?
}
