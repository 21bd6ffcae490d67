//! Where games left the lines of a library.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::games::{GameId, Tally};
use super::query::slot;
use super::{Explorer, GameFilter};
use crate::game::{Cell, Colour, Position, Rule, Size, Symmetry};
use crate::record::{Move, Record, Visit};

/// The positions of a library, in any move order and orientation.
#[derive(Clone, Debug)]
pub struct Repertoire {
    size: Size,
    /// By the least of their hashes.
    positions: HashMap<u64, Known>,
    most_stones: usize,
}

#[derive(Clone, Copy, Debug, Default)]
struct Known {
    /// The position's hash in the library's own orientation.
    hash: u64,
    /// Whether the library has a move there.
    goes_on: bool,
}

/// How the games of an [`Explorer`] kept to a [`Repertoire`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Departures {
    /// The games that followed a line to its end, or ended inside the repertoire.
    pub stayed: Tally,
    /// The games that left it.
    pub left: Tally,
    /// The most common ways to leave it, as many as were asked for.
    pub places: Vec<Departure>,
}

/// A move by which games left a [`Repertoire`] and never came back to it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Departure {
    /// The moves before it in the first such game, turned as the library has that position.
    pub line: Vec<Cell>,
    /// The move.
    pub played: Cell,
    /// The moves that stay in the repertoire.
    pub expected: Vec<Cell>,
    /// Whether the filter's player made the move, and not the opponent. True if there is no such player.
    pub is_own: bool,
    /// The games that left in this way.
    pub tally: Tally,
    /// The first of them, turned as `line` is.
    pub game: GameId,
}

/// A position's hash in each orientation.
#[derive(Clone, Copy, Default)]
struct Hashes([u64; 8]);

impl Hashes {
    fn with(mut self, colour: Colour, cell: Cell, size: Size) -> Hashes {
        for (hash, symmetry) in self.0.iter_mut().zip(Symmetry::of(size).cycle()) {
            let stone = (2 * slot(symmetry.apply(cell, size)) + colour.index() + 1) as u64;
            // The finaliser of SplitMix64.
            let mixed = stone.wrapping_mul(0x9e37_79b9_7f4a_7c15);
            let mixed = (mixed ^ mixed >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
            let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
            *hash ^= mixed ^ mixed >> 31;
        }
        self
    }

    fn key(self) -> u64 {
        self.0.into_iter().fold(u64::MAX, u64::min)
    }
}

impl Repertoire {
    /// All the lines of those `records` that have the first one's board.
    pub fn of(records: &[Record]) -> Repertoire {
        let size = records.first().map_or(Size::DEFAULT, Record::size);
        let mut repertoire =
            Repertoire { size, positions: HashMap::from([(0, Known::default())]), most_stones: 0 };
        records
            .iter()
            .filter(|record| record.size() == size)
            .for_each(|record| repertoire.add(record));
        repertoire
    }

    fn add(&mut self, record: &Record) {
        let mut path = vec![(Hashes::default(), 0)];
        for visit in record.walk() {
            let Visit::Enter(node) = visit else {
                path.pop();
                continue;
            };
            let (mut hashes, mut stones) = path[path.len() - 1];
            for &(cell, colour) in record.set_up(node) {
                if let Some(colour) = colour {
                    (hashes, stones) = (hashes.with(colour, cell, self.size), stones + 1);
                }
            }
            if let Some(Move::Stone(colour, cell)) = record.move_at(node) {
                self.known(hashes).goes_on = true;
                (hashes, stones) = (hashes.with(colour, cell, self.size), stones + 1);
                self.known(hashes);
            }
            self.most_stones = self.most_stones.max(stones);
            path.push((hashes, stones));
        }
    }

    fn known(&mut self, hashes: Hashes) -> &mut Known {
        self.positions.entry(hashes.key()).or_insert(Known { hash: hashes.0[0], goes_on: false })
    }

    /// The symmetry that turns the known position after `line` as the library has it.
    fn orientation(&self, line: &[Cell]) -> Symmetry {
        let hashes = self.last_known(line).1;
        let wanted = self.positions[&hashes.key()].hash;
        let found = Symmetry::of(self.size).zip(hashes.0).find(|&(_, hash)| hash == wanted);
        found.map_or(Symmetry::IDENTITY, |(symmetry, _)| symmetry)
    }

    /// The number of `moves` that lead to their last position in the repertoire, and that position.
    fn last_known(&self, moves: &[Cell]) -> (usize, Hashes) {
        let (mut hashes, mut last) = (Hashes::default(), (0, Hashes::default()));
        for (ply, &cell) in moves.iter().enumerate().take(self.most_stones) {
            hashes = hashes.with(Colour::after(ply), cell, self.size);
            if self.positions.contains_key(&hashes.key()) {
                last = (ply + 1, hashes);
            }
        }
        last
    }

    /// The moves after `line` that stay in the repertoire, without their twins.
    fn moves_after(&self, line: &[Cell], rule: Rule) -> Vec<Cell> {
        let (mut position, hashes) = (Position::new(rule, self.size), self.last_known(line).1);
        line.iter().for_each(|&cell| position.play(cell).expect("a game repeats no cell"));
        let (mut cells, mut keys) = (Vec::from_iter(position.empty_cells()), Vec::new());
        // Of two twins, the one that the library itself has comes first.
        cells.sort_by_cached_key(|&cell| {
            let after = hashes.with(position.to_move, cell, self.size);
            self.positions.get(&after.key()).is_none_or(|known| known.hash != after.0[0])
        });
        cells.retain(|&cell| {
            let key = hashes.with(position.to_move, cell, self.size).key();
            let is_new = self.positions.contains_key(&key) && !keys.contains(&key);
            keys.extend(is_new.then_some(key));
            is_new
        });
        cells
    }
}

impl Explorer {
    /// Where the games that pass `filter`, under `rule` and on the library's board, left `repertoire`.
    /// It gives at most `listed` places, with the player's own moves first.
    pub fn departures(
        &self,
        repertoire: &Repertoire,
        rule: Rule,
        filter: &GameFilter,
        listed: usize,
    ) -> Departures {
        let (sieve, size) = (self.sieve(filter), repertoire.size);
        let (mut found, mut places) = (Departures::default(), HashMap::new());
        for (index, game) in
            self.filtered(&sieve).filter(|(_, game)| (game.rule, game.size) == (rule, size))
        {
            let moves = &self.moves[game.span()];
            let (ply, hashes) = repertoire.last_known(moves);
            let Some(&played) =
                moves.get(ply).filter(|_| repertoire.positions[&hashes.key()].goes_on)
            else {
                found.stayed.add(game.result);
                continue;
            };
            found.left.add(game.result);
            let is_own = sieve.has_player(game, Colour::after(ply));
            let key = (hashes.key(), hashes.with(Colour::after(ply), played, size).key(), is_own);
            places.entry(key).or_insert((index, ply, is_own, Tally::default())).3.add(game.result);
        }
        let mut places = Vec::from_iter(places.into_values());
        places.sort_unstable_by_key(|&(index, ply, is_own, tally)| {
            (!is_own, Reverse(tally.games), ply, index)
        });
        found.places.extend(places.into_iter().take(listed).map(|(index, ply, is_own, tally)| {
            let symmetry = repertoire.orientation(&self.moves[self.games[index].span()][..ply]);
            let game = GameId { index, symmetry };
            let moves = self.game(game).moves;
            let (line, played) = (moves[..ply].to_vec(), moves[ply]);
            let expected = repertoire.moves_after(&line, rule);
            Departure { line, played, expected, is_own, tally, game }
        }));
        found
    }
}
