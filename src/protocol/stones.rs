//! The board as the protocol tells it: our stones and theirs, with no colours.

use anyhow::{Context, Result, ensure};

use super::command::{Owner, Point};
use crate::game::{Cell, Colour, Position, Rule, Size, Stone};

#[derive(Clone)]
pub struct Stones {
    pub size: Size,
    /// The brain has just moved, so it is the opponent's turn.
    pub answered: bool,
    placed: Vec<(Cell, Owner)>,
}

impl Stones {
    pub fn new(size: Size) -> Stones {
        Stones { size, answered: false, placed: Vec::new() }
    }

    /// Alternating moves, of which the last belongs to `last`.
    #[cfg(feature = "tools")]
    pub fn alternating(size: Size, moves: &[Point], last: Owner) -> Result<Stones> {
        let other = if last == Owner::Brain { Owner::Opponent } else { Owner::Brain };
        let owners = (0..moves.len()).rev().map(|later| [last, other][later % 2]);
        Stones::listed(size, moves.iter().copied().zip(owners))
    }

    pub fn listed(size: Size, list: impl IntoIterator<Item = (Point, Owner)>) -> Result<Stones> {
        let mut stones = Stones::new(size);
        for (point, owner) in list {
            stones.add(point, owner)?;
        }
        Ok(stones)
    }

    pub fn len(&self) -> usize {
        self.placed.len()
    }

    pub fn cells(&self) -> Vec<Cell> {
        self.placed.iter().map(|&(cell, _)| cell).collect()
    }

    /// The same stones, with their owners exchanged if need be, so that the brain is to move.
    #[cfg(feature = "tools")]
    pub fn for_side_to_move(self) -> Stones {
        if self.answered { self.sides_swapped() } else { self }
    }

    /// Yixin-Board lists a position from the side to move, and may then send that side's move.
    #[cfg(feature = "tools")]
    pub fn for_opponent_to_move(self) -> Stones {
        match self.placed.last() {
            Some((_, Owner::Opponent)) => self.sides_swapped(),
            _ => self,
        }
    }

    #[cfg(feature = "tools")]
    fn sides_swapped(mut self) -> Stones {
        for (_, owner) in &mut self.placed {
            *owner = match *owner {
                Owner::Brain => Owner::Opponent,
                Owner::Opponent => Owner::Brain,
                Owner::Nobody => Owner::Nobody,
            };
        }
        Stones { answered: !self.answered, ..self }
    }

    pub fn cell(&self, (x, y): Point) -> Result<Cell> {
        self.size.cell(x, y).with_context(|| format!("{x},{y} is off the {} board", self.size))
    }

    fn find(&self, point: Point) -> Result<(Cell, Option<usize>)> {
        let cell = self.cell(point)?;
        Ok((cell, self.placed.iter().position(|&(placed, _)| placed == cell)))
    }

    pub fn add(&mut self, point: Point, owner: Owner) -> Result<Cell> {
        let (cell, index) = self.find(point)?;
        ensure!(index.is_none(), "{},{} is occupied", cell.x, cell.y);
        self.placed.push((cell, owner));
        self.answered = false;
        Ok(cell)
    }

    pub fn remove(&mut self, point: Point) -> Result<()> {
        let (cell, index) = self.find(point)?;
        self.placed
            .remove(index.with_context(|| format!("there is no stone on {},{}", cell.x, cell.y))?);
        self.answered = matches!(self.placed.last(), Some((_, Owner::Brain)));
        Ok(())
    }

    /// The position with the brain to move. No manager states colours, but each lists one stone for every move, dead
    /// stones included, so their number tells which colour is to move.
    pub fn position(&self, rule: Rule) -> Result<Position> {
        let mut position = Position::new(rule, self.size);
        position.to_move = Colour::after(self.placed.len());
        for &(cell, owner) in &self.placed {
            let stone = match owner {
                Owner::Brain => Stone::Live(position.to_move),
                Owner::Opponent => Stone::Live(!position.to_move),
                Owner::Nobody => Stone::Dead,
            };
            position.place(cell, stone)?;
        }
        Ok(position)
    }
}

pub fn point_of(cell: Cell) -> Point {
    (cell.x.into(), cell.y.into())
}
