//! The folder of a run of rounds: what its files are called, and which of them are still needed.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::eval::Weights;
use crate::io::{draft, text};

const SETTINGS_FILE: &str = "settings.txt";
const START_FILE: &str = "start.weights";
const MAX_NOTE_BYTES: u64 = 1000;
/// A round learns from its own games and from those of the rounds just before.
const ROUNDS_REMEMBERED: u32 = 4;

const GAMES: &str = "games";
const CHALLENGER: &str = "weights";
/// It is written last, so it marks its round as done.
const WINNER: &str = "winner";
const STAGE: &str = "stage";
/// The games of a machine that helps. Its number follows.
const SHARE: &str = "share-";

pub struct Folder<'a>(pub &'a Path);

/// Where a run stands between two rounds.
pub struct Standing {
    pub rounds_done: u32,
    pub best: Weights,
    /// How many challengers have been dropped, up to the last stage.
    pub stage: u32,
}

impl Folder<'_> {
    pub fn is_started(&self) -> bool {
        self.0.join(SETTINGS_FILE).exists()
    }

    pub fn start(&self, settings: &str, first: &Weights) -> Result<()> {
        let path = self.0.join(START_FILE);
        ensure!(
            !path.exists() || Weights::load(&path)? == *first,
            "it holds a {START_FILE} of its own"
        );
        draft::replace(&path, &first.to_bytes())?;
        draft::replace(&self.0.join(SETTINGS_FILE), format!("{settings}\n").as_bytes())
    }

    /// Checks that it was started with these settings, and from `first` if that is given.
    pub fn ensure_started_with(&self, settings: &str, first: Option<&Weights>) -> Result<()> {
        let found = text::read_file(&self.0.join(SETTINGS_FILE), MAX_NOTE_BYTES)?;
        ensure!(
            found.trim() == settings,
            "it was started with other settings, in {}",
            found.trim()
        );
        let started_from = Weights::load(&self.0.join(START_FILE))?;
        ensure!(
            first.is_none_or(|first| *first == started_from),
            "it was started from other weights; leave out --weights to resume it"
        );
        Ok(())
    }

    pub fn rounds_done(&self) -> Result<u32> {
        let winners = self.files()?.into_iter().filter(|(_, kind)| kind == WINNER);
        Ok(winners.map(|(round, _)| round).max().unwrap_or(0))
    }

    pub fn standing(&self) -> Result<Standing> {
        let rounds_done = self.rounds_done()?;
        let best = match rounds_done {
            0 => self.0.join(START_FILE),
            round => self.file(round, WINNER),
        };
        let (path, mut stage) = (self.file(rounds_done, STAGE), 0);
        if path.exists() {
            let parsed = text::read_file(&path, MAX_NOTE_BYTES)?.trim().parse();
            stage = parsed.with_context(|| format!("{} holds no number", path.display()))?;
        }
        Ok(Standing { rounds_done, best: Weights::load(&best)?, stage })
    }

    pub fn finish_round(&self, Standing { rounds_done, best, stage }: &Standing) -> Result<()> {
        if *stage > 0 {
            draft::replace(&self.file(*rounds_done, STAGE), format!("{stage}\n").as_bytes())?;
        }
        draft::replace(&self.file(*rounds_done, WINNER), &best.to_bytes())
    }

    pub fn games(&self, round: u32) -> PathBuf {
        self.file(round, GAMES)
    }

    pub fn challenger(&self, round: u32) -> PathBuf {
        self.file(round, CHALLENGER)
    }

    /// Where the machine with this place among the shards writes its games.
    pub fn share(&self, round: u32, index: usize) -> PathBuf {
        self.file(round, &format!("{SHARE}{}", index + 1))
    }

    pub fn shares(&self, round: u32) -> Result<Vec<PathBuf>> {
        let is_share = |(number, kind): &(u32, String)| *number == round && kind.starts_with(SHARE);
        Ok(self
            .files()?
            .into_iter()
            .filter(is_share)
            .map(|(_, kind)| self.file(round, &kind))
            .collect())
    }

    /// The games that this round learns from, the oldest first.
    pub fn remembered_games(&self, round: u32) -> Vec<PathBuf> {
        let rounds = round.saturating_sub(ROUNDS_REMEMBERED) + 1..=round;
        rounds.map(|round| self.games(round)).filter(|path| path.exists()).collect()
    }

    /// Removes what no round after this one will read.
    pub fn tidy(&self, done: u32) -> Result<()> {
        for (round, kind) in self.files()? {
            let is_ours = [GAMES, CHALLENGER, WINNER, STAGE].contains(&&*kind);
            let is_forgotten = round.saturating_add(ROUNDS_REMEMBERED - 1) <= done;
            if is_ours && is_forgotten || kind.starts_with(SHARE) && round <= done {
                // Windows keeps a file that a slow helper still writes. The next round tries again.
                if let Err(error) = std::fs::remove_file(self.file(round, &kind)) {
                    log::warn!("cannot remove round-{round}.{kind}: {error}");
                }
            }
        }
        Ok(())
    }

    fn file(&self, round: u32, kind: &str) -> PathBuf {
        self.0.join(format!("round-{round}.{kind}"))
    }

    /// The round and the kind of each file that belongs to one. Rounds are counted from 1.
    fn files(&self) -> Result<Vec<(u32, String)>> {
        let parse = |name: &str| {
            let (round, kind) = name.strip_prefix("round-")?.split_once('.')?;
            Some((round.parse().ok().filter(|&round| round > 0)?, kind.to_owned()))
        };
        let mut files = Vec::new();
        for entry in std::fs::read_dir(self.0)? {
            files.extend(entry?.file_name().to_str().and_then(parse));
        }
        Ok(files)
    }
}
