//! How the field has changed since a folder's latest run, and what that does to its journal.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;

use anyhow::{Result, bail, ensure};

use super::entry::Entry;
use super::file::{self, Journal};
use super::folder::SET_ASIDE;
use super::history::{Career, History};
use super::roster::{Member, ROSTER_VERSION, Roster};
use crate::io::draft;
use crate::tournament::plan::league::{League, Player};

#[derive(Default)]
pub struct Revision {
    /// The new name for each old one.
    pub renames: BTreeMap<String, String>,
    /// The engines whose games are set aside, by their new names.
    pub replays: BTreeSet<String>,
}

impl Revision {
    /// The roster of the run that is about to begin, and the renaming that leads to it.
    pub fn of(league: &League, history: &History) -> Result<(Roster, Revision)> {
        let known = history.known_roster();
        let mut members = Vec::from_iter(known.iter().flat_map(Roster::members).cloned());
        let mut next_number = members.iter().map(|member| member.number).max().unwrap_or(0);
        let renames = renames(&league.players, &members, history)?;
        // An engine without games gives way to one that takes its name.
        members.retain(|member| {
            renames.contains_key(&member.name) || !renames.values().any(|new| *new == member.name)
        });
        for member in &mut members {
            if let Some(new) = renames.get(&member.name) {
                member.former.push(std::mem::replace(&mut member.name, new.clone()));
            }
        }
        let mut field = Vec::new();
        for Player { name, was, rating, .. } in &league.players {
            let known = members.extract_if(.., |member| member.name == *name).next();
            let member = known.unwrap_or_else(|| {
                next_number += 1;
                let former = Vec::from_iter(was.clone());
                Member { name: name.clone(), former, number: next_number, ..Member::default() }
            });
            field.push(Member { rating: *rating, absence: None, ..member });
        }
        let roster = Roster {
            version: ROSTER_VERSION,
            saved: known.map_or(0, |roster| roster.saved),
            event: None,
            league: league.name.clone(),
            title: league.title.clone(),
            terms: league.terms,
            format: league.format,
            pairs: league.pairs,
            sprt: league.sprt,
            book: league.book.0.clone(),
            field,
            withdrawn: members,
        };
        Ok((roster, Revision { renames, replays: BTreeSet::new() }))
    }

    /// How the engine that now has this name has played, unless those games are set aside.
    pub fn career<'a>(&self, history: &'a History, name: &str) -> Option<&'a Career> {
        let old = self.renames.iter().find(|(_, new)| *new == name).map(|(old, _)| old.as_str());
        let is_newcomer = old.is_none() && self.renames.contains_key(name);
        let career = history.careers.get(old.unwrap_or(name));
        career.filter(|_| !is_newcomer && !self.replays.contains(name))
    }

    pub fn is_empty(&self) -> bool {
        self.renames.is_empty() && self.replays.is_empty()
    }

    /// Renames the game's engines, and returns whether it stays in the journal.
    pub fn apply(&self, entry: &mut Entry) -> bool {
        entry.rename(|name| self.renames.get(name));
        !entry.names().iter().any(|&name| self.replays.contains(name))
    }

    /// Rewrites the journal if that is needed, and opens it for more games.
    pub fn commit(&self, history: &History) -> Result<Journal> {
        let (path, aside_path) = (history.journal(), history.folder.join(SET_ASIDE));
        if history.games == 0 || self.is_empty() {
            return Journal::open(&path, history.whole);
        }
        let sort = |kept: &mut dyn Write| {
            let mut aside = None;
            file::read(&path, |mut entry| {
                if self.apply(&mut entry) {
                    return Ok(kept.write_all(&file::line_of(&entry)?)?);
                }
                if aside.is_none() {
                    let length = aside_path.metadata().map_or(0, |file| file.len());
                    aside = Some(Journal::open(&aside_path, length)?);
                }
                aside.iter_mut().try_for_each(|aside| aside.append(&entry))
            })
        };
        draft::replace_by(&path, &|kept| sort(kept).map(drop).map_err(std::io::Error::other))?;
        Journal::open(&path, path.metadata()?.len())
    }
}

/// `was` may stay in the file, so a renaming that has been done already is not done again.
fn renames(
    players: &[Player],
    members: &[Member],
    history: &History,
) -> Result<BTreeMap<String, String>> {
    let member = |name: &str| members.iter().find(|member| member.name == name);
    let mut renames = BTreeMap::new();
    for (name, was) in
        players.iter().filter_map(|player| Some((&player.name, player.was.as_ref()?)))
    {
        let is_done = member(name).is_some_and(|member| member.former.last() == Some(was));
        if !is_done
            && member(was).is_some()
            && let Some(other) = renames.insert(was.clone(), name.clone())
        {
            bail!("both {other:?} and {name:?} say that they were {was:?}");
        }
    }
    let has_games = |name: &String| history.careers.contains_key(name);
    for (was, name) in renames.clone() {
        if has_games(&name) && !renames.contains_key(&name) {
            ensure!(
                !has_games(&was),
                "{was:?} cannot be renamed {name:?}, since the folder has games of both"
            );
            renames.remove(&was);
        }
    }
    Ok(renames)
}
