//! The running totals of a tournament.

use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::{Result, ensure};

use super::entry::{Entry, Reason, Terms};
use super::plan::pair_of;
use super::stats::{Decision, Results, Sprt};
use crate::game::Colour;

pub struct Standings {
    pub terms: Terms,
    pub sprt: Option<Sprt>,
    /// Games in the whole schedule, over all shards.
    pub planned: u64,
    /// `results[a][b]` is from the side of engine `a`.
    pub results: Vec<Vec<Results>>,
    pub forfeits: Vec<BTreeMap<Reason, u64>>,
    /// Black's wins, White's, and draws.
    pub outcomes: [u64; 3],
    games: HashSet<u64>,
    /// For each pair with one game played, the half points of its earlier-listed engine.
    half_pairs: HashMap<u64, usize>,
}

impl Standings {
    pub fn new(terms: Terms, sprt: Option<Sprt>, planned: u64) -> Standings {
        let engines = terms.engines.len();
        Standings {
            terms,
            sprt,
            planned,
            results: vec![vec![Results::default(); engines]; engines],
            forfeits: vec![BTreeMap::new(); engines],
            outcomes: [0; 3],
            games: HashSet::new(),
            half_pairs: HashMap::new(),
        }
    }

    pub fn has(&self, game: u64) -> bool {
        self.games.contains(&game)
    }

    pub fn games(&self) -> u64 {
        self.games.len() as u64
    }

    pub fn add(&mut self, entry: &Entry) -> Result<()> {
        ensure!(
            self.games.insert(entry.game),
            "game {} is in the journal twice; delete one of its lines",
            entry.game
        );
        let players = entry.players()?;
        self.outcomes[entry.result as usize] += 1;
        if let Some(winner) = entry.result.winner().filter(|_| entry.reason.is_forfeit()) {
            *self.forfeits[players[(!winner).index()]].entry(entry.reason).or_default() += 1;
        }

        let colour = if players[0] < players[1] { Colour::Black } else { Colour::White };
        let (first, second) = (players[colour.index()], players[(!colour).index()]);
        let halves = entry.result.winner().map_or(1, |winner| 2 * usize::from(winner == colour));
        let partner = self.half_pairs.remove(&pair_of(entry.game));
        if partner.is_none() {
            self.half_pairs.insert(pair_of(entry.game), halves);
        }
        self.results[first][second].add(halves, partner);
        self.results[second][first].add(2 - halves, partner.map(|halves| 2 - halves));
        Ok(())
    }

    pub fn decision(&self) -> Option<Decision> {
        self.sprt?.decide(self.results[0][1].pairs)
    }

    /// One engine's results against everyone.
    pub fn total(&self, engine: usize) -> Results {
        self.results[engine].iter().copied().sum()
    }
}
