//! A way to win, as a tree whose equal branches are shared.

use std::cmp::Reverse;
use std::rc::Rc;

use crate::board::Square;
use crate::game::{Cell, Position, Verdict};

/// A reply that leaves the attacker a five needs no plan.
pub struct Plan {
    pub attack: Square,
    pub replies: Vec<(Square, Rc<Plan>)>,
    /// The threat: a win by fours that meets every reply that is not listed.
    pub otherwise: Option<Rc<Plan>>,
    /// The attacker's moves on the longest branch, before the one that cannot be answered.
    pub length: u32,
}

impl Plan {
    pub fn new(
        attack: Square,
        replies: Vec<(Square, Rc<Plan>)>,
        otherwise: Option<Rc<Plan>>,
    ) -> Rc<Plan> {
        let branches = replies.iter().map(|(_, plan)| plan).chain(&otherwise);
        let length = branches.map(|plan| plan.length + 1).max().unwrap_or(0);
        Rc::new(Plan { attack, replies, otherwise, length })
    }

    pub fn against(&self, reply: Square) -> Option<&Plan> {
        let listed = self.replies.iter().find(|&&(square, _)| square == reply);
        listed.map(|(_, plan)| plan).or(self.otherwise.as_ref()).map(Rc::as_ref)
    }

    /// The longest defence without fours that only delay, to the five or to a forbidden block.
    pub fn main_line(&self, start: &Position) -> Vec<Cell> {
        let mut position = start.clone();
        let (attacker, defender) = (start.to_move, !start.to_move);
        let fives = |position: &Position, colour| Vec::from_iter(position.fives(colour));
        let mut plan = Some(self);
        loop {
            let five = fives(&position, attacker).first().copied();
            let Some(attack) = five.or(plan.map(|plan| plan.attack.cell())) else { break };
            position.play(attack).expect("a plan plays on empty cells");
            if five.is_some() {
                break;
            }
            let to_block = fives(&position, attacker);
            let is_allowed = |&cell: &Cell| position.verdict(cell, defender) != Verdict::Forbidden;
            if matches!(&to_block[..], [only] if !is_allowed(only)) {
                break;
            }
            let resistance = |&cell: &Cell| {
                let square = Square::from_cell(cell);
                let listed =
                    plan.and_then(|plan| plan.replies.iter().find(|(reply, _)| *reply == square));
                let mut next = position.clone();
                next.play(cell).expect("the cell is empty");
                let stops = to_block
                    .iter()
                    .filter(|&&five| five == cell || !next.makes_five(five, attacker));
                let listed =
                    listed.map(|(_, plan)| (fives(&next, defender).is_empty(), plan.length));
                (stops.count(), listed, to_block.contains(&cell), Reverse(cell.distance(attack)))
            };
            let Some(reply) = position.empty_cells().filter(is_allowed).max_by_key(resistance)
            else {
                break;
            };
            position.play(reply).expect("the cell is empty");
            plan = plan.and_then(|plan| plan.against(Square::from_cell(reply)));
        }
        position.stones()[start.stones().len()..].iter().map(|&(cell, _)| cell).collect()
    }
}
