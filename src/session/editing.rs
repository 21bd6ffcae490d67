//! Edits of the tree: moves of analysis, comments and labels, deleting and restoring.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};

use super::document::{Deleted, Document, Node, Patch};
use super::request::{Place, Typing};
use super::state::Session;
use crate::game::{Cell, Rule};
use crate::record::{Mark, Move, Record};

impl Document {
    /// `None` is a pass.
    pub fn add_moves(&mut self, from: Node, cells: &[Option<Cell>]) -> Result<Node> {
        cells.iter().try_fold(from, |node, &cell| {
            let game = self.game_at(node)?;
            game.ensure_open()?;
            if let Some(cell) = cell {
                game.ensure_allowed(cell)?;
            }
            self.add_move(node, &game, cell)
        })
    }

    /// This counts as a change even if the text stays the same. The page stores only the last keystroke
    /// of a run, and replaying that one must leave the same history as the whole run did.
    pub fn set_comment(&mut self, node: Node, text: &str) -> Result<()> {
        if self.key(node).is_some() {
            let game = self.game_at(node)?;
            return self.change_entry(node, |database| database.set_comment(game.position(), text));
        }
        self.change(Patch::Comment(node, text.to_owned()));
        Ok(())
    }

    /// It labels the move on that cell if there is one, and otherwise marks the cell.
    pub fn set_label(&mut self, node: Node, cell: Cell, text: &str) -> Result<()> {
        self.record(node.game).size().ensure_contains(cell)?;
        if self.key(node).is_some() {
            let game = self.game_at(node)?;
            ensure!(
                game.position().colour_at(cell).is_none(),
                "a database labels only empty cells"
            );
            return self.change_entry(node, |database| {
                database.set_board_text(game.position(), cell, text)
            });
        }
        let is_on_cell = |&child: &Node| self.move_at(child).and_then(Move::cell) == Some(cell);
        let child = self.children(node).find(is_on_cell);
        let mut marks = self.record(node.game).marks(node.id).to_vec();
        marks.retain(|(marked, _)| *marked != cell);
        match child {
            Some(child) => self.change(Patch::Label(child, text.to_owned())),
            None if text.is_empty() => {}
            None => marks.push((cell, Mark::Text(text.into()))),
        }
        self.change(Patch::Marks(node, marks));
        Ok(())
    }

    pub fn promote(&mut self, node: Node) -> Result<()> {
        ensure!(self.database.is_none(), "a database has no main line");
        for pair in self.path_to(node).windows(2) {
            if self.children(pair[0]).next() != Some(pair[1]) {
                self.put_child(pair[0], pair[1], Some(0));
            }
        }
        Ok(())
    }

    pub fn set_rule(&mut self, game: usize, rule: Rule) -> Result<()> {
        ensure!(self.database.is_none(), "a database's positions keep their rule");
        self.change(Patch::Rule(game, Some(rule)));
        Ok(())
    }

    /// Makes `child` the child of this index, or with `None` takes it away.
    fn put_child(&mut self, parent: Node, child: Node, index: Option<usize>) {
        let mut children = Vec::from_iter(self.record(parent.game).children(parent.id));
        children.retain(|&other| other != child.id);
        if let Some(index) = index {
            children.insert(index.min(children.len()), child.id);
        }
        self.change(Patch::Children(parent, children));
    }

    /// Cuts off `node` and all that follows it, and returns what it takes to restore them.
    pub fn cut(&mut self, node: Node) -> Result<Deleted> {
        let parent = self.parent(node).context("there is no move here to delete")?;
        let (place, name) = (self.place_of(node), self.describe(node));
        let index = self.children(parent).position(|child| child == node).unwrap_or(0);
        let (mut entries, mut count) = (Vec::new(), 0);
        match self.move_at(node).and_then(Move::cell).filter(|_| self.key(node).is_some()) {
            Some(cell) => {
                let game = self.game_at(parent)?;
                let database = self.database.as_mut().expect("only a database gives keys");
                for (key, mut entry) in database.delete_move(game.position(), cell)? {
                    self.reverts.push(Patch::Entry(key.clone(), Some(entry.clone())));
                    // An entry that stays has lost only a label, so its comment must not come back twice.
                    if database.get(&key).is_some() {
                        entry.comment.clear()
                    } else {
                        count += 1
                    }
                    entries.push((key, entry));
                }
            }
            None => {
                let mut below = vec![node];
                while let Some(on) = below.pop() {
                    count += usize::from(self.move_at(on).is_some());
                    below.extend(self.children(on));
                }
                self.put_child(parent, node, None);
            }
        }
        let words = match count {
            0 | 1 => name,
            2 => format!("{name} and the move after it"),
            _ => format!("{name} and the {} moves after it", count - 1),
        };
        Ok(Deleted { node, place, index, words, entries })
    }

