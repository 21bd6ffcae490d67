//! The game at one moment, and how a person is told of its opening.

use std::sync::Arc;

use anyhow::{Result, ensure};

use super::files::Source;
use crate::game::{Choice, Colour, Game, SeatedGame, Step};

#[derive(Clone)]
pub struct State {
    pub seated: SeatedGame,
    pub source: Option<Arc<Source>>,
}

impl State {
    pub fn game(&self) -> &Game {
        self.seated.game()
    }

    pub fn is_choosing(&self) -> bool {
        matches!(self.seated.step(), Step::MaySwap { .. })
    }

    /// What taking `colour` means now.
    pub fn taking(&self, colour: Colour) -> Choice {
        if colour == self.seated.acting_colour() { Choice::Stay } else { Choice::Swap }
    }

    /// An error leaves the state as it was.
    pub fn choose(&mut self, choice: Choice) -> Result<()> {
        ensure!(self.game().ending().is_none(), "the game is over: type new, or undo");
        if let Choice::Place(cell) = choice {
            ensure!(!self.is_choosing(), "first type black or white to take a colour");
            self.game().ensure_allowed(cell)?;
        }
        Ok(self.seated.choose(choice)?)
    }

    /// What the seat to act may do, and the words for it.
    pub fn prompt(&self) -> String {
        let words = match self.seated.step() {
            Step::Play => return format!("{} to move.", self.seated.acting_colour()),
            Step::MaySwap { or: Some(other) } => format!(" Type black, white or {other}."),
            Step::MaySwap { or: None } => " Type black or white.".to_owned(),
            Step::Declare { .. } => " Type the number.".to_owned(),
            _ => String::new(),
        };
        format!("{}.{words}", self.seated.task())
    }
}
