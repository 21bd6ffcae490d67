//! Proves a win that the file does not hold: after a reply that it lacks, or after renju's pass.
//!
//! Such a win is mostly an easy one, so a plain depth-first search within a limit of nodes will do.

use std::cmp::Reverse;

use super::replies::OpenReplies;
use crate::game::{Cell, Position};
use crate::solver::leaf::{LEAF_NODES, LeafProver};

/// How many moves are tried in one position.
const MOVES_TRIED: usize = 3;
/// A move with a lower score is taken to be beyond this search.
const LEAST_LEAD: i32 = 500;
/// The work of answering one move's replies, in nodes.
const NODES_FOR_THE_REPLIES: u64 = 20_000;
const NODES_AFTER_A_PASS: u64 = 50_000_000;
/// If short searches fail, the nodes are divided among this many longer ones.
const LONGER_SEARCHES: u64 = 64;
/// With fewer empty cells, a win may rest on the other side's having to move, which no score shows.
const NEARLY_FULL: usize = 16;

/// The attacker's winning move in a position of the file.
pub type StoredWin<'a> = &'a dyn Fn(&Position) -> Option<Cell>;

struct Unstored<'a, 'b> {
    prover: &'a mut LeafProver<'b>,
    stored: StoredWin<'a>,
    nodes_a_search: u64,
    nodes_left: u64,
}

/// The plies within which the side to move wins, if about so many `nodes` can prove it.
pub fn prove_unstored(prover: &mut LeafProver, position: &Position, nodes: u64) -> Option<u32> {
    let longer = Some(nodes / LONGER_SEARCHES).filter(|&longer| longer > 2 * LEAF_NODES);
    let mut efforts = [LEAF_NODES.min(nodes)].into_iter().chain(longer);
    efforts.find_map(|nodes_a_search| {
        Unstored { prover, stored: &|_| None, nodes_a_search, nodes_left: nodes / 2 }
            .attack(position, None)
    })
}

/// The plies within which a pass loses, where that is no leaf.
///
/// A file cannot hold a pass. So the attacker imagines a stone on the remotest cell, and plays the
/// file's moves for that model position on the real board.
pub fn answer_pass(prover: &mut LeafProver, position: &Position, stored: StoredWin) -> Option<u32> {
    let mut search =
        Unstored { prover, stored, nodes_a_search: LEAF_NODES, nodes_left: NODES_AFTER_A_PASS };
    Some(search.attack(&position.after_pass(), after_remotest(position))? + 1)
}

fn after_remotest(position: &Position) -> Option<Position> {
    let nearest =
        |cell: Cell| position.stones().iter().map(|&(stone, _)| cell.distance(stone)).min();
    Some(position.after(position.empty_cells().min_by_key(|&cell| Reverse(nearest(cell)))?))
}

impl Unstored<'_, '_> {
    fn attack(&mut self, position: &Position, model: Option<Position>) -> Option<u32> {
        let modelled =
            model.as_ref().and_then(self.stored).filter(|&cell| !position.is_forbidden(cell));
        if let Some((cell, model)) = modelled.zip(model)
            && let Some(plies) = self.try_move(position, cell, Some(model.after(cell)))
        {
            return Some(plies);
        }
        let mut line = match self.prover.prove(position, self.nodes_a_search) {
            Ok(win) => return Some(win.plies),
            Err(line) => line,
        };
        let mut tried = Vec::new();
        loop {
            self.nodes_left =
                self.nodes_left.checked_sub(self.nodes_a_search + NODES_FOR_THE_REPLIES)?;
            let is_promising =
                |score: i32| score >= LEAST_LEAD || position.empty_cells().count() < NEARLY_FULL;
            let cell =
                line.filter(|line| is_promising(line.score.0) && !line.score.is_loss())?.pv[0];
            if let Some(plies) = self.try_move(position, cell, None) {
                return Some(plies);
            }
            tried.push(cell);
            line = (tried.len() < MOVES_TRIED)
                .then(|| self.prover.search(position, self.nodes_a_search, &tried))?;
        }
    }

    /// `model` is the model position after the move.
    fn try_move(
        &mut self,
        position: &Position,
        cell: Cell,
        model: Option<Position>,
    ) -> Option<u32> {
        if position.makes_five(cell, position.to_move) {
            return Some(1);
        }
        let next = position.after(cell);
        let replies = OpenReplies::of(self.prover, &next)?;
        let pass = replies.leaves_pass(next.rule).then_some(None);
        let mut longest = replies.others.unwrap_or(0);
        for reply in pass.into_iter().chain(replies.cells.into_iter().map(Some)) {
            let model = model.as_ref().and_then(|model| match reply {
                Some(cell) if model.stone(cell).is_none() => Some(model.after(cell)),
                _ => after_remotest(model),
            });
            let real = reply.map_or_else(|| next.after_pass(), |cell| next.after(cell));
            longest = longest.max(self.attack(&real, model)? + 1);
        }
        Some(longest + 1)
    }
}
