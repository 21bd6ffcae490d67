//! Reviews many games with progress, and keeps each finished one in a file, so that no work is done twice.
//!
//! The file has a header, and then a review on each line. A review is known by its game's moves and
//! by all that it depends on, never by a file or a place in one.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufReader, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::limits::limits;
use crate::game::{Rule, Size, format_cells};
use crate::io::draft::cannot_write;
use crate::io::text::{counted, read_line};
use crate::job::interrupt;
use crate::job::progress::{note, progress_bar};
use crate::study::json::ReviewData;
use crate::study::many::{StudiedGame, review_all};
use crate::tournament::Time;

const USUAL_PATH: &str = "fivefold-reviews.jsonl";
const USUAL_NODES: u64 = 30_000;
const HEADER: &str = r#"{"fivefold":"reviews","version":1}"#;
const MAX_LINE_BYTES: usize = 1 << 20;

#[derive(clap::Args)]
pub struct JournalFlag {
    /// The file that keeps the finished reviews for the next run [default: fivefold-reviews.jsonl]
    #[arg(long, value_name = "FILE")]
    journal: Option<PathBuf>,
}

/// What the flags say of how each game is reviewed.
#[derive(Clone, Copy)]
pub struct Effort {
    pub time: Option<Time>,
    pub nodes: Option<u64>,
    pub opening: Option<usize>,
}

#[derive(PartialEq, Eq, Hash, Deserialize, Serialize)]
struct Key {
    program: String,
    rule: Rule,
    size: Size,
    moves: String,
    given: usize,
    nodes: Option<u64>,
    millis: Option<u64>,
}

#[derive(Deserialize, Serialize)]
struct Entry<R> {
    game: Key,
    review: R,
}

impl Effort {
    fn nodes(self) -> Option<u64> {
        self.nodes.or(self.time.is_none().then_some(USUAL_NODES))
    }

    fn key(self, StudiedGame { game, listed, .. }: &StudiedGame) -> Key {
        Key {
            program: env!("CARGO_PKG_VERSION").to_owned(),
            rule: game.position().rule(),
            size: game.position().size(),
            moves: format_cells(&game.moves(), ""),
            given: listed.given,
            nodes: self.nodes(),
            millis: self.time.map(|time| time.0.as_millis() as u64),
        }
    }
}

impl JournalFlag {
    pub fn is_given(&self) -> bool {
        self.journal.is_some()
    }

    pub fn path(&self) -> &Path {
        self.journal.as_deref().unwrap_or(Path::new(USUAL_PATH))
    }

    /// Gives each of `games` its review, from the journal or anew. After Ctrl-C some have none.
    pub fn review(&self, games: &mut [StudiedGame], effort: Effort) -> Result<()> {
        let path = self.path();
        let file = match File::options().read(true).append(true).create(true).open(path) {
            Ok(file) => Some(
                resume(file, games, effort)
                    .with_context(|| format!("cannot keep reviews in {}", path.display()))?,
            ),
            Err(error) if !self.is_given() => {
                note(&format!(
                    "note: {}: {error}; a stopped run starts anew, unless --journal names another file",
                    cannot_write(path)
                ));
                None
            }
            Err(error) => return Err(error).context(cannot_write(path)),
        };
        let known = games.iter().filter(|one| one.review.is_some()).count();
        if known > 0 {
            note(&format!("note: {} has {} already", path.display(), counted(known, "review")));
        }
        let (file, bar) = (Mutex::new(file), progress_bar(known as u64, games.len() as u64));
        let keep = |one: &StudiedGame| {
            let line =
                serde_json::to_string(&Entry { game: effort.key(one), review: &one.review })?
                    + "\n";
            if let Some(file) = &mut *file.lock().unwrap_or_else(PoisonError::into_inner) {
                file.write_all(line.as_bytes()).with_context(|| cannot_write(path))?;
            }
            bar.inc(1);
            anyhow::Ok(())
        };
        interrupt::watch();
        let limits = limits(effort.time, effort.nodes(), Duration::ZERO);
        let outcome = review_all(games, limits, &keep, &interrupt::has_come);
        bar.finish_and_clear();
        outcome
    }
}

/// Hands out the reviews that `file` has, and makes it ready for more. A line that a kill cut short,
/// or that is damaged in another way, costs only a new review of its game.
fn resume(mut file: File, games: &mut [StudiedGame], effort: Effort) -> Result<File> {
    let mut input = BufReader::new(&file);
    let is_new = file.metadata()?.len() == 0;
    if !is_new {
        let header =
            read_line(&mut input, MAX_LINE_BYTES)?.map_or_else(String::new, |line| line.text);
        ensure!(
            header == HEADER,
            "it is not a journal of reviews that this version writes; --journal names another file"
        );
        let mut wanted: HashMap<Key, Vec<usize>> = HashMap::new();
        games
            .iter()
            .enumerate()
            .for_each(|(index, one)| wanted.entry(effort.key(one)).or_default().push(index));
        while let Some(line) = read_line(&mut input, MAX_LINE_BYTES)? {
            let Ok(Entry::<ReviewData> { game, review }) = serde_json::from_str(&line.text) else {
                continue;
            };
            for &index in wanted.get(&game).into_iter().flatten() {
                if review.moves.iter().map(|one| one.played).eq(games[index].game.moves()) {
                    games[index].review = Some(review.clone());
                }
            }
        }
    }
    if games.iter().any(|one| one.review.is_none()) {
        // The line break also ends a line that was cut short.
        writeln!(file, "{}", if is_new { HEADER } else { "" })?;
    }
    Ok(file)
}
