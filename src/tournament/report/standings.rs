//! The running totals of one league.

use std::collections::{BTreeMap, HashMap};

use crate::game::Colour;
use crate::tournament::journal::entry::{Entry, ProcessorTime, Reason};
use crate::tournament::journal::played::PairKey;
use crate::tournament::journal::roster::Roster;
use crate::tournament::stats::{Decision, Results};

/// Engines are numbered by their places in the roster's field.
pub struct Standings {
    pub roster: Roster,
    /// `results[a][b]` is from the side of engine `a`.
    pub results: Vec<Vec<Results>>,
    pub forfeits: Vec<BTreeMap<Reason, Forfeits>>,
    pub usage: Vec<Usage>,
    /// Black's wins, White's wins, and the draws.
    pub outcomes: [u64; 3],
    /// The games in the journal that do not count, because they are no pairing of the field.
    pub uncounted: u64,
    pub decision: Option<Decision>,
    places: HashMap<String, usize>,
    /// For each pair with one game played, the half points of the engine with the earlier place.
    half_pairs: HashMap<PairKey, usize>,
}

/// One engine's forfeits of one kind, with the number and the detail of the first.
#[derive(Clone)]
pub struct Forfeits {
    pub count: u64,
    pub first: (u64, String),
}

/// Which builds an engine played with, and what it used.
#[derive(Clone, Default)]
pub struct Usage {
    /// In the order of their first games, each with its number of games.
    pub builds: Vec<(String, u64)>,
    pub moves: u64,
    pub millis: u64,
    pub longest: u64,
    pub memory: u64,
    /// This is `None` if it was measured in no game.
    pub cpu: Option<ProcessorTime>,
    /// On its own turns, and on the opponents'.
    pub loads: [Load; 2],
}

/// The milliseconds of processor time that an engine used during so many on the clock.
#[derive(Clone, Copy, Default)]
pub struct Load {
    pub cpu: f64,
    pub clock: f64,
}

impl Usage {
    fn add(&mut self, entry: &Entry, colour: Colour) {
        let opening = entry.moves.0.len().saturating_sub(entry.times.len());
        let mut clocks = [0.0; 2];
        for (ply, &millis) in (opening..).zip(&entry.times) {
            let is_own = Colour::after(ply) == colour;
            // The journal rounds each move's time down.
            clocks[usize::from(!is_own)] += millis as f64 + 1.0;
            if is_own {
                (self.moves, self.longest) = (self.moves + 1, self.longest.max(millis));
                self.millis = self.millis.saturating_add(millis);
            }
        }
        self.memory = self.memory.max(entry.memory[colour.index()]);
        if let Some(used) = entry.cpu.map(|cpu| cpu[colour.index()]) {
            let total = self.cpu.get_or_insert_default();
            total.own_turn = total.own_turn.saturating_add(used.own_turn);
            total.opponents_turn = total.opponents_turn.saturating_add(used.opponents_turn);
            // The journal has no time for a turn that ended in a forfeit, or for the choices of Swap2.
            if !entry.reason.is_forfeit() && !entry.tournament.terms.swap2 {
                let turns = [used.own_turn, used.opponents_turn].into_iter().zip(clocks);
                for (load, (cpu, clock)) in self.loads.iter_mut().zip(turns) {
                    (load.cpu, load.clock) = (load.cpu + cpu as f64, load.clock + clock);
                }
            }
        }
        if let Some(build) = entry.builds.as_ref().map(|builds| &builds[colour.index()]) {
            match self.builds.iter_mut().find(|(known, _)| known == build) {
                Some((_, games)) => *games += 1,
                None => self.builds.push((build.clone(), 1)),
            }
        }
    }
}

impl Standings {
    pub fn new(roster: Roster) -> Standings {
        let engines = roster.field.len();
        Standings {
            places: roster.field.iter().map(|member| member.name.clone()).zip(0..).collect(),
            roster,
            results: vec![vec![Results::default(); engines]; engines],
            forfeits: vec![BTreeMap::new(); engines],
            usage: vec![Usage::default(); engines],
            outcomes: [0; 3],
            uncounted: 0,
            decision: None,
            half_pairs: HashMap::new(),
        }
    }

    pub fn name(&self, engine: usize) -> &str {
        &self.roster.field[engine].name
    }

    pub fn games(&self) -> u64 {
        self.outcomes.iter().sum()
    }

    /// The games that there will be, over all shards, if the absent engines stay away.
    pub fn planned(&self) -> u64 {
        let Roster { format, field, pairs, .. } = &self.roster;
        let of_pairing = |[a, b]: [usize; 2]| {
            let can_play = field[a].absence.is_none() && field[b].absence.is_none();
            self.results[a][b].count().max(if can_play { 2 * pairs } else { 0 })
        };
        format.pairings(field.len()).into_iter().map(of_pairing).sum()
    }

    pub fn is_finished(&self) -> bool {
        self.decision.is_some() || self.games() >= self.planned()
    }

    /// The places of Black and White, if the game counts.
    pub fn players(&self, entry: &Entry) -> Option<[usize; 2]> {
        let players = [*self.places.get(&entry.black)?, *self.places.get(&entry.white)?];
        self.roster.format.includes(players).then_some(players)
    }

    pub fn add(&mut self, entry: &Entry, pair: PairKey) {
        let Some(players) = self.players(entry) else {
            self.uncounted += 1;
            return;
        };
        for colour in Colour::BOTH {
            self.usage[players[colour.index()]].add(entry, colour);
        }
        self.outcomes[entry.result as usize] += 1;
        if let Some(winner) = entry.result.winner().filter(|_| entry.reason.is_forfeit()) {
            let none = || Forfeits { count: 0, first: (entry.game, entry.detail.clone()) };
            self.forfeits[players[(!winner).index()]]
                .entry(entry.reason)
                .or_insert_with(none)
                .count += 1;
        }

        let colour = if players[0] < players[1] { Colour::Black } else { Colour::White };
        let (first, second) = (players[colour.index()], players[(!colour).index()]);
        let halves = entry.result.winner().map_or(1, |winner| 2 * usize::from(winner == colour));
        let partner = self.half_pairs.remove(&pair);
        self.results[first][second].add(halves, partner);
        self.results[second][first].add(2 - halves, partner.map(|halves| 2 - halves));
        match partner {
            None => drop(self.half_pairs.insert(pair, halves)),
            Some(_) => {
                self.decision =
                    self.roster.sprt.and_then(|sprt| sprt.decide(self.results[0][1].pairs));
            }
        }
    }

    /// One engine's results against everyone.
    pub fn total(&self, engine: usize) -> Results {
        self.results[engine].iter().copied().sum()
    }
}
