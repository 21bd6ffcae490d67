//! The files of `web/` that the server's pages load.

pub const JSON: &str = "application/json";

macro_rules! embedded {
    ($($name:literal),* $(,)?) => { &[$(($name, include_str!(concat!("../../web/", $name)))),*] };
}

const FILES: &[(&str, &str)] = embedded![
    "index.html",
    "live.html",
    "icon.svg",
    "theme.css",
    "board.css",
    "page.css",
    "dom.js",
    "board.js",
    "graph.js",
    "mistakes.js",
    "live.js",
    "app/app.css",
    "app/main.js",
    "app/session.js",
    "app/storage.js",
    "app/served.js",
    "app/stage.js",
    "app/play.js",
    "app/clock.js",
    "app/analyse.js",
    "app/tree.js",
    "app/setup.js",
    "app/review.js",
    "app/solve.js",
    "app/files.js",
    "app/share.js"
];

/// Its type and its text.
pub fn find(name: &str) -> Option<(&'static str, &'static str)> {
    let &(_, text) = FILES.iter().find(|(known, _)| *known == name)?;
    let kind = match name.rsplit('.').next()? {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "svg" => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    Some((kind, text))
}
