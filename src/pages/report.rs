//! The pages called `report.html`: those of a league, of an event and of a tuning.
//!
//! A league's page is written in three parts, so that its games never have to be in memory together.

use maud::{Markup, html};
use serde_json::Value;

use super::page;
use super::plot::{Interval, ValuePath, interval_plot, path_plot};
use crate::game::Size;
use crate::job::table::TextTable;

/// All that a league's page shows before its games.
pub struct Report<'a> {
    /// The words of the link to the event's page, if there is one.
    pub event: Option<&'a str>,
    pub title: Option<&'a str>,
    pub outline: &'a str,
    pub size: Size,
    pub engines: Vec<&'a str>,
    pub ratings: Vec<Interval<'a>>,
    pub standings: TextTable,
    pub crosstable: TextTable,
    pub forfeits: Option<TextTable>,
    pub pairings: TextTable,
    pub usage: TextTable,
    pub absences: Vec<String>,
    pub notes: &'a [String],
}

/// What an event's page shows of one league.
pub struct LeagueCard {
    pub folder: String,
    pub title: String,
    pub outline: String,
    pub is_finished: bool,
    pub leaders: Vec<String>,
    pub standings: TextTable,
    pub absences: Vec<String>,
    pub notes: Vec<String>,
}

fn absent(heading: &str, absences: &[String]) -> Markup {
    html! {
        @if !absences.is_empty() {
            div.absent { h3 { (heading) } @for absence in absences { p { (absence) } } }
        }
    }
}

fn standings(table: &TextTable, absences: &[String], notes: &[String]) -> Markup {
    html! {
        div.standings { (table.grid()) }
        (absent("Not playing", absences))
        @for note in notes { p { (note) } }
    }
}

/// A relative address, in which every byte of the folder's name is taken literally.
fn link_to(folder: &str) -> String {
    let escaped = |byte: u8| match byte {
        b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'-' | b'_' | b'.' => {
            char::from(byte).to_string()
        }
        _ => format!("%{byte:02X}"),
    };
    String::from_iter(folder.bytes().map(escaped)) + "/report.html"
}

/// `absences` are those of the engines that play in no league.
pub fn event(title: &str, leagues: &[LeagueCard], absences: &[String]) -> String {
    let body = html! {
        h1 { (title) }
        nav.leagues aria-label="Leagues" {
            @for (number, league) in (1..).zip(leagues) {
                a.game href=(format!("#league-{number}")) {
                    strong { (league.title) }
                    span.note {
                        @match (league.leaders.len(), league.is_finished) {
                            (0, true) => "No games",
                            (0, false) => "Not begun",
                            (1, true) => { "Won by " (league.leaders[0]) }
                            (_, true) => { "Shared by " (league.leaders.join(", ")) }
                            (_, false) => { "Led by " (league.leaders.join(", ")) }
                        }
                    }
                }
            }
        }
        @for (number, league) in (1..).zip(leagues) {
            section id=(format!("league-{number}")) {
                h2 { (league.title) }
                p.note { (league.outline) ". " a href=(link_to(&league.folder)) { "Crosstable and games" } }
                (standings(&league.standings, &league.absences, &league.notes))
            }
        }
        (absent("Not playing in any league", absences))
        p.note { a href="standings.csv" { "All standings as CSV" } }
    };
    page::open(title, &body) + "</html>\n"
}

pub fn tuning(
    title: &str,
    outline: &str,
    values: &TextTable,
    notes: &[String],
    paths: &[(&str, ValuePath)],
) -> String {
    let body = html! {
        h1 { (title) }
        p.note { (outline) }
        (values.grid())
        @for note in notes { p { (note) } }
        p.note { "A tuned value is the mean of the second half of its path, and is drawn as a dashed line. A path that still climbs or falls at its end needs more pairs." }
        div.columns { @for (key, path) in paths { section { h2 { (key) } (path_plot(key, path)) } } }
    };
    page::open(title, &body) + "</html>\n"
}

pub fn before_games(report: &Report) -> String {
    let title =
        report.title.map_or_else(|| format!("Tournament: {}", report.outline), str::to_owned);
    let body = html! {
        @if let Some(event) = report.event { p.note { a href="../report.html" { "‹ " (event) } } }
        h1 { (title) }
        @if report.title.is_some() { p.note { (report.outline) } }
        section { h2 { "Standings" } (standings(&report.standings, &report.absences, report.notes)) }
        div.columns {
            @if report.ratings.len() > 1 {
                section { h2 { "Ratings, with 95% intervals" } (interval_plot(&report.ratings)) }
            }
            section.crosstable { h2 { "Crosstable" }
                p.note.cue hidden { "Scroll sideways for the other opponents →" }
                (report.crosstable.grid())
            }
        }
        section data-width=(report.size.width()) data-height=(report.size.height()) #games {
            h2 { "Games" }
            div.beside {
                div #picker {
                    div.controls {
                        label { "Engine " select #engine {
                            option value="" { "any" }
                            @for (index, name) in report.engines.iter().enumerate() { option value=(index) { (name) } }
                        } }
                        label { "Result " select #outcome {
                            option value="" { "any" }
                            @for outcome in ["won", "lost", "drawn", "forfeit"] { option { (outcome) } }
                        } }
                        button #previous-page aria-label="Previous page" { "‹" }
                        span #page {}
                        button #next-page aria-label="Next page" { "›" }
                    }
                    ol #list {}
                }
                (page::replay_board())
                div #record { (page::move_list(
                    &["Eval", "ms"],
                    "↑ ↓ change game. Evaluations are each engine's own, for the side that moved. In the graph, up favours Black.",
                )) }
            }
        }
        @if let Some(forfeits) = &report.forfeits { section { h2 { "Forfeits" } (forfeits.html()) } }
        section { h2 { "Builds, time and memory" } (report.usage.html()) }
        details { summary { h2 { "Pairings" } } (report.pairings.html()) }
        p.note {
            "Download the " a href="standings.csv" { "standings as CSV" } ", or the games as "
            a href="games.sgf" { "SGF" } " or " a href="games.pgn" { "PGN" } "."
        }
    };
    page::open(&title, &body) + r#"<script type="application/json" id="data">["#
}

/// One element of the array that `games.js` reads.
pub fn game(game: &Value) -> String {
    page::script_safe(game) + ",\n"
}

pub fn after_games() -> String {
    "null]</script>".to_owned() + &page::close(include_str!("../../web/games.js"))
}
