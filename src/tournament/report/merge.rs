//! `fivefold report`: gathers the folders of one tournament, such as its shards, and rebuilds the results.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::overview::{Overview, Published};
use super::publish::publish;
use super::standings::Standings;
use crate::job::progress::note;
use crate::tournament::journal::entry::Entry;
use crate::tournament::journal::file;
use crate::tournament::journal::folder::{self, JOURNAL, Lock, ROSTER};
use crate::tournament::journal::history::{History, save_book};
use crate::tournament::journal::played::Played;
use crate::tournament::journal::revision::Revision;
use crate::tournament::journal::roster::{EventIndex, Roster};
use crate::tournament::journal::version_1::Repeats;
use crate::tournament::plan::terms::{Conditions, ensure_same};

/// Adds the games of `folders` to those in `out`, which may be one of them, and rebuilds its results.
/// Without `out`, nothing is written. `pool` lets in the games of different builds.
pub fn merge(folders: &[PathBuf], out: Option<&Path>, pool: bool) -> Result<Published> {
    let indexes =
        folders.iter().map(|folder| EventIndex::read(folder)).collect::<Result<Vec<_>>>()?;
    if indexes.iter().all(Option::is_none) {
        let standings = Merger::new(folders, out, pool)?.merge(out)?;
        return Ok(Overview::new(None, [&standings]).published(out));
    }
    let mut indexes = indexes
        .into_iter()
        .collect::<Option<Vec<_>>>()
        .context("some of these folders are events with leagues, and some are not")?;
    let mut event = indexes.remove(0);
    indexes.extend(out.map(EventIndex::read).transpose()?.flatten());
    for league in indexes.into_iter().flat_map(|index| index.leagues) {
        if !event.leagues.contains(&league) {
            event.leagues.push(league);
        }
    }
    let mut mergers = Vec::new();
    for league in &event.leagues {
        let (sources, own) =
            (folders.iter().map(|folder| folder.join(league)), out.map(|out| out.join(league)));
        let has_begun = |folder: &PathBuf| folder.join(JOURNAL).exists();
        let sources = Vec::from_iter(sources.filter(has_begun));
        if !sources.is_empty() || own.iter().any(has_begun) {
            mergers.push((Merger::new(&sources, own.as_deref(), pool)?, own));
        }
    }
    let _lock = out
        .map(|out| Lock::for_event(out).and_then(|lock| event.save(out).map(|()| lock)))
        .transpose()?;
    let leagues = mergers.into_iter().map(|(merger, own)| merger.merge(own.as_deref()));
    let leagues = leagues.collect::<Result<Vec<_>>>()?;
    let overview = Overview::new(Some(&event), &leagues);
    out.iter().try_for_each(|out| overview.write_event(out))?;
    Ok(overview.published(out))
}

/// The standings of one league's folder, which is only read.
pub fn standings_of(folder: &Path) -> Result<Standings> {
    Merger::new(&[folder.to_owned()], None, false)?.merge(None)
}

/// Folders of one league that have been checked against each other, so that nothing is written for a bad one.
struct Merger {
    /// The output's own comes first, if there is an output. Each has the renaming that it lacks.
    sources: Vec<(History, Revision)>,
    roster: Roster,
}

impl Merger {
    fn new(folders: &[PathBuf], out: Option<&Path>, pool: bool) -> Result<Merger> {
        let mut histories = Vec::from_iter(out.map(History::read).transpose()?);
        let mut absences = HashMap::new();
        for folder in folders {
            ensure!(
                folder.join(JOURNAL).exists(),
                "{} is no tournament's folder: it has no {JOURNAL}",
                folder.display()
            );
            let is_same = |history: &History| {
                same_file::is_same_file(&history.folder, folder).unwrap_or(false)
            };
            if !histories.iter().any(is_same) {
                histories.push(History::read(folder)?);
            }
            let field = Roster::read(folder)?.into_iter().flat_map(|roster| roster.field);
            absences.extend(field.filter_map(|member| Some((member.name, member.absence?))));
        }
        let rosters = histories.iter().filter_map(History::known_roster);
        let mut roster = rosters
            .max_by_key(|roster| (roster.saved, roster.field.len(), roster.pairs))
            .context("there are too few games for a report: the journals are empty")?;
        for member in &mut roster.field {
            member.absence = absences.remove(&member.name).or(member.absence.take());
        }
        let with_renames = |history: History| {
            let renames =
                history.known_roster().map(|own| own.renames_to(&roster)).unwrap_or_default();
            (history, Revision { renames, ..Revision::default() })
        };
        let merger = Merger { sources: histories.into_iter().map(with_renames).collect(), roster };
        merger.check(pool)?;
        Ok(merger)
    }

