//! A review as one page that works offline.

use maud::html;
use serde_json::json;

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
        div.beside #review {
            (page::replay_board())
            div {
                section #faults {
                    h2 { "Mistakes and missed wins" }
                    @if let Some(note) = terminal::review::given_note(review) { p.note { (note) } }
                    div #mistakes {}
                }
                (page::move_list(
                    &["Black wins"],
                    "The graph and the list give Black's chance of winning after each move, with a draw as half.",
                ))
            }
        }
    };
    let mut data = review.json(rule);
    data["board"] = json!({ "width": size.width(), "height": size.height(), "flipped": flipped, "five": replay.game.five() });
    let data = page::script_safe(&data);
    page::open(&title, &body)
        + &format!(r#"<script type="application/json" id="data">{data}</script>"#)
        + &page::close(include_str!("../../web/review.js"))
}

/// Whether a file that begins with `head` is a review that we wrote.
pub fn is_ours(head: &[u8]) -> bool {
    head.starts_with(b"<!DOCTYPE html>")
        && crate::io::text::decode(head).contains("<title>Review: ")
}
