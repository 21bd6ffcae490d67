//! A database at the root of a search: what it learns from one, and what it advises.

use anyhow::Result;

use super::key::{Key, children};
use super::{Appraisal, Database, Label};
use crate::engine::{Score, SearchInfo};
use crate::game::{Cell, Game, Position};

/// A known move is not played if the position is thought to be worth this many points more.
const BOOK_MARGIN: i32 = 150;

/// What a database thinks of a position's legal moves. It may be anybody's, so none of it is proof.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Advice {
    /// Labelled "always play this".
    pub ordered: Option<Cell>,
    /// The quickest of those labelled won.
    pub winning: Option<Cell>,
    /// The best of those with a value, and that value for the mover.
    best: Option<(Score, Cell)>,
    /// The position's own value.
    own: Option<Score>,
    /// Labelled lost, or "never play this".
    pub shunned: Vec<Cell>,
}

impl Advice {
    pub fn is_of_use(&self) -> bool {
        self.ordered.or(self.winning).is_some() || self.best.is_some() || !self.shunned.is_empty()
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
        let own = Key::of(position).ok().and_then(|key| self.get(&key)?.appraisal.score());
        let (mut advice, mut quickest) = (Advice { own, ..Advice::default() }, i32::MAX);
        for (cell, child) in children(position) {
            let Some(known) = self.get(&child.key).map(|entry| entry.appraisal) else { continue };
            let plies = known.plies_to_end().unwrap_or(i32::MAX);
            match known.label {
                _ if banned.contains(&cell) || position.is_forbidden(cell) => {}
                label if label.is(Label::ALWAYS) => advice.ordered = Some(cell),
                label if label.is(Label::NEVER) || label.is(Label::LOST) => {
                    advice.shunned.push(cell)
                }
                label if label.is(Label::WON) && plies <= quickest => {
                    (advice.winning, quickest) = (Some(cell), plies);
                }
                _ => {
                    advice.best =
                        advice.best.max(known.score().map(|score| (score.before_move(), cell)))
                }
            }
        }
        advice
    }

    /// Keeps the first move of each line of a search, with its score, unless more is known already.
    pub fn learn_moves(&mut self, position: &Position, lines: &[SearchInfo]) -> Result<()> {
        for line in lines.iter().filter(|line| line.depth > 0) {
            let mut after = position.clone();
            after.play(line.pv[0])?;
            self.learn(&after, Appraisal::searched(line.score.after_move(), line.depth - 1))?;
        }
        Ok(())
    }

    /// The same, with the way there and the position's own score. With moves `excluded`, only a win tells that.
    pub fn learn_search(
        &mut self,
        game: &Game,
        lines: &[SearchInfo],
        excluded: bool,
    ) -> Result<()> {
        let position = game.position();
        self.learn_path(game)?;
        self.learn_moves(position, lines)?;
        let best =
            lines.first().filter(|best| best.depth > 0 && (!excluded || best.score.is_win()));
        let found = best.map(|best| Appraisal::searched(best.score, best.depth));
        self.learn(position, found.unwrap_or(Appraisal::UNDECIDED))
    }

    /// Adds the positions on the way to a game's last one, so that a reader can get there.
    pub fn learn_path(&mut self, game: &Game) -> Result<()> {
        let mut game = game.clone();
        while game.len() > 0 {
            self.learn(game.position(), Appraisal::UNDECIDED)?;
            let Some(_) = game.undo() else { break };
        }
        Ok(())
    }

    fn learn(&mut self, position: &Position, found: Appraisal) -> Result<()> {
        self.update(Key::of(position)?, |entry| {
            // Our own proof overrules another's that says the opposite.
            let refutes = found.is_proof() && (found.value > 0) != (entry.appraisal.value > 0);
            entry.appraisal = match refutes {
                true => entry.appraisal.replaced_by(found),
                false => entry.appraisal.merged(found),
            };
        })
    }
}
