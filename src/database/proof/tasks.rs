//! The work on one node of the graph. It needs no lock, so every thread does some at once.

use super::cost::{LEAST_COST, cost_after_short_search, cost_of};
use super::graph::Status;
use super::replies::{LEAF_NODES, answer_unlisted};
use crate::engine::{Score, SearchInfo};
use crate::game::{Cell, Likeness, Position};
use crate::solver::LeafProver;

/// A reply that the hints do not answer gets a search of this many nodes, which also estimates its cost.
const NODES_FOR_A_REPLY: u64 = 3000;
/// A good move saves the more work, the dearer its position is. So it is searched for with this many
/// nodes for each unit of cost, up to a limit.
const NODES_PER_COST: f64 = 10_000.0;
const MOST_NODES_FOR_A_MOVE: u64 = 1_100_000;
const SEARCH_GROWTH: u64 = 3;

/// The least that each reply costs after a move that threatens no quick win.
const LEAST_COST_WITHOUT_A_THREAT: f64 = 2.0;

pub struct MoveSearch {
    /// The file has moves here, so the search only looks for a quick win and an estimate.
    pub has_stored_moves: bool,
    pub tried: Vec<Cell>,
    /// A move to try without a search.
    pub killer: Option<Cell>,
    /// The root's move is always stored, and so is one that the checker could not find again.
    pub may_be_leaf: bool,
}

pub enum FoundMove {
    /// A win within so many plies, which is easy enough to find again.
    Leaf(u32),
    Killer(Cell),
    /// The best move that was not tried yet, unless all that are left lose.
    Best(Option<Candidate>),
}

pub struct Candidate {
    pub cell: Cell,
    pub score: Score,
    pub cost: f64,
}

pub fn find_move(prover: &mut LeafProver, position: &Position, search: &MoveSearch) -> FoundMove {
    if position.fives(position.to_move).next().is_some() {
        return FoundMove::Leaf(1);
    }
    let may_be_leaf = search.may_be_leaf && search.tried.is_empty();
    if may_be_leaf && let Some(plies) = prover.prove_by_hints(position) {
        return FoundMove::Leaf(plies);
    }
    if let Some(cell) = search.killer {
        return FoundMove::Killer(cell);
    }
    let with_twins = |&cell: &Cell| position.twins(cell, Likeness::Exact).into_iter().chain([cell]);
    let banned = Vec::from_iter(search.tried.iter().flat_map(with_twins));
    prover.forget_searches();
    let mut line = prover.search(position, LEAF_NODES, &banned);
    let leaf = line.as_ref().filter(|_| may_be_leaf);
    if let Some(plies) = leaf.and_then(|line| prover.prove_line(position, line)) {
        return FoundMove::Leaf(plies);
    }
    // Each search gives a better estimate, and so a better idea of how long the next should be.
    let mut nodes = LEAF_NODES;
    while !search.has_stored_moves && line.as_ref().is_some_and(|line| deserves_more(line, nodes)) {
        nodes *= SEARCH_GROWTH;
        line = prover.search(position, nodes, &banned);
    }
    let playable = line.filter(|line| !line.score.is_loss());
    FoundMove::Best(playable.map(|line| candidate(prover, position, &line)))
}

fn deserves_more(line: &SearchInfo, nodes: u64) -> bool {
    let deserved = ((cost_of(line.score) * NODES_PER_COST) as u64).min(MOST_NODES_FOR_A_MOVE);
    line.nodes >= nodes && !line.score.is_proven() && deserved >= nodes * SEARCH_GROWTH
}

/// The engine's score says how surely a move wins. How cheaply it wins also depends on whether it
/// threatens a quick win, since otherwise every reply needs a stored move.
fn candidate(prover: &mut LeafProver, position: &Position, line: &SearchInfo) -> Candidate {
    let (cell, score) = (line.pv[0], line.score);
    let after_pass = position.after(cell).after_pass();
    let is_threat = score.is_win() || prover.prove(&after_pass, LEAF_NODES).is_ok();
    let replies = if is_threat { 0 } else { after_pass.empty_cells().count() };
    Candidate { cell, score, cost: cost_of(score) + replies as f64 * LEAST_COST_WITHOUT_A_THREAT }
}

pub struct AnsweredReplies {
    /// The standing of all the replies that are not hard.
    pub rest: Status,
    /// The longest of the wins that were proved, in plies.
    pub longest: u32,
    /// The replies that need a node of their own, each with its cost.
    pub hard: Vec<(Cell, f64)>,
}

/// `must_store` names the positions that count as hard in any case.
pub fn answer_replies(
    prover: &mut LeafProver,
    position: &Position,
    must_store: impl Fn(&Position) -> bool,
) -> AnsweredReplies {
    let refuted = AnsweredReplies { rest: Status::REFUTED, longest: 0, hard: Vec::new() };
    let Some(defences) = prover.defences(position) else { return refuted };
    prover.forget_searches();
    let unlisted = answer_unlisted(prover, position, &defences);
    let (mut longest, mut hard) = (unlisted.unwrap_or(0), Vec::new());
    for cell in defences.cells {
        let next = position.after(cell);
        match prover.prove(&next, NODES_FOR_A_REPLY) {
            Ok(_) if must_store(&next) => hard.push((cell, LEAST_COST)),
            Ok(plies) => longest = longest.max(plies + 1),
            Err(Some(line)) if !line.score.is_loss() => {
                hard.push((cell, cost_after_short_search(line.score)))
            }
            Err(_) => return refuted,
        }
    }
    if hard.len() * 2 > position.empty_cells().count() {
        hard.iter_mut().for_each(|(_, cost)| *cost = cost.max(LEAST_COST_WITHOUT_A_THREAT));
    }
    let rest = unlisted.map_or(Status::open(LEAST_COST), |_| Status::proven(longest));
    AnsweredReplies { rest, longest, hard }
}
