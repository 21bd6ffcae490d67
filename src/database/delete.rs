//! Deleting positions. A move's board text lies in its parent's record, and goes with the move.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use anyhow::Result;

use super::appraisal::Appraisal;
use super::entry::Entry;
use super::key::{Key, Oriented, children, parents};
use super::positions::Database;
use crate::game::{Cell, Position};

/// A callback that gets the old entry of each record that is deleted or changed.
type Undo<'a> = &'a mut dyn FnMut(&Key, Entry);

impl Database {
    pub(super) fn child_keys(&self, key: &Key) -> Vec<Key> {
        let position = key.position();
        let keys = position.iter().flat_map(children).map(|(_, child)| child.key);
        keys.filter(|key| self.contains(key)).collect()
    }

    /// Deletes one record, and the board text on each move that leads to it.
    #[cfg(feature = "tools")]
    pub fn remove(&mut self, key: Key) -> Result<()> {
        self.remove_undoably(key, &mut |_, _| ())
    }

    /// Deletes the children of `root` that are `unwanted`, and all below them, except what another
    /// position leads to. Their board texts go in any case. If it `recurses`, it does the same below
    /// the children that stay. Returns how many records went.
    #[cfg(feature = "tools")]
    pub fn prune(
        &mut self,
        root: Key,
        unwanted: impl Fn(Appraisal) -> bool,
        recurses: bool,
    ) -> Result<usize> {
        self.prune_undoably(root, unwanted, recurses, &mut |_, _| ())
    }

    /// Deletes the position after a move, and all that only it leads to. Returns the old entry of each
    /// record that is deleted or changed.
    pub fn delete_move(&mut self, position: &Position, cell: Cell) -> Result<Vec<(Key, Entry)>> {
        let (mut after, mut old) = (position.clone(), BTreeMap::new());
        after.play(cell)?;
        let undo = &mut |key: &Key, entry| _ = old.entry(key.clone()).or_insert(entry);
        self.prune_undoably(Key::of(&after)?, |_| true, false, undo)?;
        self.remove_undoably(Key::of(&after)?, undo)?;
        Ok(Vec::from_iter(old))
    }

    fn remove_undoably(&mut self, key: Key, undo: Undo) -> Result<()> {
        for (cell, parent) in key.position().iter().flat_map(parents) {
            self.remove_board_text(&parent, cell, undo)?;
        }
        self.replace(key.clone(), None)?.into_iter().for_each(|old| undo(&key, old));
        Ok(())
    }

    fn remove_board_text(&mut self, parent: &Oriented, cell: Cell, undo: Undo) -> Result<()> {
        let Some(old) = self.get(&parent.key) else { return Ok(()) };
        let mut new = old.clone();
        new.board_texts.retain(|(place, _)| !parent.matches(cell, *place));
        if new != old {
            self.replace(parent.key.clone(), Some(new))?;
            undo(&parent.key, old);
        }
        Ok(())
    }

    fn remove_unwanted_board_texts(
        &mut self,
        key: &Key,
        unwanted: impl Fn(Appraisal) -> bool,
        undo: Undo,
    ) -> Result<()> {
        let has_texts = self.get(key).is_some_and(|entry| !entry.board_texts.is_empty());
        let Some(position) = key.position().filter(|_| has_texts) else { return Ok(()) };
        let own = Oriented::of(&position)?;
        for (cell, child) in children(&position) {
            if unwanted(self.appraisal(&child.key).unwrap_or(Appraisal::UNDECIDED)) {
                self.remove_board_text(&own, cell, undo)?;
            }
        }
        Ok(())
    }

    fn prune_undoably(
        &mut self,
        root: Key,
        unwanted: impl Fn(Appraisal) -> bool,
        recurses: bool,
        undo: Undo,
    ) -> Result<usize> {
        self.remove_unwanted_board_texts(&root, &unwanted, undo)?;
        let mut queue = BTreeSet::from_iter(self.child_keys(&root));
        // These are the positions whose children are put to the test of `unwanted`.
        let (mut examined, mut deleted) = (HashSet::from([root]), 0);
        while let Some(key) = queue.pop_first() {
            let position = key.position();
            let parents = position.iter().flat_map(parents).map(|(_, parent)| parent.key);
            let (examined_parents, other_parents): (Vec<Key>, Vec<Key>) =
                parents.partition(|key| examined.contains(key));
            let is_below_a_deletion = examined_parents.is_empty();
            let may_go = is_below_a_deletion || self.appraisal(&key).is_some_and(&unwanted);
            if may_go && !other_parents.iter().any(|parent| self.contains(parent)) {
                queue.extend(self.child_keys(&key));
                self.remove_undoably(key, undo)?;
                deleted += 1;
            } else if recurses && !is_below_a_deletion {
                self.remove_unwanted_board_texts(&key, &unwanted, undo)?;
                queue.extend(self.child_keys(&key));
                examined.insert(key);
            }
        }
        Ok(deleted)
    }
}
