//! The board as the protocol tells it: our stones and theirs, with no colours.

use anyhow::{Context, Result, ensure};

use super::command::{Owner, Point};
use crate::game::{Cell, Colour, Position, Rule, Size, Stone};

#[derive(Clone)]
pub struct Stones {
    pub size: Size,
    placed: Vec<(Cell, Owner)>,
}

impl Stones {
    pub fn new(size: Size) -> Stones {
        Stones { size, placed: Vec::new() }
    }

    /// Alternating moves, of which the last belongs to `last`.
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

    fn find(&self, (x, y): Point) -> Result<(Cell, Option<usize>)> {
        let cell = self
            .size
            .cell(x, y)
            .with_context(|| format!("{x},{y} is off the {} board", self.size))?;
        Ok((cell, self.placed.iter().position(|&(placed, _)| placed == cell)))
    }

    pub fn add(&mut self, point: Point, owner: Owner) -> Result<Cell> {
        let (cell, index) = self.find(point)?;
        ensure!(index.is_none(), "{},{} is occupied", cell.x, cell.y);
        self.placed.push((cell, owner));
        Ok(cell)
    }

    pub fn remove(&mut self, point: Point) -> Result<()> {
        let (cell, index) = self.find(point)?;
        self.placed
            .remove(index.with_context(|| format!("there is no stone on {},{}", cell.x, cell.y))?);
        Ok(())
    }

    /// With the brain to move. No manager states colours, but all keep one line a move, dead
    /// stones included, so the count tells.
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
