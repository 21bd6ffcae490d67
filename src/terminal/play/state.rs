//! The game at one moment, and how a person is told of its opening.

use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use super::files::Source;
use crate::game::{Cell, Choice, Colour, Game, SeatedGame, Step, format_cells};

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

    /// The offers that are waiting for White to keep one.
    pub fn open_offers(&self) -> Vec<Cell> {
        if self.seated.step() == Step::Play { Vec::new() } else { self.seated.offers() }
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
            // With nothing else left, Black must play one and lose.
            if let Some(foul) = self.game().position().foul(cell)
                && self.game().forbidden_moves().contains(&cell)
                && !self.game().legal_moves().is_empty()
            {
                bail!("{cell} is forbidden for Black: it makes {foul}");
            }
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

    /// Such as `take White, and play h8`. `ending` is `s` for the third person.
    pub fn in_words(&self, choices: &[Choice], ending: &str) -> String {
        let held = self.seated.acting_colour();
        let phrase = |alike: &[Choice]| {
            let cells =
                format_cells(&Vec::from_iter(alike.iter().filter_map(|choice| choice.cell())), " ");
            match alike[0] {
                Choice::Place(_) if alike.len() > 1 => format!("open{ending} with {cells}"),
                Choice::Place(_) => format!("play{ending} {cells}"),
                Choice::Swap => format!("take{ending} {}", !held),
                Choice::Stay => format!("take{ending} {held}"),
                Choice::AddTwo => format!("add{ending} two stones"),
                Choice::Declare(count) => format!("declare{ending} {count}"),
                Choice::Offer(_) => format!("offer{ending} {cells}"),
                Choice::Keep(_) => format!("keep{ending} {cells}"),
            }
        };
        let runs = choices.chunk_by(|a, b| std::mem::discriminant(a) == std::mem::discriminant(b));
        Vec::from_iter(runs.map(phrase)).join(", and ")
    }
}
