//! One thread's state, and the bookkeeping around a node: moves, lines and when to stop.

use std::hint::select_unpredictable;
use std::sync::atomic::Ordering::Relaxed;

use super::history::{HISTORY_RANGE, History, Setting};
use super::memo::Memo;
use super::node::Request;
use super::picker::{Picker, square_of};
use super::threads::{Job, Report, Shared, Watcher};
use super::{PLY, Params, Score};
use crate::board::{Board, MAX_PLY, Rules, Square, SquareSet, Threat, Threats, filled};
use crate::eval::Stance;
use crate::eval::features::standoff;
use crate::eval::network::{Accumulator, MAX_CORRECTION};
use crate::simd::Simd;
use crate::tactics::Vcf;

/// Nodes between two looks at the clock. It starts lower, while each may fault a page of the table in.
const POLL_INTERVAL: u64 = 128;

#[derive(Clone, Copy)]
pub struct StaticValue {
    raw: i32,
    pub adjusted: i32,
}

#[derive(Clone)]
pub struct Frame {
    pub picker: Picker,
    pub killer: Square,
    /// `None` where the node was not evaluated.
    pub value: Option<StaticValue>,
    /// Current only where the node was evaluated.
    pub memo: Option<Memo>,
    /// What the network adds to the tables' value here or, until it is asked, a guess at that.
    pub correction: i32,
    /// The best line from this ply on.
    pv: [Square; MAX_PLY],
    pv_len: usize,
}

pub struct Searcher<'a, R, S> {
    pub job: &'a Job<'a>,
    pub shared: &'a Shared,
    pub params: Params,
    /// Only the main thread has one.
    pub watcher: Option<&'a mut dyn Watcher>,
    pub board: Board<'a, R, S>,
    network: Option<Accumulator<'a, R, S>>,
    pub history: &'a mut History,
    pub vcf: Vcf,
    pub frames: Box<[Frame; MAX_PLY + 1]>,
    /// The best root move so far, with its line.
    pub best: Report,
    /// Root moves that are banned, or taken by a better line.
    pub closed: SquareSet,
    pub iteration: u32,
    /// Once set, every score on the way back to the root is meaningless.
    pub stopped: bool,
    pub nodes: u64,
    nodes_published: u64,
    next_poll: u64,
}

impl<'a, R: Rules, S: Simd> Searcher<'a, R, S> {
    pub fn new(
        job: &'a Job,
        shared: &'a Shared,
        history: &'a mut History,
        watcher: Option<&'a mut dyn Watcher>,
        simd: S,
    ) -> Self {
        let frame = Frame {
            picker: Picker::new(),
            killer: Square::NONE,
            value: None,
            memo: None,
            correction: 0,
            pv: [Square::NONE; MAX_PLY],
            pv_len: 0,
        };
        Searcher {
            job,
            shared,
            params: job.params.clone(),
            watcher,
            board: Board::new(job.position, job.evaluator.tallies(), simd),
            network: job
                .evaluator
                .network()
                .map(|network| Accumulator::new(network, job.position, simd)),
            history,
            vcf: Vcf::new(),
            frames: filled(frame),
            best: Report::default(),
            closed: SquareSet::default(),
            iteration: 0,
            stopped: false,
            nodes: 0,
            nodes_published: 0,
            next_poll: 1,
        }
    }

    #[inline(always)]
    pub fn make(&mut self, square: Square) {
        self.board.make(square);
        self.nodes += 1;
        if self.nodes >= self.next_poll {
            self.poll();
        }
    }

    /// Adds this thread's nodes to the shared count, and returns that.
    pub fn publish_nodes(&mut self) -> u64 {
        let fresh = self.nodes - std::mem::replace(&mut self.nodes_published, self.nodes);
        self.shared.nodes.fetch_add(fresh, Relaxed) + fresh
    }

    #[cold]
    fn poll(&mut self) {
        let limits = &self.job.limits;
        let nodes_left = limits.nodes.unwrap_or(u64::MAX).saturating_sub(self.publish_nodes());
        self.next_poll = self.nodes + nodes_left.min(POLL_INTERVAL).min(self.nodes / 32 + 1);
        // Two plies see a win by fours for either side, and seldom need this many nodes.
        let may_hurry = self.iteration > 2 || self.nodes > 1500;
        let is_late =
            || self.shared.budget.is_some_and(|budget| limits.started.elapsed() >= budget.hard);
        let hurried = match &mut self.watcher {
            Some(watcher) => may_hurry && (is_late() || watcher.interrupted()),
            // On a shared core, helpers that ran on would keep the main thread from answering.
            None => is_late(),
        };
        self.stopped |= nodes_left == 0 || hurried || self.shared.stop.load(Relaxed);
    }

    #[inline(always)]
    pub fn clear_frame(&mut self, ply: usize) {
        let inherited = -self.correction_at(ply.wrapping_sub(1));
        let frame = &mut self.frames[ply];
        (frame.pv_len, frame.value, frame.correction) = (0, None, inherited);
    }

    #[inline(always)]
    fn correction_at(&self, ply: usize) -> i32 {
        self.frames.get(ply).map_or(0, |frame| frame.correction)
    }

