//! Searches for a proof on every core, and keeps each result in the database as it comes.
//!
//! A result is claimed only once the trimmed file has passed the check. If that finds gaps, the search
//! starts again from the file, and stores the moves that the checker could not find.

use std::collections::HashSet;

use anyhow::{Result, ensure};

use super::check::check;
use super::index::Index;
use super::progress::{Observer, Progress, Stage};
use super::records;
use super::search::{Prover, Search};
use crate::database::key::Key;
use crate::database::positions::Database;

impl Prover<'_> {
    /// Goes on until there is a result, or the workers are told to stop. `owner` holds the database.
    pub fn run<D: AsMut<Database> + Send>(
        &self,
        owner: &mut D,
        observer: Observer<D>,
    ) -> Result<Progress> {
        self.game.ensure_open()?;
        let (root, mut doubted) = (self.game.position(), HashSet::new());
        Key::of(root)?;
        let mut earlier = self.game.clone();
        earlier.undo();
        owner.as_mut().learn_path(&earlier)?;
        loop {
            let progress = Search { prover: self, doubted: &doubted, killers: Default::default() }
                .run(owner, observer)?;
            match progress.stage {
                Stage::Checking => {}
                // The graph is full. A new one needs only the positions that are still open.
                Stage::Searching if !(self.workers.should_stop)() => continue,
                _ => return Ok(progress),
            }
            observer(owner, Stage::Checking, &|| Progress::at(Stage::Checking))?;
            let database = owner.as_mut();
            let index = Index::of(database, root.size());
            let needed = records::needed(database, &index, root, self.attacker)?;
            records::trim(database, &index, root, &needed)?;
            let audit = check(database, root, self.attacker, self.workers, &|| ())?;
            if !audit.is_finished {
                return Ok(progress);
            }
            if audit.is_proven {
                records::keep(database, needed)?;
                return Ok(Progress::at(Stage::Proven));
            }
            ensure!(
                !audit.unproven.is_subset(&doubted),
                "the proof fails its check in the same places again"
            );
            records::reopen(database, &audit.unproven, self.attacker)?;
            doubted.extend(audit.unproven);
        }
    }
}
