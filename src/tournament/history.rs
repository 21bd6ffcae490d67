//! What a folder's journal says of the run that is resumed.

use super::entry::{Entry, Stage, Terms};
use super::schedule::pairings;

#[derive(Default)]
pub struct History {
    /// Those with the most engines.
    terms: Option<Terms>,
    last_game: u64,
    pub has_empty_openings: bool,
    /// The checksum of the first game's book.
    pub book: Option<u32>,
}

impl History {
    pub fn add(&mut self, entry: Entry) {
        let engines = self.terms.as_ref().map_or(0, |terms| terms.engines.len());
        self.has_empty_openings |= entry.opening.0.is_empty();
        self.book.get_or_insert(entry.book);
        self.last_game = self.last_game.max(entry.game);
        if entry.tournament.engines.len() > engines {
            self.terms = Some(entry.tournament);
        }
    }

    /// With one more if `engines` go on from the journal's. That has today's `pairs`, on which all shards agree.
    pub fn stages(&self, engines: &[String], pairs: u64) -> Vec<Stage> {
        let Some(terms) = &self.terms else { return Vec::new() };
        let mut stages = terms.stages.clone();
        if engines.len() > terms.engines.len() && engines.starts_with(&terms.engines) {
            let round = 2 * pairings(terms.format, terms.engines.len()).len() as u64;
            let least =
                self.last_game.div_ceil(round).max(stages.last().map_or(0, |stage| stage.pairs));
            stages.push(Stage { engines: terms.engines.len(), pairs: pairs.max(least) });
        }
        stages
    }
}
