//! A tournament's folder: merging journals into it, and rebuilding everything else from its own.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::{Write, stdout};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::entry::{Conditions, Entry, Terms, ensure_same};
use super::journal::{self, Journal, PGN, PSQ, REPORT, SGF};
use super::page;
use super::standings::Standings;
use super::stats::Sprt;
use super::summary::Summary;
use crate::io::draft::{self, Draft};
use crate::io::text::printable_lines;
use crate::job::progress::note;

/// Writes the records and the report beside the journal, and prints the results.
pub fn publish(journal: &Journal, standings: &Standings) -> Result<()> {
    let summary = Summary::new(standings);
    let folder = journal.path.with_file_name("");
    let write = || {
        let [pgn, sgf, html] = [PGN, SGF, REPORT].map(|name| Draft::begin(&folder.join(name)));
        let (mut pgn, mut sgf, mut html) = (pgn?, sgf?, html?);
        html.write_all(page::before_games(&summary, &standings.terms).as_bytes())?;
        journal::read(&journal.path, |entry| {
            pgn.write_all(entry.pgn().as_bytes())?;
            sgf.write_all(&entry.sgf()?)?;
            Ok(html.write_all(page::game(&entry)?.as_bytes())?)
        })?;
        html.write_all(page::after_games().as_bytes())?;
        [pgn, sgf, html].into_iter().try_for_each(Draft::finish)
    };
    let written = std::thread::scope(|scope| {
        let psq = scope.spawn(|| write_psq(&journal.path, &folder.join(PSQ)));
        write().and(psq.join().expect("writing does not panic"))
    });
    written.with_context(|| format!("cannot write the results to {}", folder.display()))?;
    let results = format!("{}\nReport: {}", summary.text(), folder.join(REPORT).display());
    Ok(writeln!(stdout(), "{}", printable_lines(&results))?)
}

fn write_psq(journal: &Path, folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder)?;
    let write = |entry: Entry| {
        let (path, psq) = (folder.join(format!("{:06}.psq", entry.game)), entry.psq()?);
        // Thousands of drafts would take as long as the games. Only an old file has anything to lose.
        match File::create_new(&path) {
            Ok(mut file) => Ok(file.write_all(&psq)?),
            Err(_) if std::fs::read(&path).is_ok_and(|old| old == psq) => Ok(()),
            Err(_) => draft::replace(&path, &psq),
        }
    };
    journal::read(journal, write).map(drop)
}

/// What the games seen so far say about their tournament.
#[derive(Default)]
struct Identity {
    terms: Option<Terms>,
    conditions: HashMap<String, Conditions>,
    /// A book may have grown between two runs in one folder.
    books: HashSet<u32>,
    sprt: Option<Sprt>,
    planned: u64,
}

impl Identity {
    fn absorb(&mut self, journal: &Path) -> Result<()> {
        let mut books = HashSet::new();
        let foreign = || format!("{} is of a different tournament", journal.display());
        journal::read(journal, |entry| {
            let terms = self.terms.get_or_insert_with(|| entry.tournament.clone());
            terms.absorb(&entry.tournament).with_context(foreign)?;
            for (name, conditions) in entry.names().into_iter().zip(&entry.conditions) {
                let known =
                    self.conditions.entry(name.to_owned()).or_insert_with(|| conditions.clone());
                ensure_same(conditions, known)
                    .with_context(|| format!("{}: for {name:?}", foreign()))?;
            }
            books.insert(entry.book);
            (self.sprt, self.planned) = (entry.sprt, self.planned.max(entry.planned));
            Ok(())
        })?;
        ensure!(
            books.is_empty() || self.books.is_empty() || !books.is_disjoint(&self.books),
            "{}: the openings differ",
            foreign()
        );
        self.books.extend(books);
        Ok(())
    }
}

/// Adds the games of `folders` to those in `out`, which may be one of them, and rebuilds it.
pub fn merge(folders: &[PathBuf], out: &Path) -> Result<()> {
    let journals: Vec<PathBuf> =
        folders.iter().map(|folder| folder.join(journal::FILE_NAME)).collect();
    let own = Some(out.join(journal::FILE_NAME)).filter(|own| own.exists());
    // Everything is checked before anything is written.
    let mut identity = Identity::default();
    own.iter().chain(&journals).try_for_each(|journal| identity.absorb(journal))?;
    let terms =
        identity.terms.context("there are too few games for a report: the journals are empty")?;

    let mut standings = Standings::new(terms, identity.sprt, identity.planned);
    let mut checksums = HashMap::new();
    let mut rivals = 0;
    let mut admit = |entry: &Entry| {
        let checksum = crc32fast::hash(&serde_json::to_vec(entry)?);
        rivals += u64::from(*checksums.entry(entry.game).or_insert(checksum) != checksum);
        let is_new = !standings.has(entry.game);
        is_new.then(|| standings.add(entry)).transpose().map(|_| is_new)
    };
    let mut merged = Journal::open(out, |entry| admit(&entry).map(drop))?;
    for journal in &journals {
        journal::read(
            journal,
            |entry| if admit(&entry)? { merged.append(&entry) } else { Ok(()) },
        )?;
    }
    if rivals > 0 {
        note(&format!(
            "warning: {rivals} games were played in more than one folder; the first of each counts"
        ));
    }
    publish(&merged, &standings)
}

/// All that `merge` makes of one journal, in memory.
#[cfg(any(test, fuzzing))]
pub fn render_journal(bytes: &[u8]) -> Result<String> {
    let (mut standings, mut text) = (None, String::new());
    journal::read_from(bytes, Path::new(journal::FILE_NAME), |entry| {
        let fresh = || Standings::new(entry.tournament.clone(), entry.sprt, entry.planned);
        let standings = standings.get_or_insert_with(fresh);
        let [sgf, psq] = [entry.sgf()?, entry.psq()?].map(|bytes| crate::io::text::decode(&bytes));
        text.extend([entry.pgn(), sgf, psq, page::game(&entry)?]);
        standings.follow(&entry)
    })?;
    let standings = standings.context("there are no games")?;
    let summary = Summary::new(&standings);
    Ok(text + &summary.text() + &page::before_games(&summary, &standings.terms))
}
