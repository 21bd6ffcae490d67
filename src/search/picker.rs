//! The move picker: it lists a node's moves in stages, and orders them by the policy and by history.
//!
//! Most nodes cut off after a move or two, so no stage is listed until the one before is used up.

use super::eval_cache::CachedEval;
use super::history::MoveResult;
use super::move_list::{Pick, square_of};
use super::quiet_attack::LIKELY_WIN;
use super::score::loss_in;
use super::searcher::Searcher;
use super::stack::Frame;
use super::variation::Variation;
use crate::board::{Rules, Square, SquareSet, Threat};
use crate::eval::ThreatState;
use crate::simd::Simd;
use crate::tactics::{answers_to_four, defences};

/// The stages, in the order in which they come.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    /// The table's move, tried before any other is listed.
    TtMove,
    /// The best few of the likely moves. A shallow node wants no more, unless they all lose.
    Shortlist,
    /// The defences to a threat if there is one, and otherwise every cell near the stones.
    Likely,
    /// Every other empty cell, tried only to prove a loss.
    Remaining,
}

/// Where a node stands in its moves. The list of the current stage is in the node's `Frame`.
pub struct MovePicker {
    stage: Stage,
    tt_move: Square,
    is_tt_move_due: bool,
    /// Left out, for the test of a singular move.
    excluded: Square,
    /// The moves of the last stage.
    remaining: SquareSet,
    /// The line that refuted the last move. Its cells are tried sooner.
    pub refutation: Variation,
    /// What the side to move is up against. A threat to win by fours shows once moves are listed.
    pub threat_state: ThreatState,
    /// The best score of the moves that are never picked, since `tactics` has proved that they lose.
    pub unpicked_score: i32,
}

struct LikelyMoves {
    squares: SquareSet,
    threat_state: ThreatState,
    /// If every other move is proven to lose, in how many plies.
    others_lose_in: Option<i32>,
}

