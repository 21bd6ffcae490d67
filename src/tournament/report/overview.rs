//! The results of a whole run, which is one tournament or an event of several leagues.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};

use super::standings::Standings;
use super::summary::Summary;
use super::tables;
use crate::io::draft;
use crate::io::output::{Output, Replace};
use crate::io::text::printable_lines;
use crate::job::table::TextTable;
use crate::pages::report::{self, LeagueCard};
use crate::tournament::journal::folder::{CSV, REPORT};
use crate::tournament::journal::roster::EventIndex;

const CSV_COLUMNS: [&str; 12] = [
    "rank", "name", "elo", "low", "high", "games", "points", "score", "wins", "draws", "losses",
    "forfeits",
];
/// Without this mark, a spreadsheet takes the file to be in the system's own code page.
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

pub struct Overview<'a> {
    /// This is `None` for a tournament without leagues, which has exactly one in the list.
    event: Option<&'a EventIndex>,
    leagues: Vec<(&'a Standings, Summary)>,
}

/// What a run or a report leaves for its caller to show.
pub struct Published {
    pub text: String,
    pub json: Value,
    /// A line for each engine that could not start, unless it only declines one league and plays another.
    pub failures: Vec<String>,
}

impl<'a> Overview<'a> {
    pub fn new(
        event: Option<&'a EventIndex>,
        leagues: impl IntoIterator<Item = &'a Standings>,
    ) -> Overview<'a> {
        let leagues = leagues.into_iter().map(|standings| (standings, Summary::new(standings)));
        Overview { event, leagues: leagues.collect() }
    }

    fn summaries(&self) -> impl Iterator<Item = &Summary> {
        self.leagues.iter().map(|(_, summary)| summary)
    }

    /// The sentences on the engines that are absent from every league of an event, which are said only once.
    fn common_absences(&self) -> Vec<String> {
        let mut leagues = self.summaries().map(Summary::absences);
        let mut common = leagues.next().filter(|_| self.event.is_some()).unwrap_or_default();
        leagues.for_each(|absences| common.retain(|absence| absences.contains(absence)));
        common
    }

    fn own_absences(&self, summary: &Summary) -> Vec<String> {
        let (mut absences, common) = (summary.absences(), self.common_absences());
        absences.retain(|absence| !common.contains(absence));
        absences
    }

    /// `folder` is where the report has been written, if it has.
    pub fn published(&self, folder: Option<&Path>) -> Published {
        let title = self.event.and_then(|event| event.title.as_ref());
        let mut parts = Vec::from_iter(title.map(|title| format!("{title}\n")));
        for (standings, summary) in &self.leagues {
            parts.extend([summary.heading() + "\n", tables::standings(summary).text()]);
            if self.event.is_none() {
                parts.extend(tables::details(standings, summary).iter().map(TextTable::text));
            }
            let sentences =
                self.own_absences(summary).into_iter().chain(summary.notes.iter().cloned());
            parts.push(sentences.map(|sentence| sentence + "\n").collect());
        }
        let common =
            String::from_iter(self.common_absences().into_iter().map(|absence| absence + "\n"));
        parts.extend((!common.is_empty()).then_some(common));
        parts.extend(folder.map(|folder| format!("Report: {}\n", folder.join(REPORT).display())));
        Published {
            text: printable_lines(&parts.join("\n")),
            json: self.json(),
            failures: self.failures(),
        }
    }

    fn failures(&self) -> Vec<String> {
        let plays = |name: &String| {
            let mut members =
                self.leagues.iter().flat_map(|(standings, _)| &standings.roster.field);
            members.any(|member| member.name == *name && member.absence.is_none())
        };
        let mut failures = BTreeMap::new();
        for (name, absence) in self.summaries().flat_map(|summary| &summary.absent) {
            if !(absence.declines && plays(name)) {
                failures.entry(name).or_insert(&absence.cause);
            }
        }
        failures.into_iter().map(|(name, cause)| format!("  {name}: {cause}")).collect()
    }

    /// For an event, `standings` and `absent` have the rows of all leagues, each with its `league`.
    fn json(&self) -> Value {
        let mut leagues = Vec::from_iter(self.summaries().map(Summary::json));
        let Some(event) = self.event else { return leagues.swap_remove(0) };
        let all = |key: &str| {
            let rows = leagues.iter().flat_map(|league| {
                league[key].as_array().into_iter().flatten().cloned().map(|mut row| {
                    row["league"] = league["name"].clone();
                    row
                })
            });
            Value::from_iter(rows)
        };
        json!({
            "title": event.title,
            "games": self.leagues.iter().map(|(standings, _)| standings.games()).sum::<u64>(),
            "finished": leagues.len() == event.leagues.len() && self.summaries().all(|summary| summary.is_finished),
            "standings": all("standings"),
            "absent": all("absent"),
            "sprt": null,
            "leagues": leagues,
        })
    }

    pub fn write_csv(&self, folder: &Path) -> Result<()> {
        let columns = Vec::from_iter(self.event.map(|_| "league").into_iter().chain(CSV_COLUMNS));
        let mut table = csv::Writer::from_writer(Vec::new());
        table.write_record(&columns)?;
        for row in self.json()["standings"].as_array().into_iter().flatten() {
            table.write_record(columns.iter().map(|&column| match &row[column] {
                Value::Null => String::new(),
                Value::String(text) => spreadsheet_text(text),
                Value::Number(score) if column == "score" => {
                    format!("{:.4}", score.as_f64().unwrap_or(0.0))
                }
                number => number.to_string(),
            }))?;
        }
        let table = table.into_inner()?;
        let mark = if table.is_ascii() { &[] } else { BYTE_ORDER_MARK };
        // A spreadsheet that has saved the file again may have changed the separators and the quotes.
        let is_ours = |head: &[u8]| {
            let letters = Vec::from_iter(head.iter().copied().filter(u8::is_ascii_lowercase));
            letters
                .strip_prefix(b"league")
                .unwrap_or(&letters)
                .starts_with(CSV_COLUMNS.concat().as_bytes())
        };
        Output::new(&folder.join(CSV), Replace::Generated(is_ours), None::<&Path>)?
            .write(&[mark, &table].concat())
    }

    /// Writes the page and the table of an event. Those of its leagues are in their own folders.
    pub fn write_event(&self, folder: &Path) -> Result<()> {
        let Some(event) = self.event else { return Ok(()) };
        let card = |summary: &Summary| LeagueCard {
            folder: summary.league.clone().unwrap_or_default(),
            title: summary.title.clone().unwrap_or_default(),
            outline: summary.outline.clone(),
            is_finished: summary.is_finished,
            leaders: summary.leaders(),
            standings: tables::standings(summary),
            absences: self.own_absences(summary),
            notes: summary.notes.clone(),
        };
        let title = event.title.as_deref().unwrap_or("Tournament");
        let cards = Vec::from_iter(self.summaries().map(card));
        let page = report::event(title, &cards, &self.common_absences());
        draft::replace(&folder.join(REPORT), page.as_bytes())?;
        self.write_csv(folder)
    }
}

/// A spreadsheet would run a cell that begins with one of these signs as a formula, and an apostrophe stops that.
fn spreadsheet_text(text: &str) -> String {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if is_formula { format!("'{text}") } else { text.to_owned() }
}
