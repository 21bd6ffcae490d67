//! A proof as a game tree, for a person to read in any program.

use std::collections::HashSet;

use super::Proof;
use super::proof::ProofStep;
use crate::error::Result;
use crate::game::{Cell, Colour, Game};
use crate::record::{Move, NodeId, Record};

/// The defences beyond so many positions are left out.
const MAX_POSITIONS: usize = 200_000;

struct TreeWriter<'a> {
    proof: &'a Proof,
    record: Record,
    /// The attacker's turns that are in the tree, each as its stones in order.
    written: HashSet<[Vec<Cell>; 2]>,
}

impl Proof {
    /// A set-up position with `line` as its main line, and each defence that needs an answer of its
    /// own as a variation. A pass stands for all the others. The flag is false if the tree had to be cut.
    pub(crate) fn record(&self, line: &[Cell]) -> Result<(Record, bool)> {
        let game = Game::set_up(self.position()?);
        let mut writer =
            TreeWriter { proof: self, record: Record::of_game(&game), written: HashSet::new() };
        let root = writer.record.root();
        writer.record.set_comment(root, &format!("{} to win.", game.position().to_move));
        writer.attack(root, game, self.steps.first(), line)?;
        Ok((writer.record, writer.written.len() <= MAX_POSITIONS))
    }
}

impl TreeWriter<'_> {
    /// `line` is the rest of the main line, and is empty in a variation.
    fn attack(
        &mut self,
        node: NodeId,
        mut game: Game,
        step: Option<&ProofStep>,
        line: &[Cell],
    ) -> Result<()> {
        let attacker = game.position().to_move;
        let stones = Colour::BOTH.map(|colour| {
            let mut cells = game.position().cells_of(colour);
            cells.sort();
            cells
        });
        let five = game.position().fives(attacker).next();
        if five.is_none() && self.written.len() > MAX_POSITIONS {
            self.record.set_comment(node, "The rest of this variation is left out.");
            return Ok(());
        } else if five.is_none() && !self.written.insert(stones) {
            self.record.set_comment(node, "An earlier variation has this position.");
            return Ok(());
        }
        let Some(attack) = five.or(step.map(|step| step.play)) else { return Ok(()) };
        game.play(attack)?;
        let node = self.record.play(node, Move::Stone(attacker, attack))?;
        if game.ending().is_some() {
            return Ok(());
        }
        let (steps, main) = (&self.proof.steps, line.get(1).copied());
        let blocks = Vec::from_iter(game.position().fives(attacker));
        let listed = step.into_iter().flat_map(|step| step.replies.keys().copied());
        let mut defences = Vec::from_iter(listed.chain(blocks.iter().copied()).chain(main));
        defences.sort_by_key(|&cell| (Some(cell) != main, cell));
        defences.dedup();
        defences.retain(|&cell| {
            game.position().stone(cell).is_none() && !game.position().is_forbidden(cell)
        });
        if defences.is_empty() && !blocks.is_empty() {
            self.record.set_comment(node, "Black's block is forbidden.");
        }
        let otherwise = step.and_then(|step| step.otherwise);
        for defence in defences {
            let next = step.and_then(|step| step.replies.get(&defence).copied()).or(otherwise);
            let (mut after, rest) = (game.clone(), line.get(2..).filter(|_| Some(defence) == main));
            after.play(defence)?;
            let child = self.record.play(node, Move::Stone(!attacker, defence))?;
            self.attack(child, after, next.and_then(|next| steps.get(next)), rest.unwrap_or(&[]))?;
        }
        if let Some(threat) = otherwise.filter(|_| blocks.is_empty()) {
            let child = self.record.play(node, Move::Pass(!attacker))?;
            game.give_turn_to(attacker);
            self.attack(child, game, steps.get(threat), &[])?;
            self.record.add_comment(child, "Any other move loses to this threat.");
        }
        Ok(())
    }
}
