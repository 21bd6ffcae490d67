//! Chooses a move: the database's if a short search finds nothing against it, and otherwise the
//! search's. The file may be anybody's, so what the search proves always comes first.

use anyhow::Result;

use super::brain::Brain;
use super::stones::{Stones, point_of};
use crate::database::{Advice, rule_number};
use crate::engine::{RootMoves, Score};
use crate::game::{Cell, Position};

/// A move waits for the file for at most its time divided by this.
const WAIT_DIVISOR: u32 = 4;
/// For the short searches that check the database's advice.
const CHECK_NODES: u64 = 5000;

impl Brain<'_> {
    /// Makes a move, and returns it as the reply.
    pub fn play(&mut self, stones: Stones) -> Result<String> {
        let cell = self.choose_move(&stones)?;
        self.commit(stones, point_of(cell))
    }

    fn choose_move(&mut self, stones: &Stones) -> Result<Cell> {
        let position = stones.position(self.settings.rule())?;
        if let Some(advice) = self.advice(&position) {
            let own = self.short_search(stones, &position, RootMoves::BEST_MOVE);
            if let Some(cell) = self.book_move(stones, &position, &advice, own) {
                self.say(&format!("{} is from the database", self.link.output.names(&[cell])));
                return Ok(cell);
            }
            if !own.is_win()
                && let Some(cell) = self.best_move_except(stones, advice.avoided)
            {
                return Ok(cell);
            }
        }
        Ok(self.search(stones, RootMoves::BEST_MOVE)?.pv[0])
    }

    fn advice(&mut self, position: &Position) -> Option<Advice> {
        rule_number(position.rule).ok()?;
        let budget = self.limits().budget(position.empty_cells().count());
        self.wait_for_book(budget.map(|budget| budget.usual() / WAIT_DIVISOR)).then_some(())?;
        let banned = Vec::from_iter(self.banned.iter().copied());
        Some(self.book.database()?.advice(position, &banned)).filter(|advice| !advice.is_empty())
    }

    /// The database's move, if it passes the checks. `own` is the position's score by a short search.
    fn book_move(
        &mut self,
        stones: &Stones,
        position: &Position,
        advice: &Advice,
        own: Score,
    ) -> Option<Cell> {
        if advice.always.is_some() && own != Score::FIVE {
            return advice.always;
        }
        let cell = advice.winning.or_else(|| advice.good_move(own)).filter(|_| !own.is_win())?;
        let score =
            self.short_search(stones, position, RootMoves::BEST_MOVE.among(position, &[cell]));
        let note = self.book.database()?.move_contradiction(position, cell, score);
        self.say_notes(note);
        (!score.is_loss()).then_some(cell)
    }

    /// `None` if nothing is `avoided`, or if all the other moves lose.
    fn best_move_except(&mut self, stones: &Stones, avoided: Vec<Cell>) -> Option<Cell> {
        if avoided.is_empty() {
            return None;
        }
        // An avoided move may still save the game, so a loss without those must not be announced.
        self.link.hides_losses = true;
        let best = self.search(stones, RootMoves::BEST_MOVE.excluding(avoided));
        self.link.hides_losses = false;
        best.ok().filter(|best| !best.score.is_loss()).map(|best| best.pv[0])
    }

    fn short_search(
        &mut self,
        stones: &Stones,
        position: &Position,
        root_moves: RootMoves,
    ) -> Score {
        let mut limits = self.prepare(stones).with_nodes(CHECK_NODES);
        limits.turn = limits.turn.map(|turn| turn / 2);
        let lines = self.engine.lines_or_fall_back(position, limits, &root_moves, &mut ());
        lines.first().map_or_else(Score::default, |line| line.score)
    }
}
