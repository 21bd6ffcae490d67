//! Alpha-beta over the moves of one node.
//!
//! Pruning never creates a proof: no move is skipped until one is known not to lose, and a node is
//! lost only when every empty cell has been refuted, by search or by `tactics`.

use super::PLY;
use super::history::Outcome;
use super::node::NodeRequest;
use super::ordering::LikelyMoves;
use super::params::WHOLE;
use super::picker::{Pick, square_of};
use super::risk::{Circumstances, Sharpness};
use super::score::{INFINITE, is_loss, is_proven, loss_in};
use super::searcher::Searcher;
use super::selectivity::{Depths, MoveContext};
use super::table::{Bound, Entry};
use super::variation::Variation;
use crate::board::{Rules, Square, SquareSet, Threat};
use crate::eval::ThreatState;
use crate::simd::Simd;

/// From above this depth, the moves after one that raised alpha are searched less deeply.
const RAISED_ALPHA_DEPTH: i32 = 3 * PLY;
/// So many of the moves that fail are marked down in the history.
const FAILURES_NOTED: usize = 16;
/// The table's move may be singular if its entry is at most this much shallower than the node.
const SINGULAR_DEPTH_SLACK: i32 = 3 * PLY;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    /// The table's move, tried before any other is listed.
    First,
    /// The best few of the likely moves. A shallow node wants no more, unless they all lose.
    Shortlist,
    Likely,
    /// Every other empty cell, tried only to prove a loss.
    Remaining,
}

