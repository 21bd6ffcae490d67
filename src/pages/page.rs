//! The frame of a page that is one file, and the replay board that `replay.js` brings to life.

use maud::{DOCTYPE, Markup, PreEscaped, html};

const STYLES: [&str; 3] = [
    include_str!("../../web/theme.css"),
    include_str!("../../web/board.css"),
    include_str!("../../web/page.css"),
];
/// Each after those that it imports.
const MODULES: [&str; 5] = [
    include_str!("../../web/dom.js"),
    include_str!("../../web/board.js"),
    include_str!("../../web/graph.js"),
    include_str!("../../web/mistakes.js"),
    include_str!("../../web/replay.js"),
];

/// Everything before the page's data.
pub fn open(title: &str, body: &Markup) -> String {
    let page = html! {
        (DOCTYPE)
        (PreEscaped(r#"<html lang="en">"#))
        meta charset="utf-8";
        meta name="viewport" content="width=device-width, initial-scale=1";
        title { (title) }
        link rel="icon" href="data:,";
        style { (PreEscaped(STYLES.concat())) }
        main { (body) }
    };
    page.into_string()
}

/// Everything after it. The modules become one with `module`, so each import must be a single line.
pub fn close(module: &str) -> String {
    let lines = MODULES.into_iter().chain([module]).flat_map(|module| module.split_inclusive('\n'));
    let script = String::from_iter(lines.filter(|line| !line.starts_with("import ")));
    format!("<script type=\"module\">\n{script}</script></html>\n")
}

/// JSON that cannot end the script element that it is in.
pub fn script_safe(value: &serde_json::Value) -> String {
    value.to_string().replace('<', "\\u003c")
}

pub fn replay_board() -> Markup {
    html! {
        div #replay {
            p #caption {}
            div #board {}
            div.controls.steps {
                button #first aria-label="First move" { "«" }
                button #back aria-label="Back" { "‹" }
                button #forward aria-label="Forward" { "›" }
                button #last aria-label="Last move" { "»" }
                button #leave hidden { "Back to the game" }
                button #copy-moves { "Copy moves" }
                button #copy-link { "Copy link" }
            }
            p #status aria-live="polite" {}
            div #graph {}
        }
    }
}

/// `columns` follow each move, and `note` explains them and the graph.
pub fn move_list(columns: &[&str], note: &str) -> Markup {
    html! {
        div #move-list { table {
            thead { tr { th { "#" } th.text { "Move" } @for column in columns { th { (column) } } } }
            tbody #moves {}
        } }
        p.note { "← → step, and Home and End jump; or click a move, a stone or the graph. " (note) }
    }
}
