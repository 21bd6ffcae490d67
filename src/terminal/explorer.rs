//! What the explorer found, as tables and as JSON.

use serde_json::{Value, json};

use super::percent;
use crate::game::{Colour, Game, format_cells};
use crate::io::text::counted;
use crate::job::table::TextTable;
use crate::record::Outcome;
use crate::study::{Departures, Exploration, Explorer, ListedGame, Tally};

/// `black`, `white` or `draw`.
pub fn result_name(result: Option<Outcome>) -> Option<&'static str> {
    Some(match result? {
        Outcome::Win(winner) => ["black", "white"][winner.index()],
        Outcome::Draw => "draw",
    })
}

/// With Black's points first.
pub fn result_text(result: Option<Outcome>) -> &'static str {
    match result {
        Some(Outcome::Win(winner)) => ["1-0", "0-1"][winner.index()],
        Some(Outcome::Draw) => "draw",
        None => "?",
    }
}

pub fn game_json(game: &ListedGame) -> Value {
    let ListedGame { players: [black, white], date, event, file, number, .. } = game;
    let (result, moves) = (result_name(game.result), format_cells(&game.moves, ""));
    json!({ "black": black, "white": white, "result": result, "date": date, "event": event, "file": file, "number": number, "moves": moves })
}

fn with_tally(mut object: Value, Tally { games, black, white, draws }: Tally) -> Value {
    for (key, count) in [("games", games), ("black", black), ("white", white), ("draws", draws)] {
        object[key] = count.into();
    }
    object
}

pub fn json(
    explorer: &Explorer,
    game: &Game,
    found: &Exploration,
    departures: Option<&Departures>,
) -> Value {
    let moves = found
        .moves
        .iter()
        .map(|one| with_tally(json!({ "move": one.cell, "twins": one.twins }), one.tally));
    let report = json!({
        "rule": game.position().rule(),
        "size": game.position().size(),
        "line": format_cells(&game.moves(), ""),
        "moves": Value::from_iter(moves),
        "list": Value::from_iter(found.games.iter().map(|&id| game_json(&explorer.game(id)))),
        "without_rule": found.without_rule,
        "library": departures.map(|Departures { stayed, left, places }| {
            let places = places.iter().map(|place| {
                let line = format_cells(&place.line, "");
                with_tally(json!({ "line": line, "move": place.played, "expected": place.expected, "own": place.is_own }), place.tally)
            });
            json!({ "stayed": stayed, "left": left, "departures": Value::from_iter(places) })
        }),
    });
    with_tally(report, found.tally)
}

fn counts(tally: Tally) -> [String; 4] {
    [tally.games, tally.black, tally.white, tally.draws].map(|count| count.to_string())
}

pub fn text(
    explorer: &Explorer,
    game: &Game,
    found: &Exploration,
    departures: Option<&Departures>,
) -> String {
    let (position, Tally { games, black, white, draws }) = (game.position(), found.tally);
    let place = match game.len() {
        0 => "from the start".to_owned(),
        _ => format!("after {}", format_cells(&game.moves(), " ")),
    };
    let mut text =
        format!("{} of {} {} {place}", counted(games, "game"), position.rule(), position.size());
    text += &match games {
        0 => ".\n".to_owned(),
        _ => format!(": {black} won by Black, {white} by White, {draws} drawn.\n"),
    };
    if !found.moves.is_empty() {
        let score = format!("{}'s score", position.to_move());
        let mut table = TextTable::new(["Move", "Games", "Black", "White", "Draws", &score], &[0]);
        for one in &found.moves {
            let score = one.tally.score(position.to_move()).map_or_else(String::new, percent);
            table.push([one.cell.to_string()].into_iter().chain(counts(one.tally)).chain([score]));
        }
        text += &format!("\n{}", table.text());
    }
    if !found.games.is_empty() {
        let headings = ["Black", "White", "Result", "Next", "Date", "Event", "File", "Game"];
        let mut table = TextTable::new(headings, &[0, 1, 2, 3, 4, 5, 6]);
        for listed in found.games.iter().map(|&id| explorer.game(id)) {
            let ListedGame { players: [black, white], date, event, file, .. } = listed;
            let next = listed.moves.get(game.len()).map_or_else(String::new, ToString::to_string);
            let row = [
                black,
                white,
                result_text(listed.result),
                &next,
                date,
                event,
                file,
                &listed.number.to_string(),
            ];
            table.push(row.map(str::to_owned));
        }
        text += &format!("\n{}", table.text());
    }
    text + &departures.map_or_else(String::new, departures_text)
}

fn departures_text(Departures { stayed, left, places }: &Departures) -> String {
    let summary = format!(
        "\nOf {} from the start, {} stayed in the library, and {} left it.\n",
        counted(stayed.games + left.games, "game"),
        stayed.games,
        left.games
    );
    let headings = ["After", "Played", "By", "The library has", "Games", "Black", "White", "Draws"];
    let mut table = TextTable::new(headings, &[0, 1, 2, 3]);
    for place in places {
        let by = format!(
            "{}{}",
            Colour::after(place.line.len()),
            if place.is_own { "" } else { ", the opponent" }
        );
        let row = [
            if place.line.is_empty() {
                "the start".to_owned()
            } else {
                format_cells(&place.line, " ")
            },
            place.played.to_string(),
            by,
            format_cells(&place.expected, " "),
        ];
        table.push(row.into_iter().chain(counts(place.tally)));
    }
    if places.is_empty() {
        summary
    } else {
        format!("{summary}These moves are turned as the library has them.\n\n{}", table.text())
    }
}
