//! Makes the lengths of proven lines exact, for analysis.
//!
//! The [mate search](super::mate_search) takes turns with the iterations of the main search, and gets
//! all the time that is left once those have proved every line.

use std::cmp::Reverse;

use super::mate_search::{CountNode, FullWidth, Mate, MateSearch};
use super::score::{loss_in, win_in};
use super::threads::Job;
use super::worker::Worker;
use super::{Score, SearchInfo};
use crate::board::{Square, with_rules};

/// While the main search goes on, the mate search gets one node for this many of its nodes.
const MAIN_NODES_PER_NODE: u64 = 3;
/// It gets this many more, which settle most wins of up to seven plies in its first turn.
const HEAD_START_NODES: u64 = 20_000;
/// On an open board, a win of this length takes seconds to rule out, and a longer one many minutes.
const MOST_PLIES: u32 = 11;

pub struct Shortener<'a> {
    job: &'a Job<'a>,
    /// It is made when the first line is proven.
    search: Option<Box<dyn MateSearch + 'a>>,
    nodes: u64,
}

impl<'a> Shortener<'a> {
    /// `None` on a helper thread, and for a search that only wants a move.
    pub fn for_main_thread(worker: &Worker<'a>) -> Option<Shortener<'a>> {
        let is_wanted = worker.job.root_moves.shortens_wins && worker.listener.is_some();
        is_wanted.then_some(Shortener { job: worker.job, search: None, nodes: 0 })
    }

    /// Spends its share of the nodes so far. Returns whether every proven line is now as short as can be.
    pub fn take_turn(&mut self, worker: &mut Worker, lines: &mut Vec<SearchInfo>) -> bool {
        let main_nodes = worker.nodes() - self.nodes;
        let is_within_reach = |line: &SearchInfo| line.score.plies_to_end() <= Some(MOST_PLIES + 2);
        self.run(worker, lines, HEAD_START_NODES + main_nodes / MAIN_NODES_PER_NODE)
            && lines.iter().all(is_within_reach)
    }

    /// Goes on until every line is exact, or a limit is reached. Returns whether a line has changed.
    pub fn finish(&mut self, worker: &mut Worker, lines: &mut Vec<SearchInfo>) -> bool {
        let before = lines.clone();
        self.run(worker, lines, u64::MAX);
        *lines != before
    }

    /// Returns whether it came to its end within `most_nodes`, which counts its earlier turns too.
    fn run(&mut self, worker: &mut Worker, lines: &mut Vec<SearchInfo>, most_nodes: u64) -> bool {
        if !lines.iter().any(|line| line.score.is_proven()) {
            return true;
        }
        let job = self.job;
        let search = self.search.get_or_insert_with(|| {
            with_rules!(job.position.rule, R => Box::new(FullWidth::<R>::new(job.position, job.evaluator)))
        });
        let nodes = &mut self.nodes;
        let mut count = || {
            (*nodes < most_nodes && !worker.stopped).then(|| {
                *nodes += 1;
                worker.count_node();
            })
        };
        let (shown, mut candidates) = (lines.len(), candidates(&mut **search, job, lines));
        let most_plies = job.limits.depth.unwrap_or(MOST_PLIES).min(MOST_PLIES) as i32;
        let has_ended =
            shorten(&mut **search, &mut candidates, shown, most_plies, &mut count).is_some();
        candidates.truncate(shown);
        *lines = candidates;
        has_ended
    }
}

/// The lines, and then every other move that could take the place of one.
fn candidates(search: &mut dyn MateSearch, job: &Job, lines: &[SearchInfo]) -> Vec<SearchInfo> {
    let Some(last) = lines.last() else { return Vec::new() };
    let alike = |cell| job.root_moves.twins(job.position, cell).into_iter().chain([cell]);
    let mut taken = job.root_moves.banned.clone();
    taken.extend(lines.iter().flat_map(|line| alike(line.pv[0])));
    // No other move beats the last line. Unless that is lost, they only count once they are found to win.
    let score = if last.score.is_loss() { last.score } else { Score(loss_in(0)) };
    let mut candidates = lines.to_vec();
    for cell in search.root_moves().iter().map(|square| square.cell()) {
        if !taken.contains(&cell) {
            taken.extend(alike(cell));
            candidates.push(SearchInfo { score, pv: vec![cell], ..last.clone() });
        }
    }
    candidates
}

/// Tries each length in turn, up to `most_plies`, until the first `shown` candidates are exact.
/// `None` if it is stopped, but what it has found is kept.
fn shorten(
    search: &mut dyn MateSearch,
    candidates: &mut [SearchInfo],
    shown: usize,
    most_plies: i32,
    count: CountNode,
) -> Option<()> {
    for plies in 1..=most_plies {
        match plies % 2 {
            1 => find_wins(search, candidates, shown, plies, count)?,
            _ => find_losses(search, candidates, shown, plies, count)?,
        }
    }
    Some(())
}

/// Looks for moves that win in `plies`, until none of the first `shown` takes longer to win.
fn find_wins(
    search: &mut dyn MateSearch,
    candidates: &mut [SearchInfo],
    shown: usize,
    plies: i32,
    count: CountNode,
) -> Option<()> {
    let win = Score(win_in(plies));
    for index in 0..candidates.len() {
        if !candidates[..shown].iter().any(|line| line.score.is_win() && line.score < win) {
            break;
        } else if candidates[index].score < win {
            // A move that wins goes toward the front, so the later ones keep their places.
            settle_move(search, candidates, index, plies, count)?;
        }
    }
    Some(())
}

/// Finds the lost moves among the first `shown` that lose in `plies`. Each gives its place to another.
fn find_losses(
    search: &mut dyn MateSearch,
    candidates: &mut [SearchInfo],
    shown: usize,
    plies: i32,
    count: CountNode,
) -> Option<()> {
    let (loss, mut index) = (Score(loss_in(plies)), 0);
    while index < shown {
        let may_be_shorter = candidates[index].score.is_loss() && candidates[index].score > loss;
        if !may_be_shorter || !settle_move(search, candidates, index, plies, count)? {
            index += 1;
        }
    }
    Some(())
}

/// If the move at `index` ends the game within `plies`, it gets its exact score, and its place by that.
fn settle_move(
    search: &mut dyn MateSearch,
    candidates: &mut [SearchInfo],
    index: usize,
    plies: i32,
    count: CountNode,
) -> Option<bool> {
    let candidate = &mut candidates[index];
    let Some(Mate { plies, line }) =
        search.mate(Square::from_cell(candidate.pv[0]), plies, count)?
    else {
        return Some(false);
    };
    candidate.score = Score(if plies % 2 == 1 { win_in(plies) } else { loss_in(plies) });
    candidate.pv = line.iter().map(|square| square.cell()).collect();
    candidates.sort_by_key(|line| Reverse(line.score));
    Some(true)
}
