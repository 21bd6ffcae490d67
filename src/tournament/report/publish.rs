//! Rebuilds the page, the records and the table of one league from its journal.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use anyhow::{Context, Result};
use serde_json::json;

use super::overview::Overview;
use super::standings::Standings;
use super::summary::Summary;
use super::tables;
use crate::game::Game;
use crate::io::draft::{self, Draft};
use crate::pages::Interval;
use crate::pages::report::{self, Report};
use crate::tournament::journal::entry::Entry;
use crate::tournament::journal::file;
use crate::tournament::journal::folder::{JOURNAL, PGN, PSQ, REPORT, SGF};

/// The games go to the thread that writes their psq files in batches of this many.
const PSQ_BATCH: usize = 64;

/// The caller holds the folder's lock. Games that do not count are left out of everything.
pub fn publish(folder: &Path, standings: &Standings) -> Result<()> {
    let (sender, batches) = sync_channel(4);
    let psq_folder = &folder.join(PSQ);
    let written = std::thread::scope(|scope| {
        let psq = scope.spawn(move || write_psq(batches, psq_folder));
        let written = write_games(folder, standings, sender);
        let numbers = psq.join().expect("writing does not panic")?;
        written.and_then(|()| remove_other_psq(&numbers, psq_folder))
    });
    written.with_context(|| format!("cannot write the results to {}", folder.display()))?;
    Overview::new(None, [standings]).write_csv(folder)
}

/// Writes the files that hold all the games, and passes each game on for its psq file.
fn write_games(folder: &Path, standings: &Standings, psq: SyncSender<Vec<Entry>>) -> Result<()> {
    let [pgn, sgf, html] = [PGN, SGF, REPORT].map(|name| Draft::begin(&folder.join(name)));
    let (mut pgn, mut sgf, mut html, mut batch) = (pgn?, sgf?, html?, Vec::new());
    html.write_all(page_before_games(standings).as_bytes())?;
    file::read(&folder.join(JOURNAL), |entry| {
        let Some(players) = standings.players(&entry) else { return Ok(()) };
        pgn.write_all(entry.pgn().as_bytes())?;
        sgf.write_all(&entry.sgf()?)?;
        html.write_all(page_game(&entry, players).as_bytes())?;
        batch.push(entry);
        if batch.len() == PSQ_BATCH {
            psq.send(std::mem::take(&mut batch))?;
        }
        Ok(())
    })?;
    psq.send(batch)?;
    html.write_all(report::after_games().as_bytes())?;
    [pgn, sgf, html].into_iter().try_for_each(Draft::finish)
}

fn psq_name(number: u64) -> String {
    format!("{number:06}.psq")
}

/// Returns the numbers of the games.
fn write_psq(batches: Receiver<Vec<Entry>>, folder: &Path) -> Result<HashSet<u64>> {
    fs::create_dir_all(folder)?;
    let write = |entry: Entry| {
        let (path, psq) = (folder.join(psq_name(entry.game)), entry.psq()?);
        // Thousands of drafts would take as long as the games, and only an old file has anything to lose.
        match File::create_new(&path) {
            Ok(mut file) => file.write_all(&psq)?,
            Err(_) if fs::read(&path).is_ok_and(|old| old == psq) => {}
            Err(_) => draft::replace(&path, &psq)?,
        }
        Ok(entry.game)
    };
    batches.into_iter().flatten().map(write).collect()
}

/// Removes the files of games that no longer count.
fn remove_other_psq(numbers: &HashSet<u64>, folder: &Path) -> Result<()> {
    for file in fs::read_dir(folder)? {
        let name = file?.file_name().to_string_lossy().into_owned();
        let number = name.strip_suffix(".psq").and_then(|number| number.parse().ok());
        if number.is_some_and(|number| psq_name(number) == name && !numbers.contains(&number)) {
            fs::remove_file(folder.join(name))?;
        }
    }
    Ok(())
}

fn page_before_games(standings: &Standings) -> String {
    let (summary, roster) = (Summary::new(standings), &standings.roster);
    let ratings = summary.rows.iter().filter_map(|row| {
        let rating =
            tables::shown_rating(row).filter(|rating| (rating.high - rating.low).is_finite())?;
        Some(Interval { label: &row.name, value: rating.elo, low: rating.low, high: rating.high })
    });
    report::before_games(&Report {
        event: roster.league.as_ref().map(|_| roster.event.as_deref().unwrap_or("All leagues")),
        title: summary.title.as_deref(),
        outline: &summary.outline,
        size: roster.terms.size,
        engines: roster.field.iter().map(|member| member.name.as_str()).collect(),
        ratings: ratings.collect(),
        standings: tables::standings(&summary),
        crosstable: tables::crosstable(standings, &summary),
        forfeits: tables::forfeits(standings, &summary),
        pairings: tables::pairings(standings),
        usage: tables::usage(standings, &summary),
        absences: summary.absences(),
        notes: &summary.notes,
    })
}

fn page_game(entry: &Entry, players: [usize; 2]) -> String {
    let terms = entry.tournament.terms;
    let game = Game::from_moves(terms.rule, terms.size, &entry.moves.0);
    report::game(&json!({
        "number": entry.game,
        "players": players,
        "result": entry.result,
        "verdict": entry.verdict(),
        "five": game.map_or_else(|_| Vec::new(), |game| game.five()),
        "forfeit": entry.reason.is_forfeit(),
        "detail": entry.detail,
        "moves": entry.moves,
        "times": entry.times,
        "evals": entry.evals,
    }))
}

/// All that is made of one journal, in memory.
#[cfg(any(test, fuzzing))]
pub fn render_journal(bytes: &[u8]) -> Result<String> {
    use crate::tournament::journal::history::History;
    use crate::tournament::journal::played::Played;

    let mut history = History::default();
    file::read_from(bytes, Path::new(JOURNAL), |entry| history.add(entry))?;
    let mut standings = Standings::new(history.known_roster().context("there are no games")?);
    let (mut played, mut text) = (Played::new(history.repeats()), String::new());
    file::read_from(bytes, Path::new(JOURNAL), |entry| {
        standings.add(&entry, played.add(&entry)?.pair);
        let [sgf, psq] = [entry.sgf()?, entry.psq()?].map(|bytes| crate::io::text::decode(&bytes));
        text.extend([entry.pgn(), sgf, psq, page_game(&entry, [0, 1])]);
        Ok(())
    })?;
    Ok(text
        + &Overview::new(None, [&standings]).published(None).text
        + &page_before_games(&standings))
}
