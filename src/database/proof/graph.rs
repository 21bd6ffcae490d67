//! The AND/OR graph of a proof in the making, and the choice of what to work on next.
//!
//! This is proof-number search with costs. Where the attacker is to move, a position costs as much as
//! its cheapest move. Where the defender is, it costs the sum over the replies. An attack that resists
//! therefore grows dearer until another is cheaper, and is taken up again if the others grow dearer still.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::index::Index;
use crate::database::key::Key;
use crate::game::{Cell, Colour, Position};

pub type NodeId = usize;
pub const ROOT: NodeId = 0;

/// Each move of an attack makes what follows it this much dearer. A real win gains in score faster than
/// that, but a lead that only stays as it is would otherwise be followed until the board is full.
const LENGTH_FACTOR: f64 = 1.4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Status {
    /// The estimated work that is left. It is infinite once the attacker is known not to win.
    pub cost: f64,
    /// The most plies to the five, once the win is proven.
    pub plies: Option<u32>,
}

impl Status {
    pub const REFUTED: Status = Status { cost: f64::INFINITY, plies: None };
    /// It is another machine's to prove, so it costs nothing here, and proves nothing.
    pub const ELSEWHERE: Status = Status { cost: 0.0, plies: None };

    pub fn proven(plies: u32) -> Status {
        Status { cost: 0.0, plies: Some(plies) }
    }

    pub fn open(cost: f64) -> Status {
        Status { cost, plies: None }
    }

    pub fn is_open(self) -> bool {
        self.cost > 0.0 && self.cost.is_finite()
    }
}

/// What remains to be done at a node itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    /// Search for a quick win, or else for one more move to try.
    FindMove,
    /// Answer the easy replies, and list the hard ones.
    AnswerReplies,
    /// Answer renju's pass, once every other reply is proven to lose.
    AnswerPass,
}

pub struct Node {
    pub key: Key,
    /// In the orientation in which it was first reached.
    pub position: Position,
    pub children: Vec<NodeId>,
    parents: Vec<NodeId>,
    /// Where the attacker is to move, the move to each child.
    pub tried: Vec<Cell>,
    pub task: Option<Task>,
    /// The longest win against a reply that has no child, in plies. It is kept while a pass is open.
    pub longest_answer: u32,
    /// The standing of all the moves that have no child. The task works on these.
    pub rest: Status,
    /// That of the whole position.
    pub status: Status,
    /// What it was expected to cost before any work on it.
    pub estimate: f64,
    pub is_busy: bool,
}

pub struct Graph {
    pub nodes: Vec<Node>,
    by_key: HashMap<Key, NodeId>,
    attacker: Colour,
    /// The positions that the file has.
    pub index: Index,
}

impl Graph {
    pub fn new(attacker: Colour, index: Index) -> Graph {
        Graph { nodes: Vec::new(), by_key: HashMap::new(), attacker, index }
    }

    pub fn is_attack(&self, id: NodeId) -> bool {
        self.nodes[id].position.to_move == self.attacker
    }

    pub fn status_of(&self, key: &Key) -> Option<Status> {
        Some(self.nodes[*self.by_key.get(key)?].status)
    }

    /// The cost at which an attack on the way to `id` would be given up for a new one.
    pub fn ceiling(&self, id: NodeId) -> f64 {
        let parent = |&id: &NodeId| self.nodes[id].parents.first().copied();
        let turns = std::iter::successors(parent(&id), parent).filter(|&id| self.is_attack(id));
        turns.map(|id| self.nodes[id].rest.cost).fold(f64::INFINITY, f64::min)
    }

    /// Links `parent` to the node of this position. A new node starts with `status`.
    pub fn add(&mut self, parent: Option<NodeId>, key: Key, position: Position, status: Status) {
        let is_attack = position.to_move == self.attacker;
        let last_move = position.stones().last().map(|&(cell, _)| cell);
        let id = *self.by_key.entry(key.clone()).or_insert(self.nodes.len());
        if id == self.nodes.len() {
            let task = if is_attack { Task::FindMove } else { Task::AnswerReplies };
            self.nodes.push(Node {
                key,
                position,
                children: Vec::new(),
                parents: Vec::new(),
                tried: Vec::new(),
                task: status.is_open().then_some(task),
                longest_answer: 0,
                rest: status,
                status,
                estimate: status.cost,
                is_busy: false,
            });
        }
        if let Some(parent) = parent.filter(|&parent| !self.nodes[parent].children.contains(&id)) {
            self.nodes[parent].children.push(id);
            self.nodes[parent].tried.extend(last_move.filter(|_| !is_attack));
            self.nodes[id].parents.push(parent);
        }
    }

