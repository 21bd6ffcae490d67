//! `report.html`, written in three parts so that the games never have to be in memory together.

use maud::html;
use serde_json::Value;

use super::page;
use super::plot::{Interval, interval_plot};
use crate::game::Size;
use crate::job::table::TextTable;

/// All that the page shows before its games.
pub struct Report<'a> {
    pub title: &'a str,
    pub size: Size,
    pub engines: &'a [String],
    pub ratings: Vec<Interval<'a>>,
    pub standings: &'a TextTable,
    pub crosstable: &'a TextTable,
    pub pairings: &'a TextTable,
    pub usage: &'a TextTable,
    pub notes: &'a [String],
}

pub fn before_games(report: &Report) -> String {
    let body = html! {
        h1 { "Tournament: " (report.title) }
        section { h2 { "Standings" } (report.standings.html()) @for note in report.notes { p { (note) } } }
        div.columns {
            @if !report.ratings.is_empty() {
                section { h2 { "Ratings, with 95% intervals" } (interval_plot(&report.ratings)) }
            }
            section { h2 { "Crosstable" } (report.crosstable.grid()) }
        }
        section { h2 { "Pairings" } (report.pairings.html()) }
        section { h2 { "Builds, time and memory" } (report.usage.html()) }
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
    };
    page::open(report.title, &body) + r#"<script type="application/json" id="data">["#
}

/// One element of the array that `games.js` reads.
pub fn game(game: &Value) -> String {
    page::script_safe(game) + ",\n"
}

pub fn after_games() -> String {
    "null]</script>".to_owned() + &page::close(include_str!("../../web/games.js"))
}
