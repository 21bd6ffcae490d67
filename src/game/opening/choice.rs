//! What a seat is asked during an opening, and what it can answer.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result};
use crate::terms::{Cell, Size};

/// What the seat to act has to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Step {
    /// Place a stone of the colour that is due.
    Place(Zone),
    /// Swap or stay.
    MaySwap {
        /// A third way: Swap2's two more stones, or Taraguchi's ten fifth moves.
        or: Option<Choice>,
    },
    /// Say how many fifth moves Black must offer.
    Declare {
        /// The largest number that may be declared. The smallest is 1.
        most: u8,
    },
    /// Offer a fifth move that is no duplicate of an earlier one.
    Offer {
        /// How many are still due, with this one.
        left: u8,
    },
    /// Keep one of the offers.
    Keep,
    /// The opening is over, and each side makes its own moves.
    Play,
}

/// Where a stone may go. A number is the side of a square around the centre.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Zone {
    /// On any empty cell.
    Anywhere,
    /// In that square.
    Inside(u8),
    /// Not in that square.
    Outside(u8),
}

impl Zone {
    pub(crate) fn contains(self, cell: Cell, size: Size) -> bool {
        let is_in = |side: u8| cell.distance(size.centre()) <= side / 2;
        match self {
            Zone::Anywhere => true,
            Zone::Inside(side) => is_in(side),
            Zone::Outside(side) => !is_in(side),
        }
    }

    pub(super) fn in_words(self, size: Size) -> String {
        let (centre @ Cell { x, y }, side, place) = match self {
            Zone::Anywhere => return "anywhere".to_owned(),
            Zone::Inside(side) => (size.centre(), side, "inside"),
            Zone::Outside(side) => (size.centre(), side, "outside"),
        };
        let reach = side / 2;
        let (from, to) = (Cell { x: x - reach, y: y - reach }, Cell { x: x + reach, y: y + reach });
        match reach {
            0 => format!("in the centre, on {centre}"),
            _ => format!("{place} the central {side}x{side} square, {from} to {to}"),
        }
    }
}

/// One act of a seat. It parses from and prints as `h8`, `swap`, `stay`, `two`, `declare 5`,
/// `offer g7` or `keep g7`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Choice {
    /// Place a stone on this cell.
    Place(Cell),
    /// Exchange the colours.
    Swap,
    /// Keep the colours.
    Stay,
    /// Swap2: place two more stones, and leave the choice of colour to the other seat.
    AddTwo,
    /// Black must offer so many fifth moves.
    Declare(u8),
    /// Offer this cell as a fifth move.
    Offer(Cell),
    /// Keep this offered move, which is then played.
    Keep(Cell),
}

impl Choice {
    /// The cell that it names, if any.
    pub fn cell(self) -> Option<Cell> {
        match self {
            Choice::Place(cell) | Choice::Offer(cell) | Choice::Keep(cell) => Some(cell),
            _ => None,
        }
    }
}

impl FromStr for Choice {
    type Err = Error;

    fn from_str(text: &str) -> Result<Choice> {
        let lower = text.to_ascii_lowercase();
        let choice = match lower.split_whitespace().collect::<Vec<_>>()[..] {
            ["swap"] => Some(Choice::Swap),
            ["stay"] => Some(Choice::Stay),
            ["two"] => Some(Choice::AddTwo),
            ["declare", count] => count.parse().ok().map(Choice::Declare),
            ["offer", cell] => cell.parse().ok().map(Choice::Offer),
            ["keep", cell] => cell.parse().ok().map(Choice::Keep),
            _ => lower.parse().ok().map(Choice::Place),
        };
        let expected = "a cell, swap, stay, two, declare N, offer CELL or keep CELL";
        choice.ok_or_else(|| Error::syntax(expected, text))
    }
}

impl fmt::Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Choice::Place(cell) => cell.fmt(f),
            Choice::Swap => f.write_str("swap"),
            Choice::Stay => f.write_str("stay"),
            Choice::AddTwo => f.write_str("two"),
            Choice::Declare(count) => write!(f, "declare {count}"),
            Choice::Offer(cell) => write!(f, "offer {cell}"),
            Choice::Keep(cell) => write!(f, "keep {cell}"),
        }
    }
}
