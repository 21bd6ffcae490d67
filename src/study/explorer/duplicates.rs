//! Tells a second copy of a game from another game with the same moves.
//!
//! A copy has the same moves in some orientation, the same players and the same date. It may lack the
//! date, or the date and the players, since some formats cannot hold them.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::Explorer;
use super::filter::folded;
use super::games::{Day, StoredGame};
use crate::game::{Cell, Symmetry};

/// For each key of `Explorer::keys`, the first game that has it, and whether that game says no more.
pub type Duplicates = HashMap<u64, (u32, bool)>;

impl Explorer {
    /// Of the games from `first_game` on, whose moves begin at `first_move`.
    pub(super) fn drop_duplicates(&mut self, first_game: usize, first_move: usize) {
        let (mut kept, mut end) = (first_game, first_move);
        for index in first_game..self.games.len() {
            let game = self.games[index].clone();
            let keys = self.keys(&game);
            let (&whole, shorter) = keys.split_last().expect("the moves have a key");
            if let Some(&(original, _)) = self.seen.get(&whole) {
                let StoredGame { result, given, .. } = &mut self.games[original as usize];
                (*result, *given) = (result.or(game.result), game.given.max(*given));
                self.duplicates += 1;
                continue;
            }
            // A copy that says more about the game takes the place of the one that said less.
            let poorer = shorter.iter().find(|key| self.seen.get(key).is_some_and(|seen| seen.1));
            let place = match poorer.and_then(|key| self.seen.get_mut(key)) {
                Some((place, says_no_more)) => {
                    *says_no_more = false;
                    self.duplicates += 1;
                    *place as usize
                }
                None => {
                    kept += 1;
                    (self.games[kept - 1].result, self.games[kept - 1].given) = (None, 0);
                    kept - 1
                }
            };
            self.moves.copy_within(game.span(), end);
            let result = game.result.or(self.games[place].result);
            let given = game.given.max(self.games[place].given);
            self.games[place] = StoredGame { start: end, result, given, ..game };
            end += usize::from(game.len);
            for &key in &keys {
                self.seen.entry(key).or_insert((place as u32, key == whole));
            }
        }
        self.games.truncate(kept);
        self.moves.truncate(end);
    }

    /// Hashes of the moves, of those and the players, and of those and the date, as far as `game` has them.
    fn keys(&self, game: &StoredGame) -> Vec<u64> {
        let moves = &self.moves[game.span()];
        let turned =
            |symmetry: Symmetry| moves.iter().map(move |&cell| symmetry.apply(cell, game.size));
        let least = Symmetry::of(game.size).min_by(|&a, &b| turned(a).cmp(turned(b)));
        let bytes = Vec::from_iter(
            turned(least.expect("there is the identity")).map(|Cell { x, y }| [x, y]),
        );
        let mut hasher = DefaultHasher::new();
        (game.rule, game.size, bytes.as_flattened()).hash(&mut hasher);
        let mut keys = vec![hasher.finish()];
        let (players, has_date) =
            (game.players.map(|name| &self.texts[name]), game.day != Day::default());
        if has_date || players != ["", ""] {
            players.map(folded).hash(&mut hasher);
            keys.push(hasher.finish());
        }
        if has_date {
            game.day.hash(&mut hasher);
            keys.push(hasher.finish());
        }
        keys
    }
}
