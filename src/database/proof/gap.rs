//! What a check finds wrong with a proof.

use std::fmt;

use crate::game::{Cell, Colour};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Gap {
    /// The moves from the empty board.
    pub line: Vec<Cell>,
    pub why: Why,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Why {
    /// The file has no move for the winner here, and a search of this many nodes proved none.
    NoAnswer { nodes: u64 },
    /// No win was proved after a pass here.
    NoAnswerToPass,
    /// The last move is a defence that wins for this side.
    DefenceWins(Colour),
    /// The side to move can make five, or the board is full.
    AttackFails,
    /// The label says that this side wins, but the other is proved to.
    WrongLabel(Colour),
    /// The label says that the last move wins, but it is forbidden.
    ForbiddenWin,
}

impl fmt::Display for Why {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Why::NoAnswer { nodes } => {
                write!(f, "the file has no answer, and a search of {nodes} nodes finds no win")
            }
            Why::NoAnswerToPass => write!(f, "no win is proved after a pass"),
            Why::DefenceWins(side) => write!(f, "this defence wins for {side}"),
            Why::AttackFails => write!(f, "the other side can make five, or the board is full"),
            Why::WrongLabel(side) => {
                write!(f, "it is labelled as won by {side}, but {} wins", !side)
            }
            Why::ForbiddenWin => write!(f, "the last move is labelled as a win, but is forbidden"),
        }
    }
}
