//! Which games count.

use super::Explorer;
use super::games::{GameId, StoredGame};
use crate::game::{Colour, NamedOpening, Symmetry, normalised};

/// Which games an [`Explorer`] counts. The default lets all pass.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct GameFilter {
    /// A name in any letter case. If no player has just that name, it is a part of one.
    pub player: Option<String>,
    /// The colour that `player` had. It does nothing without one.
    pub colour: Option<Colour>,
    /// The first year. A game without a date does not pass.
    pub since: Option<u16>,
    /// The last year. A game without a date does not pass.
    pub until: Option<u16>,
    /// What the first three moves make.
    pub opening: Option<NamedOpening>,
}

/// A filter that has looked its player up.
pub struct Sieve<'a> {
    filter: &'a GameFilter,
    /// For each of the explorer's texts, whether it names the player.
    is_player: Option<Vec<bool>>,
}

/// A name without the differences of letter case and width.
pub fn folded(name: &str) -> String {
    normalised(name.trim()).to_lowercase()
}

impl Sieve<'_> {
    /// Whether the player who is asked for had `colour` in `game`. If none is, it holds for both colours.
    pub fn has_player(&self, game: &StoredGame, colour: Colour) -> bool {
        self.is_player.as_ref().is_none_or(|is_player| {
            is_player[game.players[colour.index()].0 as usize]
                && self.filter.colour.is_none_or(|wanted| wanted == colour)
        })
    }
}

impl Explorer {
    /// The games that pass `filter`, under any rule and as their files have them, each with whether
    /// the filter's player had Black and had White. Without such a player, both are true.
    pub fn games(&self, filter: &GameFilter) -> Vec<(GameId, [bool; 2])> {
        let sieve = self.sieve(filter);
        let listed = |(index, game)| {
            let seats = Colour::BOTH.map(|colour| sieve.has_player(game, colour));
            (GameId { index, symmetry: Symmetry::IDENTITY }, seats)
        };
        self.filtered(&sieve).map(listed).collect()
    }

    /// The names that `player` stands for in a [`GameFilter`].
    pub fn names_matching(&self, player: &str) -> Vec<&str> {
        let names = self.texts.all.iter().zip(self.which_name(player));
        names.filter_map(|(name, is_player)| is_player.then_some(&**name)).collect()
    }

    fn which_name(&self, player: &str) -> Vec<bool> {
        let (wanted, mut names) = (folded(player), vec![None; self.texts.all.len()]);
        for id in self.games.iter().flat_map(|game| game.players) {
            names[id.0 as usize].get_or_insert_with(|| folded(&self.texts[id]));
        }
        let is_whole = names.iter().flatten().any(|name| *name == wanted);
        let fits = |name: String| if is_whole { name == wanted } else { name.contains(&wanted) };
        names.into_iter().map(|name| name.is_some_and(fits)).collect()
    }

    pub(super) fn sieve<'a>(&self, filter: &'a GameFilter) -> Sieve<'a> {
        let player = filter.player.as_deref().filter(|name| !name.trim().is_empty());
        Sieve { filter, is_player: player.map(|player| self.which_name(player)) }
    }

    pub(super) fn passes(&self, game: &StoredGame, sieve: &Sieve) -> bool {
        let GameFilter { since, until, opening, .. } = *sieve.filter;
        Colour::BOTH.into_iter().any(|colour| sieve.has_player(game, colour))
            && since.is_none_or(|since| game.day.year().is_some_and(|year| year >= since))
            && until.is_none_or(|until| game.day.year().is_some_and(|year| year <= until))
            && (opening.is_none() || self.opening_of(game) == opening)
    }

    /// Each with its index.
    pub(super) fn filtered(&self, sieve: &Sieve) -> impl Iterator<Item = (usize, &StoredGame)> {
        self.games.iter().enumerate().filter(|(_, game)| self.passes(game, sieve))
    }
}
