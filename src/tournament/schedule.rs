//! Gives each pair of games its engines and its opening, so that a tournament can only grow at its end.

use super::config::Format;
use super::entry::{Stage, Terms};

pub struct Schedule {
    /// The last has all the engines, and no end.
    stages: Vec<Block>,
}

struct Block {
    pairs: u64,
    pairings: Vec<[usize; 2]>,
    /// Those with an engine that has just joined. They first catch up on the openings that were played.
    new_pairings: Vec<[usize; 2]>,
}

pub fn pairings(format: Format, engines: usize) -> Vec<[usize; 2]> {
    let firsts = if format == Format::Gauntlet { 1 } else { engines };
    (0..firsts).flat_map(|first| (first + 1..engines).map(move |second| [first, second])).collect()
}

/// Counted from 0 over all pairings.
pub fn pair_of(game: u64) -> u64 {
    (game - 1) / 2
}

impl Schedule {
    pub fn new(terms: &Terms) -> Schedule {
        let (last, mut known) = (Stage { engines: terms.engines.len(), pairs: u64::MAX }, 0);
        let block = |&Stage { engines, pairs }: &Stage| {
            let (pairings, first_new) =
                (pairings(terms.format, engines), std::mem::replace(&mut known, engines));
            let new_pairings =
                pairings.iter().copied().filter(|pairing| pairing[1] >= first_new).collect();
            Block { pairs, pairings, new_pairings }
        };
        Schedule { stages: terms.stages.iter().chain([&last]).map(block).collect() }
    }

    pub fn pairings(&self) -> u64 {
        self.stages.last().map_or(0, |block| block.pairings.len() as u64)
    }

    /// Black and White, and the round. All pairings play one round's opening before any plays the
    /// next, so that raising `pairs` only adds games.
    pub fn fixture(&self, game: u64) -> ([usize; 2], u64) {
        let (mut pair, mut played) = (pair_of(game), 0);
        for Block { pairs, pairings, new_pairings } in &self.stages {
            for (pairings, rounds) in [(new_pairings, 0..played), (pairings, played..*pairs)] {
                let count = pairings.len() as u64;
                let round = rounds.start + pair / count;
                if rounds.contains(&round) {
                    // The order turns each round, so that no shard gets the same pairing every time.
                    let mut players = pairings[((pair + round) % count) as usize];
                    players.rotate_left(usize::from(game.is_multiple_of(2)));
                    return (players, round);
                }
                pair -= count * (rounds.end - rounds.start);
            }
            played = *pairs;
        }
        unreachable!("the last stage has no end")
    }
}
