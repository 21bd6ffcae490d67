//! The frame of a page that is one file, and the replay board that `replay.js` brings to life.

use std::collections::BTreeMap;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::assets;

const STYLES: [&str; 3] = ["theme.css", "board.css", "page.css"];
/// How one of our modules imports another. A module in a data URL has no folder to import from, so in
/// a page of one file each import gets a bare name, which the page's import map resolves.
const RELATIVE_IMPORT: &str = " from \"./";
const BARE_IMPORT: &str = " from \"";

fn asset(name: &str) -> &'static str {
    assets::text(name).unwrap_or_else(|| panic!("web/{name} is not embedded"))
}

/// Everything before the page's data.
pub fn open(title: &str, body: &Markup) -> String {
    let page = html! {
        (DOCTYPE)
        (PreEscaped(r#"<html lang="en">"#))
        meta charset="utf-8";
        meta name="viewport" content="width=device-width, initial-scale=1";
        title { (title) }
        link rel="icon" href="data:,";
        style { (PreEscaped(STYLES.map(asset).concat())) }
        main { (body) }
    };
    page.into_string()
}

/// Everything after it: the script `module`, and each module of `web/` that it needs.
pub fn close(module: &str) -> String {
    let with_bare_imports = |text: &str| text.replace(RELATIVE_IMPORT, BARE_IMPORT);
    let (mut imports, mut unread) = (BTreeMap::new(), vec![module]);
    while let Some(text) = unread.pop() {
        for name in text.split(RELATIVE_IMPORT).skip(1).filter_map(|rest| rest.split('"').next()) {
            imports.entry(name).or_insert_with(|| {
                unread.push(asset(name));
                let base64 = STANDARD.encode(with_bare_imports(asset(name)));
                format!("data:text/javascript;charset=utf-8;base64,{base64}")
            });
        }
    }
    let (map, script) = (serde_json::json!({ "imports": imports }), with_bare_imports(module));
    format!(
        "<script type=\"importmap\">{map}</script>\n<script type=\"module\">\n{script}</script></html>\n"
    )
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
