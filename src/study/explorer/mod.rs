//! The opening explorer: what was played in a position in a large number of games.
//!
//! There is no index of positions. The games' moves lie in one array, and a query tries each game in
//! all orientations at once. Most games fail at their first or second move, so that is fast, and
//! opening a collection costs little more than reading it.

mod add;
mod duplicates;
mod filter;
mod games;
mod query;
mod repertoire;
#[cfg(test)]
mod tests;

use std::collections::HashMap;

pub use filter::GameFilter;
#[cfg(feature = "tools")]
pub use filter::folded;
pub use games::{GameId, ListedGame, Tally};
pub use query::{Continuation, Exploration};
pub use repertoire::{Departure, Departures, Repertoire};

use self::duplicates::Duplicates;
use self::games::{StoredGame, Texts};
use crate::game::{Cell, Rule, Size};

/// Many games, kept small enough to ask at each step what was played in a position.
///
/// ```
/// use fivefold::{Explorer, Game, GameFilter, ReadOptions, Rule, Size, parse_cells};
///
/// let mut explorer = Explorer::new(Rule::Renju);
/// explorer.read("club.txt", b"h8 h9 i9 j10 1-0\nh8 g8 g7 i9 0-1\nh8 i9 j8 1-0", &ReadOptions::new())?;
///
/// let game = Game::from_moves(Rule::Renju, Size::DEFAULT, &parse_cells("h8h9")?)?;
/// let found = explorer.explore(game.position(), &GameFilter::default(), 10);
/// assert_eq!((found.tally.games, found.tally.black), (2, 1));
/// assert_eq!(found.moves[0].cell.to_string(), "i9");
/// # Ok::<(), fivefold::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Explorer {
    default_rule: Rule,
    games: Vec<StoredGame>,
    moves: Vec<Cell>,
    texts: Texts,
    seen: Duplicates,
    duplicates: usize,
}

impl Explorer {
    /// An explorer without games. Those that state no rule will be under `default_rule`.
    pub fn new(default_rule: Rule) -> Explorer {
        let (games, moves, texts, seen) = Default::default();
        Explorer { default_rule, games, moves, texts, seen, duplicates: 0 }
    }

    /// How many different games it holds.
    pub fn game_count(&self) -> usize {
        self.games.len()
    }

    /// How many games were left out, because it held them already.
    pub fn duplicates(&self) -> usize {
        self.duplicates
    }

    /// How many of its games state no rule, and have the default.
    pub fn without_rule(&self) -> usize {
        self.games.iter().filter(|game| !game.states_rule).count()
    }

    /// Each rule and board with its number of games that pass `filter`, the most common first.
    pub fn boards(&self, filter: &GameFilter) -> Vec<(Rule, Size, usize)> {
        let mut boards: Vec<(Rule, Size, usize)> = Vec::new();
        for (_, game) in self.filtered(&self.sieve(filter)) {
            match boards.iter_mut().find(|board| (board.0, board.1) == (game.rule, game.size)) {
                Some(board) => board.2 += 1,
                None => boards.push((game.rule, game.size, 1)),
            }
        }
        boards.sort_by_key(|board| std::cmp::Reverse(board.2));
        boards
    }

    /// Each player's name and number of games, the most active first.
    pub fn players(&self) -> Vec<(&str, usize)> {
        let mut counts = HashMap::new();
        for name in self.games.iter().flat_map(|game| game.players) {
            *counts.entry(name).or_default() += 1;
        }
        let named = counts.into_iter().map(|(name, games)| (&self.texts[name], games));
        let mut players = Vec::from_iter(named.filter(|(name, _)| !name.is_empty()));
        players.sort_unstable_by_key(|&(name, games)| (std::cmp::Reverse(games), name));
        players
    }
}
