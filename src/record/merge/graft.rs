//! Adds the nodes of one record after another to a growing tree.

use std::collections::HashMap;

use anyhow::{Result, ensure};

use super::comments::JoinedComments;
use crate::game::{Cell, Colour};
use crate::record::contents::Content;
use crate::record::encoding::TextOrigin;
use crate::record::note::Note;
use crate::record::tree::{Mark, Markup, Move, NodeId, Record, Rows, Visit};

/// A node's first children are found by looking at each, and any further ones by a hash map.
const CHILDREN_SCANNED: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// All that SGF can hold.
    Any,
    /// Every node is a move, and the sides take turns: passes are added where they do not.
    InTurn,
}

/// The stones that a node sets up, in a fixed order, and whose turn it says that it is.
type SetUp = (Vec<(Cell, Option<Colour>)>, Option<Colour>);

pub struct Graft {
    tree: Record,
    shape: Shape,
    /// A move or a set-up that is there already is followed, not added again.
    shares_nodes: bool,
    later_children: HashMap<(NodeId, Move), NodeId>,
    set_ups: HashMap<(NodeId, SetUp), NodeId>,
    comments: JoinedComments,
    labels_in_comments: usize,
    /// The kinds of thing on which games that share a node disagree. The first game's is kept.
    disputed: Vec<Content>,
    /// The games differ in the properties of their roots, such as their dates, so none are kept.
    has_other_details: bool,
    games: usize,
}

impl Graft {
    pub fn new(tree: Record, shape: Shape, shares_nodes: bool) -> Graft {
        Graft {
            tree,
            shape,
            shares_nodes,
            later_children: HashMap::new(),
            set_ups: HashMap::new(),
            comments: JoinedComments::default(),
            labels_in_comments: 0,
            disputed: Vec::new(),
            has_other_details: false,
            games: 0,
        }
    }

    pub fn add(&mut self, from: &Record) -> Result<()> {
        let size = self.tree.size;
        ensure!(from.size == size, "a game on {} does not fit a tree on {size}", from.size);
        let mut places = vec![NodeId::ROOT];
        for visit in from.walk() {
            match visit {
                Visit::Enter(node) => {
                    places.push(self.add_node(from, node, places[places.len() - 1])?)
                }
                Visit::Leave(_) => drop(places.pop()),
            }
        }
        self.games += 1;
        Ok(())
    }

    /// The tree, the kinds of thing that its games disagreed on, and other notes. `sources` are
    /// the records that were added.
    pub fn finish(mut self, sources: &[Record]) -> (Record, Vec<Content>, Vec<Note>) {
        if self.has_other_details {
            self.dispute(Content::Properties);
            self.tree.node_mut(NodeId::ROOT).properties = Default::default();
        }
        let Graft { mut tree, comments, labels_in_comments, disputed, .. } = self;
        let cut = comments.finish(&mut tree);
        tree.text_origin = TextOrigin::of_all(sources);
        let notes = [
            (labels_in_comments > 0).then_some(Note::LabelsInComments(labels_in_comments)),
            (cut > 0).then_some(Note::CommentsCut(cut)),
        ];
        (tree, disputed, notes.into_iter().flatten().collect())
    }

    /// Adds `node` below `place`, and returns where its children go.
    pub fn add_node(&mut self, from: &Record, node: NodeId, mut place: NodeId) -> Result<NodeId> {
        // Between records that count rows from different edges, the board keeps its look and the cells
        // change their names. A record that states no edge keeps its names.
        let mirrors = matches!(
            (from.rows, self.tree.rows),
            (Rows::Top, Rows::Bottom) | (Rows::Bottom, Rows::Top)
        );
        let moved = |cell| if mirrors { from.size.mirrored(cell) } else { cell };
        let moved_move = |played: Move| Move::new(played.colour(), played.cell().map(moved));
        let (set_up, to_move) = (from.set_up(node), from.stated_turn(node));
        if self.shape == Shape::InTurn {
            ensure!(
                set_up.iter().all(|stone| stone.1.is_some()),
                "only SGF can take stones off the board"
            );
            for stone in from.set_up_as_moves(node, self.next_colour(place)) {
                place = self.add_move(place, moved_move(stone));
            }
        } else if !set_up.is_empty() || to_move.is_some() {
            let stones = set_up.iter().map(|&(cell, colour)| (moved(cell), colour));
            place = self.add_set_up(place, (stones.collect(), to_move));
        }
        if let Some(played) = from.move_at(node) {
            place = self.add_move(place, moved_move(played));
        }

        self.comments.add(&mut self.tree, place, from.comment(node));
        self.add_label(place, from.label(node));
        for (cell, mark) in from.marks(node) {
            self.add_mark(place, moved(*cell), mark);
        }
        let (source, target) = (from.node(node), self.tree.node_mut(place));
        target.is_highlighted |= source.is_highlighted;
        if target.millis == 0 {
            target.millis = source.millis;
        } else if ![0, target.millis].contains(&source.millis) {
            self.dispute(Content::Times);
        }
        if self.shape == Shape::Any {
            let properties = from.text_of(source.properties);
            match node {
                NodeId::ROOT => self.add_details(properties),
                _ => self.add_properties(place, properties),
            }
        }
        Ok(place)
    }

