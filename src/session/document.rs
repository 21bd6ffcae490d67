//! The games of a session, changed only by patches that can be reverted.
//!
//! An open database is shown as a tree too. Its records then hold only the lines that have been
//! visited. A node that has a key stands for the database's entry: it exists as long as that does, and
//! its comment is the entry's. A node without one, as after a pass, is an ordinary node.

use std::collections::HashMap;

use anyhow::Result;

use super::request::Place;
use crate::database::{Database, Entry, Key};
use crate::game::{Cell, Choice, Colour, Game, Rule};
use crate::record::{Collection, Mark, Move, NodeId, Record};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Node {
    pub game: usize,
    pub id: NodeId,
}

impl Node {
    /// Another node of the same game.
    pub fn with(self, id: NodeId) -> Node {
        Node { id, ..self }
    }
}

/// What happened in play at a node, and a record has no place for.
#[derive(Clone, Default, PartialEq)]
pub struct Events {
    /// The opening's swaps and offers between the stone before and this one. Each variation has its own.
    /// `None` stands for the parent's `after`.
    pub before: Option<Vec<Choice>>,
    /// Those that have been made since this stone.
    pub after: Vec<Choice>,
    pub decision: Option<Decision>,
    /// The move was added in play, so taking it back may remove it.
    pub is_played: bool,
}

/// An end of the game that the stones do not show.
#[derive(Clone, Copy, PartialEq)]
pub enum Decision {
    LostOnTime(Colour),
    DrawAgreed,
}

/// A branch that can be restored.
pub struct Deleted {
    pub node: Node,
    pub place: Place,
    /// Its index among its siblings.
    pub index: usize,
    pub words: String,
    /// The entries that its deletion removed from a database, or changed there.
    pub entries: Vec<(Key, Entry)>,
}

/// A new value for one part of a document.
pub enum Patch {
    Children(Node, Vec<NodeId>),
    Comment(Node, String),
    Label(Node, String),
    Marks(Node, Vec<(Cell, Mark)>),
    Events(Node, Events),
    Rule(usize, Option<Rule>),
    Entry(Key, Option<Entry>),
    /// Inserts into the list of deleted branches at this index, or with `None` removes from it.
    Deleted(usize, Option<Deleted>),
    /// Adds a last game, or with `None` removes it.
    LastGame(Option<Box<Record>>),
}

pub struct Document {
    pub collection: Collection,
    pub database: Option<Database>,
    pub deleted: Vec<Deleted>,
    keys: HashMap<Node, Key>,
    events: HashMap<Node, Events>,
    /// The patches that revert the edit under way.
    pub reverts: Vec<Patch>,
}

impl Document {
    pub fn new(collection: Collection, database: Option<Database>) -> Result<Document> {
        let (deleted, keys, events, reverts) = Default::default();
        let mut document = Document { collection, database, deleted, keys, events, reverts };
        for game in 0..document.games() {
            document.find_root_key(game)?;
        }
        Ok(document)
    }

    /// Leaves the games as ordinary trees, and returns whether there was a database.
    pub fn drop_database(&mut self) -> bool {
        self.keys.clear();
        self.database.take().is_some()
    }

    pub fn games(&self) -> usize {
        self.collection.records.len()
    }

    pub fn record(&self, game: usize) -> &Record {
        &self.collection.records[game]
    }

    pub fn root(&self, game: usize) -> Node {
        Node { game, id: self.record(game).root() }
    }

    pub fn parent(&self, node: Node) -> Option<Node> {
        self.record(node.game).parent(node.id).map(|id| node.with(id))
    }

    pub fn children(&self, node: Node) -> impl Iterator<Item = Node> {
        let exists = |child: &Node| self.key(*child).is_none() || self.entry(*child).is_some();
        self.record(node.game).children(node.id).map(move |id| node.with(id)).filter(exists)
    }

    pub fn move_at(&self, node: Node) -> Option<Move> {
        self.record(node.game).move_at(node.id)
    }

    pub fn game_at(&self, node: Node) -> Result<Game> {
        Ok(self.record(node.game).game_at(node.id, Rule::default())?)
    }

    pub fn key(&self, node: Node) -> Option<&Key> {
        self.keys.get(&node)
    }

    pub fn entry(&self, node: Node) -> Option<Entry> {
        self.database.as_ref()?.get(self.key(node)?)
    }

    pub fn comment(&self, node: Node) -> String {
        match self.database.as_ref().zip(self.entry(node)) {
            Some((database, entry)) => database.decode(&entry.comment),
            None => self.record(node.game).comment(node.id).to_owned(),
        }
    }

    pub fn events(&self, node: Node) -> Events {
        self.events.get(&node).cloned().unwrap_or_default()
    }

    pub fn change(&mut self, patch: Patch) {
        let revert = self.swap(patch);
        self.reverts.push(revert);
    }

    pub fn change_events(&mut self, node: Node, edit: impl FnOnce(&mut Events)) {
        let mut events = self.events(node);
        edit(&mut events);
        if events != self.events(node) {
            self.change(Patch::Events(node, events));
        }
    }

