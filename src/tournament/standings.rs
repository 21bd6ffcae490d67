//! The running totals of a tournament.

use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::{Result, ensure};

use super::entry::{Entry, Reason, Terms};
use super::schedule::pair_of;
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
    pub usage: Vec<Usage>,
    /// Black's wins, White's, and draws.
    pub outcomes: [u64; 3],
    games: HashSet<u64>,
    /// For each pair with one game played, the half points of its earlier-listed engine.
    half_pairs: HashMap<u64, usize>,
}

/// What one engine was, and what it took.
#[derive(Clone, Default)]
pub struct Usage {
    /// In the order of their first games, each with its number of games.
    pub builds: Vec<(String, u64)>,
    pub moves: u64,
    pub millis: u64,
    pub longest: u64,
    pub memory: u64,
}

impl Usage {
    fn add(&mut self, entry: &Entry, colour: Colour) {
        let opening = entry.moves.0.len().saturating_sub(entry.times.len());
        for (_, &millis) in
            (opening..).zip(&entry.times).filter(|&(ply, _)| Colour::after(ply) == colour)
        {
            (self.moves, self.millis) = (self.moves + 1, self.millis.saturating_add(millis));
            self.longest = self.longest.max(millis);
        }
        self.memory = self.memory.max(entry.memory[colour.index()]);
        if let Some(build) = entry.builds.as_ref().map(|builds| &builds[colour.index()]) {
            match self.builds.iter_mut().find(|(known, _)| known == build) {
                Some((_, games)) => *games += 1,
                None => self.builds.push((build.clone(), 1)),
            }
        }
    }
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
            usage: vec![Usage::default(); engines],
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
        for colour in Colour::BOTH {
            self.usage[players[colour.index()]].add(entry, colour);
        }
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

    /// As `add`, for a reader with no plan: it learns from the games that engines were added.
    pub fn follow(&mut self, entry: &Entry) -> Result<()> {
        self.terms.absorb(&entry.tournament)?;
        let engines = self.terms.engines.len();
        self.results.resize(engines, Vec::new());
        self.results.iter_mut().for_each(|row| row.resize(engines, Results::default()));
        self.forfeits.resize(engines, BTreeMap::new());
        self.usage.resize(engines, Usage::default());
        (self.sprt, self.planned) = (entry.sprt, self.planned.max(entry.planned));
        self.add(entry)
    }

    pub fn decision(&self) -> Option<Decision> {
        self.sprt?.decide(self.results[0][1].pairs)
    }

    /// One engine's results against everyone.
    pub fn total(&self, engine: usize) -> Results {
        self.results[engine].iter().copied().sum()
    }
}
