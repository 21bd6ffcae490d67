//! `report.html`, written in three parts so that the games never have to be in memory together.

use anyhow::Result;
use maud::html;
use serde_json::json;

use super::entry::{Entry, Terms};
use super::summary::Summary;
use crate::view::page;
use crate::view::plot::{Interval, interval_plot};

pub fn before_games(summary: &Summary, terms: &Terms) -> String {
    let intervals: Vec<Interval> = summary
        .ranking
        .iter()
        .filter_map(|(name, rating)| {
            rating.map(|rating| Interval {
                label: name,
                value: rating.elo,
                low: rating.low,
                high: rating.high,
            })
        })
        .collect();
    let body = html! {
        h1 { "Tournament: " (summary.title) }
        section { h2 { "Standings" } (summary.standings.html()) @for note in &summary.notes { p.note { (note) } } }
        div.columns {
            section { h2 { "Ratings, with 95% intervals" } (interval_plot(&intervals)) }
            section { h2 { "Crosstable" } (summary.crosstable.html()) }
        }
        section { h2 { "Pairings" } (summary.pairings.html()) }
        section data-width=(terms.size.width()) data-height=(terms.size.height()) #games {
            h2 { "Games" }
            div.columns {
                div {
                    div.controls {
                        label { "Engine " select #engine {
                            option value="" { "any" }
                            @for (index, name) in terms.engines.iter().enumerate() { option value=(index) { (name) } }
                        } }
                        label { "Result " select #outcome {
                            option value="" { "any" }
                            @for outcome in ["won", "lost", "drawn", "forfeit"] { option { (outcome) } }
                        } }
                    }
                    div.controls {
                        button #previous-page aria-label="Previous page" { "‹" }
                        span #page {}
                        button #next-page aria-label="Next page" { "›" }
                    }
                    div.scroll { table #list {
                        thead { tr { th { "#" } th.text { "Black" } th.text { "White" } th.text { "Result" } th { "Moves" } } }
                        tbody #rows {}
                    } }
                }
                (page::replay_board(
                    &["Eval", "ms"],
                    "↑ ↓ change game. Evaluations are each engine's own, for the side that moved. In the graph, up favours Black.",
                ))
            }
        }
    };
    page::open(&summary.title, &body) + r#"<script type="application/json" id="data">["#
}

/// One element of the array that `games.js` reads.
pub fn game(entry: &Entry) -> Result<String> {
    let game = json!({
        "number": entry.game,
        "players": entry.players()?,
        "result": entry.result,
        "reason": entry.reason,
        "forfeit": entry.reason.is_forfeit(),
        "detail": entry.detail,
        "moves": entry.moves,
        "times": entry.times,
        "evals": entry.evals,
    });
    Ok(page::script_safe(&game) + ",\n")
}

pub fn after_games() -> String {
    "null]</script>".to_owned() + &page::close(include_str!("games.js"))
}
