//! Answers the replies to one of the winner's moves. The prover and the checker both do this.

use crate::game::{Position, Rule};
use crate::solver::{Defences, LeafProver};

/// A win that a search finds within this many nodes is a leaf, and is not stored.
pub const LEAF_NODES: u64 = 40_000;
/// A file cannot hold a pass, so the answer to one is searched for, with up to this many quiet moves.
const QUIET_MOVES_AFTER_A_PASS: u32 = 8;
/// Each of those is chosen with this many nodes, unless a leaf's search gives at least this score.
const NODES_FOR_A_QUIET_MOVE: u64 = 400_000;
const CLEAR_LEAD: i32 = 800;

/// Looks for the win after a pass, which leaves the hints that answer most other replies. Returns the
/// plies within which all that `defences` does not list is lost. It is `None` if the rule allows a
/// pass, and that is still unanswered.
pub fn answer_unlisted(
    prover: &mut LeafProver,
    position: &Position,
    defences: &Defences,
) -> Option<u32> {
    defences.others_lose_within.or_else(|| {
        let win = prover.prove(&position.after_pass(), LEAF_NODES).ok();
        if position.rule == Rule::Renju { win.map(|plies| plies + 1) } else { Some(0) }
    })
}

/// The plies within which a pass loses, where a leaf's search does not show it.
pub fn answer_pass(prover: &mut LeafProver, position: &Position) -> Option<u32> {
    prover.reset();
    Some(win_greedily(prover, &position.after_pass(), QUIET_MOVES_AFTER_A_PASS)? + 1)
}

/// With a move in hand the attacker has an easy win, so the engine's first choice is never taken back.
fn win_greedily(prover: &mut LeafProver, position: &Position, quiet_moves: u32) -> Option<u32> {
    let attempt = prover.prove(position, LEAF_NODES).or_else(|line| match line {
        Some(line) if line.score.0 < CLEAR_LEAD => prover.prove(position, NODES_FOR_A_QUIET_MOVE),
        line => Err(line),
    });
    let line = match attempt {
        Ok(plies) => return Some(plies),
        Err(line) => line.filter(|line| line.score.0 > 0 && quiet_moves > 0)?,
    };
    let next = position.after(line.pv[0]);
    let defences = prover.defences(&next)?;
    let pass = defences.others_lose_within.is_none().then(|| next.after_pass());
    let mut longest = defences.others_lose_within.unwrap_or(0);
    for reply in pass.into_iter().chain(defences.cells.iter().map(|&cell| next.after(cell))) {
        longest = longest.max(win_greedily(prover, &reply, quiet_moves - 1)? + 1);
    }
    Some(longest + 1)
}
