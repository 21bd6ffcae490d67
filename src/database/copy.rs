//! New databases that are made from one: some of its boards, one branch, or its values rescaled.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};

use super::boards::BoardFilter;
use super::entry::{Entry, FIELD_BYTES};
use super::file::Packed;
use super::key::{Key, board_of};
use super::note::Note;
use super::positions::{CHARSET_KEY, Database};

/// The record that names the encoding has no use for its value, so that says whether the file was upgraded.
const MARK_BYTE: usize = 1;
const UPGRADED: u8 = 1;

impl Database {
    /// A copy in the same encoding. `rewrite` takes each key and entry, and gives the new entry or `None`.
    fn rewritten(
        &self,
        mut rewrite: impl FnMut(&[u8], &[u8]) -> Option<Vec<u8>>,
    ) -> Result<Database> {
        let mut packed = Packed::default();
        for (key, entry) in self.records() {
            let new = if key == CHARSET_KEY { Some(entry.to_vec()) } else { rewrite(key, entry) };
            new.map_or(Ok(()), |entry| packed.push(key, &entry))?;
        }
        Ok(Database { packed, changes: BTreeMap::new(), ..*self })
    }

    /// A result under one rule does not hold under another, so a filter can pick records, but never
    /// move them to its own rule or board.
    pub fn ensure_holds(&self, filter: BoardFilter) -> Result<()> {
        let (rule, size) = self.usual_board(BoardFilter::ALL);
        ensure!(
            filter == BoardFilter::ALL || self.is_empty() || !self.boards_within(filter).is_empty(),
            "it has no record of that rule and board, and its results hold only under their own; most are of {rule} {size}"
        );
        Ok(())
    }

    /// The records that `filter` takes, and a note of the others. It fails if it takes none.
    pub fn filtered(self, filter: BoardFilter) -> Result<(Database, Option<Note>)> {
        self.ensure_holds(filter)?;
        if filter == BoardFilter::ALL {
            return Ok((self, None));
        }
        let is_taken = |key: &[u8]| board_of(key).is_some_and(|board| filter.takes(board));
        let part = self.rewritten(|key, entry| is_taken(key).then(|| entry.to_vec()))?;
        let records = self.len() - part.len();
        Ok((part, (records > 0).then_some(Note::OtherBoards { records })))
    }

    /// `root` and every record that moves lead to from there.
    pub fn branch(&self, root: Key) -> Result<Database> {
        let (mut reached, mut queue) = (BTreeSet::new(), BTreeSet::from([root]));
        // Keys come up in the order of their numbers of stones, so none comes twice.
        while let Some(key) = queue.pop_first() {
            queue.extend(self.child_keys(&key));
            reached.insert(key.0);
        }
        self.rewritten(|key, entry| reached.contains(key).then(|| entry.to_vec()))
    }

    /// For a file whose values version 0.1.0 wrote: they go onto Rapfi's scale, and capital labels into
    /// lower case. Returns how many records changed, too.
    pub fn upgraded_from_0_1_0(&self) -> Result<(Database, usize)> {
        let header = self.records().find(|&(key, _)| key == CHARSET_KEY);
        let mut header = header.map_or_else(Vec::new, |(_, entry)| entry.to_vec());
        header.resize(header.len().max(FIELD_BYTES), 0);
        ensure!(
            header[MARK_BYTE] != UPGRADED,
            "it is upgraded already, and its values would shrink a second time"
        );
        header[MARK_BYTE] = UPGRADED;
        let mut changed = 0;
        let mut upgraded = self.rewritten(|key, old| {
            let mut new = old.to_vec();
            if let Some((rule, _)) = board_of(key) {
                let known = Entry::from_bytes(old).appraisal;
                let [low, high] = known.value.rescaled_from_0_1_0(rule).0.to_le_bytes();
                // A record may be shorter than its fields.
                new.iter_mut()
                    .zip([known.label.to_byte(), low, high])
                    .for_each(|(byte, to)| *byte = to);
            }
            changed += usize::from(new != old);
            Some(new)
        })?;
        upgraded.changes.insert(Key(CHARSET_KEY.to_vec()), Some(header));
        Ok((upgraded, changed))
    }
}
