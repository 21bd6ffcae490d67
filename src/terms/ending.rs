//! The ways in which the stones end a game.

use std::fmt;

use super::colour::Colour;

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// This side made a line that wins under the rule.
    Five(Colour),
    /// Black played a forbidden move, so White won.
    Forbidden,
    /// The board is full, which is a draw.
    Full,
    /// Both sides passed in a row, which is a draw. Only a [`Record`](crate::Record) holds passes.
    Passes,
}

impl Ending {
    /// Why there is nothing left to search or to play.
    pub(crate) fn as_obstacle(self) -> String {
        match self {
            Ending::Five(colour) => format!("{colour} already has five in a row"),
            Ending::Forbidden => "the last move is forbidden".to_owned(),
            Ending::Full => "the board is full".to_owned(),
            Ending::Passes => "both sides have passed".to_owned(),
        }
    }

    /// `None` for a draw.
    pub fn winner(self) -> Option<Colour> {
        match self {
            Ending::Five(colour) => Some(colour),
            Ending::Forbidden => Some(Colour::White),
            Ending::Full | Ending::Passes => None,
        }
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Ending::Five(colour) => write!(f, "{colour} won with five in a row"),
            Ending::Forbidden => f.write_str("White won: Black played a forbidden move"),
            Ending::Full => f.write_str("A draw: the board is full"),
            Ending::Passes => f.write_str("A draw: both sides passed"),
        }
    }
}
