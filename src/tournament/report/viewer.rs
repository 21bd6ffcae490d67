//! Follows a tournament's folder from outside. It only reads, and takes no lock.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{BufReader, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::standings::Standings;
use super::summary::Summary;
use super::tables;
use crate::tournament::journal::entry::Entry;
use crate::tournament::journal::file;
use crate::tournament::journal::folder::{JOURNAL, ROSTER};
use crate::tournament::journal::history::History;
use crate::tournament::journal::played::Played;
use crate::tournament::journal::roster::EventIndex;
use crate::tournament::play::live;
use crate::tournament::stats::Sprt;

const RECENT_GAMES: usize = 50;
/// The test's path is drawn with at most so many points.
const MOST_POINTS: usize = 400;

pub struct Viewer {
    folder: PathBuf,
    league: League,
    /// This counts the changes of the results, so that the page redraws them only then.
    revision: u64,
}

/// The league that is shown. Of an event, that is the one that was played last.
#[derive(Default)]
struct League {
    folder: PathBuf,
    roster_saved: Option<SystemTime>,
    /// How much of the journal has been read.
    offset: u64,
    played: Played,
    standings: Option<Standings>,
    recent: VecDeque<Value>,
    /// The test's ratio after each pair.
    ratios: Vec<f64>,
    /// What the page is told of the results, until they change.
    results: Option<Value>,
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().ok()?.modified().ok()
}

impl Viewer {
    pub fn new(folder: &Path) -> Viewer {
        Viewer { folder: folder.to_owned(), league: League::default(), revision: 0 }
    }

    fn latest_league(&self) -> Result<PathBuf> {
        let leagues = EventIndex::read(&self.folder)?.into_iter().flat_map(|event| event.leagues);
        let activity = |folder: &PathBuf| {
            let journal = folder.join(JOURNAL);
            let has_games = journal.metadata().is_ok_and(|journal| journal.len() > 0);
            modified(&folder.join(live::FILE_NAME)).max(modified(&journal).filter(|_| has_games))
        };
        let latest = leagues.rev().map(|name| self.folder.join(name)).max_by_key(activity);
        Ok(latest.unwrap_or_else(|| self.folder.clone()))
    }

    pub fn news(&mut self) -> Result<Value> {
        let folder = self.latest_league()?;
        // The field may have changed, or the folder may hold another tournament by now.
        if self.league.folder != folder || self.league.catch_up().is_err() {
            self.league = League::default();
            self.league = League::open(folder)?;
        }
        if self.league.results.is_none() {
            self.revision += 1;
            self.league.results = Some(self.league.describe());
        }
        let live_file = self.league.folder.join(live::FILE_NAME);
        let age = modified(&live_file).map(|time| time.elapsed().unwrap_or_default());
        let state = match (age, &self.league.standings) {
            (Some(age), _) if age < live::STALE_AFTER => "running",
            (_, None) => "empty",
            (_, Some(standings)) if standings.is_finished() => "finished",
            (Some(_), _) => "killed",
            (None, _) => "stopped",
        };
        let file = File::open(live_file).ok().filter(|_| state == "running");
        let games = file.and_then(|file| serde_json::from_reader(BufReader::new(file)).ok());
        let mut news = self.league.results.clone().unwrap_or_default();
        news["state"] = state.into();
        news["revision"] = self.revision.into();
        news["under_way"] = games.unwrap_or(json!([]));
        Ok(news)
    }

    pub fn sgf(&self, game: u64) -> Result<Vec<u8>> {
        let mut found = None;
        file::read(&self.latest_league()?.join(JOURNAL), |entry| {
            found = found.take().or((entry.game == game).then_some(entry));
            Ok(())
        })?;
        found.with_context(|| format!("the tournament has no game {game}"))?.sgf()
    }
}

impl League {
    fn open(folder: PathBuf) -> Result<League> {
        let roster_saved = modified(&folder.join(ROSTER));
        let history = History::read(&folder)?;
        let (played, standings) =
            (Played::new(history.repeats()), history.known_roster().map(Standings::new));
        let mut league = League { folder, roster_saved, played, standings, ..League::default() };
        league.read_on()?;
        Ok(league)
    }

    fn journal_length(&self) -> u64 {
        self.folder.join(JOURNAL).metadata().map_or(0, |metadata| metadata.len())
    }

    /// Returns an error if the league must be read again from its start.
    fn catch_up(&mut self) -> Result<()> {
        ensure!(modified(&self.folder.join(ROSTER)) == self.roster_saved, "the roster has changed");
        ensure!(self.journal_length() >= self.offset, "the journal has shrunk");
        let offset = self.offset;
        self.read_on()?;
        ensure!(self.roster_saved.is_some() || self.offset == offset, "the games imply the roster");
        Ok(())
    }

    fn read_on(&mut self) -> Result<()> {
        if self.journal_length() > self.offset {
            let path = self.folder.join(JOURNAL);
            let mut file = File::open(&path)?;
            file.seek(SeekFrom::Start(self.offset))?;
            self.offset += file::read_from(BufReader::new(file), &path, |entry| self.add(&entry))?;
        }
        Ok(())
    }

    fn add(&mut self, entry: &Entry) -> Result<()> {
        let Some(standings) = &mut self.standings else { return Ok(()) };
        standings.add(entry, self.played.add(entry)?.pair);
        self.results = None;
        let pairs = standings.results[0][1].pairs;
        let has_new_pair = pairs.iter().sum::<u64>() > self.ratios.len() as u64;
        self.ratios
            .extend(standings.roster.sprt.filter(|_| has_new_pair).map(|sprt| sprt.llr(pairs)));
        if standings.players(entry).is_some() {
            let (number, names, moves) = (entry.game, entry.names(), entry.moves.0.len());
            self.recent.push_front(
                json!({ "number": number, "names": names, "verdict": entry.verdict(), "moves": moves }),
            );
            self.recent.truncate(RECENT_GAMES);
        }
        Ok(())
    }

    fn describe(&self) -> Value {
        let Some(standings) = &self.standings else {
            return json!({ "title": null, "standings": null, "notes": [], "sprt": null, "recent": [] });
        };
        let summary = Summary::new(standings);
        let stride = self.ratios.len().div_ceil(MOST_POINTS).max(1);
        let path = Vec::from_iter(self.ratios.iter().rev().step_by(stride).rev());
        let sprt = |sprt: Sprt| json!({ "bounds": sprt.bounds(), "path": path, "pairs": self.ratios.len() });
        let untitled = summary.title.is_none().then_some("Tournament");
        let prefix =
            standings.roster.event.as_deref().or(untitled).map(|event| format!("{event}: "));
        json!({

            "title": prefix.unwrap_or_default() + &summary.heading(),
            "standings": tables::standings(&summary).json(),
            "notes": ([summary.absences(), summary.notes.clone()].concat()),
            "sprt": standings.roster.sprt.map(sprt),
            "recent": self.recent,
        })
    }
}
