//! What a folder says of the runs that were made in it, gathered in one pass over its journal.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::entry::{Entry, Tournament};
use super::file;
use super::folder::{BOOK, JOURNAL};
use super::roster::{Member, ROSTER_VERSION, Roster};
use super::version_1::Repeats;
use crate::game::{Cell, Moves};
use crate::io::draft;
use crate::record::openings;
use crate::tournament::plan::books::Begun;
use crate::tournament::plan::levels;
use crate::tournament::plan::schedule::Rounds;
use crate::tournament::plan::terms::{Conditions, MAX_ENGINES, MAX_PAIRS, Terms, ensure_same};

/// How one engine has played.
#[derive(Default)]
pub struct Career {
    /// Those of its latest game, and the format version of that game's line.
    pub conditions: Conditions,
    pub version: u32,
    /// In the order of their first games.
    pub builds: Vec<String>,
    pub has_moved: bool,
}

#[derive(Default)]
pub struct History {
    pub folder: PathBuf,
    /// The length of the journal, and how much of it holds whole games.
    pub length: u64,
    pub whole: u64,
    pub games: u64,
    /// This is `None` in a new folder, and in one of 0.1.0.
    pub roster: Option<Roster>,
    pub careers: BTreeMap<String, Career>,
    pub book: Begun,
    pub book_checksums: BTreeSet<u32>,
    /// Of the lines of version 1: the one with the most engines, and the opening of each round.
    pub numbered: Option<Tournament>,
    pub numbered_rounds: BTreeMap<u64, Vec<Cell>>,
    /// The engines in the order of their first games, and the latest game.
    names: Vec<String>,
    latest: Option<Entry>,
}

impl History {
    /// A folder that does not exist has an empty history.
    pub fn read(folder: &Path) -> Result<History> {
        let roster = Roster::read(folder)?;
        let mut history = History { folder: folder.to_owned(), ..History::default() };
        let (journal, book) = (folder.join(JOURNAL), folder.join(BOOK));
        if let Some(Roster { terms, book: name, .. }) = roster.as_ref().filter(|_| book.exists()) {
            let copy = openings::read(&book, terms.rule, terms.size)?.0;
            history.book.copy = Some((name.clone(), copy.into_iter().map(Moves).collect()));
        }
        history.roster = roster;
        if let Ok(metadata) = journal.metadata() {
            history.length = metadata.len();
            history.whole = file::read(&journal, |entry| history.add(entry))?;
        }
        Ok(history)
    }

    pub fn journal(&self) -> PathBuf {
        self.folder.join(JOURNAL)
    }

    pub fn add(&mut self, entry: Entry) -> Result<()> {
        if let Some(terms) = self.terms() {
            ensure_same(terms, &entry.tournament.terms).with_context(|| {
                format!(
                    "game {} in {} is of another tournament",
                    entry.game,
                    self.journal().display()
                )
            })?;
        }
        let opening = entry.moves.0.len().saturating_sub(entry.times.len());
        for (colour, name) in entry.names().into_iter().enumerate() {
            if !self.careers.contains_key(name) {
                self.names.push(name.to_owned());
            }
            let career = self.careers.entry(name.to_owned()).or_default();
            career.conditions.clone_from(&entry.conditions[colour]);
            career.version = entry.version;
            career.has_moved |= (opening..entry.moves.0.len()).any(|ply| ply % 2 == colour);
            let build = entry.builds.as_ref().map(|builds| &builds[colour]);
            career.builds.extend(build.filter(|build| !career.builds.contains(build)).cloned());
        }
        if !self.book.played.contains(entry.book_line()) {
            self.book.played.insert(entry.book_line().to_vec());
        }
        self.book.checksum.get_or_insert(entry.book);
        self.book_checksums.insert(entry.book);
        if let Some(round) = entry.round_by_number() {
            self.numbered_rounds.insert(round, entry.book_line().to_vec());
            let engines = |tournament: &Tournament| tournament.numbering.engines.len();
            if engines(&entry.tournament) > self.numbered.as_ref().map_or(0, engines) {
                self.numbered = Some(entry.tournament.clone());
            }
        }
        self.games += 1;
        self.latest = Some(entry);
        Ok(())
    }

    /// The terms that its games were played under.
    pub fn terms(&self) -> Option<&Terms> {
        self.latest.as_ref().map(|entry| &entry.tournament.terms)
    }

    /// The folder's own book. Without one it is the empty board.
    pub fn rounds(&self) -> Rounds {
        self.book
            .copy
            .as_ref()
            .map_or_else(Rounds::empty_board, |(_, copy)| Rounds::new(copy.clone()))
    }

    pub fn repeats(&self) -> Repeats {
        Repeats::new(&self.numbered_rounds, &self.rounds())
    }

    /// The saved roster, or else the one that the games imply. `None` if there is neither.
    pub fn known_roster(&self) -> Option<Roster> {
        self.roster.clone().or_else(|| self.implied_roster())
    }

    fn implied_roster(&self) -> Option<Roster> {
        let latest = self.latest.as_ref()?;
        let listed = self.numbered.iter().flat_map(|tournament| &tournament.numbering.engines);
        let mut names = Vec::from_iter(listed);
        let others = Vec::from_iter(self.names.iter().filter(|name| !names.contains(name)));
        names.extend(others);
        let member = |(number, name): (usize, &String)| Member {
            name: name.clone(),
            number,
            rating: self.careers.get(name).and_then(|career| levels::rating(&career.conditions)),
            ..Member::default()
        };
        let field = Vec::from_iter((1..=MAX_ENGINES).zip(names).map(member));
        // The engines of a later journal may be in any order, so all their games must count.
        let format = self.numbered.as_ref().map(|tournament| tournament.format).unwrap_or_default();
        let pairings = format.pairings(field.len()).len() as u64;
        Some(Roster {
            version: ROSTER_VERSION,
            saved: 0,
            event: None,
            league: None,
            title: None,
            terms: latest.tournament.terms,
            format,
            pairs: (latest.planned / (2 * pairings)).min(MAX_PAIRS),
            sprt: latest.sprt.filter(|_| field.len() == 2),
            book: String::new(),
            field,
            withdrawn: Vec::new(),
        })
    }
}

/// Keeps the folder's own copy of its book. The empty board needs none.
pub fn save_book(folder: &Path, book: &[Moves]) -> Result<()> {
    let path = folder.join(BOOK);
    if book.iter().all(|opening| opening.0.is_empty()) {
        return if path.exists() { Ok(std::fs::remove_file(path)?) } else { Ok(()) };
    }
    let text = String::from_iter(book.iter().map(|opening| format!("{opening}\n")));
    if std::fs::read_to_string(&path).is_ok_and(|old| old == text) {
        return Ok(());
    }
    draft::replace(&path, text.as_bytes())
}
