//! A game: alternating moves from Black, judged one by one.

use std::fmt;

use anyhow::{Context, Result, bail, ensure};

use super::{Cell, Colour, Position, Rule, Size, Stone, Verdict};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Five(Colour),
    /// Black played a forbidden move, so White won.
    Forbidden,
    Full,
}

impl Ending {
    pub fn name(self) -> &'static str {
        match self {
            Ending::Five(_) => "five",
            Ending::Forbidden => "forbidden",
            Ending::Full => "full",
        }
    }

    pub fn winner(self) -> Option<Colour> {
        match self {
            Ending::Five(colour) => Some(colour),
            Ending::Forbidden => Some(Colour::White),
            Ending::Full => None,
        }
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Ending::Five(colour) => write!(f, "{colour} won with five in a row"),
            Ending::Forbidden => f.write_str("White won: Black played a forbidden move"),
            Ending::Full => f.write_str("A draw: the board is full"),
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

    /// A game that goes on from any stones. It is over if they hold a five or fill the board.
    pub fn set_up(position: Position) -> Game {
        let five = position.stones().iter().find_map(|&(cell, stone)| match stone {
            Stone::Live(colour) if position.makes_five(cell, colour) => Some(Ending::Five(colour)),
            _ => None,
        });
        Game { ending: five.or(position.is_full().then_some(Ending::Full)), position }
    }

    /// The stones that won.
    pub fn five(&self) -> Vec<Cell> {
        let Some(Ending::Five(colour)) = self.ending else { return Vec::new() };
        let own = self.position.cells_of(colour).into_iter().rev();
        own.map(|cell| self.position.winning_run(cell, colour))
            .find(|run| !run.is_empty())
            .unwrap_or_default()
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
