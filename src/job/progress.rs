//! What a long job shows while it runs.

use std::io::{Write, stderr};

use indicatif::{ProgressBar, ProgressStyle};

use crate::io::text::printable_lines;

/// A line on stderr. A long job goes on even if nobody is reading that any more.
pub fn note(line: &str) {
    let _ = writeln!(stderr(), "{}", printable_lines(line));
}

/// Drawn on stderr, and only if that is a terminal.
pub fn progress_bar(done: u64, total: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:24} {pos}/{len}  {eta} left  {wide_msg}")
        .expect("the template is valid");
    let bar = ProgressBar::new(total).with_style(style).with_position(done);
    bar.reset_eta();
    bar
}
