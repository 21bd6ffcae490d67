//! The game tree. Nodes and text lie in two flat arrays, so that millions are cheap, and nothing
//! that builds, walks or drops a tree recurses.

use std::collections::BTreeMap;
use std::num::NonZeroU32;

use super::encoding::TextOrigin;
use crate::game::{Cell, Choice, Colour, OpeningRule, Rule, Size};

/// One game with its variations, comments and marks.
///
/// Moves are kept as the file gave them, and are judged only when a [`Game`](crate::Game) is
/// asked for.
///
/// ```
/// use fivefold::{Colour, Move, Record, Rule, Size};
///
/// let mut record = Record::new(Size::DEFAULT);
/// let first = record.play(record.root(), Move::Stone(Colour::Black, "h8".parse()?))?;
/// for reply in ["h9", "i9"] {
///     let node = record.play(first, Move::Stone(Colour::White, reply.parse()?))?;
///     record.set_comment(node, "playable");
/// }
/// assert_eq!(record.children(first).count(), 2);
/// let end = record.main_line().last().unwrap_or(record.root());
/// assert_eq!(record.game_at(end, Rule::Renju)?.moves().len(), 2);
/// # Ok::<(), fivefold::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Record {
    pub(super) size: Size,
    pub(super) rows: Rows,
    pub(super) rule: Option<Rule>,
    pub(super) is_rule_assumed: bool,
    pub(super) players: [String; 2],
    pub(super) result: Option<Outcome>,
    /// SGF's own words for the rule and the result, which may say more than we understand.
    pub(super) rule_words: String,
    pub(super) result_words: String,
    /// The opening rule, and all that was chosen under it.
    pub(super) opening: Option<(OpeningRule, Vec<Choice>)>,
    /// How many stones came before the last swap or offer, where the record does not say enough for `opening`.
    pub(super) swap_stones: usize,
    /// A match manager wrote it, so an illegal move is how the game was lost, not a typing error.
    pub(super) is_refereed: bool,
    /// Why the game was lost by a move off the board, which no node can hold.
    pub(super) forfeit: Option<String>,
    pub(super) nodes: Vec<Node>,
    pub(super) text: String,
    pub(super) text_origin: TextOrigin,
    pub(super) markup: BTreeMap<NodeId, Markup>,
}

/// A node of one [`Record`] and of its clones. Another record may panic if it is given this.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(pub(super) NonZeroU32);

/// What a side does with its turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    /// It places a stone.
    Stone(Colour, Cell),
    /// It places none.
    Pass(Colour),
}

/// How a game came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// This side won.
    Win(Colour),
    /// Neither side won.
    Draw,
}

/// Where a record's own program draws row 1. Cells always have the names that it gives them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rows {
    /// At the top, as in Piskvork.
    Top,
    /// At the bottom, as in RenLib, Yixin-Board and PlayOK.
    Bottom,
    /// The record has names and no picture, as a list of moves does.
    Unstated,
}

/// Something drawn on a cell.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mark {
    /// A circle.
    Circle,
    /// A cross.
    Cross,
    /// A square.
    Square,
    /// A triangle.
    Triangle,
    /// A short text. One on the cell of a following move is that move's [label](Record::label).
    Text(String),
}

/// A stretch of `Record::text`.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Span {
    pub start: u32,
    pub len: u32,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Node {
    pub parent: Option<NodeId>,
    pub first_child: Option<NodeId>,
    pub last_child: Option<NodeId>,
    pub next_sibling: Option<NodeId>,
    pub played: Option<Move>,
    pub is_highlighted: bool,
    /// The time that the move took, or 0.
    pub millis: u32,
    pub comment: Span,
    pub label: Span,
    /// The SGF properties that we do not use, as SGF.
    pub properties: Span,
}

/// The parts of a node that are rare, and so are kept outside the array of nodes.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Markup {
    pub set_up: Vec<(Cell, Option<Colour>)>,
    pub to_move: Option<Colour>,
    pub marks: Vec<(Cell, Mark)>,
}

