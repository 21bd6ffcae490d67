//! One leaf prover for each thread.

use std::sync::{Arc, Mutex};

use crate::eval::{Evaluator, Weights};
use crate::game::{Colour, Position};
use crate::solver::leaf::{LeafProver, ShouldStop};

/// The nodes of the search that decides which side leads.
const NODES_TO_PICK_A_SIDE: u64 = 300_000;

pub struct Workers<'a> {
    provers: Vec<Mutex<LeafProver<'a>>>,
    pub should_stop: ShouldStop<'a>,
}

impl<'a> Workers<'a> {
    /// For the threads of the current pool, and for the rule and board of `position`.
    pub fn new(position: &Position, should_stop: ShouldStop<'a>) -> Workers<'a> {
        let evaluator = Arc::new(Evaluator::new(Weights::embedded(position.rule, position.size())));
        let new_prover = |_| Mutex::new(LeafProver::new(&evaluator, should_stop));
        Workers {
            provers: (0..rayon::current_num_threads()).map(new_prover).collect(),
            should_stop,
        }
    }

    /// Runs `work` with the calling thread's prover.
    pub fn with<T>(&self, work: impl FnOnce(&mut LeafProver) -> T) -> T {
        let own = &self.provers[rayon::current_thread_index().unwrap_or(0)];
        work(&mut own.lock().expect("no worker has panicked"))
    }

    /// The side that a search prefers.
    pub fn leader(&self, position: &Position) -> Colour {
        let line = self.with(|prover| prover.search(position, NODES_TO_PICK_A_SIDE, &[]));
        if line.is_some_and(|line| line.score.0 >= 0) {
            position.to_move
        } else {
            !position.to_move
        }
    }
}
