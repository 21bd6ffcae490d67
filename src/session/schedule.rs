//! Which puzzle comes next. One that was failed comes back soon, and once more on a later day.

use std::collections::BTreeMap;

use super::defaults::{PUZZLES_BEFORE_RETURN, RETURN_MILLIS};

#[derive(Default)]
pub struct Schedule {
    /// By the index of the puzzle's game.
    standings: BTreeMap<usize, Standing>,
    /// How many attempts have been begun.
    attempts: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Standing {
    Failed {
        attempt: usize,
    },
    /// It was failed, and has been solved since, at this time.
    Mended {
        millis: u64,
    },
    Learnt,
}

impl Schedule {
    pub fn count_attempt(&mut self) {
        self.attempts += 1;
    }

    pub fn fail(&mut self, game: usize) {
        self.standings.insert(game, Standing::Failed { attempt: self.attempts });
    }

    /// It was solved with no wrong move and no hint.
    pub fn pass(&mut self, game: usize, millis: u64) {
        let standing = match self.standings.get(&game) {
            Some(Standing::Failed { .. }) => Standing::Mended { millis },
            _ => Standing::Learnt,
        };
        self.standings.insert(game, standing);
    }

    pub fn forget(&mut self, game: usize) {
        self.standings.remove(&game);
    }

    pub fn has_seen(&self, game: usize) -> bool {
        self.standings.contains_key(&game)
    }

    /// Of the first `games`, how many are solved, and how many are failed.
    pub fn counts(&self, games: usize) -> (usize, usize) {
        let standings = self.standings.range(..games);
        let failed =
            standings.clone().filter(|(_, it)| matches!(it, Standing::Failed { .. })).count();
        (standings.count() - failed, failed)
    }

    /// The puzzles in the order in which they are wanted: those that are due, then new ones from
    /// `from` on, and then failed ones that are not due yet.
    pub fn queue(&self, games: usize, from: usize, now: u64) -> impl Iterator<Item = usize> {
        let mut seen = Vec::from_iter(self.standings.range(..games).map(|(&game, &it)| (it, game)));
        seen.sort();
        let (due, early): (Vec<_>, Vec<_>) = seen.into_iter().partition(|&(it, _)| match it {
            Standing::Failed { attempt } => self.attempts >= attempt + PUZZLES_BEFORE_RETURN,
            Standing::Mended { millis } => now >= millis.saturating_add(RETURN_MILLIS),
            Standing::Learnt => false,
        });
        let early = early.into_iter().filter(|(it, _)| matches!(it, Standing::Failed { .. }));
        let new = (from..games).chain(0..from.min(games)).filter(|&game| !self.has_seen(game));
        due.into_iter().map(|(_, game)| game).chain(new).chain(early.map(|(_, game)| game))
    }
}
