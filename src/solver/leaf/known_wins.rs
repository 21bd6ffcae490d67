//! The wins that are proved already. One of them also serves where the defender has a few more stones,
//! if those are outside its zone.

use std::cmp::Reverse;

use super::recent::Recent;
use super::zone::{Win, is_remote, remoteness};
use crate::board::{Square, SquareSet, stone_key};
use crate::game::{Cell, Colour, Position, Stone};

/// Every subset of the loose stones is looked up, so there must be few.
const MOST_REMOTE_STONES: usize = 2;

/// The defender's stones, in a position with the attacker to move.
#[derive(Clone)]
pub struct Defenders {
    pub colour: Colour,
    pub all: SquareSet,
    /// Those that a known win may well lack: the remote ones, and the latest.
    loose: Vec<Square>,
}

/// The defender's remote stones, the farthest first.
pub fn remote_stones(position: &Position) -> Vec<Cell> {
    let mut stones = position.cells_of(!position.to_move);
    stones.retain(|&cell| is_remote(position, cell));
    stones.sort_by_key(|&cell| Reverse(remoteness(position, cell)));
    stones
}

impl Defenders {
    pub fn of(position: &Position) -> Defenders {
        let (colour, mut loose) = (!position.to_move, remote_stones(position));
        let stones = position.cells_of(colour);
        loose.truncate(MOST_REMOTE_STONES);
        loose.extend(stones.last().filter(|latest| !loose.contains(latest)));
        let all = stones.into_iter().map(Square::from_cell).collect();
        Defenders { colour, all, loose: loose.into_iter().map(Square::from_cell).collect() }
    }

    fn hash_without(&self, hash: u64, stones: impl Iterator<Item = Square>) -> u64 {
        stones.fold(hash, |hash, square| hash ^ stone_key(square, Stone::Live(self.colour)))
    }

    /// Each subset of the loose stones, the empty one first.
    fn subsets(&self) -> impl Iterator<Item = impl Iterator<Item = Square> + Clone> {
        let chosen = |bits: u32| {
            let numbered = self.loose.iter().enumerate();
            numbered.filter(move |(index, _)| bits >> index & 1 == 1).map(|(_, &square)| square)
        };
        (0..1 << self.loose.len()).map(chosen)
    }
}

pub struct KnownWins(Recent<Win>);

impl KnownWins {
    pub fn new() -> KnownWins {
        KnownWins(Recent::new())
    }

    pub fn add(&mut self, hash: u64, win: Win) {
        self.0.insert(hash, win);
    }

    /// The first move of the nearest win that is known, whether or not it holds here.
    pub fn first_move(&mut self, hash: u64, defenders: &Defenders) -> Option<Square> {
        defenders
            .subsets()
            .find_map(|extra| self.0.get(defenders.hash_without(hash, extra))?.first_move)
    }

    /// The win of the position that has this hash. If none holds there, the error is the first move of
    /// the nearest that is known, which is worth trying.
    pub fn find(&mut self, hash: u64, defenders: &Defenders) -> Result<Win, Option<Square>> {
        let mut nearest = None;
        for mut extra in defenders.subsets() {
            let Some(known) = self.0.get(defenders.hash_without(hash, extra.clone())) else {
                continue;
            };
            let mut placed = defenders.all - extra.clone().collect();
            let put_back = |win: Win, square| {
                let win = win.with_stone(square, &placed);
                placed.insert(square);
                win
            };
            match extra.try_fold(known, put_back) {
                Some(win) => return Ok(win),
                None => nearest = nearest.or(known.first_move),
            }
        }
        Err(nearest)
    }
}
