//! Stones on a board, with no claim that legal play led to them.

use anyhow::{Context, Result, ensure};

use super::{Cell, Colour, Rule, Size};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stone {
    Live(Colour),
    /// Left by a finished line in the continuous game: occupied, of no colour, and no caro block.
    Dead,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    pub rule: Rule,
    pub to_move: Colour,
    size: Size,
    grid: Vec<Option<Stone>>,
    placed: Vec<(Cell, Stone)>,
}

impl Position {
    pub fn new(rule: Rule, size: Size) -> Position {
        Position {
            rule,
            to_move: Colour::Black,
            size,
            grid: vec![None; size.area()],
            placed: Vec::new(),
        }
    }

    /// `stones` are Black's, then White's.
    pub fn set_up(
        rule: Rule,
        size: Size,
        stones: [&[Cell]; 2],
        to_move: Colour,
    ) -> Result<Position> {
        let mut position = Position { to_move, ..Position::new(rule, size) };
        for (colour, cells) in Colour::BOTH.into_iter().zip(stones) {
            for &cell in cells {
                position
                    .place(cell, Stone::Live(colour))
                    .with_context(|| format!("{colour}'s stones"))?;
            }
        }
        Ok(position)
    }

    pub fn cells_of(&self, colour: Colour) -> Vec<Cell> {
        let own = self.placed.iter().filter(|(_, stone)| *stone == Stone::Live(colour));
        own.map(|&(cell, _)| cell).collect()
    }

    pub fn size(&self) -> Size {
        self.size
    }

    /// Every stone, in the order it was placed.
    pub fn stones(&self) -> &[(Cell, Stone)] {
        &self.placed
    }

    /// The stone on `cell`, which must be on the board.
    pub fn stone(&self, cell: Cell) -> Option<Stone> {
        self.grid[self.slot(cell)]
    }

    pub fn empty_cells(&self) -> impl Iterator<Item = Cell> {
        self.size.cells().filter(|&cell| self.stone(cell).is_none())
    }

    pub fn is_full(&self) -> bool {
        self.placed.len() == self.size.area()
    }

    /// Puts a stone down without passing the turn.
    pub fn place(&mut self, cell: Cell, stone: Stone) -> Result<()> {
        ensure!(self.size.contains(cell), "{cell} is off the {} board", self.size);
        ensure!(self.stone(cell).is_none(), "{cell} is occupied");
        let slot = self.slot(cell);
        self.grid[slot] = Some(stone);
        self.placed.push((cell, stone));
        Ok(())
    }

    /// Plays for the side to move. Whether that wins or is forbidden is for `verdict` to say.
    pub fn play(&mut self, cell: Cell) -> Result<()> {
        self.place(cell, Stone::Live(self.to_move))?;
        self.to_move = !self.to_move;
        Ok(())
    }

    /// Undoes the last `play`.
    pub fn take_back(&mut self) {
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
