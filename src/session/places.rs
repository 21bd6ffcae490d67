//! From a node to its name, and back.
//!
//! A node is named by its move, or `-` if it has none. Where a file gives siblings the same name, the
//! later ones are `h8*2`, `h8*3` and so on.

use anyhow::{Context, Result, ensure};

use super::document::{Document, Node};
use super::request::Place;
use crate::game::Cell;
use crate::record::Move;

const NO_MOVE: &str = "-";
const PASS: &str = "pass";

impl Document {
    /// The children of `parent` that make this move, in the order in which they were added.
    fn alike(&self, parent: Node, played: Option<Option<Cell>>) -> Vec<Node> {
        let is_alike = |&child: &Node| self.move_at(child).map(Move::cell) == played;
        let mut alike = Vec::from_iter(self.children(parent).filter(is_alike));
        alike.sort_by_key(|child| child.id);
        alike
    }

    pub fn name(&self, node: Node) -> String {
        let played = self.move_at(node);
        let name = played.map_or_else(|| NO_MOVE.to_owned(), |played| played.to_string());
        let alike = self.parent(node).map(|parent| self.alike(parent, played.map(Move::cell)));
        match alike.and_then(|alike| alike.iter().position(|&other| other == node)) {
            None | Some(0) => name,
            Some(index) => format!("{name}*{}", index + 1),
        }
    }

    /// From the root to `node`, both included.
    pub fn path_to(&self, node: Node) -> Vec<Node> {
        self.record(node.game).path_to(node.id).into_iter().map(|id| node.with(id)).collect()
    }

    pub fn place_of(&self, node: Node) -> Place {
        let names = Vec::from_iter(self.path_to(node)[1..].iter().map(|&on| self.name(on)));
        Place { game: node.game, line: names.join(" ") }
    }

    /// As a person would name it, such as `12. h8`.
    pub fn describe(&self, node: Node) -> String {
        let moves =
            Vec::from_iter(self.path_to(node).into_iter().filter_map(|on| self.move_at(on)));
        moves
            .last()
            .map_or_else(|| "the start".to_owned(), |last| format!("{}. {last}", moves.len()))
    }

    pub fn child_called(&mut self, parent: Node, name: &str) -> Option<Node> {
        let (played, index) = parse(name)?;
        if self.alike(parent, played).is_empty() {
            self.list_database_moves(parent).ok()?;
        }
        self.alike(parent, played).get(index).copied()
    }

    /// The last node on the way to `place` that still exists, and whether that is the place itself.
    pub fn nearest(&mut self, place: &Place) -> (Node, bool) {
        if place.game >= self.games() {
            return (self.root(0), false);
        }
        let mut node = self.root(place.game);
        for name in place.line.split_whitespace() {
            let Some(child) = self.child_called(node, name) else { return (node, false) };
            node = child;
        }
        (node, true)
    }

    pub fn find(&mut self, place: &Place) -> Result<Node> {
        let (node, exists) = self.nearest(place);
        ensure!(exists, "that move has been deleted already");
        Ok(node)
    }

    /// As `find`, but moves that another tab has deleted meanwhile are added again, so that an edit is not lost.
    pub fn reach(&mut self, place: &Place) -> Result<Node> {
        ensure!(place.game < self.games(), "there is no game {}", place.game.saturating_add(1));
        place.line.split_whitespace().try_fold(self.root(place.game), |node, name| {
            match (self.child_called(node, name), parse(name).context("no move has that name")?) {
                (Some(child), _) => Ok(child),
                (None, (Some(cell), _)) => self.add_move(node, &self.game_at(node)?, cell),
                (None, (None, _)) => Ok(node),
            }
        })
    }

    /// The nodes that follow `node` along the first children.
    pub fn line_after(&self, node: Node) -> impl Iterator<Item = Node> {
        std::iter::successors(self.children(node).next(), |&on| self.children(on).next())
    }

    pub fn main_line_end(&self, game: usize) -> Node {
        self.line_after(self.root(game)).last().unwrap_or(self.root(game))
    }
}

/// The move, in which a pass has no cell, and the index among the siblings that make it too.
fn parse(name: &str) -> Option<(Option<Option<Cell>>, usize)> {
    let (name, number) = name.split_once('*').unwrap_or((name, "1"));
    let played = match name {
        NO_MOVE => None,
        PASS => Some(None),
        cell => Some(Some(cell.parse().ok()?)),
    };
    Some((played, number.parse::<usize>().ok()?.checked_sub(1)?))
}