    fn combined_status(&self, id: NodeId) -> Status {
        let node = &self.nodes[id];
        let children = node.children.iter().map(|&child| self.nodes[child].status);
        let moves = children.map(|child| Status { plies: child.plies.map(|n| n + 1), ..child });
        let whole = moves.fold(node.rest, |all, one| match self.is_attack(id) {
            true => Status {
                cost: all.cost.min(one.cost),
                plies: all.plies.into_iter().chain(one.plies).min(),
            },
            false => Status {
                cost: all.cost + one.cost,
                plies: all.plies.zip(one.plies).map(|(all, one)| all.max(one)),
            },
        });
        let is_pursued = !self.is_attack(id) && !node.children.is_empty();
        Status { cost: whole.cost * if is_pursued { LENGTH_FACTOR } else { 1.0 }, ..whole }
    }

    /// Brings `id` and its ancestors up to date, and returns those whose status was worked out anew.
    pub fn back_up(&mut self, id: NodeId) -> Vec<NodeId> {
        // The deepest go first, so that a node with several changed children is visited once.
        let entry = |graph: &Graph, id: NodeId| (graph.nodes[id].position.stones().len(), id);
        let (mut pending, mut visited) = (BTreeSet::from([entry(self, id)]), Vec::new());
        while let Some((_, id)) = pending.pop_last() {
            let status = self.combined_status(id);
            if std::mem::replace(&mut self.nodes[id].status, status) != status {
                pending.extend(self.nodes[id].parents.iter().map(|&parent| entry(self, parent)));
            }
            visited.push(id);
        }
        visited
    }

    /// Where the attacker is to move, a move that is proven to win, and the node after it.
    pub fn winning_move(&self, id: NodeId) -> Option<(Cell, &Node)> {
        let Node { tried, children, .. } = &self.nodes[id];
        let mut moves =
            tried.iter().zip(children).map(|(&cell, &child)| (cell, &self.nodes[child]));
        moves.find(|(_, child)| child.status.plies.is_some())
    }

    /// The open children that the cheapest proof goes through, and whether it needs the node's own task.
    fn needs(&self, id: NodeId) -> (Vec<NodeId>, bool) {
        let (node, cost) = (&self.nodes[id], |child: &NodeId| self.nodes[*child].status.cost);
        let mut open = node.children.clone();
        open.retain(|&child| self.nodes[child].status.is_open());
        if self.is_attack(id) {
            let cheapest = open.into_iter().min_by(|a, b| cost(a).total_cmp(&cost(b)));
            open = Vec::from_iter(cheapest.filter(|cheapest| cost(cheapest) <= node.rest.cost));
        } else {
            // The hardest reply goes first, since it is the likeliest to refute the attack. It keeps its
            // place as its work shrinks, so that it is finished while the caches still hold its wins.
            let hardness = |child: &NodeId| cost(child).max(self.nodes[*child].estimate);
            open.sort_by(|a, b| hardness(b).total_cmp(&hardness(a)));
        }
        let needs_task = open.is_empty() && node.task.is_some();
        (open, needs_task)
    }

    /// The nodes whose tasks the cheapest proof needs, the most urgent first.
    pub fn open_nodes(&self) -> impl Iterator<Item = NodeId> {
        let mut stack = Vec::from_iter(self.nodes[ROOT].status.is_open().then_some(ROOT));
        let mut seen = HashSet::new();
        std::iter::from_fn(move || {
            loop {
                let id = stack.pop()?;
                let (open, needs_task) = self.needs(id);
                stack.extend(open.into_iter().rev().filter(|&child| seen.insert(child)));
                if needs_task {
                    return Some(id);
                }
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::database::Database;
    use crate::game::{Rule, Size};

    #[test]
    fn an_attack_that_never_gets_cheaper_gives_way_to_another_move() {
        let (root, usual) = (Position::new(Rule::Freestyle, Size::DEFAULT), Status::open(1e6));
        let mut graph = Graph::new(Colour::Black, Index::of(&Database::new(), root.size()));
        graph.add(None, Key::of(&root).unwrap(), root, usual);
        let mut plies = 0;
        let next_task = |graph: &Graph| graph.open_nodes().next().unwrap();
        while plies == 0 || next_task(&graph) != ROOT {
            let id = next_task(&graph);
            let position = &graph.nodes[id].position;
            let next = position.after(position.empty_cells().next().unwrap());
            graph.add(Some(id), Key::of(&next).unwrap(), next, usual);
            graph.nodes[id].rest = if graph.is_attack(id) {
                Status::open(8.0 * usual.cost)
            } else {
                Status::proven(1)
            };
            graph.back_up(id);
            plies += 1;
            assert!(plies < 20, "the line is still followed");
        }
        assert!(plies > 6, "it was given up after {plies} plies");
    }
}
