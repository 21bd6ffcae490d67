//! Stones on a board, with no claim that legal play led to them.

use crate::error::{Error, Result};
use crate::terms::{Cell, Colour, Rule, Size};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stone {
    Live(Colour),
    /// Left by a finished line in the continuous game: occupied, of no colour, and no caro block.
    Dead,
}

/// Stones on a board, a rule and a side to move. A [`Game`](crate::Game) plays moves on one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    pub(crate) rule: Rule,
    pub(crate) to_move: Colour,
    size: Size,
    grid: Vec<Option<Stone>>,
    placed: Vec<(Cell, Stone)>,
}

impl Position {
    pub(crate) fn new(rule: Rule, size: Size) -> Position {
        Position {
            rule,
            to_move: Colour::Black,
            size,
            grid: vec![None; size.area()],
            placed: Vec::new(),
        }
    }

    /// Any stones, whether or not play could lead to them: Black's, then White's.
    pub fn set_up(
        rule: Rule,
        size: Size,
        stones: [&[Cell]; 2],
        to_move: Colour,
    ) -> Result<Position> {
        let mut position = Position { to_move, ..Position::new(rule, size) };
        for (colour, cells) in Colour::BOTH.into_iter().zip(stones) {
            for &cell in cells {
                position.place(cell, Stone::Live(colour))?;
            }
        }
        Ok(position)
    }

    /// The stones of one side, in the order in which they were placed.
    pub fn cells_of(&self, colour: Colour) -> Vec<Cell> {
        let own = self.placed.iter().filter(|(_, stone)| *stone == Stone::Live(colour));
        own.map(|&(cell, _)| cell).collect()
    }

    /// The rule that it is judged by.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// The side whose turn it is.
    pub fn to_move(&self) -> Colour {
        self.to_move
    }

    /// The colour of the stone on `cell`, if there is one.
    pub fn colour_at(&self, cell: Cell) -> Option<Colour> {
        match self.size.contains(cell).then(|| self.stone(cell))?? {
            Stone::Live(colour) => Some(colour),
            Stone::Dead => None,
        }
    }

    /// The board.
    pub fn size(&self) -> Size {
        self.size
    }

    /// Every stone, in the order it was placed.
    pub(crate) fn stones(&self) -> &[(Cell, Stone)] {
        &self.placed
    }

    /// The stone on `cell`, which must be on the board.
    pub(crate) fn stone(&self, cell: Cell) -> Option<Stone> {
        self.grid[self.slot(cell)]
    }

    pub(crate) fn empty_cells(&self) -> impl Iterator<Item = Cell> {
        self.size.cells().filter(|&cell| self.stone(cell).is_none())
    }

    pub(crate) fn is_full(&self) -> bool {
        self.placed.len() == self.size.area()
    }

    /// Puts a stone down without passing the turn.
    pub(crate) fn place(&mut self, cell: Cell, stone: Stone) -> Result<()> {
        self.size.ensure_contains(cell)?;
        if self.stone(cell).is_some() {
            return Err(Error::Occupied(cell));
        }
        let slot = self.slot(cell);
        self.grid[slot] = Some(stone);
        self.placed.push((cell, stone));
        Ok(())
    }

    /// Plays for the side to move. Whether that wins or is forbidden is for `verdict` to say.
    pub(crate) fn play(&mut self, cell: Cell) -> Result<()> {
        self.place(cell, Stone::Live(self.to_move))?;
        self.to_move = !self.to_move;
        Ok(())
    }

    /// The position after a move on `cell`, which must be empty.
    pub(crate) fn after(&self, cell: Cell) -> Position {
        let mut next = self.clone();
        next.play(cell).expect("the cell is empty");
        next
    }

    /// The same stones, with the other side to move.
    pub(crate) fn after_pass(&self) -> Position {
        Position { to_move: !self.to_move, ..self.clone() }
    }

    /// Undoes the last `play`.
    pub(crate) fn take_back(&mut self) {
        if let Some((cell, _)) = self.placed.pop() {
            let slot = self.slot(cell);
            self.grid[slot] = None;
            self.to_move = !self.to_move;
        }
    }

    fn slot(&self, cell: Cell) -> usize {
        usize::from(cell.y) * self.size.width() + usize::from(cell.x)
    }
}
