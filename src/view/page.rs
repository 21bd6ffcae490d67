//! The frame of a page that works offline, and the replay board that `replay.js` brings to life.

use maud::{DOCTYPE, Markup, PreEscaped, html};

/// Everything before the page's data.
pub fn open(title: &str, body: &Markup) -> String {
    let page = html! {
        (DOCTYPE)
        (PreEscaped(r#"<html lang="en">"#))
        meta charset="utf-8";
        meta name="viewport" content="width=device-width, initial-scale=1";
        title { (title) }
        style { (PreEscaped(include_str!("page.css"))) }
        main { (body) }
    };
    page.into_string()
}

/// Everything after it. `script` may use the class `Replay`.
pub fn close(script: &str) -> String {
    format!("<script>\n{}\n{script}</script></html>\n", include_str!("replay.js"))
}

/// JSON that cannot end the script element that it is in.
pub fn script_safe(value: &serde_json::Value) -> String {
    value.to_string().replace('<', "\\u003c")
}

pub fn replay_board() -> Markup {
    html! {
        div #replay {
            p #caption {}
            div.beside {
                div {
                    svg #board role="img" aria-label="The board" {}
                    div.controls {
                        button #first aria-label="First move" { "|‹" }
                        button #back aria-label="Back" { "‹" }
                        button #forward aria-label="Forward" { "›" }
                        button #last aria-label="Last move" { "›|" }
                        span #status aria-live="polite" {}
                    }
                    svg #graph role="img" aria-label="Each side's evaluation, for Black" {}
                }
                div #move-list { table {
                    thead { tr { th { "#" } th.text { "Move" } th { "Eval" } th { "ms" } } }
                    tbody #moves {}
                } }
            }
            p.note {
                "← → step, Home and End jump, ↑ ↓ change game; or click a move, a stone or the graph. "
                "Evaluations are each engine's own, for the side that moved. In the graph, up favours Black."
            }
        }
    }
}
