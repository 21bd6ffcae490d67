//! Alpha-beta at one node.
//!
//! Pruning never creates a proof: no move is skipped until one is known not to lose, and a node is
//! lost only when every empty cell has been refuted, by search or by `tactics`.

use super::picker::Pick;
use super::score::{INFINITE, is_loss, is_proven, is_win, loss_in, plies_to_end, win_in};
use super::searcher::Searcher;
use super::table::{Bound, Entry};
use super::{PLY, log2};
use crate::board::{MAX_PLY, Rules, Square, SquareSet, Threat};
use crate::eval::Stance;
use crate::simd::Simd;
use crate::tactics::{answers_to_four, defences, evident_win};

/// What a node is asked: its window, its depth, and how it is expected to go.
#[derive(Clone, Copy)]
pub struct Request {
    pub alpha: i32,
    pub beta: i32,
    pub depth: i32,
    pub expect_cut: bool,
    /// Left out, to see how the other moves do without it.
    pub excluded: Square,
}

impl Request {
    pub fn new(alpha: i32, beta: i32, depth: i32, expect_cut: bool) -> Request {
        Request { alpha, beta, depth, expect_cut, excluded: Square::NONE }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    TableMove,
    Likely,
    /// Every other empty cell, tried only to prove a loss.
    Remaining,
}

impl<R: Rules, S: Simd> Searcher<'_, R, S> {
    pub fn search(&mut self, request: Request) -> i32 {
        self.board.simd.run(
            #[inline(always)]
            || self.enter(request),
        )
    }

    /// The score of the move just made, for the side that made it.
    #[inline(always)]
    fn reply(&mut self, alpha: i32, beta: i32, depth: i32, expect_cut: bool) -> i32 {
        -self.search(Request::new(-beta, -alpha, depth, expect_cut))
    }

