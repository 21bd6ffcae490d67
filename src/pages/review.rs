//! A review as one page that works offline.

use maud::html;

use super::page;
use crate::terminal::show::Place;
use crate::terminal::{self, percent};
use crate::{Colour, Review, ReviewedMove, format_cells};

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
        @for note in collection.notes.iter().chain(&replay.notes) { p.note { "Note: " (note) "." } }
        div.columns #review data-width=(size.width()) data-height=(size.height()) data-flipped[*flipped] {
            (page::replay_board(
                &["Black wins"],
                "The graph and the list give Black's chance of winning after each move, with a draw as half.",
            ))
            section #faults {
                h2 { "Mistakes and missed wins" }
                @if let Some(note) = terminal::review::given_note(review) { p.note { (note) } }
                @if review.faults().next().is_none() { p { "The engine found none." } }
                @for (number, fault, ReviewedMove { colour, played, best, score, .. }) in review.faults() {
                    div.fault data-move=(number) {
                        button.played { (number) ". " (colour) " " (played) }
                        " " strong { (fault) } ": " (colour) "'s chance goes from "
                        (percent(best.score.win_chance(rule))) " to " (percent(score.win_chance(rule))) "."
                        br;
                        button.better { "Show better" } " " span.line { (format_cells(&best.pv, " ")) }
                    }
                }
            }
        }
    };
    let data = page::script_safe(&terminal::review::json(review, rule));
    page::open(&title, &body)
        + &format!(r#"<script type="application/json" id="data">{data}</script>"#)
        + &page::close(include_str!("../../web/review.js"))
}
