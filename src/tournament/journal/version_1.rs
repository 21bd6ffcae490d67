//! Journals of 0.1.0, in which a game was known by its number in a schedule.
//!
//! That number still tells the game's round, who opened it, and which shard it was dealt to.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use crate::game::Cell;
use crate::tournament::plan::schedule::{Format, Rounds};
use crate::tournament::plan::terms::{MAX_ENGINES, MAX_PAIRS};

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
pub struct Numbering {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub engines: Vec<String>,
    /// How the tournament stood each time that engines were added to it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    stages: Vec<Stage>,
}

/// So many of the first engines, with so many pairs for each pairing.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
struct Stage {
    engines: usize,
    pairs: u64,
}

/// Some rounds that were numbered one after the other.
struct Block {
    first_pair: u64,
    rounds: Range<u64>,
    /// The block has the pairings among the engines before the end of this range, whose later engine is in it.
    later_engines: Range<usize>,
    pairings: u64,
}

impl Numbering {
    pub fn check(&self, names: [&str; 2]) -> Result<()> {
        ensure!(self.engines.len() <= MAX_ENGINES, "it has over {MAX_ENGINES} engines");
        ensure!(
            names.iter().all(|name| self.place(name).is_some()),
            "{names:?} are not two of the tournament's engines"
        );
        let (first, last) = (
            Stage { engines: 1, pairs: 0 },
            Stage { engines: self.engines.len(), pairs: MAX_PAIRS },
        );
        let stages = [first].into_iter().chain(self.stages.iter().copied()).chain([last]);
        let grows = |a: &Stage, b: &Stage| a.engines < b.engines && a.pairs <= b.pairs;
        ensure!(stages.is_sorted_by(grows), "its stages do not grow");
        Ok(())
    }

    fn place(&self, name: &str) -> Option<usize> {
        self.engines.iter().position(|engine| engine == name)
    }

    /// The engine that is listed earlier opened the odd games.
    pub fn is_swapped(&self, game: u64, black: &str, white: &str) -> bool {
        (self.place(black) < self.place(white)) == game.is_multiple_of(2)
    }

    /// In each stage, the new engines first caught up on the rounds that had been played, and then all went on.
    fn blocks(&self, format: Format) -> Vec<Block> {
        let among = |engines: usize| match format {
            Format::RoundRobin => (engines * engines.saturating_sub(1) / 2) as u64,
            Format::Gauntlet => engines.saturating_sub(1) as u64,
        };
        let last = Stage { engines: self.engines.len(), pairs: u64::MAX };
        let (mut blocks, mut first_pair) = (Vec::new(), 0_u64);
        let mut before = Stage { engines: 0, pairs: 0 };
        for &stage in self.stages.iter().chain([&last]) {
            for (first_new, rounds) in
                [(before.engines, 0..before.pairs), (0, before.pairs..stage.pairs)]
            {
                let pairings = among(stage.engines) - among(first_new);
                let pairs = pairings.saturating_mul(rounds.end - rounds.start);
                blocks.push(Block {
                    first_pair,
                    rounds,
                    later_engines: first_new..stage.engines,
                    pairings,
                });
                first_pair = first_pair.saturating_add(pairs);
            }
            before = stage;
        }
        blocks
    }

    pub fn round_of(&self, format: Format, game: u64) -> u64 {
        let pair = (game - 1) / 2;
        let block = self.blocks(format).into_iter().rfind(|block| block.first_pair <= pair);
        block.map_or(0, |block| block.rounds.start + (pair - block.first_pair) / block.pairings)
    }

    /// The number, from 0, that these engines' pair of a round had. `None` if they were no pairing then.
    pub fn pair_number(&self, format: Format, names: [&str; 2], round: u64) -> Option<u64> {
        let mut pairing = [self.place(names[0])?, self.place(names[1])?];
        pairing.sort_unstable();
        let block = self.blocks(format).into_iter().find(|block| {
            block.rounds.contains(&round) && block.later_engines.contains(&pairing[1])
        })?;
        let pairings = format.pairings(block.later_engines.end).into_iter();
        let place = pairings
            .filter(|[_, later]| block.later_engines.contains(later))
            .position(|other| other == pairing)? as u64;
        // The order of the pairings turned by one in each round.
        let turned = (place + block.pairings - round % block.pairings) % block.pairings;
        Some(block.first_pair + (round - block.rounds.start) * block.pairings + turned)
    }
}

/// For each round that has a line of version 1, how many earlier rounds had the same opening.
#[derive(Default)]
pub struct Repeats(HashMap<u64, u64>);

impl Repeats {
    /// `seen` has the opening of each such round. A shard has seen only some of the rounds, so the
    /// book is asked if it fits them.
    pub fn new(seen: &BTreeMap<u64, Vec<Cell>>, book: &Rounds) -> Repeats {
        if seen.iter().all(|(&round, opening)| book.get(round).0.0 == *opening) {
            return Repeats(seen.keys().map(|&round| (round, book.get(round).1)).collect());
        }
        let mut counts: HashMap<&[Cell], u64> = HashMap::new();
        let repeats = seen.iter().map(|(&round, opening)| {
            let count = counts.entry(opening).or_default();
            (round, std::mem::replace(count, *count + 1))
        });
        Repeats(repeats.collect())
    }

    pub fn of_round(&self, round: u64) -> u64 {
        self.0.get(&round).copied().unwrap_or(round)
    }
}
