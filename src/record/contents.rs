//! The kinds of thing that a record may hold, and the formats that have a place for each.

use std::fmt;

use super::format::Format;
use super::tree::{Mark, NodeId, Record};
use crate::game::{Colour, Size};

/// Something that a record may hold, and that a format or a merged tree may have no place for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Content {
    /// Moves besides the main line.
    Variations,
    /// Comments.
    Comments,
    /// Short texts on moves or on other cells.
    Labels,
    /// Moves that are picked out.
    Highlights,
    /// Circles, crosses, squares and triangles.
    Marks,
    /// Stones that are set up, not played.
    SetUps,
    /// A statement of whose turn it is.
    SideToMove,
    /// Passes, and moves out of turn.
    Passes,
    /// The players' names.
    Players,
    /// The rule.
    Rule,
    /// The opening rule, its swaps and offers, or which stones came before a swap.
    Opening,
    /// The result.
    Result,
    /// The time that each move took.
    Times,
    /// The SGF properties that we do not use, such as the event and the date.
    Properties,
    /// A board other than 15x15.
    Size,
}

impl Content {
    const ALL: [Content; 15] = {
        use Content::*;
        [
            Variations, Comments, Labels, Highlights, Marks, SetUps, SideToMove, Passes, Players,
            Rule, Opening, Result, Times, Properties, Size,
        ]
    };

    /// All that any of `records` holds.
    pub(crate) fn held_by(records: &[Record]) -> Vec<Content> {
        let is_held = |content: &Content| records.iter().any(|record| content.is_in(record));
        Content::ALL.into_iter().filter(is_held).collect()
    }

    /// All that any of `records` holds and `format` cannot.
    pub(super) fn lost_in(format: Format, records: &[Record]) -> Vec<Content> {
        let mut lost = Content::held_by(records);
        lost.retain(|content| !content.fits(format));
        if records
            .iter()
            .all(|record| record.rule.is_none() || record.rule == format.implied_rule())
            && records.iter().all(|record| record.rule.is_some() || record.rule_words.is_empty())
        {
            lost.retain(|&content| content != Content::Rule);
        }
        lost
    }

    fn fits(self, format: Format) -> bool {
        use Content::*;
        match format {
            Format::Sgf => true,
            Format::RenLib => matches!(self, Variations | Comments | Labels | Highlights | Passes),
            Format::Psq => matches!(self, Players | Times | Size),
            _ => self == Passes,
        }
    }

    pub(super) fn is_in(self, record: &Record) -> bool {
        let any_node = |test: &dyn Fn(NodeId) -> bool| record.all_nodes().any(test);
        let any_mark = |is_text: bool| {
            let is_wanted = |(_, mark): &(_, Mark)| matches!(mark, Mark::Text(_)) == is_text;
            !record.markup.is_empty() && any_node(&|node| record.marks(node).iter().any(is_wanted))
        };
        match self {
            Content::Variations => any_node(&|node| record.node(node).next_sibling.is_some()),
            Content::Comments => any_node(&|node| !record.comment(node).is_empty()),
            Content::Labels => any_node(&|node| !record.label(node).is_empty()) || any_mark(true),
            Content::Highlights => any_node(&|node| record.is_highlighted(node)),
            Content::Marks => any_mark(false),
            Content::SetUps => any_node(&|node| !record.set_up(node).is_empty()),
            Content::SideToMove => any_node(&|node| record.stated_turn(node).is_some()),
            Content::Passes => !takes_turns(record),
            Content::Players => record.players.iter().any(|name| !name.is_empty()),
            Content::Rule => record.rule.is_some() || !record.rule_words.is_empty(),
            Content::Opening => record.opening.is_some() || record.stones_before_swap() > 0,
            Content::Result => record.result.is_some() || !record.result_words.is_empty(),
            Content::Times => any_node(&|node| record.node(node).millis > 0),
            Content::Properties => any_node(&|node| record.node(node).properties.len > 0),
            Content::Size => record.size != Size::DEFAULT,
        }
    }
}

/// Whether the sides place stones in turn along the main line, with set-up stones counted as moves.
fn takes_turns(record: &Record) -> bool {
    let mut stones = 0;
    std::iter::once(NodeId::ROOT).chain(record.main_line()).all(|node| {
        let moves = record.set_up_as_moves(node, Colour::after(stones));
        moves.into_iter().chain(record.move_at(node)).all(|played| {
            stones += 1;
            played.cell().is_some() && played.colour() == Colour::after(stones - 1)
        })
    })
}

impl fmt::Display for Content {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Content::Variations => "variations",
            Content::Comments => "comments",
            Content::Labels => "labels",
            Content::Highlights => "highlighted moves",
            Content::Marks => "marks such as circles",
            Content::SetUps => "set-up stones, which become moves",
            Content::SideToMove => "whose turn it is after a set-up",
            Content::Passes => "a pass or a move out of turn, or what follows it",
            Content::Players => "the players",
            Content::Rule => "the rule",
            Content::Opening => "the opening's swaps and offers",
            Content::Result => "the result",
            Content::Times => "times",
            Content::Properties => "other SGF properties",
            Content::Size => "the board's size",
        })
    }
}
