//! How far a proof has come.

use anyhow::Result;

use super::graph::{Graph, ROOT, Status};
use crate::database::note::move_order;
use crate::game::Cell;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Searching,
    Checking,
    Proven,
    /// Every move that the attacker could try has failed.
    NoWin,
    /// What is left belongs to other shards.
    ShareDone,
}

pub struct Progress {
    pub stage: Stage,
    /// How many positions the cheapest proof still needs work on.
    pub open: usize,
    /// The moves to the most urgent of them.
    pub line: Vec<Cell>,
}

impl Progress {
    pub(super) fn at(stage: Stage) -> Progress {
        Progress { stage, open: 0, line: Vec::new() }
    }

    pub(super) fn of(graph: &Graph) -> Progress {
        let open = Vec::from_iter(graph.open_nodes());
        let line = open.first().map_or_else(Vec::new, |&id| move_order(&graph.nodes[id].position));
        let stage = match graph.nodes[ROOT].status {
            status if status.is_open() => Stage::Searching,
            Status { plies: Some(_), .. } => Stage::Checking,
            status if status == Status::REFUTED => Stage::NoWin,
            _ => Stage::ShareDone,
        };
        Progress { stage, open: open.len(), line }
    }
}

/// Is given the database after each step, to save it, the stage, and a way to work out the progress.
pub type Observer<'a, D> =
    &'a mut (dyn FnMut(&mut D, Stage, &dyn Fn() -> Progress) -> Result<()> + Send);
