//! The files of `web/`, which are embedded in the program.

use include_dir::{Dir, include_dir};

static WEB: Dir = include_dir!("$CARGO_MANIFEST_DIR/web");

/// The text of a file, by its path in `web/`.
pub fn text(name: &str) -> Option<&'static str> {
    WEB.get_file(name)?.contents_utf8()
}

/// `None` for a file that no page loads.
pub fn content_type(name: &str) -> Option<&'static str> {
    match name.rsplit_once('.')?.1 {
        "html" => Some("text/html; charset=utf-8"),
        "css" => Some("text/css; charset=utf-8"),
        "svg" => Some("image/svg+xml"),
        "js" => Some("text/javascript; charset=utf-8"),
        _ => None,
    }
}
