//! A review as one page that works offline.

use maud::{Markup, html};
use serde_json::{Value, json};

use crate::game::Colour;
use crate::pages::page;
use crate::study::Review;
use crate::terminal;
use crate::terminal::show::Place;

pub fn page(review: &Review, place: &Place) -> String {
    let Place { collection, replay, flipped, .. } = place;
    let position = replay.game.position();
    let rule = position.rule();
    let [black, white] = Colour::BOTH.map(|colour| match place.record().player(colour) {
        "" => colour.to_string(),
        name => format!("{name} ({colour})"),
    });
    let title = format!("Review: {black} against {white}");
    let outcome = replay.outcome().map_or("The game is unfinished".to_owned(), |(_, why)| why);
    let size = position.size();
    let body = html! {
        h1 { (title) }
        p { (rule) " " (size) ", " (review.moves.len()) " moves. " (outcome) "." }
        @for note in collection.typed_notes.iter().chain(&replay.notes) { p.note { "Note: " (note.worded(terminal::open::flag)) "." } }
        (board_and_mistakes(terminal::review::given_note(review.given)))
    };
    let mut data = review.json(rule);
    data["board"] = json!({ "width": size.width(), "height": size.height(), "flipped": flipped, "five": replay.game.five() });
    whole_page(&title, &body, &data, include_str!("../../web/review.js"))
}

pub fn board_and_mistakes(given_note: Option<String>) -> Markup {
    html! {
        div.beside #review {
            (page::replay_board())
            div {
                section #faults {
                    h2 { "Mistakes and missed wins" }
                    p.note #given { (given_note.unwrap_or_default()) }
                    div #mistakes {}
                }
                (page::move_list(
                    &["Black wins"],
                    "The graph and the list give Black's chance of winning after each move, with a draw as half.",
                ))
            }
        }
    }
}

pub fn whole_page(title: &str, body: &Markup, data: &Value, script: &str) -> String {
    let data = page::script_safe(data);
    page::open(title, body)
        + &format!(r#"<script type="application/json" id="data">{data}</script>"#)
        + &page::close(script)
}

/// Whether a file that begins with `head` is a review that we wrote.
pub fn is_ours(head: &[u8]) -> bool {
    head.starts_with(b"<!DOCTYPE html>")
        && crate::io::text::decode(head).contains("<title>Review: ")
}
