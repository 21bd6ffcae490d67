//! All that follows from one position: copying it out, and cutting it off.

use std::collections::{BTreeSet, HashSet};

use anyhow::Result;

use super::key::{children, parents};
use super::{Appraisal, Database, Key};

impl Database {
    fn child_keys(&self, key: &Key) -> Vec<Key> {
        let position = key.position();
        let keys = position.iter().flat_map(children).map(|(_, child)| child.key);
        keys.filter(|key| self.bytes_of(key).is_some()).collect()
    }

    /// A new database, with `root` and every record that moves lead to from there.
    pub fn branch(&self, root: Key) -> Result<Database> {
        let (mut branch, mut queue) = (Database::new(), BTreeSet::from([root]));
        // Keys come up in the order of their stones, so none comes twice.
        while let Some(key) = queue.pop_first() {
            queue.extend(self.child_keys(&key));
            if let Some(entry) = self.get(&key) {
                branch.absorb_entry(key, self.recoded(entry, branch.encoding))?;
            }
        }
        Ok(branch)
    }

    /// Deletes the children of `root` that are `unwanted`, and all below them, except what another
    /// position leads to. If it `recurses`, it does the same below the children that stay.
    /// Returns how many records went.
    pub fn prune(
        &mut self,
        root: Key,
        unwanted: impl Fn(Appraisal) -> bool,
        recurses: bool,
    ) -> usize {
        let mut queue = BTreeSet::from_iter(self.child_keys(&root));
        let (mut searched, mut deleted) = (HashSet::from([root]), 0);
        while let Some(key) = queue.pop_first() {
            let position = key.position();
            let parents = position.iter().flat_map(parents).map(|(_, parent)| parent.key);
            let (own, others): (Vec<Key>, Vec<Key>) =
                parents.partition(|key| searched.contains(key));
            let is_let_go =
                own.is_empty() || self.get(&key).is_some_and(|entry| unwanted(entry.appraisal));
            if is_let_go && others.iter().all(|parent| self.bytes_of(parent).is_none()) {
                queue.extend(self.child_keys(&key));
                self.remove(key);
                deleted += 1;
            } else if recurses && !own.is_empty() {
                queue.extend(self.child_keys(&key));
                searched.insert(key);
            }
        }
        deleted
    }
}