impl<R: Rules, S: Simd> Searcher<'_, R, S> {
    #[inline(always)]
    pub fn move_picker(&mut self, tt_move: Square, excluded: Square) -> MovePicker {
        // It was allowed when it was found, and the table knows a position by its whole hash.
        let is_tt_move_due = self.board.empty().contains(tt_move);
        debug_assert!(!is_tt_move_due || !self.board.is_forbidden(tt_move));
        MovePicker {
            stage: Stage::TtMove,
            tt_move,
            is_tt_move_due,
            excluded,
            remaining: SquareSet::default(),
            refutation: Variation::EMPTY,
            threat_state: ThreatState::new(self.board.threats(!self.board.to_move()), false),
            unpicked_score: loss_in(self.board.ply() as i32 + 2),
        }
    }

    /// The next move of a node of this `depth`. `all_lose` says that every move so far is proven to lose.
    #[inline(always)]
    pub fn next_move(
        &mut self,
        picker: &mut MovePicker,
        depth: i32,
        all_lose: bool,
    ) -> Option<Pick> {
        let at_root = self.board.ply() == 0;
        loop {
            let pick = match picker.stage {
                Stage::TtMove => std::mem::take(&mut picker.is_tt_move_due)
                    .then_some(Pick { square: picker.tt_move, surprise: 0 }),
                Stage::Remaining if !all_lose && !at_root => return None,
                _ => self.best_listed_move(std::mem::take(&mut picker.refutation)),
            };
            let Some(pick @ Pick { square, .. }) = pick else {
                let stage = match picker.stage {
                    Stage::TtMove if depth < self.params.shortlist_depth && !at_root => {
                        Stage::Shortlist
                    }
                    Stage::TtMove => Stage::Likely,
                    _ if self.defends_against_proof() && !picker.threat_state.is_threatened() => {
                        picker.unpicked_score = -LIKELY_WIN;
                        return None;
                    }
                    Stage::Shortlist if all_lose => Stage::Likely,
                    Stage::Likely if all_lose => Stage::Remaining,
                    _ => return None,
                };
                self.begin_stage(picker, stage);
                continue;
            };
            let is_left_out = square == picker.excluded
                || at_root && self.worker.excluded_at_root.contains(square)
                || square == picker.tt_move && picker.stage != Stage::TtMove;
            if !is_left_out {
                return Some(pick);
            }
        }
    }

    /// Lists and scores the moves of `stage`.
    #[inline(always)]
    fn begin_stage(&mut self, picker: &mut MovePicker, stage: Stage) {
        if stage == Stage::Shortlist {
            picker.threat_state = self.take_shortlist();
        } else {
            let squares = match stage {
                Stage::Likely => self.untried_likely_moves(picker),
                _ => picker.remaining,
            };
            if squares == SquareSet::default() {
                self.worker.stack[self.board.ply()].moves.restore(&[0; _]);
            } else {
                self.score_moves(&squares, picker.threat_state, None);
            }
        }
        self.weigh_moves();
        picker.stage = stage;
    }

    /// It also notes in `picker` what is to become of the cells that are not likely.
    #[inline(always)]
    fn untried_likely_moves(&mut self, picker: &mut MovePicker) -> SquareSet {
        let ply = self.board.ply();
        let LikelyMoves { mut squares, threat_state, others_lose_in } = self.likely_moves(false);
        picker.threat_state = threat_state;
        match others_lose_in {
            // The root must find the longest resistance, wherever it is.
            Some(plies) if ply > 0 => picker.unpicked_score = loss_in(ply as i32 + plies),
            _ => picker.remaining = *self.board.empty() - squares,
        }
        if let (Stage::Shortlist, Some(cached)) = (picker.stage, &self.worker.stack[ply].cached) {
            cached.shortlist.iter().for_each(|&key| squares.remove(square_of(key)));
        }
        squares
    }

    /// Puts the node's shortlist in its frame, from the evaluation cache if it is there.
    #[inline(always)]
    fn take_shortlist(&mut self) -> ThreatState {
        let ply = self.board.ply();
        let frame = &mut self.worker.stack[ply];
        if let Some(CachedEval { threat_state: Some(threat_state), shortlist, .. }) = &frame.cached
        {
            frame.moves.restore(shortlist);
            return *threat_state;
        }
        let LikelyMoves { squares, threat_state, .. } = self.likely_moves(true);
        self.score_moves(&squares, threat_state, Some(self.params.network_gap));
        let Frame { moves, cached, residual, outlook, .. } = &mut self.worker.stack[ply];
        let shortlist = moves.shortlist(self.board.simd);
        moves.restore(&shortlist);
        let fresh = CachedEval {
            residual: *residual as i16,
            outlook: *outlook,
            threat_state: Some(threat_state),
            shortlist,
        };
        self.table.store_eval(self.board.hash(), cached.insert(fresh));
        threat_state
    }

    #[inline(always)]
    fn likely_moves(&mut self, for_shortlist: bool) -> LikelyMoves {
        let Searcher { board, vcf, .. } = self;
        board.simd.run(
            #[inline(always)]
            || {
                let enemy = !board.to_move();
                let threats = board.threats(enemy);
                // Only the root gets here with a four against it. If nothing answers that, it still blocks.
                let (squares, others_lose_in) = if threats.has(Threat::Five) {
                    (board.squares(enemy, Threat::Five) | answers_to_four(board), Some(2))
                } else {
                    match defences(board, vcf) {
                        Some(defences) => (defences.squares, Some(defences.plies)),
                        None if for_shortlist => (board.contested(Threat::OpenTwo), None),
                        None => (board.candidates(), None),
                    }
                };
                let threat_state = ThreatState::new(threats, others_lose_in.is_some());
                LikelyMoves { squares, threat_state, others_lose_in }
            },
        )
    }

    /// Scores `squares` into this ply's list, less those that the tables put `gap` below the best.
    #[inline(always)]
    fn score_moves(&mut self, squares: &SquareSet, threat_state: ThreatState, gap: Option<i32>) {
        self.worker.charge(self.params.network_node_cost);
        self.board.simd.run(
            #[inline(always)]
            || {
                // Training never scores a forbidden move, so it must take no share from the others.
                let squares = &self.board.allowed(*squares);
                let board = &self.board;
                // Two short loops overlap their lookups better than one long one.
                let tables = self.evaluator.move_scorer(board, threat_state);
                let moves = &mut self.worker.stack[board.ply()].moves;
                moves.fill(
                    squares,
                    #[inline(always)]
                    |square| tables.score(square),
                );
                if let Some(gap) = gap {
                    moves.keep_within(board.simd, gap);
                }
                if let Some(network) = &mut self.network {
                    let scorer = network.move_scorer(board);
                    moves.add_residuals(
                        #[inline(always)]
                        |keys| scorer.scores(keys.iter().map(|&key| square_of(key))),
                    );
                }
            },
        );
    }

    /// Adds the bonuses of the histories, after which the list is ready.
    #[inline(always)]
    fn weigh_moves(&mut self) {
        let (board, colour, params) = (&self.board, self.board.to_move(), &self.params);
        let moves = &mut self.worker.stack[board.ply()].moves;
        let (shapes, history) = (board.move_shapes(), &*self.history);
        moves.weigh(
            #[inline(always)]
            |square| history.bonus(params, colour, shapes, square),
        );
    }

    /// The best move left on the list, after a bonus for the cells of the last move's `refutation`.
    #[inline(always)]
    fn best_listed_move(&mut self, refutation: Variation) -> Option<Pick> {
        let moves = &mut self.worker.stack[self.board.ply()].moves;
        if refutation != Variation::EMPTY {
            moves.favour(refutation.bonuses(&self.params));
            moves.add_surprise(self.params.refutation_malus);
        }
        moves.next(self.board.simd)
    }

    #[inline(always)]
    pub fn record_history(&mut self, squares: &[Square], depth: i32, result: MoveResult) {
        let (colour, shapes) = (self.board.to_move(), self.board.move_shapes());
        for &square in squares {
            self.history.record(&self.params, colour, shapes, square, depth, result);
        }
    }
}
