//! Iterative deepening with aspiration windows, and the decision to stop between iterations.

use std::cmp::Reverse;

use super::pace::Pace;
use super::params::WHOLE;
use super::quiet_attack::swing_of;
use super::score::{INFINITE, is_loss, is_proven, is_win, plies_to_end, win_in};
use super::shorten::Shortener;
use super::worker::Worker;
use super::{PLY, Score, SearchInfo};
use crate::board::{Square, SquareSet};

const MAX_DEPTH: u32 = 120;
/// Iterations spent after a proof, on a quicker win or a longer resistance.
const ITERATIONS_AFTER_WIN: u32 = 3;
const ITERATIONS_AFTER_LOSS: u32 = 6;
/// The same for analysis, where a quiet first move may need a depth well beyond the proof's length.
const ITERATIONS_PER_PLY_OF_PROOF: u32 = 3;
/// A proof of so few plies cannot be bettered.
const SHORTEST_PROOF: i32 = 3;
/// Shallower scores swing too much for an aspiration window.
const ASPIRATION_DEPTH: i32 = 4 * PLY;
const FULL_WINDOW: i32 = 2 * INFINITE;

/// A move with no alternative gets the time divided by this.
const FORCED_MOVE_DIVISOR: u32 = 16;

/// A searcher at its root. Behind this trait, deepening is compiled once for all rules.
pub trait RootSearch<'a> {
    fn worker(&mut self) -> &mut Worker<'a>;

    fn hash(&self) -> u64;

    /// Where the side to move makes five.
    fn fives(&self) -> SquareSet;

    /// How many moves there are to choose from.
    fn choices(&self) -> usize;

    /// A win by fours that beats `alpha`: its first move and its score.
    fn root_vcf_win(&mut self, alpha: i32) -> Option<(Square, i32)>;

    fn search_root(&mut self, alpha: i32, beta: i32, depth: i32) -> i32;
}

/// The best lines, best first. There are none only if every empty cell is forbidden or banned.
pub fn deepen(root: &mut dyn RootSearch) -> Vec<SearchInfo> {
    let limits = root.worker().job.limits;
    let last_depth = limits.depth.unwrap_or(MAX_DEPTH).clamp(1, MAX_DEPTH);
    // Under a node or depth limit, an early answer would only make the result depend on the machine.
    let forced = !limits.counts_work() && root.choices() <= 1;
    let mut lines: Vec<SearchInfo> = Vec::new();
    let (mut proven_for, mut stable_for) = (0, 0);
    let mut shortener = Shortener::for_main_thread(root.worker());

    for depth in 1..=last_depth {
        root.worker().iteration = depth;
        let before = lines.first().map(|line| (line.pv[0], line.score.0));
        lines = iterate(root, lines);
        if root.worker().stopped || lines.is_empty() {
            break;
        }
        // The first iterations after a win shorten it more cheaply than the mate search could.
        let is_fresh_win =
            proven_for < ITERATIONS_AFTER_WIN && lines.iter().all(|line| line.score.is_win());
        let are_shortest = !is_fresh_win
            && shortener
                .as_mut()
                .is_some_and(|shortener| shortener.take_turn(root.worker(), &mut lines));
        report(root.worker(), &mut lines);

        let score = lines[0].score.0;
        let all = |test: fn(i32) -> bool| lines.iter().all(|line| test(line.score.0));
        proven_for = if all(is_proven) { proven_for + 1 } else { 0 };
        let is_stable = before.is_some_and(|(cell, _)| cell == lines[0].pv[0]);
        stable_for = if is_stable { stable_for + 1 } else { 0 };
        let patience = match root.worker().job.root_moves.shortens_wins {
            true => ITERATIONS_PER_PLY_OF_PROOF * plies_to_end(score) as u32,
            false if all(is_win) => ITERATIONS_AFTER_WIN,
            false => ITERATIONS_AFTER_LOSS,
        };
        let pace = Pace {
            stable_for,
            fall: before.map_or(0, |(_, score)| score) - score,
            other_moves_share: root.worker().other_moves_share(Square::from_cell(lines[0].pv[0])),
            outlook: root.worker().stack[0].outlook,
        };
        if proven_for > patience
            || proven_for > 0 && are_shortest
            || root.worker().stopped
            || all(|score| plies_to_end(score) <= SHORTEST_PROOF)
            || is_past_soft_limit(root.worker(), forced, pace)
        {
            break;
        }
    }
    if let Some(shortener) = &mut shortener
        && proven_for > 0
        && shortener.finish(root.worker(), &mut lines)
    {
        report(root.worker(), &mut lines);
    }
    root.worker().publish_nodes();
    lines
}

