//! The work on one node of the graph. It needs no lock, so every thread does some at once.

use super::cost::{LEAST_COST, cost_of};
use super::graph::Status;
use super::killers::{Killer, Killers};
use super::replies::OpenReplies;
use crate::engine::{Score, SearchInfo};
use crate::game::{Cell, Likeness, Position};
use crate::solver::leaf::{LEAF_NODES, LeafProver, Win, is_remote};

/// A reply that no known win answers gets a search of this many nodes, which also estimates its cost.
const NODES_FOR_A_REPLY: u64 = 1500;
/// A good move saves the more work, the dearer its position is. So the search for it takes this share of
/// the position's cost, up to a limit.
const SHARE_FOR_THE_MOVE: f64 = 0.025;
const MOST_NODES_FOR_A_MOVE: u64 = 5_200_000;
const SEARCH_GROWTH: u64 = 2;

pub struct MoveSearch {
    /// The file has moves here, so the search only looks for a quick win and an estimate.
    pub has_stored_moves: bool,
    pub tried: Vec<Cell>,
    /// A position that is dearer than this will be left for another attack, and needs no better move.
    pub ceiling: f64,
    /// A move to try without a search.
    pub killer: Option<Killer>,
    /// The root's move is always stored, and so is one that the checker could not find again.
    pub may_be_leaf: bool,
}

impl MoveSearch {
    /// Whether to search again for longer, after `nodes` have given this line.
    fn deserves_more(&self, line: &SearchInfo, nodes: u64) -> bool {
        let deserved = (cost_of(line.score).min(self.ceiling) * SHARE_FOR_THE_MOVE) as u64;
        let is_unfinished = line.nodes >= nodes && !line.score.is_proven();
        !self.has_stored_moves
            && is_unfinished
            && deserved.min(MOST_NODES_FOR_A_MOVE) >= nodes * SEARCH_GROWTH
    }
}

pub enum FoundMove {
    /// A win within so many plies, which is easy enough to find again.
    Leaf(u32),
    Killer(Killer),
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
    if may_be_leaf && let Some(win) = prover.prove_by_analogy(position, LEAF_NODES) {
        return leaf_or_first_move(prover, position, &win);
    }
    if let Some(killer) = search.killer {
        return FoundMove::Killer(killer);
    }
    let with_twins = |&cell: &Cell| position.twins(cell, Likeness::Exact).into_iter().chain([cell]);
    let banned = Vec::from_iter(search.tried.iter().flat_map(with_twins));
    let mut line = prover.search(position, LEAF_NODES, &banned);
    let leaf = line.as_ref().filter(|_| may_be_leaf);
    if let Some(win) = leaf.and_then(|line| prover.prove_line(position, line)) {
        return leaf_or_first_move(prover, position, &win);
    }
    // Each search gives a better estimate, and so a better idea of how long the next should be.
    let mut nodes = LEAF_NODES;
    while line.as_ref().is_some_and(|line| search.deserves_more(line, nodes)) {
        nodes *= SEARCH_GROWTH;
        line = prover.search(position, nodes, &banned);
    }
    let playable = line.filter(|line| !line.score.is_loss());
    FoundMove::Best(playable.map(|line| candidate(prover, position, &line)))
}

/// A win that the brain would not find by itself is stored, move by move, until the rest is plain.
fn leaf_or_first_move(prover: &mut LeafProver, position: &Position, win: &Win) -> FoundMove {
    match win.first_move.filter(|_| !prover.glance.sees(position, win)) {
        Some(square) => FoundMove::Best(Some(Candidate {
            cell: square.cell(),
            score: Score::win_in(win.plies),
            cost: LEAST_COST,
        })),
        None => FoundMove::Leaf(win.plies),
    }
}

/// The engine's score says how surely a move wins. How cheaply it wins also depends on whether it
/// threatens a quick win, since otherwise every reply needs a stored move.
fn candidate(prover: &mut LeafProver, position: &Position, line: &SearchInfo) -> Candidate {
    let (cell, score) = (line.pv[0], line.score);
    let replies = OpenReplies::of(prover, &position.after(cell));
    let unanswered =
        replies.filter(|replies| replies.others.is_err()).map(|replies| replies.cells.len());
    Candidate { cell, score, cost: cost_of(score) + unanswered.unwrap_or(0) as f64 * LEAST_COST }
}

pub struct AnsweredReplies {
    /// The standing of all the replies that are not hard.
    pub rest: Status,
    /// The longest of the wins that were proved, in plies.
    pub longest: u32,
    /// The replies that need a node of their own, each with its cost.
    pub hard: Vec<(Cell, f64)>,
}

/// `estimate` is what the position was expected to cost. `must_store` names the positions that count as
/// hard in any case.
pub fn answer_replies(
    prover: &mut LeafProver,
    position: &Position,
    estimate: f64,
    killers: &Killers,
    must_store: impl Fn(&Position) -> bool,
) -> AnsweredReplies {
    let refuted = AnsweredReplies { rest: Status::REFUTED, longest: 0, hard: Vec::new() };
    let Some(replies) = OpenReplies::of(prover, position) else { return refuted };
    let (mut longest, mut hard) = (replies.others.unwrap_or(0), Vec::new());
    for &cell in &replies.cells {
        let next = position.after(cell);
        if killers.get(&next).is_some() && prover.prove_by_analogy(&next, LEAF_NODES).is_none() {
            hard.push((cell, LEAST_COST));
        } else if let Err(after_pass) = replies.others
            && is_remote(&next, cell)
        {
            // The first of these is as hard as a pass, and its move then serves for the rest.
            hard.push((cell, if hard.is_empty() { cost_of(after_pass) } else { LEAST_COST }));
        } else {
            match prover.prove(&next, NODES_FOR_A_REPLY) {
                Ok(win) if must_store(&next) || !prover.glance.sees(&next, &win) => {
                    hard.push((cell, LEAST_COST))
                }
                Ok(win) => longest = longest.max(win.plies + 1),
                Err(Some(line)) if !line.score.is_loss() => hard.push((cell, cost_of(line.score))),
                Err(_) => return refuted,
            }
        }
    }
    // The search that chose the attack saw further than these short ones, so they only share its estimate out.
    let total: f64 = hard.iter().map(|&(_, cost)| cost).sum();
    for (_, cost) in hard.iter_mut().filter(|_| total > estimate) {
        *cost = LEAST_COST + (*cost - LEAST_COST) * estimate / total;
    }
    let rest = if replies.leaves_pass(position.rule) {
        Status::open(LEAST_COST)
    } else {
        Status::proven(longest)
    };
    AnsweredReplies { rest, longest, hard }
}