impl<R: Rules, S: Simd> Searcher<'_, R, S> {
    /// A function of its own, so that the many nodes that end early do not pay for its frame.
    #[inline(always)]
    pub fn expand(
        &mut self,
        request: NodeRequest,
        value: i32,
        first: Square,
        entry: Option<Entry>,
    ) -> i32 {
        self.board.simd.run(
            #[inline(always)]
            || self.search_moves(request, value, first, entry),
        )
    }

    #[inline(always)]
    fn search_moves(
        &mut self,
        request: NodeRequest,
        value: i32,
        first: Square,
        entry: Option<Entry>,
    ) -> i32 {
        let NodeRequest { mut alpha, beta, mut depth, cut_node, excluded } = request;
        let (ply, colour) = (self.board.ply(), self.board.to_move());
        let (on_pv, at_root) = (beta - alpha > 1, ply == 0);
        let enemy = self.board.threats(!colour);
        let static_value = self.value_before(0).map_or(value, |own| own.adjusted);
        let improving = self.is_improving(value);
        self.consult();
        let circumstances = Circumstances {
            root_life: self.worker.stack[0].outlook.life,
            revision: value - static_value,
            distance: ply as i32 * WHOLE / (self.worker.iteration as i32 + 1),
        };
        let sharpness = Sharpness::new(&self.params, self.worker.stack[ply].outlook, circumstances);

        let mut extension = 0;
        if let Some(entry) = entry.filter(|entry| self.may_be_singular(entry, first, depth)) {
            let bar = entry.score - self.params.singular_per_ply * depth / PLY;
            let others = self.search(NodeRequest {
                excluded: first,
                ..NodeRequest::new(bar - 1, bar, depth / 2, cut_node)
            });
            if self.worker.stopped {
                return 0;
            } else if others < bar {
                // Only near the root, or a line could grow without end.
                let is_double = others < bar - self.params.double_extension_margin
                    && ply < self.worker.iteration as usize;
                extension = self.params.singular_extension
                    + self.params.double_extension * i32::from(is_double);
            } else if bar >= beta && !on_pv {
                return bar;
            }
        }

        let (mut best, mut best_move) = (-INFINITE, Square::NONE);
        let mut threat_state = ThreatState::new(enemy, false);
        let mut stage = Stage::First;
        // It was allowed when it was found, and the table knows a position by its whole hash.
        let has_first = self.board.empty().contains(first);
        debug_assert!(!has_first || !self.board.is_forbidden(first));
        let mut pending = has_first.then_some(Pick { square: first, surprise: 0 });
        let was_pv = !on_pv && entry.is_some_and(|entry| entry.was_pv);
        let first_attacks = has_first && self.board.shape(first, colour).at_least(Threat::Three);
        let mut unlisted = SquareSet::default();
        // What the moves that `tactics` left out would score at best.
        let mut floor = loss_in(ply as i32 + 2);
        let mut failures = [Square::NONE; FAILURES_NOTED];
        let mut refutation = Variation::EMPTY;
        let mut tried = 0;

        loop {
            let next = match stage {
                Stage::First => pending.take(),
                _ => self.next_move(std::mem::take(&mut refutation)),
            };
            let Some(pick @ Pick { square, .. }) = next else {
                let mut squares = unlisted;
                match stage {
                    Stage::First if depth < self.params.shortlist_depth && !at_root => {
                        stage = Stage::Shortlist;
                    }
                    _ if !is_loss(best) && stage != Stage::First => break,
                    Stage::First | Stage::Shortlist => {
                        let others_lose_in;
                        LikelyMoves { squares, threat_state, others_lose_in } =
                            self.likely_moves(false);
                        match others_lose_in {
                            // The root must find the longest resistance, wherever it is.
                            Some(plies) if !at_root => floor = loss_in(ply as i32 + plies),
                            _ => unlisted = *self.board.empty() - squares,
                        }
                        if let (Stage::Shortlist, Some(cached)) =
                            (stage, &self.worker.stack[ply].cached)
                        {
                            cached.shortlist.iter().for_each(|&key| squares.remove(square_of(key)));
                        }
                        stage = Stage::Likely;
                    }
                    Stage::Likely => stage = Stage::Remaining,
                    Stage::Remaining => break,
                }
                if stage == Stage::Shortlist {
                    threat_state = self.take_shortlist();
                } else if squares == SquareSet::default() {
                    self.worker.stack[ply].picker.restore(&[0; _]);
                } else {
                    self.score_moves(&squares, threat_state, None);
                }
                self.weigh_moves();
                continue;
            };
            if square == excluded
                || at_root && self.worker.excluded_at_root.contains(square)
                || square == first && stage != Stage::First
            {
                continue;
            }

            let context = MoveContext {
                depth,
                at_root,
                on_pv,
                cut_node,
                improving,
                threat_state,
                deficit: alpha - value,
                sharpness,
                tried,
                was_pv,
                first_attacks,
            };
            let may_skip = tried > 0 && !at_root && !is_loss(best);
            if may_skip
                && (stage == Stage::Remaining || context.is_late_move_pruned(&self.params, pick))
            {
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
                // Something legal to play, however soon the search is stopped.
                self.worker.best.pv.push(square.cell());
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
                refutation = self.worker.stack[ply + 1].variation;
            } else {
                (alpha, best_move) = (score, square);
                if on_pv {
                    self.worker.stack.extend_pv(ply, square);
                }
                if score >= beta {
                    self.note_cut_off(square, depth);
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
            self.record_history(failures, depth, Outcome::Outdone);
        } else if best_move == Square::NONE {
            self.record_history(failures, depth, Outcome::FailedWithAll);
        }
        best = best.max(floor);
        if excluded == Square::NONE && (!at_root || self.worker.excluded_at_root.len() == 0) {
            self.remember(&request, best, best_move, static_value);
        }
        best
    }

    /// Principal variation search: a reduced look, then a null window, then the whole window.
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
        let mut second_look = depths.full;
        if depths.reduced.max(1) < depths.full {
            score = self.reply(alpha, alpha + 1, depths.reduced.max(1), true);
            second_look = context.second_look(&self.params, depths.full, score - alpha);
        }
        if score > alpha && !leads_pv {
            score = self.reply(alpha, alpha + 1, second_look, !context.cut_node);
        }
        if leads_pv || alpha < score && score < beta {
            score = self.reply(alpha, beta, depths.full, false);
        }
        self.board.undo();
        score
    }

    #[inline(always)]
    fn remember(&mut self, request: &NodeRequest, score: i32, best: Square, static_value: i32) {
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

    #[inline(always)]
    fn may_be_singular(&self, entry: &Entry, first: Square, depth: i32) -> bool {
        depth >= self.params.singular_depth
            && first != Square::NONE
            && entry.bound != Bound::Upper
            && entry.depth >= depth - SINGULAR_DEPTH_SLACK
            && !is_proven(entry.score)
            && self.board.ply() < 2 * self.worker.iteration as usize
    }
}
