//! Which games have been played, known by their engines' names, their opening and their colours.

use std::collections::{HashMap, HashSet};

use super::entry::Entry;
use super::version_1::Repeats;
use crate::game::Cell;

/// Two games of the same engines from the same opening, one with each colour. The engines and the
/// opening are numbered by `Played`, only to keep this small.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct PairKey {
    /// The lower number comes first.
    engines: [u32; 2],
    opening: u32,
    repeat: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct GameKey {
    pub pair: PairKey,
    /// Which of the pair's two engines has the first seat.
    opener: usize,
}

impl GameKey {
    /// `seats` and `opening` are numbers that `Played` gave.
    pub fn new(seats: [u32; 2], opening: u32, repeat: u64) -> GameKey {
        let engines = [seats[0].min(seats[1]), seats[0].max(seats[1])];
        GameKey {
            pair: PairKey { engines, opening, repeat },
            opener: usize::from(seats[0] > seats[1]),
        }
    }

    /// The other game of its pair.
    pub fn partner(self) -> GameKey {
        GameKey { opener: 1 - self.opener, ..self }
    }
}

#[derive(Default)]
pub struct Played {
    repeats: Repeats,
    engines: HashMap<String, u32>,
    openings: HashMap<Vec<Cell>, u32>,
    /// The number that each game is shown with.
    games: HashMap<GameKey, u64>,
    numbers: HashSet<u64>,
}

impl Played {
    pub fn new(repeats: Repeats) -> Played {
        Played { repeats, ..Played::default() }
    }

    pub fn engine(&mut self, name: &str) -> u32 {
        let next = self.engines.len() as u32;
        match self.engines.get(name) {
            Some(&number) => number,
            None => *self.engines.entry(name.to_owned()).or_insert(next),
        }
    }

    pub fn opening(&mut self, opening: &[Cell]) -> u32 {
        let next = self.openings.len() as u32;
        match self.openings.get(opening) {
            Some(&number) => number,
            None => *self.openings.entry(opening.to_vec()).or_insert(next),
        }
    }

    pub fn repeat_of(&self, entry: &Entry) -> u64 {
        let by_round = entry.round_by_number().map(|round| self.repeats.of_round(round));
        by_round.or(entry.repeat).unwrap_or(0)
    }

    pub fn key_of(&mut self, entry: &Entry) -> GameKey {
        let seats = entry.seats().map(|name| self.engine(name));
        GameKey::new(seats, self.opening(entry.book_line()), self.repeat_of(entry))
    }

    /// The number of that game, if it has been played.
    pub fn number_of(&self, key: GameKey) -> Option<u64> {
        self.games.get(&key).copied()
    }

    pub fn has_number(&self, number: u64) -> bool {
        self.numbers.contains(&number)
    }

    pub fn insert(&mut self, key: GameKey, number: u64) {
        self.games.insert(key, number);
        self.numbers.insert(number);
    }

    /// Adds a game of a journal, in which none may stand twice.
    pub fn add(&mut self, entry: &Entry) -> anyhow::Result<GameKey> {
        let key = self.key_of(entry);
        anyhow::ensure!(
            self.number_of(key).is_none() && !self.has_number(entry.game),
            "game {} is in the journal twice; delete one of its lines",
            entry.game
        );
        self.insert(key, entry.game);
        Ok(key)
    }
}
