//! Alpha-beta over the moves of one node.
//!
//! Pruning never creates a proof: no move is skipped until one is known not to lose, and a node is
//! lost only when every empty cell has been refuted, by search or by `tactics`.

use super::PLY;
use super::history::MoveResult;
use super::move_list::Pick;
use super::node::NodeRequest;
use super::params::WHOLE;
use super::risk::{DepthSignals, cost_share};
use super::score::{INFINITE, Score, is_loss, is_proven};
use super::searcher::Searcher;
use super::selectivity::{Depths, MoveContext};
use super::table::{Bound, Entry};
use crate::board::{Rules, Square, Threat};
use crate::simd::Simd;

/// From above this depth, the moves after one that raised alpha are searched less deeply.
const RAISED_ALPHA_DEPTH: i32 = 3 * PLY;
/// At most this many of the moves that fail get a penalty in the history.
const FAILURES_NOTED: usize = 16;
/// The table's move may be singular if its entry is at most this much shallower than the node.
const SINGULAR_DEPTH_SLACK: i32 = 3 * PLY;

/// What a shallow search of all the other moves says about the table's move.
enum Singularity {
    /// It gets this much more depth, which is zero unless it alone is good.
    Extension(i32),
    /// Another move beats beta too, so the node returns this score.
    MultiCut(i32),
    Stopped,
}

