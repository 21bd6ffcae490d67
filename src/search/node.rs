//! Entering a node: all that can settle it without a search of its moves.

use super::PLY;
use super::risk::scaled;
use super::score::{is_proven, is_win, loss_in, plies_to_end, win_in};
use super::searcher::Searcher;
use super::variation::Variation;
use crate::board::{MAX_PLY, Rules, Square, Threat, Threats};
use crate::eval::network::Outlook;
use crate::simd::Simd;
use crate::tactics::{Effort, answers_to_four, evident_win};

/// From this depth, a node with no move from the table is reduced.
const INTERNAL_ITERATIVE_DEPTH: i32 = 4 * PLY;

/// What a node is asked: its window and its depth.
#[derive(Clone, Copy)]
pub struct NodeRequest {
    pub alpha: i32,
    pub beta: i32,
    pub depth: i32,
    /// Left out, to see how the other moves do without it.
    pub excluded: Square,
    /// The window already allows for the quiet move that led here. See `quiet_attack`.
    pub follows_quiet_attack: bool,
}

impl NodeRequest {
    pub fn new(alpha: i32, beta: i32, depth: i32) -> NodeRequest {
        NodeRequest { alpha, beta, depth, excluded: Square::NONE, follows_quiet_attack: false }
    }
}

impl<R: Rules, S: Simd> Searcher<'_, R, S> {
    pub fn search(&mut self, request: NodeRequest) -> i32 {
        self.board.simd.run(
            #[inline(always)]
            || self.enter(request),
        )
    }

    /// The score of the move just made, for the side that made it.
    #[inline(always)]
    pub fn reply(&mut self, alpha: i32, beta: i32, depth: i32) -> i32 {
        -self.search(NodeRequest::new(-beta, -alpha, depth))
    }

    /// Settles the node if the threats, the table or the static value can.
    #[inline(always)]
    fn enter(&mut self, mut request: NodeRequest) -> i32 {
        let ply = self.board.ply() as i32;
        let colour = self.board.to_move();
        let (own, enemy) = (self.board.threats(colour), self.board.threats(!colour));
        let on_pv = request.beta - request.alpha > 1;
        self.worker.stack.clear(ply as usize);
        if ply == 0 {
            let value = self.evaluate(own, enemy, &request);
            let tt_move =
                self.worker.best.pv.first().map_or(Square::NONE, |&cell| Square::from_cell(cell));
            return self.expand(request, value, tt_move, None);
        }

        if own.has(Threat::Five) {
            return win_in(ply + 1);
        }
        if ply as usize == self.worker.shared.horizon || self.worker.stopped {
            return 0;
        }
        if enemy.has(Threat::Five) {
            return self.answer_four(request);
        }
        if let Some(plies) = evident_win(own, enemy) {
            return win_in(ply + plies);
        }
        request.alpha = request.alpha.max(loss_in(ply + 2));
        request.beta = request.beta.min(win_in(ply + 3));
        let NodeRequest { alpha, beta, depth, .. } = request;
        if alpha >= beta {
            return alpha;
        }

        if self.defends_against_proof()
            && let Some(score) = self.answer_quiet_attack(request, enemy)
        {
            return score;
        }

        let (depth_left, depth) = (depth, depth.max(1));
        let uses_table = request.excluded == Square::NONE;
        let entry = if uses_table { self.table.probe(self.board.hash(), ply) } else { None };
        if let Some(entry) = entry
            && (entry.score >= beta || entry.score <= alpha)
            && entry.settles(beta)
            && (entry.is_proof() || !on_pv && entry.depth >= depth)
        {
            self.worker.stack[ply as usize].variation = Variation::EMPTY.after(entry.best);
            return entry.score;
        }

        let mut value = self.evaluate(own, enemy, &request);
        let outlook @ Outlook { downside, upside, .. } = self.worker.stack[ply as usize].outlook;
        if self.is_leaf(depth_left, enemy, outlook, value >= beta) {
            return if value >= beta {
                value
            } else {
                self.vcf_win(alpha, on_pv).map_or(value, |(_, score)| score)
            };
        }
        request.depth = depth;
        if request.excluded != Square::NONE {
            return self.expand(request, value, Square::NONE, None);
        }
        if let Some(entry) = entry.filter(|entry| !is_proven(entry.score) && entry.settles(value)) {
            value = entry.score;
        }

        // Reverse futility pruning.
        let params = &self.params;
        let safe_lead =
            params.reverse_futility_margin + params.reverse_futility_per_ply * depth / PLY;
        let safe_lead = scaled(safe_lead.max(0), downside, params.reverse_futility_risk)
            + params.reverse_futility_open_three * i32::from(enemy.has(Threat::OpenFour));
        if !on_pv && !is_proven(beta) && value - safe_lead >= beta {
            return (value + beta) / 2;
        }
        // Razoring.
        let razor_margin = params.razor_per_ply * depth / PLY;
        let hopeless = !on_pv
            && !is_win(alpha)
            && value + scaled(razor_margin, upside, params.razor_risk) <= alpha;

        let mut tt_move = entry.map_or(Square::NONE, |entry| entry.best);
        if tt_move == Square::NONE && depth >= INTERNAL_ITERATIVE_DEPTH {
            request.depth -= params.internal_iterative_reduction;
        }
        // A node that is in the table has had its fours searched, though perhaps not this hard.
        if (entry.is_none() || on_pv || is_win(alpha))
            && let Some((square, score)) = self.vcf_win(alpha, on_pv)
        {
            if score >= beta {
                return score;
            }
            tt_move = square;
        } else if hopeless {
            return value;
        }
        self.expand(request, value, tt_move, entry)
    }

    /// A static value says little while an open three stands, or where it may well cross the window,
    /// so the search goes on a little.
    #[inline(always)]
    fn is_leaf(&self, depth: i32, enemy: Threats, outlook: Outlook, is_ahead: bool) -> bool {
        if depth > 0 || enemy.has(Threat::OpenFour) {
            return depth <= -PLY;
        }
        let risk = if is_ahead { outlook.downside } else { outlook.upside };
        let excess = (i32::from(risk) - self.params.extension_threshold).max(0);
        depth + self.params.leaf_extension * excess / Outlook::BIT <= 0
            || self.board.ply() > 3 * self.worker.iteration as usize
    }

    /// A win by fours that beats `alpha`, and its first move.
    #[inline(always)]
    pub fn vcf_win(&mut self, alpha: i32, on_pv: bool) -> Option<(Square, i32)> {
        // One more enemy stone seldom makes a win of what was none, unless it brings a foul nearer.
        if !R::RENJU && !on_pv && self.opponent_could_have_passed() {
            return None;
        }
        let ply = self.board.ply() as i32;
        let max_plies = if is_win(alpha) { plies_to_end(alpha) - ply - 1 } else { MAX_PLY as i32 };
        let effort = if on_pv { Effort::Thorough } else { Effort::Quick };
        let (square, plies) = self.vcf.find_win(&mut self.board, max_plies, effort)?;
        self.worker.stack[ply as usize].variation = Variation::EMPTY.after(square);
        Some((square, win_in(ply + plies)))
    }

    /// Whether the node before this one looked for our wins by fours, and found none.
    #[inline(always)]
    fn opponent_could_have_passed(&self) -> bool {
        self.worker.stack.before(self.board.ply(), 1).is_some_and(|parent| {
            let threat_state =
                parent.value.and(parent.cached.as_ref()).and_then(|cached| cached.threat_state);
            threat_state.is_some_and(|threat_state| !threat_state.is_threatened())
        })
    }

    /// A forced answer is neither evaluated nor charged any depth.
    #[inline(always)]
    fn answer_four(&mut self, mut request: NodeRequest) -> i32 {
        let ply = self.board.ply();
        let mut best = loss_in(ply as i32 + 2);
        for square in answers_to_four(&self.board).iter() {
            if self.board.is_forbidden(square) {
                continue;
            }
            self.table.prefetch(self.board.hash_after(square));
            self.make(square);
            let score = self.reply(request.alpha, request.beta, request.depth);
            self.board.undo();
            best = best.max(score);
            self.worker.stack.extend_variation(ply, square);
            if self.worker.stopped || score >= request.beta {
                break;
            }
            if score > request.alpha {
                request.alpha = score;
                self.worker.stack.extend_pv(ply, square);
            }
        }
        best
    }
}
