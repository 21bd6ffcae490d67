//! A game between two seats, with Swap2's steps. Seat 0 places the first stone.

use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use super::files::Source;
use crate::game::{Cell, Colour, Game};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// Swap2: seat 0 places three stones.
    Opening,
    /// Seat 1 takes a colour, or adds two.
    FirstChoice,
    Adding,
    /// Seat 0 takes a colour.
    SecondChoice,
    Playing,
}

#[derive(Clone)]
pub struct State {
    pub game: Game,
    pub stage: Stage,
    pub black_seat: usize,
    pub source: Option<Arc<Source>>,
}

impl State {
    /// Whose turn it is.
    pub fn seat(&self) -> usize {
        match self.stage {
            Stage::Opening | Stage::SecondChoice => 0,
            Stage::FirstChoice | Stage::Adding => 1,
            Stage::Playing => self.black_seat ^ self.game.position().to_move.index(),
        }
    }

    pub fn is_choosing(&self) -> bool {
        matches!(self.stage, Stage::FirstChoice | Stage::SecondChoice)
    }

    /// An error leaves the state as it was.
    pub fn play(&mut self, cell: Cell) -> Result<()> {
        ensure!(self.game.ending().is_none(), "the game is over: type new, or undo");
        ensure!(!self.is_choosing(), "first type black or white to take a colour");
        if self.game.forbidden_moves().contains(&cell) {
            // With nothing else left, Black must play one and lose.
            ensure!(self.game.legal_moves().is_empty(), "{cell} is forbidden for Black");
        }
        self.game.play(cell)?;
        self.stage = match (self.stage, self.game.len()) {
            (Stage::Opening, 3) => Stage::FirstChoice,
            (Stage::Adding, 5) => Stage::SecondChoice,
            (stage, _) => stage,
        };
        Ok(())
    }

    /// `None` adds two stones instead.
    pub fn choose(&mut self, colour: Option<Colour>) -> Result<()> {
        match colour {
            Some(colour) if self.is_choosing() => {
                (self.black_seat, self.stage) = (self.seat() ^ colour.index(), Stage::Playing);
            }
            None if self.stage == Stage::FirstChoice => self.stage = Stage::Adding,
            _ => bail!("there is no such choice to make now"),
        }
        Ok(())
    }
}
