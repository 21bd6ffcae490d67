//! A review as one page that works offline.

use maud::html;
use serde_json::{Value, json};

use super::percent;
use super::review::{Review, Reviewed};
use crate::game::{Colour, format_cells};
use crate::view::page;

impl Review {
    pub fn json(&self) -> Value {
        let rounded = |score| (self.chance(score) * 1e5).round() / 1e5;
        let reviewed = |Reviewed { colour, played, best, score, fault }: &Reviewed| {
            json!({
                "colour": colour,
                "move": played,
                "win_chance": rounded(*score),
                "verdict": fault.map(|fault| fault.name()),
                "best": format_cells(&best.pv, ""),
                "best_win_chance": rounded(best.score),
            })
        };
        json!({ "moves": Vec::from_iter(self.moves.iter().map(reviewed)) })
    }

    pub fn page(&self, flipped: bool) -> String {
        let (judged, position) = (&self.judged, self.judged.game.position());
        let [black, white] =
            Colour::BOTH.map(|colour| match judged.names[colour.index()].as_str() {
                "" => colour.to_string(),
                name => format!("{name} ({colour})"),
            });
        let title = format!("Review: {black} against {white}");
        let outcome = judged.outcome().map_or("The game is unfinished".to_owned(), |(_, why)| why);
        let size = position.size();
        let body = html! {
            h1 { (title) }
            p { (position.rule) " " (size) ", " (self.moves.len()) " moves. " (outcome) "." }
            @for note in &judged.notes { p.note { "Note: " (note) "." } }
            div.columns #review data-width=(size.width()) data-height=(size.height()) data-flipped[flipped] {
                (page::replay_board(
                    &["Black wins"],
                    "The graph and the list give Black's chance of winning after each move, with a draw as half.",
                ))
                section #faults {
                    h2 { "Mistakes and missed wins" }
                    @if self.faults().next().is_none() { p { "The engine found none." } }
                    @for (number, fault, Reviewed { colour, played, best, score, .. }) in self.faults() {
                        div.fault data-move=(number) {
                            button.played { (number) ". " (colour) " " (played) }
                            " " strong { (fault.name()) } ": " (colour) "'s chance goes from "
                            (percent(self.chance(best.score))) " to " (percent(self.chance(*score))) "."
                            br;
                            button.better { "Show better" } " " span.line { (format_cells(&best.pv, " ")) }
                        }
                    }
                }
            }
        };
        let data = page::script_safe(&self.json());
        page::open(&title, &body)
            + &format!(r#"<script type="application/json" id="data">{data}</script>"#)
            + &page::close(include_str!("review.js"))
    }
}
