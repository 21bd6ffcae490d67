//! A node's static value: the tables, the network where it is worth its time, and corrections.

use super::PLY;
use super::correction::CorrectionKeys;
use super::eval_cache::CachedEval;
use super::node::NodeRequest;
use super::params::WHOLE;
use super::risk::scaled;
use super::score::PROVEN;
use super::searcher::Searcher;
use super::stack::{Frame, StaticValue};
use crate::board::{Rules, Square, Threats};
use crate::eval::features::threat_key;
use crate::eval::network::MAX_RESIDUAL;
use crate::simd::Simd;

/// However wrong the outlook, no static value may look like a proof.
const MAX_VALUE: i32 = PROVEN * 3 / 4;

impl<R: Rules, S: Simd> Searcher<'_, R, S> {
    /// The evaluator's value, blended with the parent's and adjusted by the correction history.
    #[inline(always)]
    pub fn evaluate(&mut self, own: Threats, enemy: Threats, request: &NodeRequest) -> i32 {
        let tables = self.evaluator.value(&self.board, own, enemy);
        self.run_network_if_near(tables, request);
        let Frame { residual, outlook, .. } = self.worker.stack[self.board.ply()];
        let raw = tables + residual;
        self.credit_last_move(raw);
        let params = &self.params;
        let life = outlook.life.saturating_sub(self.worker.stack[0].outlook.life);
        let adjusted = scaled(self.blended(raw), life, params.life_share)
            .clamp(-MAX_VALUE, MAX_VALUE)
            + self.history.corrections.get(params, self.correction_keys());
        self.worker.stack[self.board.ply()].value = Some(StaticValue { raw, adjusted });
        adjusted
    }

    /// A value swings with whose turn it is, so it is blended with that of the ply before, unless
    /// that was the answer to a four and has none.
    #[inline(always)]
    fn blended(&self, raw: i32) -> i32 {
        let blend = |parent: StaticValue| (-parent.raw - raw) * self.params.value_blend / WHOLE;
        raw + self.value_before(1).map_or(0, blend)
    }

    /// The policy cannot see what a move does to the value, so the move's history is told.
    #[inline(always)]
    fn credit_last_move(&mut self, raw: i32) {
        if let Some(parent) = self.worker.stack.before(self.board.ply(), 1)
            && let Some(before) = parent.value
        {
            self.history.record_gain(&self.params, parent.played, -raw - before.raw);
        }
    }

    /// Stores in the frame what the network adds to the `tables`' value, and its outlook. That changes
    /// little in a move, so far outside the window it is guessed from the two plies before.
    #[inline(always)]
    fn run_network_if_near(&mut self, tables: i32, request: &NodeRequest) {
        let (ply, params, stack) = (self.board.ply(), &self.params, &mut self.worker.stack);
        let guess = (params.grandparent_share * stack.residual_before(ply, 2)
            - params.parent_share * stack.residual_before(ply, 1))
            / WHOLE;
        let frame = &mut stack[ply];
        frame.cached = self.table.probe_eval(self.board.hash());
        if let Some(cached) = &frame.cached {
            (frame.residual, frame.outlook) = (cached.residual.into(), cached.outlook);
            return;
        }
        frame.residual = guess.clamp(-MAX_RESIDUAL, MAX_RESIDUAL);
        let margin = params.network_margin + params.network_per_ply * request.depth.max(0) / PLY;
        if (request.alpha - margin..request.beta + margin).contains(&(tables + guess)) {
            self.run_network();
        }
    }

    /// Replaces any guess in the frame with what the network says, and gives it a cached evaluation.
    #[inline(always)]
    pub fn run_network(&mut self) {
        let frame = &mut self.worker.stack[self.board.ply()];
        if frame.cached.is_some() {
            return;
        }
        if let Some(network) = &mut self.network {
            (frame.residual, frame.outlook) = network.read(&self.board);
        }
        let (residual, outlook) = (frame.residual as i16, frame.outlook);
        let cached = frame.cached.insert(CachedEval { residual, outlook, ..CachedEval::default() });
        self.table.store_eval(self.board.hash(), cached);
        self.worker.charge(self.params.network_node_cost);
    }

    #[inline(always)]
    pub fn value_before(&self, plies: usize) -> Option<StaticValue> {
        self.worker.stack.before(self.board.ply(), plies)?.value
    }

    /// Whether our static value has risen since our last move. `value` stands in if this node has none.
    #[inline(always)]
    pub fn is_improving(&self, value: i32) -> bool {
        let now = self.value_before(0).map_or(value, |own| own.adjusted);
        self.value_before(2).is_none_or(|earlier| now > earlier.adjusted)
    }

    #[inline(always)]
    pub fn correction_keys(&self) -> CorrectionKeys {
        let (board, colour) = (&self.board, self.board.to_move());
        let made_before = |plies: usize| {
            board.moves().get(board.ply().wrapping_sub(plies)).copied().unwrap_or(Square::NONE)
        };
        CorrectionKeys {
            colour,
            recent: [board.last_move(), board.own_last_move(), made_before(3), made_before(4)],
            last_played: self
                .worker
                .stack
                .before(board.ply(), 1)
                .map(|parent| parent.played)
                .unwrap_or_default(),
            threats: threat_key(board.threats(colour), board.threats(!colour)),
        }
    }
}
