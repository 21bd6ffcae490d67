//! Keeps what a search has found, and says where that contradicts a label.

use anyhow::Result;

use super::appraisal::Appraisal;
use super::key::{Key, children};
use super::label::Label;
use super::note::{Contradiction, Note, move_order};
use super::positions::Database;
use crate::engine::{Score, SearchInfo};
use crate::game::{Cell, Game, Position};

/// A note, if `score` speaks against the label that `position` has.
fn check(position: &Position, known: Appraisal, score: Score) -> Option<Contradiction> {
    let (rule, label) = (position.rule, known.label);
    known.is_contradicted_by(score, rule).then(|| Contradiction {
        moves: move_order(position),
        rule,
        label,
        score,
        is_replaced: false,
    })
}

impl Database {
    /// A note if a search's `score` speaks against the label of the game's position, or against one
    /// that gives the side to move a winning move there.
    pub fn contradiction(&self, game: &Game, score: Score) -> Option<Note> {
        let position = game.position();
        let own = || check(position, self.appraisal(&Key::of(position).ok()?)?, score);
        own().or_else(|| self.contradicted_win(position, score)).map(Note::Contradicted)
    }

    /// A move that is labelled won, although the position's `score` says that no move is that good.
    fn contradicted_win(&self, position: &Position, score: Score) -> Option<Contradiction> {
        children(position).find_map(|(cell, child)| {
            let known = self.appraisal(&child.key).filter(|known| known.label == Label::Won)?;
            check(&position.after(cell), known, score.after_move())
        })
    }

    /// A note if the `score` of one move, for the mover, speaks against that move's label.
    pub fn move_contradiction(
        &self,
        position: &Position,
        cell: Cell,
        score: Score,
    ) -> Option<Note> {
        let after = position.after(cell);
        let known = self.appraisal(&Key::of(&after).ok()?)?;
        check(&after, known, score.after_move()).map(Note::Contradicted)
    }

    /// A note for the position, and for each of its moves, whose own value speaks against its label.
    pub fn stored_contradictions(&self, position: &Position) -> Vec<Note> {
        let mut keys = std::collections::BTreeSet::new();
        let distinct = children(position).filter(|(_, child)| keys.insert(child.key.clone()));
        let later = distinct.map(|(cell, _)| position.after(cell));
        let note = |position: Position| {
            let known = self.appraisal(&Key::of(&position).ok()?)?;
            check(&position, known, known.score(position.rule)?).map(Note::Contradicted)
        };
        [position.clone()].into_iter().chain(later).filter_map(note).collect()
    }

    /// Keeps the score of the first move of each line of a search, and the position's own, with the
    /// positions on the way there. With moves `excluded`, only a win tells the position's score.
    pub fn learn_search(
        &mut self,
        game: &Game,
        lines: &[SearchInfo],
        excluded: bool,
    ) -> Result<Vec<Note>> {
        let position = game.position();
        self.learn_path(game)?;
        self.update(Key::of(position)?, |_| ())?;
        let mut found = self.learn_moves(position, lines)?;
        let best =
            lines.first().filter(|best| best.depth > 0 && (!excluded || best.score.is_win()));
        if let Some(best) = best {
            found.extend(self.learn(position, best.score, best.depth, Appraisal::merged)?);
            let is_new = |one: &Contradiction| found.iter().all(|told| told.label != one.label);
            found.extend(self.contradicted_win(position, best.score).filter(is_new));
        }
        Ok(found.into_iter().map(Note::Contradicted).collect())
    }

    /// Adds the positions on the way to a game's last one, so that a reader can get there.
    pub fn learn_path(&mut self, game: &Game) -> Result<()> {
        let mut game = game.clone();
        while game.len() > 0 {
            self.update(Key::of(game.position())?, |_| ())?;
            let Some(_) = game.undo() else { break };
        }
        Ok(())
    }

    pub(super) fn learn_moves(
        &mut self,
        position: &Position,
        lines: &[SearchInfo],
    ) -> Result<Vec<Contradiction>> {
        let mut found = Vec::new();
        for line in lines.iter().filter(|line| line.depth > 0) {
            let (after, score) = (position.after(line.pv[0]), line.score.after_move());
            found.extend(self.learn(&after, score, line.depth - 1, Appraisal::merged)?);
        }
        Ok(found)
    }

    /// `join` makes one appraisal of the known one and the search's.
    pub(super) fn learn(
        &mut self,
        position: &Position,
        score: Score,
        depth: u32,
        join: fn(Appraisal, Appraisal) -> Appraisal,
    ) -> Result<Option<Contradiction>> {
        let (key, found) = (Key::of(position)?, Appraisal::searched(score, depth, position.rule));
        let known = self.appraisal(&key).unwrap_or(Appraisal::UNDECIDED);
        // Our own proof overrules another's that says the opposite, however short that is.
        let refutes = found.is_proof() && (found.value.0 > 0) != (known.value.0 > 0);
        let kept = if refutes { known.replaced_by(found) } else { join(known, found) };
        self.update(key, |entry| entry.appraisal = kept)?;
        let (label, is_replaced) = (known.label, known.has_other_label_than(kept));
        let (moves, rule) = (move_order(position), position.rule);
        let replaced =
            is_replaced.then_some(Contradiction { moves, rule, label, score, is_replaced });
        Ok(replaced.or_else(|| check(position, known, score)))
    }
}
