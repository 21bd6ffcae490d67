//! The jobs that turn a session's games into puzzles.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;

use super::review;
use crate::game::Colour;
use crate::record::{Record, Rows};
use crate::session::defaults::{LISTED_PLAYERS, MOST_SEARCHED_GAMES};
use crate::session::document::Node;
use crate::session::puzzle_jobs::Mistakes;
use crate::session::state::Session;
use crate::session::thinker::Job;
use crate::study::Fault;

/// A file of several games, which can be searched for puzzles.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct GamesView {
    pub games: usize,
    /// Each with a number of games, the most active first.
    pub players: Vec<(String, usize)>,
}

fn is_game(record: &&Record) -> bool {
    record.all_moves().next().is_some() && !super::training::is_set_up(record)
}

pub fn games_view(session: &Session) -> Option<GamesView> {
    let games = session.document.collection.records.iter().filter(is_game);
    let mut counts = BTreeMap::new();
    for name in games.clone().flat_map(|record| Colour::BOTH.map(|colour| record.player(colour))) {
        *counts.entry(name).or_insert(0) += 1;
    }
    counts.remove("");
    let mut players = Vec::from_iter(counts);
    players.sort_by_key(|&(_, games)| Reverse(games));
    let players =
        players.into_iter().take(LISTED_PLAYERS).map(|(name, games)| (name.to_owned(), games));
    let view = GamesView { games: games.count(), players: players.collect() };
    (view.games > 1 && session.document.database.is_none()).then_some(view)
}

/// One for each game of `player`. An empty name stands for both sides of every game.
pub fn jobs(session: &Session, player: &str) -> Vec<Job> {
    let document = &session.document;
    let job = |game: usize| {
        let record = Some(document.record(game)).filter(is_game)?;
        let colour = Colour::BOTH.into_iter().find(|&colour| record.player(colour) == player);
        let colour = if player.is_empty() { None } else { Some(colour?) };
        job(session, document.main_line_end(game), colour, None)
    };
    (0..document.games()).filter_map(job).take(MOST_SEARCHED_GAMES).collect()
}

/// For the line that ends at `end`, of which `found` is the review. Against the engine, only the person's mistakes count.
pub fn job_of_review(session: &Session, end: Node, found: &Value) -> Option<Job> {
    let turn = session.document.turn(end).ok()?;
    let seats = session.play.main_line_seats.filter(|_| session.is_own && end.game == 0);
    let engine = seats.and_then(|seats| seats.engine);
    let colour =
        engine.and_then(|seat| Colour::BOTH.into_iter().find(|&it| turn.seat_of(it) != seat));
    let [missed, allowed] = [Fault::MissedWin, Fault::AllowsWin].map(|fault| fault.to_string());
    let mistake = |(one, number): (&Value, usize)| {
        let is_wanted = colour.is_none_or(|colour| colour == Colour::after(number - 1));
        let is_missed = one["verdict"] == missed;
        (is_wanted && (is_missed || one["verdict"] == allowed)).then_some((number, is_missed))
    };
    let known = Vec::from_iter(found["moves"].as_array()?.iter().zip(1..).filter_map(mistake));
    (!known.is_empty()).then_some(())?;
    job(session, end, colour, Some(known))
}

fn job(
    session: &Session,
    end: Node,
    colour: Option<Colour>,
    known: Option<Vec<(usize, bool)>>,
) -> Option<Job> {
    let (document, record) = (&session.document, session.document.record(end.game));
    let Job::Review { game, given, .. } = review::job(document, &document.path_to(end))? else {
        return None;
    };
    let players = Colour::BOTH.map(|colour| record.player(colour).to_owned());
    let which = Mistakes { given, colour, known, players, flipped: record.rows() == Rows::Bottom };
    Some(Job::FindPuzzles { game, which })
}