    fn check(&self, pool: bool) -> Result<()> {
        let foreign = |history: &History| {
            format!("{} is of a different tournament", history.folder.display())
        };
        // A book may have grown between two runs in one folder.
        let mut books = BTreeSet::new();
        for (history, _) in self.sources.iter().filter(|(history, _)| history.games > 0) {
            let terms = history.terms().unwrap_or(&self.roster.terms);
            ensure_same(terms, &self.roster.terms).with_context(|| foreign(history))?;
            let own = &history.book_checksums;
            ensure!(
                books.is_empty() || !books.is_disjoint(own),
                "{}: the openings differ",
                foreign(history)
            );
            books.extend(own);
        }
        for member in &self.roster.field {
            let (name, inputs) = (&member.name, member.inputs.clone().unwrap_or_default());
            let mut careers = self
                .sources
                .iter()
                .filter_map(|(history, revision)| revision.career(history, name));
            // Where no checksum tells whether the programs are the same, their paths have to.
            let has_checksums = careers.all(|career| !career.builds.is_empty());
            let comparable = |conditions: &Conditions| Conditions {
                cores: None,
                ..if has_checksums { conditions.without_paths(&inputs) } else { conditions.clone() }
            };
            let (mut first, mut builds, mut most_builds) = (None, BTreeSet::new(), 0);
            for (history, revision) in &self.sources {
                let Some(career) = revision.career(history, name) else { continue };
                let own = comparable(&career.conditions);
                ensure_same(&own, first.get_or_insert(own.clone()))
                    .with_context(|| format!("{}: for {name:?}", foreign(history)))?;
                builds.extend(&career.builds);
                most_builds = most_builds.max(career.builds.len());
            }
            ensure!(
                pool || builds.len() == most_builds,
                "the folders have games of different builds of {name:?}. --pool counts them together; after --replay, gather the shards in a new --out"
            );
        }
        Ok(())
    }

    fn merge(self, out: Option<&Path>) -> Result<Standings> {
        let Merger { sources, roster } = self;
        let histories = || sources.iter().map(|(history, _)| history);
        let with_book = histories()
            .max_by_key(|history| history.book.copy.as_ref().map(|(_, book)| book.len()));
        let rounds = with_book.context("name a folder")?.rounds();
        let seen =
            BTreeMap::from_iter(histories().flat_map(|history| history.numbered_rounds.clone()));
        let (mut played, mut standings) =
            (Played::new(Repeats::new(&seen, &rounds)), Standings::new(roster));

        let _lock = out.map(|out| Lock::for_league(out, sources[0].0.length)).transpose()?;
        let mut journal = out.map(|_| sources[0].1.commit(&sources[0].0)).transpose()?;
        let (mut checksums, mut played_twice, mut spare_number) =
            (HashMap::new(), 0, standings.planned());
        for (index, (history, revision)) in
            sources.iter().enumerate().filter(|(_, (history, _))| history.games > 0)
        {
            let is_output = out.is_some() && index == 0;
            file::read(&history.journal(), |mut entry: Entry| {
                // The output's own journal has been revised already.
                if !is_output {
                    revision.apply(&mut entry);
                }
                let key = played.key_of(&entry);
                let checksum = crc32fast::hash(&serde_json::to_vec(&(&entry.moves, &entry.times))?);
                played_twice += u64::from(*checksums.entry(key).or_insert(checksum) != checksum);
                if index > 0 && played.number_of(key).is_some() {
                    return Ok(());
                }
                while index > 0 && played.has_number(entry.game) {
                    spare_number += 1;
                    entry.renumber(spare_number, played.repeat_of(&entry));
                }
                standings.add(&entry, played.add(&entry)?.pair);
                journal
                    .iter_mut()
                    .filter(|_| !is_output)
                    .try_for_each(|journal| journal.append(&entry))
            })?;
        }
        if played_twice > 0 {
            note(&format!(
                "warning: {played_twice} games were played in more than one folder; the first of each counts"
            ));
        }
        if let Some(out) = out {
            // A roster that was only implied by a journal of 0.1.0 is implied again next time.
            if sources.len() > 1 && standings.roster.saved > 0 {
                save_book(out, &rounds.book)?;
                folder::write_json(&out.join(ROSTER), &standings.roster)?;
            }
            publish(out, &standings)?;
        }
        Ok(standings)
    }
}
