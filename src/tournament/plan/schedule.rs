//! Who plays whom, and from which opening.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::game::{Cell, Moves};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    /// Everyone plays everyone
    #[default]
    RoundRobin,
    /// The first engine plays each of the others
    Gauntlet,
}

impl Format {
    /// The places of the two engines in each pairing, the earlier one first.
    pub fn pairings(self, engines: usize) -> Vec<[usize; 2]> {
        let all = (0..engines).flat_map(|a| (a + 1..engines).map(move |b| [a, b]));
        all.filter(|&pairing| self.includes(pairing)).collect()
    }

    pub fn includes(self, pairing: [usize; 2]) -> bool {
        self == Format::RoundRobin || pairing.contains(&0)
    }
}

/// The openings in the order of play. In each round, every pairing plays one opening with both colours.
pub struct Rounds {
    /// This is never empty: without a book it holds the empty board.
    pub book: Vec<Moves>,
    /// For each line of the book: how many equal lines come before it, and how many there are in all.
    copies: Vec<[u64; 2]>,
}

impl Rounds {
    pub fn new(book: Vec<Moves>) -> Rounds {
        let mut counts: HashMap<&[Cell], u64> = HashMap::new();
        let earlier = Vec::from_iter(book.iter().map(|opening| {
            let count = counts.entry(&opening.0).or_default();
            std::mem::replace(count, *count + 1)
        }));
        let copies = book.iter().zip(earlier);
        let copies = copies.map(|(opening, earlier)| [earlier, counts[&opening.0[..]]]).collect();
        Rounds { book, copies }
    }

    pub fn empty_board() -> Rounds {
        Rounds::new(vec![Moves(Vec::new())])
    }

    /// The opening of a round, counted from 0, and the number of earlier rounds that had the same one.
    pub fn get(&self, round: u64) -> (&Moves, u64) {
        let length = self.book.len() as u64;
        let (lap, line) = (round / length, (round % length) as usize);
        let [earlier, in_all] = self.copies[line];
        (&self.book[line], lap * in_all + earlier)
    }
}