    /// Settles the node if the threats, the table or the static value can.
    #[inline(always)]
    fn enter(&mut self, mut request: Request) -> i32 {
        let ply = self.board.ply() as i32;
        let colour = self.board.to_move();
        let (own, enemy) = (self.board.threats(colour), self.board.threats(!colour));
        let on_pv = request.beta - request.alpha > 1;
        self.clear_line(ply as usize);
        if ply == 0 {
            let value = self.job.evaluator.value(&self.board, own, enemy);
            let first = self.best.pv.first().map_or(Square::NONE, |&cell| Square::from_cell(cell));
            return self.expand(request, value, first, None);
        }

        if own.has(Threat::Five) {
            return win_in(ply + 1);
        }
        if ply as usize == self.shared.horizon || self.stopped {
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
        let Request { alpha, beta, depth, .. } = request;
        if alpha >= beta {
            return alpha;
        }

        let mut value = self.job.evaluator.value(&self.board, own, enemy);
        if depth <= 0 {
            return if value >= beta {
                value
            } else {
                self.win_by_fours(alpha).map_or(value, |(_, score)| score)
            };
        }
        if request.excluded != Square::NONE {
            return self.expand(request, value, Square::NONE, None);
        }

        let entry = self.job.table.probe(self.board.hash(), ply);
        if let Some(entry) = entry {
            let outside = entry.score >= beta || entry.score <= alpha;
            if outside
                && entry.settles(beta)
                && (entry.is_proof() || !on_pv && entry.depth >= depth)
            {
                return entry.score;
            }
            if !is_proven(entry.score) && entry.settles(value) {
                value = entry.score;
            }
        }

        let params = &self.params;
        if !on_pv && !is_proven(beta) && !enemy.has(Threat::OpenFour) {
            let risk = i32::from(enemy.at_least(Threat::FourPlus)) * params.standing_risk;
            if value - params.standing_margin - risk - params.standing_per_ply * depth / PLY >= beta
            {
                return (value + beta) / 2;
            }
        }
        let hopeless = !on_pv
            && !is_win(alpha)
            && value + params.razor_margin + params.razor_per_ply * depth / PLY <= alpha;

        let mut first = entry.map_or(Square::NONE, |entry| entry.best);
        if first == Square::NONE && depth >= 4 * PLY {
            request.depth -= params.unvisited_reduction;
        }
        // A node that is in the table has had its fours searched, though perhaps not for so short a win.
        if (entry.is_none() || is_win(alpha))
            && let Some((square, score)) = self.win_by_fours(alpha)
        {
            if score >= beta {
                return score;
            }
            first = square;
        } else if hopeless {
            return value;
        }
        self.expand(request, value, first, entry)
    }

    /// A win by fours that beats `alpha`, and its first move.
    #[inline(always)]
    fn win_by_fours(&mut self, alpha: i32) -> Option<(Square, i32)> {
        let ply = self.board.ply() as i32;
        let max_plies = if is_win(alpha) { plies_to_end(alpha) - ply - 1 } else { MAX_PLY as i32 };
        self.vcf
            .find_win(&mut self.board, max_plies)
            .map(|(square, plies)| (square, win_in(ply + plies)))
    }

    /// A forced answer is neither evaluated nor charged any depth.
    #[inline(always)]
    fn answer_four(&mut self, mut request: Request) -> i32 {
        let ply = self.board.ply();
        let mut best = loss_in(ply as i32 + 2);
        for square in answers_to_four(&self.board).iter() {
            if self.board.is_forbidden(square) {
                continue;
            }
            self.job.table.prefetch(self.board.hash_after(square));
            self.make(square);
            let score = self.reply(request.alpha, request.beta, request.depth, !request.expect_cut);
            self.board.undo();
            best = best.max(score);
            if self.stopped || score >= request.beta {
                break;
            }
            if score > request.alpha {
                request.alpha = score;
                self.extend_line(ply, square);
            }
        }
        best
    }

    #[inline(always)]
    fn expand(&mut self, request: Request, value: i32, first: Square, entry: Option<Entry>) -> i32 {
        self.board.simd.run(
            #[inline(always)]
            || self.search_moves(request, value, first, entry),
        )
    }

    #[inline(always)]
    fn search_moves(
        &mut self,
        request: Request,
        value: i32,
        first: Square,
        entry: Option<Entry>,
    ) -> i32 {
        let Request { mut alpha, beta, depth, expect_cut, excluded } = request;
        let (ply, colour) = (self.board.ply(), self.board.to_move());
        let (on_pv, at_root) = (beta - alpha > 1, ply == 0);
        let enemy = self.board.threats(!colour);

        let mut extension = 0;
        if let Some(entry) = entry.filter(|entry| self.may_be_singular(entry, first, depth)) {
            let bar = entry.score - self.params.singular_per_ply * depth / PLY;
            let others = self.search(Request {
                excluded: first,
                ..Request::new(bar - 1, bar, depth / 2, expect_cut)
            });
            if self.stopped {
                return 0;
            } else if others < bar {
                extension = self.params.singular_extension;
            } else if bar >= beta && !on_pv {
                return bar;
            }
        }

        let (mut best, mut best_move) = (-INFINITE, Square::NONE);
        let mut stance = Stance::new(enemy, false);
        let mut stage = Stage::TableMove;
        let mut pending =
            self.board.empty().contains(first).then_some(Pick { square: first, surprise: 0 });
        let mut unlisted = SquareSet::default();
        // What the moves that `tactics` left out would score at best.
        let mut floor = loss_in(ply as i32 + 2);
        let mut failures = [Square::NONE; 16];
        let mut tried = 0;

        loop {
            let next = match stage {
                Stage::TableMove => pending.take(),
                _ => self.frames[ply].picker.next(self.board.simd),
            };
            let Some(Pick { square, surprise }) = next else {
                let mut squares = unlisted;
                match stage {
                    Stage::TableMove => {
                        let loses_in;
                        (squares, loses_in) = self.likely_moves(depth);
                        stance = Stance::new(enemy, loses_in.is_some());
                        match loses_in {
                            Some(plies) if !at_root => floor = loss_in(ply as i32 + plies),
                            _ => unlisted = *self.board.empty() - squares,
                        }
                        stage = Stage::Likely;
                    }
                    Stage::Likely if is_loss(best) => stage = Stage::Remaining,
                    _ => break,
                }
                self.list_moves(&squares, stance);
                continue;
            };
            if square == excluded
                || square == first && stage != Stage::TableMove
                || self.board.is_forbidden(square)
            {
                continue;
            }

            let params = &self.params;
            let shape = self.board.shape(square, colour);
            let (is_four, attacks) = (shape.at_least(Threat::Four), shape.at_least(Threat::Three));
            let threatened = matches!(stance, Stance::Menaced | Stance::Checked);
            let cost = match stance {
                _ if is_four => params.four_cost,
                Stance::Checked => params.checked_cost,
                Stance::Menaced => params.menaced_cost,
                Stance::Free | Stance::Pressed => PLY,
            };
            let full_depth = depth - cost + std::mem::take(&mut extension);

            let mut reduction = 0;
            if tried > 0 {
                reduction = params.late_reduction
                    * log2((depth + PLY) as u32 / PLY as u32)
                    * log2(tried as u32 + 1)
                    / (64 * 64)
                    + params.surprise_reduction * (surprise - params.surprise_allowance) / 64
                    + i32::from(expect_cut) * params.cut_reduction
                    + i32::from(is_four && threatened) * params.delay_reduction
                    - i32::from(on_pv) * params.pv_relief
                    - i32::from(attacks) * params.attack_relief;
            }
            let reduced_depth = full_depth - reduction.max(0);

            if !at_root && !is_loss(best) {
                if 4 * tried as i32 >= params.count_base + params.count_per_ply * depth / PLY
                    || surprise > params.surprise_base + params.surprise_per_ply * depth / PLY
                    || stage == Stage::Remaining
                {
                    break;
                }
                let hope = value
                    + params.futility_margin
                    + params.futility_per_ply * reduced_depth.max(0) / PLY;
                if !attacks && !threatened && hope <= alpha {
                    continue;
                }
            }

            if at_root && self.best.pv.is_empty() {
                // Something legal to play, however soon the search is stopped.
                self.best.pv.push(square.cell());
            }
            self.job.table.prefetch(self.board.hash_after(square));
            self.make(square);
            let mut score = alpha + 1;
            if reduced_depth < full_depth && full_depth > 0 {
                score = self.reply(alpha, alpha + 1, reduced_depth.max(1), true);
            }
            if score > alpha && (tried > 0 || !on_pv) && !self.stopped {
                score = self.reply(alpha, alpha + 1, full_depth, !expect_cut);
            }
            if on_pv && score > alpha && (tried == 0 || score < beta) && !self.stopped {
                score = self.reply(alpha, beta, full_depth, false);
            }
            self.board.undo();
            if self.stopped {
                return 0;
            }

            if on_pv && score > alpha {
                self.extend_line(ply, square);
            }
            // A move that fails low still beats one that is proven to lose.
            if at_root && (score > alpha || tried > 0 && is_loss(best) && !is_loss(score)) {
                self.adopt_line(square, score);
            }
            best = best.max(score);
            if score > alpha {
                (alpha, best_move) = (score, square);
                if score >= beta {
                    self.reward(square, &failures[..tried.min(failures.len())], depth);
                    break;
                }
            }
            if let Some(slot) = failures.get_mut(tried) {
                *slot = square;
            }
            tried += 1;
        }

        best = best.max(floor);
        if excluded == Square::NONE {
            let bound = match best {
                _ if best >= beta => Bound::Lower,
                _ if best > request.alpha => Bound::Exact,
                _ => Bound::Upper,
            };
            self.job.table.store(
                self.board.hash(),
                ply as i32,
                Entry { score: best, depth, bound, best: best_move },
            );
        }
        best
    }

    #[inline(always)]
    fn may_be_singular(&self, entry: &Entry, first: Square, depth: i32) -> bool {
        depth >= self.params.singular_depth
            && first != Square::NONE
            && entry.bound != Bound::Upper
            && entry.depth >= depth - 3 * PLY
            && !is_proven(entry.score)
            && self.board.ply() < 2 * self.iteration as usize
    }

    /// The moves to try first and, if all the others are proven to lose, in how many plies.
    #[inline(always)]
    fn likely_moves(&mut self, depth: i32) -> (SquareSet, Option<i32>) {
        let enemy = !self.board.to_move();
        // Only the root gets here with a four against it.
        if self.board.threats(enemy).has(Threat::Five) {
            return (self.board.squares(enemy, Threat::Five), Some(2));
        }
        match defences(&mut self.board, &mut self.vcf) {
            Some(defences) => (defences.squares, Some(defences.plies)),
            None if depth < self.params.narrow_depth && self.board.ply() > 0 => {
                (self.board.contested(Threat::OpenTwo), None)
            }
            None => (self.board.candidates(), None),
        }
    }
}
