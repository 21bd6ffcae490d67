//! One line of the journal: a finished game, with all that is needed to tell whose it is.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::version_1::Numbering;
use crate::game::{Cell, Colour, Moves};
use crate::tournament::plan::schedule::Format;
use crate::tournament::plan::terms::{Conditions, Terms};
use crate::tournament::stats::Sprt;

pub const JOURNAL_VERSION: u32 = 2;
const MAX_GAME_NUMBER: u64 = 1 << 40;

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Tournament {
    #[serde(flatten)]
    pub terms: Terms,
    pub format: Format,
    /// Only the lines of version 1 have this.
    #[serde(flatten)]
    pub numbering: Numbering,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum GameResult {
    Black,
    White,
    Draw,
}

impl GameResult {
    pub fn won_by(winner: Option<Colour>) -> GameResult {
        match winner {
            Some(Colour::Black) => GameResult::Black,
            Some(Colour::White) => GameResult::White,
            None => GameResult::Draw,
        }
    }

    pub fn winner(self) -> Option<Colour> {
        Colour::BOTH.get(self as usize).copied()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Reason {
    Five,
    Full,
    Limit,
    Adjudicated,
    Forbidden,
    Illegal,
    Timeout,
    Crash,
    Memory,
}

impl Reason {
    pub fn name(self) -> &'static str {
        match self {
            Reason::Five => "five",
            Reason::Full => "full",
            Reason::Limit => "limit",
            Reason::Adjudicated => "adjudicated",
            Reason::Forbidden => "forbidden",
            Reason::Illegal => "illegal",
            Reason::Timeout => "timeout",
            Reason::Crash => "crash",
            Reason::Memory => "memory",
        }
    }

    /// Whether the loser broke a rule, rather than being outplayed.
    pub fn is_forfeit(self) -> bool {
        self >= Reason::Forbidden
    }
}

/// The milliseconds of processor time that one engine used in a game, over all its threads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
pub struct ProcessorTime {
    pub own_turn: u64,
    pub opponents_turn: u64,
}

/// Each pair of values is Black's, then White's.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Entry {
    pub version: u32,
    /// The number that the game is shown with. Games 1 and 2 are a pair, and so on.
    pub game: u64,
    /// The number of games in the whole schedule, when this one was played.
    pub planned: u64,
    pub black: String,
    pub white: String,
    pub result: GameResult,
    pub reason: Reason,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub detail: String,
    pub opening: Moves,
    /// How many earlier rounds had the same opening. Under Swap2, that is all of them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub repeat: Option<u64>,
    /// Under Swap2, whether the engine that placed the first stones became White.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub swapped: bool,
    pub moves: Moves,
    /// For each move after the opening: its milliseconds, and the last evaluation that its engine printed.
    pub times: Vec<u64>,
    pub evals: Vec<Option<String>>,
    pub tournament: Tournament,
    pub conditions: [Conditions; 2],
    /// A checksum of each engine's program and files.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub builds: Option<[String; 2]>,
    /// Each engine's peak memory, in bytes.
    #[serde(default)]
    pub memory: [u64; 2],
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cpu: Option<[ProcessorTime; 2]>,
    /// A checksum of all the openings.
    pub book: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sprt: Option<Sprt>,
}

impl Entry {
    pub fn names(&self) -> [&str; 2] {
        [&self.black, &self.white]
    }

    /// The engines as they were seated: first the one that had Black, or that opened under Swap2.
    pub fn seats(&self) -> [&str; 2] {
        let [black, white] = self.names();
        let swapped = match self.version {
            1 => self.tournament.numbering.is_swapped(self.game, black, white),
            _ => self.swapped,
        };
        if swapped { [white, black] } else { [black, white] }
    }

    /// The opening that the engines were given, which under Swap2 is the empty board.
    pub fn book_line(&self) -> &[Cell] {
        if self.tournament.terms.swap2 { &[] } else { &self.opening.0 }
    }

    /// The round of a line of version 1, which its number tells.
    pub fn round_by_number(&self) -> Option<u64> {
        let Tournament { format, numbering, .. } = &self.tournament;
        (self.version == 1).then(|| numbering.round_of(*format, self.game))
    }

    /// Gives the game another number. A line of version 1 then has to state what its old number told.
    pub fn renumber(&mut self, number: u64, repeat: u64) {
        self.swapped = self.seats() != self.names();
        (self.version, self.game, self.repeat) = (JOURNAL_VERSION, number, Some(repeat));
        self.tournament.numbering = Numbering::default();
    }

    /// Gives each engine the name that `new_name` returns for it, if it returns one.
    pub fn rename<'a>(&mut self, new_name: impl Fn(&str) -> Option<&'a String>) {
        let listed = self.tournament.numbering.engines.iter_mut();
        for name in [&mut self.black, &mut self.white].into_iter().chain(listed) {
            if let Some(new) = new_name(name) {
                name.clone_from(new);
            }
        }
    }

    /// Says who won, and why.
    pub fn verdict(&self) -> String {
        let Some(winner) = self.result.winner() else {
            let why = if self.reason == Reason::Full {
                "the board is full"
            } else {
                "the limit of moves was reached"
            };
            return format!("A draw: {why}");
        };
        let fault = match self.reason {
            Reason::Forbidden => "played a forbidden move",
            Reason::Illegal => "gave no legal move",
            Reason::Timeout => "ran out of time",
            Reason::Crash => "crashed",
            Reason::Memory => "took too much memory",
            Reason::Adjudicated => return format!("{winner} won by adjudication"),
            _ => return format!("{winner} won with five in a row"),
        };
        format!("{winner} won: {} {fault}", !winner)
    }

    pub fn check(&self) -> Result<()> {
        ensure!((1..=MAX_GAME_NUMBER).contains(&self.game), "games are numbered from 1");
        ensure!(self.black != self.white, "{:?} plays itself", self.black);
        self.sprt.map_or(Ok(()), |sprt| sprt.check())?;
        ensure!(
            self.moves.0.starts_with(&self.opening.0),
            "the moves do not start with the opening"
        );
        ensure!(
            self.moves.0.iter().all(|&cell| self.tournament.terms.size.contains(cell)),
            "a move is off the board"
        );
        if self.version == 1 { self.tournament.numbering.check(self.names()) } else { Ok(()) }
    }
}