/// Multi-PV: each line is the best among the moves that no line before it took. If the search is
/// stopped, the `earlier` lines fill the places that it did not reach.
fn iterate(root: &mut dyn RootSearch, mut earlier: Vec<SearchInfo>) -> Vec<SearchInfo> {
    let wanted = root.worker().job.root_moves;
    root.worker().excluded_at_root = wanted.banned.iter().copied().map(Square::from_cell).collect();
    let (mut lines, mut finished): (Vec<SearchInfo>, usize) = (Vec::new(), 0);
    while lines.len() < wanted.lines && !root.worker().stopped {
        root.worker().best = earlier.first().cloned().unwrap_or_default();
        search_line(root);
        let worker = root.worker();
        let Some(&cell) = worker.best.pv.first() else { break };
        // A line that was stopped before it had a score is used only if there is no other.
        if worker.best.depth == 0 && !lines.is_empty() {
            break;
        }
        for taken in wanted.twins(worker.job.position, cell).into_iter().chain([cell]) {
            worker.excluded_at_root.insert(Square::from_cell(taken));
            earlier.retain(|line| line.pv[0] != taken);
        }
        if !worker.stopped {
            finished += 1;
        }
        let rest_are_lost = !worker.stopped && is_loss(worker.best.score.0);
        lines.push(std::mem::take(&mut worker.best));
        if wanted.until_lost && rest_are_lost {
            break;
        }
    }
    if root.worker().stopped {
        lines.extend(earlier);
        lines.truncate(wanted.lines);
        // This depth has shown that no other move beats its finished lines.
        if let Some(ceiling) = lines[..finished].iter().map(|line| line.score).min() {
            let unproven = lines[finished..].iter_mut().filter(|line| !line.score.is_win());
            unproven.for_each(|line| line.score = line.score.min(ceiling));
        }
    }
    lines.sort_by_key(|line| Reverse(line.score));
    lines
}

/// Deepens the worker's best line to the current iteration.
fn search_line(root: &mut dyn RootSearch) {
    let fives = root.fives();
    let worker = root.worker();
    worker.stack.clear(1);
    if let Some(five) = (fives - worker.excluded_at_root).iter().next() {
        worker.adopt_line(five, win_in(1));
        worker.best.depth = worker.iteration;
        return;
    }
    if worker.best.pv.is_empty() {
        recall_win(root);
    }
    let best = &root.worker().best;
    let score_before = (!best.pv.is_empty()).then_some(best.score);
    aspire(root);
    let worker = root.worker();
    if !worker.stopped {
        worker.best.depth = worker.iteration;
    } else if is_loss(worker.best.score.0) {
        // Only a whole iteration proves a loss.
        let static_value = worker.stack[0].value.map_or(0, |value| value.adjusted);
        worker.best.score = score_before.unwrap_or(Score(static_value));
    }
}

/// A win that an earlier turn announced is taken from the table, so that it is not lost if this
/// turn has too little time to find it again.
fn recall_win(root: &mut dyn RootSearch) {
    let (excluded, table) = (root.worker().excluded_at_root, root.worker().job.table);
    let is_open = |&(square, _): &(Square, i32)| !excluded.contains(square);
    let stored =
        table.probe(root.hash(), 0).filter(|entry| entry.is_proof() && is_win(entry.score));
    let stored = stored.map(|entry| (entry.best, entry.score)).filter(is_open);
    let by_fours = root.root_vcf_win(stored.map_or(0, |(_, score)| score));
    if let Some((square, score)) = by_fours.filter(is_open).or(stored) {
        root.worker().adopt_line(square, score);
        root.worker().best.depth = 1;
    }
}

fn aspire(root: &mut dyn RootSearch) {
    let worker = root.worker();
    let (guess, depth) = (worker.best.score.0, worker.iteration as i32 * PLY);
    let is_steady = depth >= ASPIRATION_DEPTH && !is_loss(guess);
    let swing = if worker.job.root_moves.seeks_cheap_proof { swing_of(guess) } else { 0 };
    let mut width = if is_steady { worker.job.params.aspiration + swing } else { FULL_WINDOW };
    if is_win(guess) {
        // The win in hand stays unless a quicker one turns up.
        root.search_root(guess, INFINITE, depth);
        return;
    }
    let (mut alpha, mut beta) = (guess - width, guess + width);
    loop {
        (alpha, beta) = (alpha.max(-INFINITE), beta.min(INFINITE));
        let score = root.search_root(alpha, beta, depth);
        if root.worker().stopped || alpha < score && score < beta || is_win(score) {
            return;
        }
        width = if is_loss(score) { FULL_WINDOW } else { width + width / 2 };
        if score <= alpha {
            alpha = score - width;
        } else {
            beta = score + width;
        }
    }
}

fn report(worker: &mut Worker, lines: &mut [SearchInfo]) {
    let spent = (worker.publish_nodes(), worker.job.stopwatch.elapsed());
    lines.iter_mut().for_each(|line| (line.nodes, line.time) = spent);
    if let Some(listener) = &mut worker.listener {
        listener.progress(lines);
    }
}

/// Whether the main thread should stop and save its time. Without a match clock, it does so only
/// for a forced move.
fn is_past_soft_limit(worker: &Worker, forced: bool, pace: Pace) -> bool {
    let Some(budget) = worker.shared.budget.filter(|_| worker.listener.is_some()) else {
        return false;
    };
    let limit = match (forced, budget.soft) {
        (true, _) => budget.usual() / FORCED_MOVE_DIVISOR,
        (false, Some(soft)) => soft / WHOLE as u32 * pace.stretch(worker.job.params),
        (false, None) => budget.hard,
    };
    worker.elapsed() >= limit
}
