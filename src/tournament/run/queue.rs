//! Hands out the games that are missing from a league, and gives each its number.

use crate::job::shard::Shard;
use crate::tournament::journal::entry::Tournament;
use crate::tournament::journal::played::{GameKey, Played};
use crate::tournament::journal::roster::Roster;
use crate::tournament::plan::league::League;

/// One game of the schedule.
#[derive(Clone, Copy)]
pub struct Slot {
    /// The engines' places in the field, the one with the first seat first.
    pub seats: [usize; 2],
    pub round: u64,
    pub key: GameKey,
}

/// All pairings play one round's opening before any plays the next, so a run that is stopped is still fair.
pub struct Queue<'a> {
    league: &'a League,
    shard: Shard,
    /// Each with the number that turns its rounds among the shards.
    pairings: Vec<([usize; 2], u64)>,
    /// The numbers that `Played` has for the engines, and for the lines of the book.
    engines: Vec<u32>,
    openings: Vec<u32>,
    /// How 0.1.0 numbered the games, if it began this folder.
    numbered: Option<Tournament>,
    /// The next place in the schedule, and the next pair of numbers, both from 0.
    place: u64,
    next_pair: u64,
    last_issued: Option<(GameKey, u64)>,
}

impl<'a> Queue<'a> {
    pub fn new(
        league: &'a League,
        roster: &Roster,
        shard: Shard,
        numbered: Option<Tournament>,
        played: &mut Played,
    ) -> Queue<'a> {
        // Shards go by the engines' first names, so that no change of the field deals a game anew.
        let with_offset = |pairing: [usize; 2]| {
            let mut names = pairing.map(|place| roster.field[place].first_name());
            names.sort_unstable();
            (pairing, u64::from(crc32fast::hash(names.join("\n").as_bytes())))
        };
        Queue {
            league,
            shard,
            pairings: league
                .format
                .pairings(league.players.len())
                .into_iter()
                .map(with_offset)
                .collect(),
            engines: league.players.iter().map(|player| played.engine(&player.name)).collect(),
            openings: league.rounds.book.iter().map(|opening| played.opening(&opening.0)).collect(),
            numbered,
            place: 0,
            next_pair: 0,
            last_issued: None,
        }
    }

    fn length(&self) -> u64 {
        2 * self.league.pairs * self.pairings.len() as u64
    }

    /// The game at a place in the schedule, unless it is another shard's.
    fn slot(&self, place: u64) -> Option<Slot> {
        let (pair, count) = (place / 2, self.pairings.len() as u64);
        let (round, (mut seats, offset)) = (pair / count, self.pairings[(pair % count) as usize]);
        if !self.shard.is_whole() {
            let names = seats.map(|seat| self.league.players[seat].name.as_str());
            let old = self
                .numbered
                .as_ref()
                .and_then(|old| old.numbering.pair_number(old.format, names, round));
            self.shard.owns(old.unwrap_or(offset + round)).then_some(())?;
        }
        seats.rotate_left((place % 2) as usize);
        let opening = self.openings[(round % self.openings.len() as u64) as usize];
        let key = GameKey::new(
            seats.map(|seat| self.engines[seat]),
            opening,
            self.league.rounds.get(round).1,
        );
        Some(Slot { seats, round, key })
    }

    /// Every game of this run's share, played or not.
    pub fn share(&self) -> impl Iterator<Item = Slot> {
        (0..self.length()).filter_map(|place| self.slot(place))
    }

    /// The next game that is missing and whose engines `can_play`, with the number that it is to have.
    pub fn next(
        &mut self,
        played: &Played,
        can_play: impl Fn(usize) -> bool,
    ) -> Option<(Slot, u64)> {
        let is_due = |slot: &Slot| {
            slot.seats.into_iter().all(&can_play) && played.number_of(slot.key).is_none()
        };
        let (place, slot) = (self.place..self.length())
            .find_map(|place| Some((place, self.slot(place).filter(is_due)?)))?;
        self.place = place + 1;

        let partner = slot.key.partner();
        let under_way =
            self.last_issued.filter(|&(key, _)| key == partner).map(|(_, number)| number);
        let beside_partner =
            under_way.or(played.number_of(partner)).map(|number| ((number - 1) ^ 1) + 1);
        let number = beside_partner.filter(|&number| !played.has_number(number));
        let number = number.unwrap_or_else(|| self.free_pair(played) + place % 2);
        self.last_issued = Some((slot.key, number));
        Some((slot, number))
    }

    /// The first of two free numbers. Each shard has numbers of its own, so that they can be merged.
    fn free_pair(&mut self, played: &Played) -> u64 {
        loop {
            let (pair, first) = (self.next_pair, 2 * self.next_pair + 1);
            self.next_pair += 1;
            if self.shard.owns(pair) && !played.has_number(first) && !played.has_number(first + 1) {
                return first;
            }
        }
    }
}
