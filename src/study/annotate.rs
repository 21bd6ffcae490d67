//! Writes a review into the record of its game.

use super::explain::Cause;
use super::review::{Review, ReviewedMove};
use crate::error::{Error, Result};
use crate::game::Rule;
use crate::record::{Move, NodeId, Record};

impl Review {
    /// Adds each verdict to its move's comment, and each better line as a variation. All that the
    /// record held stays. `end` is the node that the reviewed game was taken at, and `rule` is that
    /// game's. It fails, and changes nothing, if those are not the moves that lead to `end`.
    pub fn annotate(&self, record: &mut Record, end: NodeId, rule: Rule) -> Result<()> {
        let mut nodes = record.path_to(end);
        nodes.retain(|&node| record.move_at(node).and_then(Move::cell).is_some());
        let nodes = nodes.split_off(nodes.len().saturating_sub(self.moves.len()));
        let played =
            self.moves.iter().map(|reviewed| Some(Move::Stone(reviewed.colour, reviewed.played)));
        if !played.eq(nodes.iter().map(|&node| record.move_at(node))) {
            return Err(Error::Record("the review is of another game".to_owned()));
        }
        // The verdicts hold only under this rule, so the record must say which it is.
        record.set_rule(record.rule().or(Some(rule)));
        for (number, fault, ReviewedMove { colour, best, score, explanation, .. }) in self.faults()
        {
            let node = nodes[number - 1];
            let [before, after] = [best.score, *score].map(|score| 100.0 * score.win_chance(rule));
            let better = best.pv[0];
            let verdict = format!(
                "fivefold: {fault}. {colour}'s chance goes from {before:.0}% to {after:.0}%"
            );
            record.add_comment(node, &format!("{verdict}; {better} is better."));
            let proven = explanation.as_ref().filter(|why| why.cause != Cause::Score);
            record.add_comment(node, proven.map_or("", |why| &why.sentence));

            let mut place = record.parent(node).unwrap_or(record.root());
            for (&cell, mover) in best.pv.iter().zip([*colour, !*colour].into_iter().cycle()) {
                // The game's own line must not grow by the engine's moves.
                if place == end {
                    break;
                }
                place = record.play(place, Move::Stone(mover, cell))?;
            }
        }
        Ok(())
    }
}
