//! Answers the replies to one of the winner's moves. The prover and the checker both do this.

use crate::engine::Score;
use crate::game::{Cell, Position, Rule};
use crate::solver::leaf::{Defences, LEAF_NODES, LeafProver};

pub struct OpenReplies {
    /// The replies that need an answer of their own, the farthest from the stones first.
    pub cells: Vec<Cell>,
    /// The plies within which all the others lose. Where a pass has no quick answer there are no others,
    /// and this is the attacker's score after one.
    pub others: Result<u32, Score>,
}

impl OpenReplies {
    /// Answers at once all that a threat of fours, or the win after a pass, leaves outside its zone. It is
    /// `None` if the side to move has a five to make, or the board is full.
    pub fn of(prover: &mut LeafProver, position: &Position) -> Option<OpenReplies> {
        let Defences { mut cells, others_lose_within } = prover.defences(position)?;
        let others = match others_lose_within {
            Some(plies) => Ok(plies),
            None => match prover.prove(&position.after_pass(), LEAF_NODES) {
                Ok(win) => {
                    cells.retain(|&cell| !win.ignores(cell));
                    Ok(win.plies + 1)
                }
                Err(line) => Err(line.map_or(Score(0), |line| line.score)),
            },
        };
        Some(OpenReplies { cells, others })
    }

    /// Whether the rule lets the defender pass, and that is still unanswered.
    pub fn leaves_pass(&self, rule: Rule) -> bool {
        rule == Rule::Renju && self.others.is_err()
    }
}
