//! One thread's search, compiled for one rule and one instruction set.

use super::Params;
use super::deepen::RootSearch;
use super::history::{History, MoveKey};
use super::node::NodeRequest;
use super::table::TranspositionTable;
use super::worker::Worker;
use crate::board::{Board, Rules, Square, SquareSet, Threat};
use crate::eval::Evaluator;
use crate::eval::network::Accumulator;
use crate::simd::Simd;
use crate::tactics::{Vcf, answers_to_four};

pub struct Searcher<'a, R, S> {
    pub worker: Worker<'a>,
    pub params: Params,
    pub table: &'a TranspositionTable,
    pub evaluator: &'a Evaluator,
    pub board: Board<'a, R, S>,
    pub network: Option<Accumulator<'a, R, S>>,
    pub history: &'a mut History,
    pub vcf: Vcf,
    pub seeks_cheap_proof: bool,
}

impl<'a, R: Rules, S: Simd + 'a> Searcher<'a, R, S> {
    /// Never inlined, or its caller's frame would have room for a searcher of every kind.
    #[inline(never)]
    pub fn boxed(
        worker: Worker<'a>,
        history: &'a mut History,
        simd: S,
    ) -> Box<dyn RootSearch<'a> + 'a> {
        let job = worker.job;
        let network = job.evaluator.network();
        Box::new(Searcher {
            worker,
            params: job.params.clone(),
            table: job.table,
            evaluator: job.evaluator,
            board: Board::<R, S>::new(job.position, job.evaluator.tallies(), simd),
            network: network.map(|network| Accumulator::new(network, job.position, simd)),
            history,
            vcf: Vcf::new(),
            seeks_cheap_proof: job.root_moves.seeks_cheap_proof,
        })
    }
}

impl<R: Rules, S: Simd> Searcher<'_, R, S> {
    #[inline(always)]
    pub fn make(&mut self, square: Square) {
        let played = MoveKey::new(self.board.to_move(), self.board.move_shapes(), square);
        self.worker.stack[self.board.ply()].played = played;
        self.board.make(square);
        self.worker.count_node();
    }

    fn faces_four(&self) -> bool {
        self.board.threats(!self.board.to_move()).has(Threat::Five)
    }
}

impl<'a, R: Rules, S: Simd> RootSearch<'a> for Searcher<'a, R, S> {
    fn worker(&mut self) -> &mut Worker<'a> {
        &mut self.worker
    }

    fn hash(&self) -> u64 {
        self.board.hash()
    }

    fn fives(&self) -> SquareSet {
        self.board.simd.run(
            #[inline(always)]
            || self.board.squares(self.board.to_move(), Threat::Five),
        )
    }

    fn choices(&self) -> usize {
        self.board.simd.run(
            #[inline(always)]
            || match self.faces_four() {
                true => answers_to_four(&self.board).len(),
                false => self.board.candidates().len(),
            },
        )
    }

    fn root_vcf_win(&mut self, alpha: i32) -> Option<(Square, i32)> {
        let has_four = self.board.threats(self.board.to_move()).has(Threat::Five);
        if has_four || self.faces_four() { None } else { self.vcf_win(alpha, true) }
    }

    fn search_root(&mut self, alpha: i32, beta: i32, depth: i32) -> i32 {
        self.search(NodeRequest::new(alpha, beta, depth))
    }
}
