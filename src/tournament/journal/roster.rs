//! `tournament.json`: the engines and settings of a folder's latest run, which decide what counts.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::folder::{self, EVENT, ROSTER};
use crate::tournament::plan::event::is_league_name;
use crate::tournament::plan::schedule::Format;
use crate::tournament::plan::terms::{MAX_ENGINES, MAX_PAIRS, Terms};
use crate::tournament::stats::Sprt;

pub const ROSTER_VERSION: u32 = 1;
const EVENT_VERSION: u32 = 1;

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Roster {
    pub version: u32,
    /// When it was saved, in milliseconds since 1970. Of several shards' rosters, the latest counts.
    pub saved: u64,
    /// The title of the event that this is a league of, and the league's name.
    pub event: Option<String>,
    pub league: Option<String>,
    pub title: Option<String>,
    pub terms: Terms,
    pub format: Format,
    pub pairs: u64,
    pub sprt: Option<Sprt>,
    /// The name of the book that the folder has a copy of.
    pub book: String,
    /// The engines that take part, in the user's order.
    pub field: Vec<Member>,
    /// Those that have been left out. Their games do not count until they return.
    pub withdrawn: Vec<Member>,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Member {
    pub name: String,
    /// Its earlier names, the first one first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub former: Vec<String>,
    /// It keeps this number, from 1, for its folder and its logs, since a name may be any text.
    pub number: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rating: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub absence: Option<Absence>,
    /// Which of its arguments and `INFO` values named files before its first game. A file that has
    /// appeared since is the engine's own output, and so no part of its build.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inputs: Option<Vec<usize>>,
    /// A changed build that `--pool` has let in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pooled: Option<String>,
    /// `--replay` has set its games aside, and they have not all been played again yet.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_replaying: bool,
}

/// Why an engine does not play.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Absence {
    pub cause: String,
    /// It has shown that it does not play this rule or board, which is no fault if it plays another league.
    pub declines: bool,
}

impl Absence {
    pub fn failure(cause: impl Into<String>) -> Absence {
        Absence { cause: cause.into(), declines: false }
    }
}

impl Member {
    /// The name that it first had, which all shards agree on.
    pub fn first_name(&self) -> &str {
        self.former.first().unwrap_or(&self.name)
    }
}

impl Roster {
    pub fn read(folder: &Path) -> Result<Option<Roster>> {
        let path = folder.join(ROSTER);
        let roster: Option<Roster> = folder::read_json(&path, ROSTER_VERSION)?;
        let checked = roster.iter().try_for_each(Roster::check);
        checked.with_context(|| format!("cannot use {}", path.display()))?;
        Ok(roster)
    }

    fn check(&self) -> Result<()> {
        ensure!(
            (2..=MAX_ENGINES).contains(&self.field.len()),
            "it needs 2 to {MAX_ENGINES} engines"
        );
        ensure!(self.pairs <= MAX_PAIRS, "it has over {MAX_PAIRS} pairs");
        self.sprt.iter().try_for_each(Sprt::check)
    }

    pub fn save(&mut self, folder: &Path) -> Result<()> {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        self.saved = (now.as_millis() as u64).max(self.saved.saturating_add(1));
        folder::write_json(&folder.join(ROSTER), self)
    }

    /// The renamings that a later roster of the same tournament has had, and this one has not.
    pub fn renames_to(&self, later: &Roster) -> BTreeMap<String, String> {
        let renamed = |member: &Member| {
            let names = [&member.former[..], std::slice::from_ref(&member.name)].concat();
            let same = later.members().find(|other| other.former.starts_with(&names))?;
            let is_other = later.members().any(|other| other.name == member.name)
                && self.members().any(|own| own.name == same.name);
            (!is_other).then(|| (member.name.clone(), same.name.clone()))
        };
        self.members().filter_map(renamed).collect()
    }

    pub fn members(&self) -> impl Iterator<Item = &Member> {
        self.field.iter().chain(&self.withdrawn)
    }
}

/// `event.json`: an event's title, and the names of its leagues, which are also those of their folders.
#[derive(Clone, Deserialize, Serialize)]
pub struct EventIndex {
    version: u32,
    pub title: Option<String>,
    pub leagues: Vec<String>,
}

impl EventIndex {
    pub fn new(title: Option<String>, leagues: Vec<String>) -> EventIndex {
        EventIndex { version: EVENT_VERSION, title, leagues }
    }

    pub fn read(folder: &Path) -> Result<Option<EventIndex>> {
        let path = folder.join(EVENT);
        let index: Option<EventIndex> = folder::read_json(&path, EVENT_VERSION)?;
        let mut names = index.iter().flat_map(|index| &index.leagues);
        ensure!(
            names.all(|name| is_league_name(name)),
            "{} has a bad name of a league",
            path.display()
        );
        Ok(index)
    }

    pub fn save(&self, folder: &Path) -> Result<()> {
        folder::write_json(&folder.join(EVENT), self)
    }
}
