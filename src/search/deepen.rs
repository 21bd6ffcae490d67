//! Iterative deepening with aspiration windows, and the decision to stop between iterations.

use super::node::Request;
use super::score::{INFINITE, is_loss, is_proven, is_win, plies_to_end, win_in};
use super::searcher::Searcher;
use super::threads::Report;
use super::{PLY, Score};
use crate::board::{Rules, Threat};
use crate::simd::Simd;
use crate::tactics::answers_to_four;

const MAX_DEPTH: u32 = 120;
/// Iterations spent after a proof, on a quicker win or a longer resistance.
const ITERATIONS_AFTER_WIN: u32 = 3;
const ITERATIONS_AFTER_LOSS: u32 = 6;

impl<R: Rules, S: Simd> Searcher<'_, R, S> {
    /// The line is empty only if every empty cell is forbidden.
    pub fn deepen(mut self) -> Report {
        let colour = self.board.to_move();
        if let Some(five) = self.board.squares(colour, Threat::Five).iter().next() {
            self.best =
                Report { depth: 1, score: Score(win_in(1)), pv: vec![five.cell()], ..self.best };
            self.report();
            return self.best;
        }
        let must_block = self.board.threats(!colour).has(Threat::Five);
        let choices =
            if must_block { answers_to_four(&self.board) } else { self.board.candidates() };
        // Under a node or depth limit, haste would only make the result depend on the machine.
        let forced = choices.len() <= 1
            && self.job.limits.nodes.is_none()
            && self.job.limits.depth.is_none();
        self.recall_win(must_block);
        let (mut proven_for, mut stable_for) = (0, 0);

        for depth in 1..=self.job.limits.depth.unwrap_or(MAX_DEPTH).clamp(1, MAX_DEPTH) {
            self.iteration = depth;
            let (move_before, score_before) = (self.best.pv.first().copied(), self.best.score.0);
            self.aspire(depth as i32 * PLY);
            if self.stopped || self.best.pv.is_empty() {
                // Only a whole iteration proves a loss.
                if is_loss(self.best.score.0) {
                    self.best.score = Score(score_before);
                }
                break;
            }
            self.best.depth = depth;
            self.report();

            let score = self.best.score.0;
            proven_for = if is_proven(score) { proven_for + 1 } else { 0 };
            stable_for =
                if self.best.pv.first().copied() == move_before { stable_for + 1 } else { 0 };
            let patience = if is_win(score) { ITERATIONS_AFTER_WIN } else { ITERATIONS_AFTER_LOSS };
            if proven_for > patience
                || plies_to_end(score) <= 3
                || self.is_late(forced, stable_for, score_before - score)
            {
                break;
            }
        }
        self.publish_nodes();
        self.best
    }

    /// A win that an earlier turn announced must not depend on this turn's time to find it again.
    fn recall_win(&mut self, must_block: bool) {
        let stored = self
            .job
            .table
            .probe(self.board.hash(), 0)
            .filter(|entry| entry.is_proof() && is_win(entry.score));
        let stored = stored.map(|entry| (entry.best, entry.score));
        let to_beat = stored.map_or(0, |(_, score)| score);
        let by_fours = if must_block { None } else { self.win_by_fours(to_beat, true) };
        if let Some((square, score)) = by_fours.or(stored) {
            self.adopt_line(square, score);
            self.best.depth = 1;
        }
    }

    fn aspire(&mut self, depth: i32) {
        let guess = self.best.score.0;
        if is_win(guess) {
            // The win in hand stays unless a quicker one turns up.
            self.search(Request::new(guess, INFINITE, depth, false));
            return;
        }
        let mut width =
            if depth < 4 * PLY || is_loss(guess) { 2 * INFINITE } else { self.params.aspiration };
        let (mut alpha, mut beta) = (guess - width, guess + width);
        loop {
            (alpha, beta) = (alpha.max(-INFINITE), beta.min(INFINITE));
            let score = self.search(Request::new(alpha, beta, depth, false));
            if self.stopped || alpha < score && score < beta || is_win(score) {
                return;
            }
            width = if is_loss(score) { 2 * INFINITE } else { width + width / 2 };
            if score <= alpha {
                alpha = score - width;
            } else {
                beta = score + width;
            }
        }
    }

    fn report(&mut self) {
        self.best.nodes = self.publish_nodes();
        self.best.time = self.job.limits.started.elapsed();
        if let Some(watcher) = &mut self.watcher {
            watcher.progress(&self.best);
        }
    }

    /// Whether the main thread should keep its time: the surer the move, the sooner.
    fn is_late(&self, forced: bool, stable_for: u32, fall: i32) -> bool {
        self.watcher.is_some()
            && self.shared.budget.is_some_and(|budget| {
                let percent = 140 - 10 * stable_for.min(7) + fall.clamp(0, 120) as u32 / 2;
                let limit = if forced {
                    budget.soft.min(budget.hard) / 16
                } else {
                    budget.soft / 100 * percent
                };
                self.job.limits.started.elapsed() >= limit
            })
    }
}