/// A walk enters each node, then walks its children, and then leaves it.
#[derive(Clone, Copy)]
pub enum Visit {
    Enter(NodeId),
    Leave(NodeId),
}

impl NodeId {
    pub(super) const ROOT: NodeId = NodeId(NonZeroU32::MIN);

    pub(super) fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

impl Move {
    /// The side that makes it.
    pub fn colour(self) -> Colour {
        let (Move::Stone(colour, _) | Move::Pass(colour)) = self;
        colour
    }

    /// `None` for a pass.
    pub fn cell(self) -> Option<Cell> {
        match self {
            Move::Stone(_, cell) => Some(cell),
            Move::Pass(_) => None,
        }
    }

    pub(super) fn new(colour: Colour, cell: Option<Cell>) -> Move {
        cell.map_or(Move::Pass(colour), |cell| Move::Stone(colour, cell))
    }
}

/// Prints as the cell's name, or as `pass`.
impl std::fmt::Display for Move {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Move::Stone(_, cell) => cell.fmt(f),
            Move::Pass(_) => f.write_str("pass"),
        }
    }
}

impl Outcome {
    pub(crate) fn of(winner: Option<Colour>) -> Outcome {
        winner.map_or(Outcome::Draw, Outcome::Win)
    }
}

impl Record {
    /// An empty board, with no rule and no players.
    pub fn new(size: Size) -> Record {
        Record {
            size,
            rows: Rows::Unstated,
            rule: None,
            is_rule_assumed: false,
            players: Default::default(),
            result: None,
            rule_words: String::new(),
            result_words: String::new(),
            opening: None,
            swap_stones: 0,
            is_refereed: false,
            forfeit: None,
            nodes: vec![Node::default()],
            text: String::new(),
            text_origin: TextOrigin::OWN,
            markup: BTreeMap::new(),
        }
    }

    /// The board.
    pub fn size(&self) -> Size {
        self.size
    }

    /// Which way up to draw it.
    pub fn rows(&self) -> Rows {
        self.rows
    }

    /// The rule, if the record states one, comes from a renju program, or was read with one.
    pub fn rule(&self) -> Option<Rule> {
        self.rule
    }

    /// Whether the rule comes from the file's format or from a default, and was not stated or chosen.
    pub fn is_rule_assumed(&self) -> bool {
        self.is_rule_assumed
    }

    /// The name of the player of `colour`, or an empty string.
    pub fn player(&self, colour: Colour) -> &str {
        &self.players[colour.index()]
    }

    /// The result that the record states, whatever the stones show.
    pub fn result(&self) -> Option<Outcome> {
        self.result
    }

    /// The node before the first move.
    pub fn root(&self) -> NodeId {
        NodeId::ROOT
    }

    /// `None` for the root.
    pub fn parent(&self, node: NodeId) -> Option<NodeId> {
        self.node(node).parent
    }

    /// What may follow `node`: the main continuation, and then the variations.
    pub fn children(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(self.node(node).first_child, |&child| self.node(child).next_sibling)
    }

    /// The nodes after the root, along the first children.
    pub fn main_line(&self) -> impl Iterator<Item = NodeId> {
        self.line_after(NodeId::ROOT)
    }

    /// `None` for the root, and for a node that only comments or sets stones up.
    pub fn move_at(&self, node: NodeId) -> Option<Move> {
        self.node(node).played
    }

    /// The comment on the position after `node`, or an empty string.
    pub fn comment(&self, node: NodeId) -> &str {
        self.text_of(self.node(node).comment)
    }

    /// The short text that is shown on this move's cell in the position before it, or an empty string.
    pub fn label(&self, node: NodeId) -> &str {
        self.text_of(self.node(node).label)
    }

    /// Whether the move is picked out: RenLib's mark, and SGF's hotspot.
    pub fn is_highlighted(&self, node: NodeId) -> bool {
        self.node(node).is_highlighted
    }