    fn next_colour(&self, node: NodeId) -> Colour {
        self.tree.move_at(node).map_or(Colour::Black, |played| !played.colour())
    }

    fn add_move(&mut self, mut place: NodeId, played: Move) -> NodeId {
        if self.shape == Shape::InTurn && self.next_colour(place) != played.colour() {
            place = self.child(place, Move::Pass(!played.colour()));
        }
        self.child(place, played)
    }

    fn child(&mut self, parent: NodeId, played: Move) -> NodeId {
        let tree = &mut self.tree;
        if !self.shares_nodes {
            return tree.push(parent, Some(played));
        }
        let mut scanned = 0;
        for child in tree.children(parent).take(CHILDREN_SCANNED) {
            if tree.move_at(child) == Some(played) {
                return child;
            }
            scanned += 1;
        }
        let mut push = || tree.push(parent, Some(played));
        match scanned {
            CHILDREN_SCANNED => *self.later_children.entry((parent, played)).or_insert_with(push),
            _ => push(),
        }
    }

    fn add_set_up(&mut self, parent: NodeId, (set_up, to_move): SetUp) -> NodeId {
        let mut sorted = set_up.clone();
        sorted.sort_by_key(|&(cell, colour)| (cell, colour.map(Colour::index)));
        *self.set_ups.entry((parent, (sorted, to_move))).or_insert_with(|| {
            let node = self.tree.push(parent, None);
            *self.tree.markup_mut(node) = Markup { set_up, to_move, marks: Vec::new() };
            node
        })
    }

    fn add_label(&mut self, node: NodeId, label: &str) {
        match self.tree.label(node) {
            first if label.is_empty() || first == label => {}
            "" => self.tree.set_label(node, label),
            _ => self.keep_in_comment(node, format!("Also labelled: {label}")),
        }
    }

    fn add_mark(&mut self, node: NodeId, cell: Cell, mark: &Mark) {
        let is_text = |mark: &Mark| matches!(mark, Mark::Text(_));
        let takes_its_place = |(known_cell, known): &&(Cell, Mark)| {
            *known_cell == cell && (known == mark || is_text(known) && is_text(mark))
        };
        match (self.tree.marks(node).iter().find(takes_its_place), mark) {
            (None, _) => self.tree.markup_mut(node).marks.push((cell, mark.clone())),
            (Some((_, known)), Mark::Text(text)) if known != mark => {
                self.keep_in_comment(node, format!("{cell} is also labelled: {text}"))
            }
            _ => {}
        }
    }

    fn keep_in_comment(&mut self, node: NodeId, label: String) {
        self.labels_in_comments += 1;
        self.comments.add(&mut self.tree, node, label.trim());
    }

    fn add_properties(&mut self, node: NodeId, properties: &str) {
        match self.tree.text_of(self.tree.node(node).properties) {
            first if properties.is_empty() || first == properties => {}
            "" => self.tree.node_mut(node).properties = self.tree.store(properties),
            _ => self.dispute(Content::Properties),
        }
    }

    fn add_details(&mut self, properties: &str) {
        if self.games == 0 {
            self.add_properties(NodeId::ROOT, properties);
        }
        let first = self.tree.text_of(self.tree.node(NodeId::ROOT).properties);
        self.has_other_details |= first != properties;
    }

    fn dispute(&mut self, content: Content) {
        if !self.disputed.contains(&content) {
            self.disputed.push(content);
        }
    }
}
