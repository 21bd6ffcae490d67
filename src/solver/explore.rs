//! Plays a proof against the defences that a person tries.

use super::Proof;
use crate::error::{Error, Result};
use crate::game::{Cell, Game};

impl Proof {
    /// The game in which the proof meets these `defences`, one by one, with its answer to the last.
    /// It fails if a defence cannot be played, or if the proof has no answer.
    ///
    /// ```
    /// use fivefold::{Game, Goal, Rule, Size, Solution, parse_cells, solve};
    ///
    /// let game = Game::from_moves(Rule::Freestyle, Size::DEFAULT, &parse_cells("g8a1h8c1i8e1")?)?;
    /// if let Solution::Win { proof, .. } = solve(game.position(), Goal::Vcf, &|| false)? {
    ///     assert!(proof.against(&parse_cells("o15")?)?.ending().is_some());
    /// }
    /// # Ok::<(), fivefold::Error>(())
    /// ```
    pub fn against(&self, defences: &[Cell]) -> Result<Game> {
        self.follow(defences).map(|(game, _)| game)
    }

    /// As `against`, with the next defences that need an answer of their own.
    pub(crate) fn follow(&self, defences: &[Cell]) -> Result<(Game, Vec<Cell>)> {
        let (mut game, mut step) = (Game::set_up(self.position()?), self.steps.first());
        for defence in std::iter::once(None).chain(defences.iter().map(Some)) {
            if let Some(defence) = defence {
                game.play(*defence)?;
                let next =
                    step.and_then(|step| step.replies.get(defence).or(step.otherwise.as_ref()));
                step = next.and_then(|&next| self.steps.get(next));
            }
            if game.ending().is_none() {
                let attack = game.position().fives(game.position().to_move).next();
                let attack = attack.or(step.map(|step| step.play));
                game.play(attack.ok_or_else(|| Error::Proof("it has no answer there".into()))?)?;
            }
        }
        let (position, open) = (game.position(), game.legal_moves());
        let listed = step.into_iter().flat_map(|step| step.replies.keys().copied());
        let mut tries = Vec::from_iter(listed.chain(position.fives(!position.to_move)));
        tries.retain(|cell| open.contains(cell));
        tries.sort();
        tries.dedup();
        Ok((game, tries))
    }
}
