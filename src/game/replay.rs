//! A game: alternating moves from Black, judged one by one.

use anyhow::{Context, Result, bail, ensure};

use super::{Cell, Colour, Position, Rule, Size, Verdict};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Five(Colour),
    /// Black played a forbidden move, so White won.
    Forbidden,
    Full,
}

impl Ending {
    pub fn winner(self) -> Option<Colour> {
        match self {
            Ending::Five(colour) => Some(colour),
            Ending::Forbidden => Some(Colour::White),
            Ending::Full => None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Game {
    position: Position,
    ending: Option<Ending>,
}

impl Game {
    /// Replays `moves`; an error names the first that cannot be played.
    pub fn from_moves(rule: Rule, size: Size, moves: &[Cell]) -> Result<Game> {
        let mut game = Game { position: Position::new(rule, size), ending: None };
        for (index, &cell) in moves.iter().enumerate() {
            game.play(cell).with_context(|| format!("move {}", index + 1))?;
        }
        Ok(game)
    }

    /// As `from_moves`, for a game that must still be open.
    pub fn from_opening(rule: Rule, size: Size, moves: &[Cell]) -> Result<Game> {
        let game = Game::from_moves(rule, size, moves)?;
        match game.ending {
            None => Ok(game),
            Some(Ending::Five(colour)) => bail!("{colour} already has five in a row"),
            Some(Ending::Forbidden) => bail!("the last move is forbidden"),
            Some(Ending::Full) => bail!("the board is full"),
        }
    }

    pub fn position(&self) -> &Position {
        &self.position
    }

    pub fn len(&self) -> usize {
        self.position.stones().len()
    }

    pub fn moves(&self) -> Vec<Cell> {
        self.position.stones().iter().map(|&(cell, _)| cell).collect()
    }

    pub fn ending(&self) -> Option<Ending> {
        self.ending
    }

    /// An error leaves the game as it was. A forbidden move is no error: it loses.
    pub fn play(&mut self, cell: Cell) -> Result<()> {
        ensure!(self.ending.is_none(), "{cell} comes after the end of the game");
        let colour = self.position.to_move;
        self.position.play(cell)?;
        self.ending = match self.position.verdict(cell, colour) {
            Verdict::Five => Some(Ending::Five(colour)),
            Verdict::Forbidden => Some(Ending::Forbidden),
            Verdict::Ordinary => self.position.is_full().then_some(Ending::Full),
        };
        Ok(())
    }
}
