//! Which moves a node lists, and in what order: by the evaluator's policy, then by history.

use super::eval_cache::CachedEval;
use super::history::Outcome;
use super::picker::{Pick, square_of};
use super::searcher::Searcher;
use super::stack::Frame;
use super::variation::Variation;
use crate::board::{Rules, Square, SquareSet, Threat};
use crate::eval::ThreatState;
use crate::simd::Simd;
use crate::tactics::{answers_to_four, defences};

pub struct LikelyMoves {
    pub squares: SquareSet,
    pub threat_state: ThreatState,
    /// If every other move is proven to lose, in how many plies.
    pub others_lose_in: Option<i32>,
}

impl<R: Rules, S: Simd> Searcher<'_, R, S> {
    /// Puts the node's shortlist in its picker, from the evaluation cache if it is there.
    #[inline(always)]
    pub fn take_shortlist(&mut self) -> ThreatState {
        let ply = self.board.ply();
        let frame = &mut self.worker.stack[ply];
        if let Some(CachedEval { threat_state: Some(threat_state), shortlist, .. }) = &frame.cached
        {
            frame.picker.restore(shortlist);
            return *threat_state;
        }
        let LikelyMoves { squares, threat_state, .. } = self.likely_moves(true);
        self.score_moves(&squares, threat_state, Some(self.params.network_gap));
        let Frame { picker, cached, residual, outlook, .. } = &mut self.worker.stack[ply];
        let shortlist = picker.shortlist(self.board.simd);
        picker.restore(&shortlist);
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
    pub fn likely_moves(&mut self, for_shortlist: bool) -> LikelyMoves {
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

    /// Scores `squares` into this ply's picker, less those that the tables put `gap` below the best.
    #[inline(always)]
    pub fn score_moves(
        &mut self,
        squares: &SquareSet,
        threat_state: ThreatState,
        gap: Option<i32>,
    ) {
        self.worker.charge(self.params.network_toll);
        self.board.simd.run(
            #[inline(always)]
            || {
                // Training never scores a forbidden move, so it must take no share from the others.
                let squares = &self.board.allowed(*squares);
                let board = &self.board;
                // Two short loops overlap their lookups better than one long one.
                let tables = self.evaluator.move_scorer(board, threat_state);
                let picker = &mut self.worker.stack[board.ply()].picker;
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
                    picker.add_residuals(
                        #[inline(always)]
                        |keys| scorer.scores(keys.iter().map(|&key| square_of(key))),
                    );
                }
            },
        );
    }

    /// Adds the history, killer and counter move bonuses, after which the picker is ready.
    #[inline(always)]
    pub fn weigh_moves(&mut self) {
        let (board, colour, params) = (&self.board, self.board.to_move(), &self.params);
        let counter = *self.history.counter(colour, board.last_move());
        let enemy_killer = self.worker.stack[board.ply() + 1].killer;
        let Frame { picker, killer, .. } = &mut self.worker.stack[board.ply()];
        picker.favour([
            (*killer, params.killer_bonus),
            (enemy_killer, params.enemy_killer_bonus),
            (counter, params.counter_bonus),
        ]);
        let (shapes, history) = (board.move_shapes(), &*self.history);
        picker.weigh(
            #[inline(always)]
            |square| history.bonus(params, colour, shapes, square),
        );
    }

    /// The picker's best, once it has heard of the `refutation` of the move before.
    #[inline(always)]
    pub fn next_move(&mut self, refutation: Variation) -> Option<Pick> {
        let picker = &mut self.worker.stack[self.board.ply()].picker;
        if refutation != Variation::EMPTY {
            picker.favour(refutation.bonuses(&self.params));
            picker.doubt_the_rest(self.params.refutation_malus);
        }
        picker.next(self.board.simd)
    }

    #[inline(always)]
    pub fn note_cut_off(&mut self, square: Square, depth: i32) {
        self.worker.stack[self.board.ply()].killer = square;
        *self.history.counter(self.board.to_move(), self.board.last_move()) = square;
        self.record_history(&[square], depth, Outcome::CutOff);
    }

    #[inline(always)]
    pub fn record_history(&mut self, squares: &[Square], depth: i32, outcome: Outcome) {
        let (colour, shapes) = (self.board.to_move(), self.board.move_shapes());
        for &square in squares {
            self.history.record(&self.params, colour, shapes, square, depth, outcome);
        }
    }
}
