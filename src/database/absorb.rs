//! Takes in a whole database: another file's, or a newer state of its own.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};

use super::charset::{Charset, unknown_encoding};
use super::entry::{Entry, Losses};
use super::key::Key;
use super::merge::Merge;
use super::note::Note;
use super::positions::{CHARSET_KEY, Database};

fn recoded(mut entry: Entry, from: Charset, to: Charset) -> Result<Entry> {
    for text in entry.texts_mut().filter(|text| !text.is_ascii()) {
        *text = from.recode(text, to)?;
    }
    Ok(entry)
}

impl Database {
    /// Adds all of `other`. It fails, and changes nothing, if their texts cannot share one encoding.
    pub fn absorb(&mut self, other: &Database) -> Result<Vec<Note>> {
        let charset = self.charset_shared_with(other)?;
        // Text that cannot be recoded must be found before the first change is made.
        for (_, entry) in other.entries() {
            recoded(entry, other.charset, charset)?.to_bytes()?;
        }
        if charset != self.charset {
            self.charset = charset;
            self.replace(Key(CHARSET_KEY.to_vec()), None)?;
        }
        let mut merge = Merge::default();
        for (key, entry) in other.entries() {
            merge.add(self, key, recoded(entry, other.charset, charset)?, None)?;
        }
        Ok(other.undecoded_note().into_iter().chain(merge.notes()).collect())
    }

    /// Text of an unknown encoding keeps its bytes, which must not be declared as UTF-8 or mixed
    /// with other text, even if the encoding of that is unknown too.
    fn charset_shared_with(&self, other: &Database) -> Result<Charset> {
        if other.charset != Charset::Unknown || other.texts().next().is_none() {
            return Ok(self.charset);
        }
        ensure!(self.texts().next().is_none(), unknown_encoding());
        Ok(Charset::Unknown)
    }

    /// As `absorb`, for a database that no file stands behind yet. The first one that it takes in
    /// needs no copying.
    pub fn absorb_whole(&mut self, other: Database) -> Result<Vec<Note>> {
        let encodings = |database: &Database| (database.charset, database.declared_encoding());
        if !self.is_empty() || encodings(self) != encodings(&other) {
            return self.absorb(&other);
        }
        *self = other;
        Ok(Vec::from_iter(self.undecoded_note()))
    }

    /// Puts our changes on top of `newer`, which is the file as it is now, read with no encoding named.
    /// There are notes if another writer had changed it.
    pub fn rebase(&mut self, newer: Database) -> Result<Vec<Note>> {
        if newer.packed == self.packed {
            return Ok(Vec::new());
        }
        // Rapfi turns a file into UTF-8 when it saves it.
        let declares_the_same = newer.packed.get(&CHARSET_KEY) == self.packed.get(&CHARSET_KEY);
        let stays = declares_the_same && self.charset != Charset::Presumed;
        let charset = if stays { self.charset } else { newer.charset };
        let ours_as_theirs =
            |bytes: &[u8]| recoded(Entry::from_bytes(bytes), self.charset, charset);
        let (mut changes, mut merge) = (BTreeMap::new(), Merge::default());
        for (key, ours) in &self.changes {
            let (base, theirs) = (self.packed.get(&key.0), newer.packed.get(&key.0));
            let kept = match (ours, theirs) {
                (Some(ours), Some(theirs)) if Some(theirs) != base => {
                    let base = base.map(ours_as_theirs).transpose()?.unwrap_or_default();
                    let (ours, theirs) = (ours_as_theirs(ours)?, Entry::from_bytes(theirs));
                    let mut losses = Losses::default();
                    let both = Entry::reconciled(&base, ours, theirs, &mut losses);
                    merge.count(key, losses, None);
                    Some(both.to_bytes()?)
                }
                (Some(ours), _) => Some(ours_as_theirs(ours)?.to_bytes()?),
                // A record that we deleted stays if the other writer has changed it since.
                (None, _) if theirs != base => continue,
                (None, _) => None,
            };
            changes.insert(key.clone(), kept);
        }
        (self.packed, self.changes, self.charset) = (newer.packed, changes, charset);
        Ok([Note::OtherWriter].into_iter().chain(merge.notes()).collect())
    }
}
