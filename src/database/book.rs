//! A database as an opening book: which moves it recommends, and which it warns against.

use super::key::{Key, children};
use super::label::Label;
use super::positions::Database;
use crate::engine::Score;
use crate::game::{Cell, Position};

/// A known move is not played if the position is thought to be worth this many points more.
const BOOK_MARGIN: i32 = 150;

/// What a database thinks of a position's legal moves. It may be anybody's, so none of it is proof.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Advice {
    /// Labelled "always play this".
    pub always: Option<Cell>,
    /// The quickest of those labelled won.
    pub winning: Option<Cell>,
    /// The best of those with a value, and that value for the mover.
    best: Option<(Score, Cell)>,
    /// The position's own value.
    own: Option<Score>,
    /// Labelled lost, or "never play this".
    pub avoided: Vec<Cell>,
}

impl Advice {
    pub fn is_empty(&self) -> bool {
        self.always.or(self.winning).is_none() && self.best.is_none() && self.avoided.is_empty()
    }

    /// The best known move, unless it falls well short of the position's value. That is `estimate`
    /// where the database has none, since the moves that somebody looked at may all be bad.
    pub fn good_move(&self, estimate: Score) -> Option<Cell> {
        let least = self.own.unwrap_or(estimate).0 - BOOK_MARGIN;
        self.best.filter(|(score, _)| score.0 >= least).map(|(_, cell)| cell)
    }
}

impl Database {
    pub fn advice(&self, position: &Position, banned: &[Cell]) -> Advice {
        let rule = position.rule;
        let own = Key::of(position).ok().and_then(|key| self.appraisal(&key)?.score(rule));
        let (mut advice, mut quickest) = (Advice { own, ..Advice::default() }, i32::MAX);
        for (cell, child) in children(position) {
            let Some(known) = self.appraisal(&child.key) else { continue };
            let plies = known.value.plies_to_end().unwrap_or(i32::MAX);
            match known.label {
                _ if banned.contains(&cell) || position.is_forbidden(cell) => {}
                Label::Always => advice.always = Some(cell),
                Label::Never | Label::Lost => advice.avoided.push(cell),
                Label::Won if plies <= quickest => (advice.winning, quickest) = (Some(cell), plies),
                _ => {
                    let valued = known.score(rule).map(|score| (score.before_move(), cell));
                    advice.best = advice.best.max(valued);
                }
            }
        }
        advice
    }
}
