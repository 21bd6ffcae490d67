//! Plays a proof against every legal reply. It shares nothing with the solver but the file.

use std::collections::HashSet;

use anyhow::{Context, Error, Result, anyhow, bail, ensure};
use rayon::prelude::*;

use super::Proof;
use super::proof::ProofStep;
use crate::error;
use crate::game::{Cell, Colour, Game, Position, Size, Stone, Verdict, format_cells};

/// Two bits a cell.
type Stones = [u64; 2 * Size::MAX_AREA / 64 + 1];

impl Proof {
    /// Plays the proof against every legal reply, and returns how many replies it ruled out. An
    /// error says after which moves it fails.
    pub fn check(&self) -> Result<u64, error::Error> {
        self.check_from(self.position()?).map_err(|cause| error::Error::Proof(format!("{cause:#}")))
    }

    pub(super) fn check_from(&self, position: Position) -> Result<u64> {
        ensure!(Game::set_up(position.clone()).ending().is_none(), "the game is already over");
        let mut walk = Walk::new(position);
        self.follow_listed(&mut walk, 0, &mut HashSet::new())?;
        Ok(walk.replies)
    }

    /// The listed replies often transpose, so each step is checked only once in each position. The
    /// many unlisted replies never transpose, and are checked in parallel.
    fn follow_listed(
        &self,
        walk: &mut Walk,
        place: usize,
        held: &mut HashSet<(usize, Stones)>,
    ) -> Result<()> {
        if !held.insert((place, walk.stones())) {
            return Ok(());
        }
        let (step, replies) = self.attack(walk, place)?;
        let mut unlisted = Vec::new();
        for reply in replies {
            match step.replies.get(&reply) {
                Some(&next) => {
                    walk.play(reply)?;
                    self.follow_listed(walk, next, held)?;
                    walk.take_back();
                }
                None => unlisted.push(reply),
            }
        }
        let answer = |&reply: &Cell| {
            let mut branch = Walk { replies: 0, ..walk.clone() };
            self.answer(&mut branch, step, reply).map(|()| branch.replies)
        };
        let answers: Vec<Result<u64>> = unlisted.par_iter().map(answer).collect();
        walk.replies += answers.into_iter().sum::<Result<u64>>()?;
        walk.take_back();
        Ok(())
    }

    fn answer(&self, walk: &mut Walk, step: &ProofStep, reply: Cell) -> Result<()> {
        walk.play(reply)?;
        let Some(place) = step.replies.get(&reply).copied().or(step.otherwise) else {
            return Err(walk.failure(anyhow!("it has no answer to {reply}")));
        };
        let (next, replies) = self.attack(walk, place)?;
        for reply in replies {
            self.answer(walk, next, reply)?;
        }
        walk.take_back();
        walk.take_back();
        Ok(())
    }

    /// Plays a step, and returns it with the replies that need an answer.
    fn attack(&self, walk: &mut Walk, place: usize) -> Result<(&ProofStep, Vec<Cell>)> {
        let step = self.steps.get(place).with_context(|| format!("there is no step {place}"));
        step.and_then(|step| Ok((step, walk.attack(step.play)?)))
            .map_err(|cause| walk.failure(cause))
    }
}

/// A position on the way through a proof.
#[derive(Clone)]
pub(super) struct Walk {
    position: Position,
    first_stones: usize,
    /// All that were open to the defender, whether or not they needed an answer.
    replies: u64,
    /// Cells that came to make five, each with the number of stones at that time. Some no longer do.
    fives: Vec<(usize, Colour, Cell)>,
}

impl Walk {
    pub fn new(position: Position) -> Walk {
        let cells = position.empty_cells();
        let fives = cells
            .flat_map(|cell| Colour::BOTH.map(|colour| (0, colour, cell)))
            .filter(|&(_, colour, cell)| position.makes_five(cell, colour))
            .collect();
        Walk { first_stones: position.stones().len(), replies: 0, position, fives }
    }

    pub fn play(&mut self, cell: Cell) -> Result<()> {
        let colour = self.position.to_move;
        self.position.play(cell)?;
        let stones = self.position.stones().len();
        let made = self.position.fives_through(cell, colour);
        self.fives.extend(made.into_iter().map(|five| (stones, colour, five)));
        Ok(())
    }

    pub fn take_back(&mut self) {
        self.position.take_back();
        self.fives.retain(|&(stones, ..)| stones <= self.position.stones().len());
    }

    fn five(&self, colour: Colour) -> Option<Cell> {
        let own = self.fives.iter().filter(|five| five.1 == colour).map(|five| five.2);
        own.filter(|&cell| self.position.stone(cell).is_none())
            .find(|&cell| self.position.makes_five(cell, colour))
    }

    /// Plays `cell`, and returns the allowed replies that leave the attacker no five.
    pub fn attack(&mut self, cell: Cell) -> Result<Vec<Cell>> {
        let (attacker, defender) = (self.position.to_move, !self.position.to_move);
        self.play(cell)?;
        match self.position.verdict(cell, attacker) {
            Verdict::Forbidden => bail!("{cell} is forbidden"),
            Verdict::Five => return Ok(Vec::new()),
            Verdict::Ordinary => ensure!(!self.position.is_full(), "the board is full"),
        }
        if let Some(five) = self.five(defender) {
            self.play(five)?;
            bail!("{defender} has five in a row");
        }
        self.replies += (self.position.size().area() - self.position.stones().len()) as u64;
        let mut replies = match self.five(attacker) {
            Some(five) => self.position.cells_deciding(five, attacker),
            None => self.position.empty_cells().collect(),
        };
        replies.retain(|&reply| {
            self.position.play(reply).expect("the cell is empty");
            let holds = self.five(attacker).is_none()
                && self.position.verdict(reply, defender) != Verdict::Forbidden;
            self.position.take_back();
            holds
        });
        Ok(replies)
    }

    fn failure(&self, cause: Error) -> Error {
        let played = &self.position.stones()[self.first_stones..];
        let line: Vec<Cell> = played.iter().map(|&(cell, _)| cell).collect();
        cause.context(match line.is_empty() {
            true => "the proof fails at its start".to_owned(),
            false => format!("the proof fails after {}", format_cells(&line, " ")),
        })
    }

    fn stones(&self) -> Stones {
        let mut words = [0; _];
        for &(Cell { x, y }, stone) in self.position.stones() {
            let is_attackers = stone == Stone::Live(self.position.to_move);
            let bit =
                2 * (usize::from(y) * Size::MAX_SIDE + usize::from(x)) + usize::from(is_attackers);
            words[bit / 64] |= 1 << (bit % 64);
        }
        words
    }
}
