//! A node's static value: the tables, the network where it is worth its time, and corrections.

use super::PLY;
use super::correction::CorrectionKeys;
use super::eval_cache::CachedEval;
use super::node::NodeRequest;
use super::params::WHOLE;
use super::searcher::Searcher;
use super::stack::StaticValue;
use crate::board::{Rules, Threats};
use crate::eval::features::threat_key;
use crate::eval::network::MAX_RESIDUAL;
use crate::simd::Simd;

impl<R: Rules, S: Simd> Searcher<'_, R, S> {
    /// The evaluator's value, blended with the parent's and put right by the correction history.
    #[inline(always)]
    pub fn evaluate(&mut self, own: Threats, enemy: Threats, request: &NodeRequest) -> i32 {
        let tables = self.evaluator.value(&self.board, own, enemy);
        let residual = self.lazy_residual(tables, request);
        let raw = tables + residual;
        let parent = self.value_before(1).map_or(raw, |parent| -parent.raw);
        let correction = self.history.corrections.get(&self.params, self.correction_keys());
        let adjusted = raw + (parent - raw) * self.params.value_blend / WHOLE + correction;
        let frame = &mut self.worker.stack[self.board.ply()];
        (frame.residual, frame.value) = (residual, Some(StaticValue { raw, adjusted }));
        adjusted
    }

    /// What the network adds to the `tables`' value. Most of that outlasts a move, so far outside
    /// the window a guess from the plies before will do.
    #[inline(always)]
    fn lazy_residual(&mut self, tables: i32, request: &NodeRequest) -> i32 {
        let (ply, params, stack) = (self.board.ply(), &self.params, &mut self.worker.stack);
        let guess = (params.grandparent_share * stack.residual_before(ply, 2)
            - params.parent_share * stack.residual_before(ply, 1))
            / WHOLE;
        let margin = params.network_margin + params.network_per_ply * request.depth.max(0) / PLY;
        let cached = &mut stack[ply].cached;
        *cached = self.table.probe_eval(self.board.hash());
        if let Some(cached) = cached {
            cached.residual.into()
        } else if let Some(network) = &mut self.network
            && (request.alpha - margin..request.beta + margin).contains(&(tables + guess))
        {
            let residual = network.value(&self.board) as i16;
            let cached = cached.insert(CachedEval { residual, ..CachedEval::default() });
            self.table.store_eval(self.board.hash(), cached);
            residual.into()
        } else {
            guess.clamp(-MAX_RESIDUAL, MAX_RESIDUAL)
        }
    }

    /// The network's residual, which replaces any guess at it. The cache answers if it can.
    #[inline(always)]
    pub fn exact_residual(&mut self) -> i16 {
        let frame = &mut self.worker.stack[self.board.ply()];
        if let Some(cached) = &frame.cached {
            return cached.residual;
        }
        let Some(network) = &mut self.network else { return 0 };
        let residual = network.value(&self.board) as i16;
        frame.residual = residual.into();
        residual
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
        CorrectionKeys {
            colour,
            recent: [board.last_move(), board.own_last_move()],
            threats: threat_key(board.threats(colour), board.threats(!colour)),
        }
    }
}