    /// The network's correction to the `tables`' value. Most of it outlasts a move, so far outside
    /// the window a guess from the plies before will do.
    #[inline(always)]
    fn lazy_correction(&mut self, tables: i32, request: &Request) -> i32 {
        let (ply, params) = (self.board.ply(), &self.params);
        let guess = (params.grandparent_share * self.correction_at(ply.wrapping_sub(2))
            - params.parent_share * self.correction_at(ply.wrapping_sub(1)))
            / 128;
        let margin = params.network_margin + params.network_per_ply * request.depth.max(0) / PLY;
        let memo = &mut self.frames[ply].memo;
        *memo = self.job.table.recall(self.board.hash());
        if let Some(memo) = memo {
            memo.correction.into()
        } else if let Some(network) = &mut self.network
            && (request.alpha - margin..request.beta + margin).contains(&(tables + guess))
        {
            let correction = network.value(&self.board) as i16;
            self.job
                .table
                .note(self.board.hash(), memo.insert(Memo { correction, ..Memo::default() }));
            correction.into()
        } else {
            guess.clamp(-MAX_CORRECTION, MAX_CORRECTION)
        }
    }

    /// The evaluator's value, blended with the parent's and corrected by history.
    #[inline(always)]
    pub fn evaluate(&mut self, own: Threats, enemy: Threats, request: &Request) -> i32 {
        let tables = self.job.evaluator.value(&self.board, own, enemy);
        let correction = self.lazy_correction(tables, request);
        self.frames[self.board.ply()].correction = correction;
        let raw = tables + correction;
        let parent = self.value_before(1).map_or(raw, |parent| -parent.raw);
        let surplus = self.history.surplus(&self.params, self.setting());
        let adjusted = raw + (parent - raw) * self.params.value_blend / 128 + surplus;
        self.frames[self.board.ply()].value = Some(StaticValue { raw, adjusted });
        adjusted
    }

    #[inline(always)]
    pub fn value_before(&self, plies: usize) -> Option<StaticValue> {
        self.frames.get(self.board.ply().wrapping_sub(plies))?.value
    }

    #[inline(always)]
    pub fn setting(&self) -> Setting {
        let (board, colour) = (&self.board, self.board.to_move());
        Setting {
            colour,
            recent: [board.last_move(), board.own_last_move()],
            standoff: standoff(board.threats(colour), board.threats(!colour)),
        }
    }

    /// Makes `square`, then the line found below it, the best line at `ply`.
    pub fn extend_line(&mut self, ply: usize, square: Square) {
        if let [frame, next, ..] = &mut self.frames[ply..] {
            frame.pv[0] = square;
            frame.pv[1..=next.pv_len].copy_from_slice(&next.pv[..next.pv_len]);
            frame.pv_len = next.pv_len + 1;
        }
    }

    /// Takes `square` as the move to play.
    pub fn adopt_line(&mut self, square: Square, score: i32) {
        self.extend_line(0, square);
        let root = &self.frames[0];
        self.best.pv.clear();
        self.best.pv.extend(root.pv[..root.pv_len].iter().map(|square| square.cell()));
        self.best.score = Score(score);
    }

    #[inline(always)]
    pub fn attacks(&self, square: Square) -> bool {
        self.board.shape(square, self.board.to_move()).at_least(Threat::Three)
    }

    /// What the network adds to the tables' value, which replaces any guess at it.
    #[inline(always)]
    pub fn exact_correction(&mut self) -> i16 {
        if let Some(memo) = &self.frames[self.board.ply()].memo {
            return memo.correction;
        }
        let Some(network) = &mut self.network else { return 0 };
        let correction = network.value(&self.board) as i16;
        self.frames[self.board.ply()].correction = correction.into();
        correction
    }

    /// Scores `squares` into this ply's picker, less those that the tables put `gap` below the best.
    #[inline(always)]
    pub fn score_moves(&mut self, squares: &SquareSet, stance: Stance, gap: Option<i32>) {
        // Training never scores a forbidden move, so it must take no share from the others.
        let squares = &self.board.allowed(*squares);
        let board = &self.board;
        board.simd.run(
            #[inline(always)]
            || {
                // Two short loops overlap their lookups better than one long one.
                let tables = self.job.evaluator.move_scorer(board, stance);
                let picker = &mut self.frames[board.ply()].picker;
                picker.fill(
                    squares,
                    #[inline(always)]
                    |square| tables.score(square),
                );
                if let Some(gap) = gap {
                    picker.keep_within(board.simd, gap);
                }
                if let Some(network) = &mut self.network {
                    let scorer = network.move_scorer(board);
                    picker.correct(
                        #[inline(always)]
                        |keys| scorer.scores(keys.iter().map(|&key| square_of(key))),
                    );
                }
            },
        );
    }

    #[inline(always)]
    pub fn weigh_moves(&mut self) {
        let (board, colour) = (&self.board, self.board.to_move());
        let counter = *self.history.counter(colour, board.last_move());
        let Frame { picker, killer, .. } = &mut self.frames[board.ply()];
        let (killer, prospects, history) = (*killer, board.prospects(), &*self.history);
        let Params { killer_bonus, counter_bonus, history_weight, .. } = self.params;
        picker.weigh(
            #[inline(always)]
            |square| {
                let attacks = prospects.shapes(square)[0].at_least(Threat::Three);
                ((history.success(colour, attacks, square) * history_weight)
                    >> HISTORY_RANGE.ilog2())
                    + select_unpredictable(square == killer, killer_bonus, 0)
                    + select_unpredictable(square == counter, counter_bonus, 0)
            },
        );
    }

    /// Learns from `best` having refuted the last move where `failures` did not.
    #[inline(always)]
    pub fn reward(&mut self, best: Square, failures: &[Square], depth: i32) {
        let colour = self.board.to_move();
        self.frames[self.board.ply()].killer = best;
        *self.history.counter(colour, self.board.last_move()) = best;
        self.history.record(colour, self.attacks(best), best, depth, true);
        for &square in failures {
            self.history.record(colour, self.attacks(square), square, depth, false);
        }
    }
}