impl<R: Rules, S: Simd> Searcher<'_, R, S> {
    /// A function of its own, so that the many nodes that end early do not pay for its frame.
    #[inline(always)]
    pub fn expand(
        &mut self,
        request: NodeRequest,
        value: i32,
        tt_move: Square,
        entry: Option<Entry>,
    ) -> i32 {
        self.board.simd.run(
            #[inline(always)]
            || self.search_moves(request, value, tt_move, entry),
        )
    }

    #[inline(always)]
    fn search_moves(
        &mut self,
        request: NodeRequest,
        value: i32,
        tt_move: Square,
        entry: Option<Entry>,
    ) -> i32 {
        let NodeRequest { mut alpha, beta, mut depth, excluded, .. } = request;
        let (ply, colour) = (self.board.ply(), self.board.to_move());
        let (on_pv, at_root) = (beta - alpha > 1, ply == 0);
        let static_value = self.value_before(0).map_or(value, |own| own.adjusted);
        let improving = self.is_improving(value);
        self.run_network();
        let cost_share = self.cost_share(value - static_value);

        let extension = match self.singularity(&request, tt_move, entry) {
            Singularity::Stopped => return 0,
            Singularity::MultiCut(score) => return score,
            Singularity::Extension(extension) => extension,
        };

        let mut picker = self.move_picker(tt_move, excluded);
        let was_pv = !on_pv && entry.is_some_and(|entry| entry.was_pv);
        let (mut best, mut best_move) = (-INFINITE, Square::NONE);
        let (mut failures, mut tried) = ([Square::NONE; FAILURES_NOTED], 0);

        while let Some(pick @ Pick { square, .. }) =
            self.next_move(&mut picker, depth, is_loss(best))
        {
            let context = MoveContext {
                depth,
                at_root,
                on_pv,
                improving,
                threat_state: picker.threat_state,
                alpha,
                deficit: alpha - value,
                cost_share,
                tried,
                was_pv,
            };
            let may_skip = !at_root && !is_loss(best);
            if may_skip && context.is_late_move_pruned(&self.params, pick) {
                break;
            }
            let shape = self.board.shape(square, colour);
            let denied = self.board.shape(square, !colour);
            let mut depths = context.depths(&self.params, pick, shape, denied);
            if tried == 0 {
                depths =
                    Depths { full: depths.full + extension, reduced: depths.reduced + extension };
            } else if may_skip && context.is_futile(&self.params, shape, &depths) {
                continue;
            }
            if at_root && self.worker.best.pv.is_empty() {
                // However soon the search is stopped, it has a legal move and the static value.
                self.worker.best.pv.push(square.cell());
                self.worker.best.score = Score(value);
            }

            let score = self.try_move(square, alpha, beta, &depths, &context);
            if self.worker.stopped {
                return 0;
            }
            if at_root {
                self.worker.credit_root_move(square);
            }
            // A move that fails low still beats one that is proven to lose.
            if at_root && (score > alpha || tried > 0 && is_loss(best) && !is_loss(score)) {
                self.worker.adopt_line(square, score);
            }
            if score > best {
                best = score;
                self.worker.stack.extend_variation(ply, square);
            }
            if score <= alpha {
                picker.refutation = self.worker.stack[ply + 1].variation;
            } else {
                (alpha, best_move) = (score, square);
                if on_pv {
                    self.worker.stack.extend_pv(ply, square);
                }
                if score >= beta {
                    self.record_history(&[square], depth, MoveResult::CutOff);
                    break;
                }
                if !at_root && depth > RAISED_ALPHA_DEPTH && !is_proven(score) {
                    depth -= self.params.raised_alpha_reduction;
                }
            }
            if let Some(slot) = failures.get_mut(tried) {
                *slot = square;
            }
            tried += 1;
        }

        let failures = &failures[..tried.min(FAILURES_NOTED)];
        if best >= beta {
            self.record_history(failures, depth, MoveResult::Outdone);
        } else if best_move == Square::NONE {
            self.record_history(failures, depth, MoveResult::FailedWithAll);
        }
        best = best.max(picker.unpicked_score);
        if excluded == Square::NONE && (!at_root || self.worker.excluded_at_root.len() == 0) {
            self.store_result(&request, best, best_move, static_value);
        }
        best
    }

    /// Principal variation search: a reduced search, then a null window, then the whole window.
    #[inline(always)]
    fn try_move(
        &mut self,
        square: Square,
        alpha: i32,
        beta: i32,
        depths: &Depths,
        context: &MoveContext,
    ) -> i32 {
        let leads_pv = context.on_pv && context.tried == 0;
        // The answer to a four does not look at the table.
        if !self.board.shape(square, self.board.to_move()).at_least(Threat::Four) {
            self.table.prefetch(self.board.hash_after(square));
        }
        self.make(square);
        let mut score = alpha + 1;
        let mut re_search_depth = depths.full;
        if depths.reduced.max(1) < depths.full {
            score = self.reply(alpha, alpha + 1, depths.reduced.max(1));
            re_search_depth = context.re_search_depth(&self.params, depths.full, score - alpha);
        }
        if score > alpha && !leads_pv {
            score = self.reply(alpha, alpha + 1, re_search_depth);
        }
        if leads_pv || alpha < score && score < beta {
            score = self.reply(alpha, beta, depths.full);
        }
        self.board.undo();
        score
    }

    /// Stores the node in the table, and teaches the correction history how wrong its static value was.
    #[inline(always)]
    fn store_result(&mut self, request: &NodeRequest, score: i32, best: Square, static_value: i32) {
        let bound = match score {
            _ if score >= request.beta => Bound::Lower,
            _ if score > request.alpha => Bound::Exact,
            _ => Bound::Upper,
        };
        let entry = Entry {
            score,
            depth: request.depth,
            bound,
            best,
            was_pv: request.beta - request.alpha > 1,
        };
        if !is_proven(score) && entry.settles(static_value) {
            self.history.corrections.update(
                self.correction_keys(),
                score - static_value,
                request.depth,
            );
        }
        self.table.store(self.board.hash(), self.board.ply() as i32, entry);
    }

    /// `tt_revision` is the table's score less the static value.
    #[inline(always)]
    fn cost_share(&self, tt_revision: i32) -> i32 {
        let (ply, stack) = (self.board.ply(), &self.worker.stack);
        let signals = DepthSignals {
            tt_revision,
            distance: ply as i32 * WHOLE / (self.worker.iteration as i32 + 1),
        };
        cost_share(&self.params, stack[ply].outlook, signals)
    }

    /// The singular extension: the table's move is searched more deeply if no other comes near it.
    #[inline(always)]
    fn singularity(
        &mut self,
        request: &NodeRequest,
        tt_move: Square,
        entry: Option<Entry>,
    ) -> Singularity {
        let NodeRequest { alpha, beta, depth, .. } = *request;
        let Some(entry) = entry.filter(|entry| self.may_be_singular(entry, tt_move, depth)) else {
            return Singularity::Extension(0);
        };
        let bar = entry.score - self.params.singular_per_ply * depth / PLY;
        let others = self
            .search(NodeRequest { excluded: tt_move, ..NodeRequest::new(bar - 1, bar, depth / 2) });
        if self.worker.stopped {
            Singularity::Stopped
        } else if others < bar {
            // Only near the root, or a line could grow without end.
            let is_double = others < bar - self.params.double_extension_margin
                && self.board.ply() < self.worker.iteration as usize;
            Singularity::Extension(
                self.params.singular_extension
                    + self.params.double_extension * i32::from(is_double),
            )
        } else if bar >= beta && beta - alpha == 1 {
            Singularity::MultiCut(bar)
        } else {
            Singularity::Extension(0)
        }
    }

    #[inline(always)]
    fn may_be_singular(&self, entry: &Entry, tt_move: Square, depth: i32) -> bool {
        depth >= self.params.singular_depth
            && tt_move != Square::NONE
            && entry.bound != Bound::Upper
            && entry.depth >= depth - SINGULAR_DEPTH_SLACK
            && !is_proven(entry.score)
            && self.board.ply() < 2 * self.worker.iteration as usize
    }
}
