//! One line of the journal: a finished game, with all that is needed to tell whose it is.

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::config::Format;
use super::stats::Sprt;
use super::units::{Bytes, Time};
use crate::game::{Colour, Moves, Rule, Size};

pub const JOURNAL_VERSION: u32 = 1;
pub const MAX_ENGINES: usize = 200;

/// What all games of one tournament have in common.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Terms {
    pub rule: Rule,
    pub size: Size,
    pub format: Format,
    pub engines: Vec<String>,
    pub tolerance: Time,
    pub swap2: bool,
    pub draw_after: Option<usize>,
}

/// What decides how one engine plays. Paths are as the user wrote them, so that shards agree.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub struct Conditions {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub args: Vec<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub info: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub turn: Option<Time>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub r#match: Option<Time>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub memory: Option<Bytes>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nodes: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Black,
    White,
    Draw,
}

impl Outcome {
    pub fn won_by(winner: Option<Colour>) -> Outcome {
        winner.map_or(Outcome::Draw, |winner| [Outcome::Black, Outcome::White][winner.index()])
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
    Forbidden,
    Illegal,
    Timeout,
    Crash,
    Memory,
}

impl Reason {
    pub fn name(self) -> &'static str {
        ["five", "full", "limit", "forbidden", "illegal", "timeout", "crash", "memory"]
            [self as usize]
    }

    /// The loser broke a rule, rather than being outplayed.
    pub fn is_forfeit(self) -> bool {
        self >= Reason::Forbidden
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Entry {
    pub version: u32,
    /// From 1, in the order of the schedule. Games 1 and 2 are a pair, and so on.
    pub game: u64,
    /// Games in the whole schedule, when this one was played.
    pub planned: u64,
    pub black: String,
    pub white: String,
    pub result: Outcome,
    pub reason: Reason,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub detail: String,
    pub opening: Moves,
    pub moves: Moves,
    /// For each move after the opening: its milliseconds, and the last evaluation that its engine printed.
    pub times: Vec<u64>,
    pub evals: Vec<Option<String>>,
    pub tournament: Terms,
    /// Black's, then White's.
    pub conditions: [Conditions; 2],
    /// A checksum of all the openings.
    pub book: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sprt: Option<Sprt>,
}

impl Entry {
    pub fn names(&self) -> [&str; 2] {
        [&self.black, &self.white]
    }

    /// Black's and White's places among the tournament's engines.
    pub fn players(&self) -> Result<[usize; 2]> {
        match self
            .names()
            .map(|name| self.tournament.engines.iter().position(|engine| engine == name))
        {
            [Some(black), Some(white)] if black != white => Ok([black, white]),
            _ => bail!(
                "{:?} and {:?} are not two of the tournament's engines",
                self.black,
                self.white
            ),
        }
    }

    pub fn check(&self) -> Result<()> {
        ensure!(self.game > 0, "games are numbered from 1");
        ensure!(self.tournament.engines.len() <= MAX_ENGINES, "it has over {MAX_ENGINES} engines");
        self.sprt.map_or(Ok(()), |sprt| sprt.check())?;
        ensure!(
            self.moves.0.starts_with(&self.opening.0),
            "the moves do not start with the opening"
        );
        ensure!(
            self.moves.0.iter().all(|&cell| self.tournament.size.contains(cell)),
            "a move is off the board"
        );
        self.players().map(drop)
    }
}

/// An error that names the first setting in which the two differ.
pub fn ensure_same<T: PartialEq + Serialize>(played: &T, wanted: &T) -> Result<()> {
    if played == wanted {
        return Ok(());
    }
    let (played, wanted) = (serde_json::to_value(played)?, serde_json::to_value(wanted)?);
    let mut keys = [&played, &wanted]
        .into_iter()
        .filter_map(Value::as_object)
        .flat_map(|object| object.keys());
    let key = keys.find(|&key| played[key] != wanted[key]).map_or("", String::as_str);
    let show = |value: &Value| if value.is_null() { "unset".to_owned() } else { value.to_string() };
    bail!("{key} was {}, not {}", show(&played[key]), show(&wanted[key]))
}
