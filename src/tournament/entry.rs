//! One line of the journal: a finished game, with all that is needed to tell whose it is.

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::adjudication::Adjudication;
use super::config::Format;
use super::stats::Sprt;
use super::units::{Bytes, Time};
use crate::game::{Colour, Moves, Rule, Size};

pub const JOURNAL_VERSION: u32 = 1;
pub const MAX_ENGINES: usize = 200;
pub const MAX_PAIRS: u64 = 1_000_000;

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
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub adjudicate: Option<Adjudication>,
    /// How the tournament stood each time that engines were added to it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stages: Vec<Stage>,
}

/// So many of the first engines, with so many pairs for each pairing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
pub struct Stage {
    pub engines: usize,
    pub pairs: u64,
}

impl Terms {
    /// An error unless `played` are these terms, as they are now or were at an earlier stage.
    pub fn recognise(&self, played: &Terms) -> Result<()> {
        let mut then = self.clone();
        if let Some(stage) =
            self.stages.iter().position(|stage| stage.engines == played.engines.len())
        {
            then.engines.truncate(played.engines.len());
            then.stages.truncate(stage);
        }
        ensure!(
            played.engines != then.engines || played.stages == then.stages,
            "engines were added to one at another point than to the other, so their games have other numbers"
        );
        ensure_same(played, &then)
    }

    /// Becomes `played`, if that is a later stage. An error if it is no stage of the same tournament.
    pub fn absorb(&mut self, played: &Terms) -> Result<()> {
        if played.engines.len() <= self.engines.len() {
            return self.recognise(played);
        }
        played.recognise(self).map(|()| self.clone_from(played))
    }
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
    pub increment: Option<Time>,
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
    Adjudicated,
    Forbidden,
    Illegal,
    Timeout,
    Crash,
    Memory,
}

impl Reason {
    pub fn name(self) -> &'static str {
        [
            "five",
            "full",
            "limit",
            "adjudicated",
            "forbidden",
            "illegal",
            "timeout",
            "crash",
            "memory",
        ][self as usize]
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
    /// Black's and White's: a checksum of the program and its files, and its peak memory in bytes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub builds: Option<[String; 2]>,
    #[serde(default)]
    pub memory: [u64; 2],
    /// A checksum of all the openings.
    pub book: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sprt: Option<Sprt>,
}

impl Entry {
    pub fn names(&self) -> [&str; 2] {
        [&self.black, &self.white]
    }

    /// Who won, and why.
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
            Reason::Illegal => "played an illegal move",
            Reason::Timeout => "ran out of time",
            Reason::Crash => "crashed",
            Reason::Memory => "took too much memory",
            Reason::Adjudicated => return format!("{winner} won by adjudication"),
            _ => return format!("{winner} won with five in a row"),
        };
        format!("{winner} won: {} {fault}", !winner)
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
        let last = Stage { engines: self.tournament.engines.len(), pairs: MAX_PAIRS };
        let stages = [Stage { engines: 1, pairs: 0 }]
            .into_iter()
            .chain(self.tournament.stages.iter().copied());
        let grows = |a: &Stage, b: &Stage| a.engines < b.engines && a.pairs <= b.pairs;
        ensure!(stages.chain([last]).is_sorted_by(grows), "its stages do not grow");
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