    /// Puts back the branch that was last deleted at `place`, beside all that has been added since.
    pub fn restore(&mut self, place: &Place) -> Result<(Node, String)> {
        let found = self.deleted.iter().rposition(|deleted| deleted.place == *place);
        let number = found.context("that branch has been restored already")?;
        let Deleted { node, index, ref words, ref entries, .. } = self.deleted[number];
        let (words, entries) = (words.clone(), entries.clone());
        let before = place.line.rsplit_once(' ').map_or("", |(before, _)| before);
        let parent = self.reach(&Place { game: place.game, line: before.to_owned() })?;
        self.change(Patch::Deleted(number, None));
        if entries.is_empty() {
            return Ok((self.graft(parent, node, index), words));
        }
        for (key, old) in entries {
            let now = self.database.as_ref().and_then(|database| database.get(&key));
            let (mut entry, mut losses) = (now.unwrap_or_else(|| old.clone()), Default::default());
            entry.absorb(old, &mut losses);
            ensure!(!losses.overflow, "its comment and the new one are too long for one record");
            self.change(Patch::Entry(key, Some(entry)));
        }
        Ok((self.nearest(place).0, words))
    }

    /// Hangs `branch` below `parent`. Where a move of it has been made again since, the two are joined.
    fn graft(&mut self, parent: Node, branch: Node, index: usize) -> Node {
        let (mut queue, mut first) = (vec![(parent, branch, index)], None);
        while let Some((parent, old, index)) = queue.pop() {
            let played = self.move_at(old);
            let new =
                self.children(parent).find(|&on| played.is_some() && self.move_at(on) == played);
            first.get_or_insert(new.unwrap_or(old));
            let Some(new) = new else {
                self.put_child(parent, old, Some(index));
                continue;
            };
            let record = self.record(old.game);
            let [comment, label] = [Record::comment, Record::label]
                .map(|text| [text(record, new.id), text(record, old.id)]);
            let marks = [record.marks(old.id), record.marks(new.id)].concat();
            let patches = [
                Patch::Comment(new, joined(comment, "\n\n")),
                Patch::Label(new, joined(label, " ")),
                Patch::Marks(new, Vec::from_iter(BTreeMap::from_iter(marks))),
                Patch::Children(old, Vec::new()),
            ];
            let children = Vec::from_iter(self.children(old).enumerate());
            queue.extend(children.into_iter().rev().map(|(index, child)| (new, child, index)));
            for patch in patches {
                self.change(patch);
            }
        }
        first.unwrap_or(branch)
    }
}

/// Both texts, unless one of them holds the other.
fn joined([first, second]: [&str; 2], separator: &str) -> String {
    if first.contains(second) {
        first.to_owned()
    } else if second.contains(first) {
        second.to_owned()
    } else {
        format!("{first}{separator}{second}")
    }
}

impl Session {
    /// If another tab has changed the comment since this run of keystrokes began, both texts are kept.
    pub(super) fn type_comment(&mut self, node: Node, typing: &Typing) -> Result<()> {
        let Typing { text, was, run } = typing;
        let kept = match self.typists.get(&node) {
            Some((last_run, kept)) if last_run == run => kept.clone(),
            _ => Some(self.document.comment(node)).filter(|now| now != was).unwrap_or_default(),
        };
        self.document.set_comment(node, &joined([&kept, text], "\n\n"))?;
        self.typists.insert(node, (*run, kept));
        Ok(())
    }
}
