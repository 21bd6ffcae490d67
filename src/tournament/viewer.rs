//! Follows a tournament's folder from outside. It only reads, and takes no lock.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{BufReader, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::entry::Entry;
use super::standings::Standings;
use super::summary::Summary;
use super::{journal, live};

const RECENT_GAMES: usize = 50;
/// Of the test's path.
const MOST_POINTS: usize = 400;

#[derive(Default)]
pub struct Viewer {
    folder: PathBuf,
    /// How much of the journal has been read.
    offset: u64,
    standings: Option<Standings>,
    recent: VecDeque<Value>,
    /// The test's ratio after each pair.
    ratios: Vec<f64>,
}

impl Viewer {
    pub fn new(folder: &Path) -> Viewer {
        Viewer { folder: folder.to_owned(), ..Viewer::default() }
    }

    pub fn news(&mut self) -> Result<Value> {
        // The folder may hold another tournament by now.
        if self.catch_up().is_err() {
            *self = Viewer::new(&self.folder);
            self.catch_up().inspect_err(|_| *self = Viewer::new(&self.folder))?;
        }
        let summary = self.standings.as_ref().map(Summary::new);
        let stride = self.ratios.len().div_ceil(MOST_POINTS).max(1);
        let path = Vec::from_iter(self.ratios.iter().rev().step_by(stride).rev());
        let sprt = self.standings.as_ref().and_then(|standings| standings.sprt);
        Ok(json!({
            "under_way": self.under_way(),
            "finished": self.standings.as_ref().map_or(0, Standings::games),
            "title": summary.as_ref().map(|summary| &summary.title),
            "standings": summary.as_ref().map(|summary| summary.standings.json()),
            "notes": summary.as_ref().map_or(&[][..], |summary| &summary.notes),
            "sprt": sprt.map(|sprt| json!({ "bounds": sprt.bounds(), "path": path, "pairs": self.ratios.len() })),
            "recent": self.recent,
        }))
    }

    /// `None` unless a runner is at work.
    fn under_way(&self) -> Option<Value> {
        let file = File::open(self.folder.join(live::FILE_NAME)).ok()?;
        let age = file.metadata().ok()?.modified().ok()?.elapsed().unwrap_or_default();
        (age < live::STALE_AFTER).then(|| serde_json::from_reader(BufReader::new(file)).ok())?
    }

    fn catch_up(&mut self) -> Result<()> {
        let path = self.folder.join(journal::FILE_NAME);
        let length = path.metadata().map_or(0, |metadata| metadata.len());
        anyhow::ensure!(length >= self.offset, "the journal has shrunk");
        if length > self.offset {
            let mut file = File::open(&path)?;
            file.seek(SeekFrom::Start(self.offset))?;
            self.offset +=
                journal::read_from(BufReader::new(file), &path, |entry| self.add(&entry))?;
        }
        Ok(())
    }

    fn add(&mut self, entry: &Entry) -> Result<()> {
        let fresh = || Standings::new(entry.tournament.clone(), entry.sprt, entry.planned);
        let standings = self.standings.get_or_insert_with(fresh);
        standings.follow(entry)?;
        let pairs = standings.results[0][1].pairs;
        if let Some(sprt) =
            standings.sprt.filter(|_| pairs.iter().sum::<u64>() > self.ratios.len() as u64)
        {
            self.ratios.push(sprt.llr(pairs));
        }
        let (number, names, moves) = (entry.game, entry.names(), entry.moves.0.len());
        self.recent.push_front(
            json!({ "number": number, "names": names, "verdict": entry.verdict(), "moves": moves }),
        );
        self.recent.truncate(RECENT_GAMES);
        Ok(())
    }

    pub fn sgf(&self, game: u64) -> Result<Vec<u8>> {
        let mut found = None;
        journal::read(&self.folder.join(journal::FILE_NAME), |entry| {
            found = found.take().or((entry.game == game).then_some(entry));
            Ok(())
        })?;
        found.with_context(|| format!("the tournament has no game {game}"))?.sgf()
    }
}
