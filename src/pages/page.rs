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
        style { (PreEscaped(include_str!("../../web/page.css"))) }
        main { (body) }
    };
    page.into_string()
}

/// Everything after it. `script` may use the class `Replay`.
pub fn close(script: &str) -> String {
    format!("<script>\n{}\n{script}</script></html>\n", include_str!("../../web/replay.js"))
}

/// JSON that cannot end the script element that it is in.
pub fn script_safe(value: &serde_json::Value) -> String {
    value.to_string().replace('<', "\\u003c")
}

/// `columns` head the list of moves, and `note` explains them and the graph.
pub fn replay_board(columns: &[&str], note: &str) -> Markup {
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
                    svg #graph role="img" aria-label="Who is ahead: up favours Black" {}
                }
                div #move-list { table {
                    thead { tr { th { "#" } th.text { "Move" } @for column in columns { th { (column) } } } }
                    tbody #moves {}
                } }
            }
            p.note {
                "← → step, Home and End jump; or click a move, a stone or the graph. "
                (note)
            }
        }
    }
}
