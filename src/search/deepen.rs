//! Iterative deepening with aspiration windows, and the decision to stop between iterations.

use std::cmp::Reverse;

use super::PLY;
use super::node::Request;
use super::score::{INFINITE, is_loss, is_proven, is_win, plies_to_end, win_in};
use super::searcher::Searcher;
use super::threads::Report;
use crate::board::{Rules, Square, Threat};
use crate::simd::Simd;
use crate::tactics::answers_to_four;

const MAX_DEPTH: u32 = 120;
/// Iterations spent after a proof, on a quicker win or a longer resistance.
const ITERATIONS_AFTER_WIN: u32 = 3;
const ITERATIONS_AFTER_LOSS: u32 = 6;

impl<R: Rules, S: Simd> Searcher<'_, R, S> {
    /// The best lines, best first. There are none only if every empty cell is forbidden or banned.
    pub fn deepen(mut self) -> Vec<Report> {
        let last_depth = self.job.limits.depth.unwrap_or(MAX_DEPTH).clamp(1, MAX_DEPTH);
        let choices =
            if self.must_block() { answers_to_four(&self.board) } else { self.board.candidates() };
        // Under a node or depth limit, haste would only make the result depend on the machine.
        let forced = choices.len() <= 1 && !self.job.limits.counts_work();
        let mut lines: Vec<Report> = Vec::new();
        let (mut proven_for, mut stable_for) = (0, 0);

        for depth in 1..=last_depth {
            self.iteration = depth;
            let before = lines.first().map(|line| (line.pv[0], line.score.0));
            lines = self.iterate(lines);
            if self.stopped || lines.is_empty() {
                break;
            }
            self.report(&mut lines);

            let score = lines[0].score.0;
            let all = |test: fn(i32) -> bool| lines.iter().all(|line| test(line.score.0));
            proven_for = if all(is_proven) { proven_for + 1 } else { 0 };
            let is_stable = before.is_some_and(|(cell, _)| cell == lines[0].pv[0]);
            stable_for = if is_stable { stable_for + 1 } else { 0 };
            let patience = if all(is_win) { ITERATIONS_AFTER_WIN } else { ITERATIONS_AFTER_LOSS };
            let fall = before.map_or(0, |(_, score)| score) - score;
            if proven_for > patience
                || all(|score| plies_to_end(score) <= 3)
                || self.is_late(forced, stable_for, fall)
            {
                break;
            }
        }
        self.publish_nodes();
        lines
    }

    fn must_block(&self) -> bool {
        self.board.threats(!self.board.to_move()).has(Threat::Five)
    }

    /// Each line is the best among the moves that no line before it took. If the search is
    /// stopped, the `earlier` lines fill the places that it did not reach.
    fn iterate(&mut self, mut earlier: Vec<Report>) -> Vec<Report> {
        let focus = self.job.focus;
        self.closed = focus.banned.iter().copied().map(Square::from_cell).collect();
        let (mut lines, mut finished): (Vec<Report>, usize) = (Vec::new(), 0);
        while lines.len() < focus.lines && !self.stopped {
            self.best = earlier.first().cloned().unwrap_or_default();
            self.search_line();
            let Some(&cell) = self.best.pv.first() else { break };
            // A move that was stopped before it had a score is only better than none.
            if self.best.depth == 0 && !lines.is_empty() {
                break;
            }
            self.closed.insert(Square::from_cell(cell));
            earlier.retain(|line| line.pv[0] != cell);
            if !self.stopped {
                finished += 1;
            }
            let rest_are_lost = !self.stopped && is_loss(self.best.score.0);
            lines.push(std::mem::take(&mut self.best));
            if focus.until_lost && rest_are_lost {
                break;
            }
        }
        if self.stopped {
            lines.extend(earlier);
            lines.truncate(focus.lines);
            // This depth has shown that no other move beats its finished lines.
            if let Some(ceiling) = lines[..finished].iter().map(|line| line.score).min() {
                let unproven = lines[finished..].iter_mut().filter(|line| !line.score.is_win());
                unproven.for_each(|line| line.score = line.score.min(ceiling));
            }
        }
        lines.sort_by_key(|line| Reverse(line.score));
        lines
    }

    /// Deepens `best` to the current iteration.
    fn search_line(&mut self) {
        self.clear_frame(1);
        let fives = self.board.squares(self.board.to_move(), Threat::Five) - self.closed;
        if let Some(five) = fives.iter().next() {
            self.adopt_line(five, win_in(1));
            self.best.depth = self.iteration;
            return;
        }
        if self.best.pv.is_empty() {
            self.recall_win();
        }
        let score_before = self.best.score;
        self.aspire(self.iteration as i32 * PLY);
        if !self.stopped {
            self.best.depth = self.iteration;
        } else if is_loss(self.best.score.0) {
            // Only a whole iteration proves a loss.
            self.best.score = score_before;
        }
    }

    /// A win that an earlier turn announced must not depend on this turn's time to find it again.
    fn recall_win(&mut self) {
        let closed = self.closed;
        let is_open = |&(square, _): &(Square, i32)| !closed.contains(square);
        let stored = self
            .job
            .table
            .probe(self.board.hash(), 0)
            .filter(|entry| entry.is_proof() && is_win(entry.score));
        let stored = stored.map(|entry| (entry.best, entry.score)).filter(is_open);
        let to_beat = stored.map_or(0, |(_, score)| score);
        let has_four =
            self.must_block() || self.board.threats(self.board.to_move()).has(Threat::Five);
        let by_fours = if has_four { None } else { self.win_by_fours(to_beat, true) };
        if let Some((square, score)) = by_fours.filter(is_open).or(stored) {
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

    fn report(&mut self, lines: &mut [Report]) {
        let spent = (self.publish_nodes(), self.job.limits.started.elapsed());
        lines.iter_mut().for_each(|line| (line.nodes, line.time) = spent);
        if let Some(watcher) = &mut self.watcher {
            watcher.progress(lines);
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
