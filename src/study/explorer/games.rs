//! A game as the explorer keeps it, and as it hands it out.

use std::collections::HashMap;
use std::ops::{Index, Range};
use std::sync::Arc;

use super::Explorer;
use crate::game::{Cell, Colour, Game, NamedOpening, Rule, Size, Symmetry};
use crate::record::{Outcome, Record, Rows};

/// A name, a date or an event. Games share these, so each is kept once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TextId(pub u32);

#[derive(Clone, Debug, Default)]
pub struct Texts {
    pub all: Vec<Arc<str>>,
    ids: HashMap<Arc<str>, TextId>,
}

impl Texts {
    pub fn id(&mut self, text: &str) -> TextId {
        self.ids.get(text).copied().unwrap_or_else(|| {
            let (id, text) = (TextId(self.all.len() as u32), Arc::<str>::from(text));
            self.all.push(text.clone());
            self.ids.insert(text, id);
            id
        })
    }
}

impl Index<TextId> for Texts {
    type Output = str;

    fn index(&self, id: TextId) -> &str {
        &self.all[id.0 as usize]
    }
}

/// A date as the number `yyyymmdd`, with zeros for the parts that are not known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Day(u32);

impl Day {
    /// The year is the first number of four digits, or begins one of eight. The month and the day follow it.
    pub fn of(date: &str) -> Day {
        let numbers = date.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty());
        let mut numbers = numbers.skip_while(|digits| !matches!(digits.len(), 4 | 8));
        let Some(first) = numbers.next() else { return Day(0) };
        let mut part =
            || numbers.next().and_then(|it| it.parse().ok()).filter(|&it| it <= 31).unwrap_or(0);
        let number: u32 = first.parse().expect("it has eight digits at most");
        Day(if first.len() == 8 { number } else { number * 10_000 + part() * 100 + part() })
    }

    pub fn year(self) -> Option<u16> {
        Some((self.0 / 10_000) as u16).filter(|&year| year > 0)
    }
}

#[derive(Clone, Debug)]
pub struct StoredGame {
    /// Where its stones are in `Explorer::moves`. They take turns, from Black.
    pub start: usize,
    pub len: u16,
    /// So many of the first stones were set up, and so came in no order.
    pub set_up: u16,
    /// So many were not the players' own choice.
    pub given: u16,
    pub rule: Rule,
    pub states_rule: bool,
    pub size: Size,
    pub rows: Rows,
    pub result: Option<Outcome>,
    pub players: [TextId; 2],
    pub date: TextId,
    pub day: Day,
    pub event: TextId,
    pub file: TextId,
    pub number: u32,
}

impl StoredGame {
    pub fn span(&self) -> Range<usize> {
        self.start..self.start + usize::from(self.len)
    }
}

/// A game of one [`Explorer`], turned to match the position that it was listed for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GameId {
    pub(super) index: usize,
    pub(super) symmetry: Symmetry,
}

/// How some games came out. Those with no known result count only in `games`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Tally {
    /// All of them.
    pub games: usize,
    /// Black's wins.
    pub black: usize,
    /// White's wins.
    pub white: usize,
    /// The draws.
    pub draws: usize,
}

impl Tally {
    pub(crate) fn add(&mut self, result: Option<Outcome>) {
        self.games += 1;
        match result {
            Some(Outcome::Win(Colour::Black)) => self.black += 1,
            Some(Outcome::Win(Colour::White)) => self.white += 1,
            Some(Outcome::Draw) => self.draws += 1,
            None => {}
        }
    }

    /// The share of the points that `colour` took, with a draw as half. `None` if no result is known.
    pub fn score(self, colour: Colour) -> Option<f64> {
        let known = self.black + self.white + self.draws;
        let wins = [self.black, self.white][colour.index()];
        (known > 0).then(|| (wins as f64 + self.draws as f64 / 2.0) / known as f64)
    }
}

/// What is known of a game. A text that its file does not give is empty.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ListedGame<'a> {
    /// Black's name, then White's.
    pub players: [&'a str; 2],
    /// The one that the file states, or else the one that the last stone shows.
    pub result: Option<Outcome>,
    /// As the file writes it.
    pub date: &'a str,
    /// The tournament or the site.
    pub event: &'a str,
    /// Which way up its file draws it.
    pub rows: Rows,
    /// The name that its file was added under.
    pub file: &'a str,
    /// Its number in that file, counted from 1.
    pub number: usize,
    /// Its stones in turn from Black, in the orientation that was asked.
    pub moves: Vec<Cell>,
    /// So many of the first stones were set up, or came from a book or an opening rule.
    pub given: usize,
    /// What its first three moves make.
    pub opening: Option<NamedOpening>,
}

impl Explorer {
    /// It panics if `id` is from another explorer that has more games.
    pub fn game(&self, id: GameId) -> ListedGame<'_> {
        let game = &self.games[id.index];
        let turned = self.moves[game.span()].iter().map(|&cell| id.symmetry.apply(cell, game.size));
        ListedGame {
            players: game.players.map(|name| &self.texts[name]),
            result: game.result,
            date: &self.texts[game.date],
            event: &self.texts[game.event],
            rows: game.rows,
            file: &self.texts[game.file],
            number: game.number as usize,
            moves: turned.collect(),
            given: game.given.into(),
            opening: self.opening_of(game),
        }
    }

    /// The game as a record, up to its end under its rule. The explorer keeps no comments or variations.
    pub fn record(&self, id: GameId) -> Record {
        let (stored, listed) = (&self.games[id.index], self.game(id));
        let mut record = Record::of_game(&self.replay(id));
        record.set_rows(stored.rows);
        record.set_result(listed.result);
        for colour in Colour::BOTH {
            record.set_player(colour, listed.players[colour.index()]);
        }
        record.add_property(record.root(), "EV", listed.event);
        record.add_property(record.root(), "DT", listed.date);
        record
    }

    /// The game up to its end under its rule.
    pub(crate) fn replay(&self, id: GameId) -> Game {
        let stored = &self.games[id.index];
        let mut game = Game::new(stored.rule, stored.size);
        for cell in self.game(id).moves {
            if game.play(cell).is_err() {
                break;
            }
        }
        game
    }

    pub(super) fn opening_of(&self, game: &StoredGame) -> Option<NamedOpening> {
        NamedOpening::of(&self.moves[game.span()], game.size)
    }
}
