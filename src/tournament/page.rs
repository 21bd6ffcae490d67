//! What `report.html` is told of a tournament.

use anyhow::Result;
use serde_json::json;

use super::entry::{Entry, Terms};
use super::summary::Summary;
use crate::Game;
use crate::pages::Interval;
pub use crate::pages::report::after_games;
use crate::pages::report::{self, Report};

pub fn before_games(summary: &Summary, terms: &Terms) -> String {
    let Summary { title, ranking, standings, crosstable, pairings, usage, notes } = summary;
    let ratings = ranking.iter().filter_map(|(label, rating)| {
        rating.filter(|rating| rating.elo.is_finite()).map(|rating| Interval {
            label,
            value: rating.elo,
            low: rating.low,
            high: rating.high,
        })
    });
    let (size, engines, ratings) = (terms.size, &terms.engines[..], ratings.collect());
    report::before_games(&Report {
        title,
        size,
        engines,
        ratings,
        standings,
        crosstable,
        pairings,
        usage,
        notes,
    })
}

pub fn game(entry: &Entry) -> Result<String> {
    let Terms { rule, size, .. } = entry.tournament;
    let five = Game::from_moves(rule, size, &entry.moves.0)
        .map_or_else(|_| Vec::new(), |game| game.five());
    Ok(report::game(&json!({
        "number": entry.game,
        "players": entry.players()?,
        "result": entry.result,
        "verdict": entry.verdict(),
    "five": five,
        "forfeit": entry.reason.is_forfeit(),
        "detail": entry.detail,
        "moves": entry.moves,
        "times": entry.times,
        "evals": entry.evals,
    })))
}
