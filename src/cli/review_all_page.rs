//! A review of many games as one page that works offline.

use std::path::Path;

use maud::html;
use serde_json::{Value, json};

use super::review_page::{board_and_mistakes, whole_page};
use crate::game::Colour;
use crate::io::text::counted;
use crate::record::Rows;
use crate::study::json::MoveData;
use crate::study::many::{Player, StudiedGame, accuracy};
use crate::terminal::explorer::result_text;
use crate::terminal::players::{accuracy_text, tables};
use crate::terminal::review::given_note;

pub fn page(games: &[StudiedGame], players: &[Player], flip: bool) -> String {
    let of_whom = if let [only] = players { format!(" of {}", only.name) } else { String::new() };
    let title = format!("Review: {}{of_whom}", counted(games.len(), "game"));
    let [results, details @ ..] = tables(players, usize::MAX);
    let body = html! {
        h1 { (title) }
        section #players {
            h2 { (results.0) }
            (results.1.grid())
            p.note { "Accuracy is 100 if no move costs any win chance. Given moves, and moves in a lost position, do not count." }
        }
        @for (title, table) in &details {
            details.summed open[players.len() <= 2] { summary { h2 { (title) } } (table.grid()) }
        }
        section {
            h2 { "Games" }
            p hidden[players.len() < 2] { label { "Player " select #player {
                option value="" { "Everyone" }
                @for (index, player) in players.iter().enumerate() { option value=(index) { (player.name) } }
            } } }
            div.scroll #games { table {
                thead { tr { th { "#" } th.text { "Game" } th { "Result" } th { "Accuracy" } th { "Mistakes" } th.text { "Opening" } th.text { "Date" } } }
                tbody #rows {}
            } }
        }
        h2 #chosen {}
        (board_and_mistakes(None))
    };
    let games = Value::from_iter(games.iter().filter_map(|one| game_data(one, flip)));
    let data = json!({ "games": games, "played": Vec::from_iter(players.iter().map(|player| &player.played)) });
    whole_page(&title, &body, &data, include_str!("../../web/reviews.js"))
}

fn game_data(
    one @ StudiedGame { listed, game, review, .. }: &StudiedGame,
    flip: bool,
) -> Option<Value> {
    let (review, rule, size) = (review.as_ref()?, game.position().rule(), game.position().size());
    // The page shows little of a sound move, and most moves are sound.
    let shown = |it: &MoveData| match it.kind {
        Some(_) => json!(it),
        None => json!({ "colour": it.colour, "move": it.played, "win_chance": it.win_chance }),
    };
    let mistakes =
        |colour| review.moves.iter().filter(|it| it.colour == colour && it.kind.is_some()).count();
    // People pass the page on, so it does not tell where their files lie.
    let file = Path::new(listed.file).file_name().unwrap_or_default().display();
    let source =
        [&format!("{rule} {size}"), listed.event, &format!("game {} of {file}", listed.number)];
    Some(json!({
        "title": format!("{} against {}", one.name(Colour::Black), one.name(Colour::White)),
        "caption": Vec::from_iter(source.into_iter().filter(|part| !part.is_empty())).join(", "),
        "result": result_text(listed.result),
        "date": listed.date,
        "opening": one.opening(),
        "accuracy": Colour::BOTH.map(|colour| accuracy_text(accuracy([(review, colour)]))),
        "mistakes": Colour::BOTH.map(mistakes),
        "given_note": given_note(review.given),
        "board": { "width": size.width(), "height": size.height(), "flipped": flip || listed.rows == Rows::Bottom, "five": game.five() },
        "moves": Value::from_iter(review.moves.iter().map(shown)),
        "given": review.given,
        "worst": review.worst,
    }))
}
