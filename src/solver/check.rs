//! Plays a proof against every legal reply. It shares nothing with the solver but the file.

use std::collections::HashSet;

use anyhow::{Context, Result, bail, ensure};

use super::Proof;
use crate::game::{Cell, Game, Position, Size, Stone, Verdict, format_cells};

struct Checker<'a> {
    proof: &'a Proof,
    /// After an error, where it was found.
    position: Position,
    replies: u64,
    /// Steps that have held, each with the moves that led to it as one bit a stone.
    held: HashSet<(usize, [u64; 2 * Size::MAX_AREA / 64 + 1])>,
}

impl Proof {
    /// Returns how many replies it tried.
    pub fn check(&self) -> Result<u64> {
        self.check_from(self.position()?)
    }

    pub(super) fn check_from(&self, position: Position) -> Result<u64> {
        ensure!(Game::set_up(position.clone()).ending().is_none(), "the game is already over");
        let start = position.stones().len();
        let mut checker = Checker { proof: self, position, replies: 0, held: HashSet::new() };
        checker.follow(0, true).with_context(|| {
            let line: Vec<Cell> =
                checker.position.stones()[start..].iter().map(|&(cell, _)| cell).collect();
            let place = if line.is_empty() {
                "at its start".to_owned()
            } else {
                format!("after {}", format_cells(&line, " "))
            };
            format!("the proof fails {place}")
        })?;
        Ok(checker.replies)
    }
}

impl Checker<'_> {
    /// Only a step that `is_listed` all the way from the root is likely to be met again.
    fn follow(&mut self, place: usize, is_listed: bool) -> Result<()> {
        let step =
            self.proof.steps.get(place).with_context(|| format!("there is no step {place}"))?;
        if is_listed && !self.held.insert((place, self.stones())) {
            return Ok(());
        }
        let (attacker, defender) = (self.position.to_move, !self.position.to_move);
        self.position.play(step.play)?;
        match self.position.verdict(step.play, attacker) {
            Verdict::Forbidden => bail!("{} is forbidden", step.play),
            Verdict::Five => {}
            Verdict::Ordinary => {
                let empty: Vec<Cell> = self.position.empty_cells().collect();
                ensure!(!empty.is_empty(), "the board is full");
                let mut fives = empty.clone();
                fives.retain(|&cell| self.position.makes_five(cell, attacker));
                for reply in empty {
                    self.replies += 1;
                    self.position.play(reply)?;
                    ensure!(
                        !self.position.makes_five(reply, defender),
                        "{defender} has five in a row"
                    );
                    let has_lost = fives
                        .iter()
                        .any(|&five| five != reply && self.position.makes_five(five, attacker))
                        || self.position.verdict(reply, defender) == Verdict::Forbidden;
                    if !has_lost {
                        let listed = step.replies.get(&reply).copied();
                        let next = listed
                            .or(step.otherwise)
                            .with_context(|| format!("it has no answer to {reply}"))?;
                        self.follow(next, is_listed && listed.is_some())?;
                    }
                    self.position.take_back();
                }
            }
        }
        self.position.take_back();
        Ok(())
    }

    fn stones<const WORDS: usize>(&self) -> [u64; WORDS] {
        let mut words = [0; WORDS];
        for &(Cell { x, y }, stone) in self.position.stones() {
            let is_attackers = stone == Stone::Live(self.position.to_move);
            let bit =
                2 * (usize::from(y) * Size::MAX_SIDE + usize::from(x)) + usize::from(is_attackers);
            words[bit / 64] |= 1 << (bit % 64);
        }
        words
    }
}