    /// Makes an edit of the database that touches only the entry of `node`.
    pub fn change_entry(
        &mut self,
        node: Node,
        edit: impl FnOnce(&mut Database) -> Result<()>,
    ) -> Result<()> {
        let (key, old) = (self.keys[&node].clone(), self.entry(node));
        edit(self.database.as_mut().expect("only a database gives keys"))?;
        self.reverts.push(Patch::Entry(key, old));
        Ok(())
    }

    /// Applies the patches from the last to the first, and returns those that revert that in turn.
    pub fn revert(&mut self, patches: Vec<Patch>) -> Vec<Patch> {
        patches.into_iter().rev().map(|patch| self.swap(patch)).collect()
    }

    /// Applies a patch, and returns the one that reverts it.
    fn swap(&mut self, patch: Patch) -> Patch {
        let records = &mut self.collection.records;
        match patch {
            Patch::Children(node, children) => {
                let old = records[node.game].children(node.id).collect();
                records[node.game].set_children(node.id, &children);
                Patch::Children(node, old)
            }
            Patch::Comment(node, text) => {
                let old = records[node.game].comment(node.id).to_owned();
                records[node.game].set_comment(node.id, &text);
                Patch::Comment(node, old)
            }
            Patch::Label(node, text) => {
                let old = records[node.game].label(node.id).to_owned();
                records[node.game].set_label(node.id, &text);
                Patch::Label(node, old)
            }
            Patch::Marks(node, marks) => {
                let old = records[node.game].marks(node.id).to_vec();
                records[node.game].set_marks(node.id, marks).expect("the marks are on the board");
                Patch::Marks(node, old)
            }
            Patch::Events(node, events) => {
                Patch::Events(node, self.events.insert(node, events).unwrap_or_default())
            }
            Patch::Rule(game, rule) => {
                let old = records[game].rule();
                records[game].set_rule(rule);
                Patch::Rule(game, old)
            }
            Patch::Entry(key, entry) => {
                let database = self.database.as_mut().expect("only a database gives keys");
                let old =
                    database.replace(key.clone(), entry).expect("the entry was stored before");
                Patch::Entry(key, old)
            }
            Patch::Deleted(index, None) => Patch::Deleted(index, Some(self.deleted.remove(index))),
            Patch::Deleted(index, Some(deleted)) => {
                self.deleted.insert(index, deleted);
                Patch::Deleted(index, None)
            }
            Patch::LastGame(None) => Patch::LastGame(records.pop().map(Box::new)),
            Patch::LastGame(Some(record)) => {
                records.push(*record);
                Patch::LastGame(None)
            }
        }
    }

    /// Adds a last game, and returns its root.
    pub fn add_game(&mut self, record: Record) -> Result<Node> {
        let game = self.games();
        self.keys.retain(|node, _| node.game != game);
        self.change(Patch::LastGame(Some(record.into())));
        self.find_root_key(game)?;
        self.ensure_entry(self.root(game));
        Ok(self.root(game))
    }

    fn find_root_key(&mut self, game: usize) -> Result<()> {
        if self.database.is_some() {
            let root = self.root(game);
            // A database has no key for a set-up whose stones are uneven.
            if let Ok(key) = Key::of(self.game_at(root)?.position()) {
                self.keys.insert(root, key);
            }
        }
        Ok(())
    }

    fn ensure_entry(&mut self, node: Node) {
        if let Some(key) = self.key(node).filter(|_| self.entry(node).is_none()) {
            self.change(Patch::Entry(key.clone(), Some(Entry::default())));
        }
    }

    /// The child that makes this move in `game`, which is the game at `parent`. It is added if it is missing.
    pub fn add_move(&mut self, parent: Node, game: &Game, cell: Option<Cell>) -> Result<Node> {
        let old = Vec::from_iter(self.record(parent.game).children(parent.id));
        let child = self.visit(parent, game, cell)?;
        if self.key(child).is_some() {
            self.ensure_entry(child);
        } else if !old.contains(&child.id) {
            self.reverts.push(Patch::Children(parent, old));
            if self.record(parent.game).opening().is_some() {
                let choices = self.events(parent).after;
                self.change_events(child, |events| events.before = Some(choices));
            }
        }
        Ok(child)
    }

    /// Gives `node` a child for each move that the database knows there. That changes nothing that is saved.
    pub fn list_database_moves(&mut self, node: Node) -> Result<()> {
        let Some(database) = self.database.as_ref().filter(|_| self.key(node).is_some()) else {
            return Ok(());
        };
        let game = self.game_at(node)?;
        for known in database.children(game.position())? {
            if known.entry.is_some() && game.ending().is_none() {
                self.visit(node, &game, Some(known.cell))?;
            }
        }
        Ok(())
    }

    /// Finds or adds the child, and makes no patch.
    fn visit(&mut self, parent: Node, game: &Game, cell: Option<Cell>) -> Result<Node> {
        let mut position = game.position().clone();
        let colour = position.to_move;
        if let Some(cell) = cell {
            position.play(cell)?;
        }
        let played = cell.map_or(Move::Pass(colour), |cell| Move::Stone(colour, cell));
        let child = parent.with(self.collection.records[parent.game].play(parent.id, played)?);
        if self.key(parent).is_some() && cell.is_some() {
            self.keys.insert(child, Key::of(&position)?);
        }
        Ok(child)
    }
}
