//! The two sides.

use std::fmt;
use std::ops::Not;

use serde::{Deserialize, Serialize};

/// One of the two sides. `!colour` is the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Colour {
    /// Moves first.
    Black,
    /// Moves second.
    White,
}

impl Colour {
    pub(crate) const BOTH: [Colour; 2] = [Colour::Black, Colour::White];

    /// The side that moves after `stones` alternating moves.
    pub(crate) fn after(stones: usize) -> Colour {
        Colour::BOTH[stones % 2]
    }

    pub(crate) const fn index(self) -> usize {
        self as usize
    }
}

impl Not for Colour {
    type Output = Colour;

    fn not(self) -> Colour {
        match self {
            Colour::Black => Colour::White,
            Colour::White => Colour::Black,
        }
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["Black", "White"][self.index()])
    }
}