    /// What is drawn on the board at `node`, besides the labels of the following moves.
    pub fn marks(&self, node: NodeId) -> &[(Cell, Mark)] {
        self.markup.get(&node).map_or(&[], |markup| &markup.marks)
    }

    /// The cells that `node` fills or, with `None`, empties before its move.
    pub fn set_up(&self, node: NodeId) -> &[(Cell, Option<Colour>)] {
        self.markup.get(&node).map_or(&[], |markup| &markup.set_up)
    }

    /// The number of moves and passes in the whole tree.
    pub fn move_count(&self) -> usize {
        self.all_moves().count()
    }

    /// The moves and passes of the whole tree, those of the main line first.
    pub(crate) fn all_moves(&self) -> impl Iterator<Item = Move> {
        self.all_nodes().filter_map(|node| self.move_at(node))
    }

    /// Whether any move is off the main line. It takes no longer for a library than for one game.
    #[cfg(feature = "session")]
    pub(crate) fn has_variations(&self) -> bool {
        let main_moves = self.main_line().filter_map(|node| self.move_at(node)).count();
        self.all_moves().nth(main_moves).is_some()
    }

    /// Whether a match manager wrote it, so that an illegal move is how the game was lost.
    pub(crate) fn is_refereed(&self) -> bool {
        self.is_refereed
    }

    /// The side that `node` says is to move, as SGF's `PL` does.
    pub(crate) fn stated_turn(&self, node: NodeId) -> Option<Colour> {
        self.markup.get(&node)?.to_move
    }

    /// The stones that `node` sets up as moves, in turn from `first` for as long as both sides have some.
    pub(crate) fn set_up_as_moves(&self, node: NodeId, first: Colour) -> Vec<Move> {
        let mut moves = Vec::new();
        for (turn, colour) in [first, !first].into_iter().enumerate() {
            let own = self.set_up(node).iter().filter(|stone| stone.1 == Some(colour));
            let stones = own.map(|&(cell, _)| Move::Stone(colour, cell));
            moves.extend((turn..).step_by(2).zip(stones));
        }
        moves.sort_by_key(|&(order, _)| order);
        moves.into_iter().map(|(_, played)| played).collect()
    }

    pub(super) fn node(&self, node: NodeId) -> &Node {
        &self.nodes[node.index()]
    }

    pub(super) fn text_of(&self, span: Span) -> &str {
        &self.text[span.start as usize..][..span.len as usize]
    }

    pub(crate) fn line_after(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(self.node(node).first_child, |&child| self.node(child).first_child)
    }

    /// From the root to `node`, both included.
    pub(crate) fn path_to(&self, node: NodeId) -> Vec<NodeId> {
        let mut path = Vec::from_iter(std::iter::successors(Some(node), |&node| self.parent(node)));
        path.reverse();
        path
    }

    pub(crate) fn walk(&self) -> impl Iterator<Item = Visit> {
        std::iter::successors(Some(Visit::Enter(NodeId::ROOT)), |&visit| match visit {
            Visit::Enter(id) => {
                Some(self.node(id).first_child.map_or(Visit::Leave(id), Visit::Enter))
            }
            Visit::Leave(id) => {
                let Node { next_sibling, parent, .. } = self.node(id);
                next_sibling.map(Visit::Enter).or(parent.map(Visit::Leave))
            }
        })
    }

    /// Each before its children.
    pub(super) fn all_nodes(&self) -> impl Iterator<Item = NodeId> {
        self.walk().filter_map(|visit| match visit {
            Visit::Enter(node) => Some(node),
            Visit::Leave(_) => None,
        })
    }

    /// From a cell's name to its place in a picture whose first row is the top one, or back.
    pub(super) fn pictured(&self, cell: Cell) -> Cell {
        if self.rows == Rows::Bottom { self.size.mirrored(cell) } else { cell }
    }
}
