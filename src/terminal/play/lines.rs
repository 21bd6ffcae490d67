//! Play without a terminal: a printed board, and a typed line for each action.

use std::io::{Write, stdin, stdout};
use std::time::Duration;

use anyhow::Result;

use super::Session;
use super::action::HELP;
use super::files::keep_unsaved;
use crate::io::text::{printable, read_line};

const MAX_LINE_BYTES: usize = 4096;
/// As shells report a program that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

pub fn run(mut session: Session) -> Result<()> {
    crate::job::interrupt::on_signal(|| {
        keep_unsaved();
        std::process::exit(INTERRUPTED);
    })?;
    // Not locked, since the handler writes too.
    let (mut input, mut output) = (stdin().lock(), stdout());
    writeln!(output, "X is Black and O is White. {HELP}")?;
    let mut shown = String::new();
    loop {
        while session.is_thinking {
            session.listen(Duration::from_secs(1))?;
        }
        let board = session.drawing(false).text();
        if board != shown {
            write!(output, "\n{board}")?;
            session.opinion().into_iter().try_for_each(|opinion| writeln!(output, "{opinion}"))?;
            shown = board;
        }
        for line in session.messages.iter().chain([&session.status()]) {
            writeln!(output, "{}", printable(line))?;
        }
        let line = loop {
            match read_line(&mut input, MAX_LINE_BYTES)? {
                None => return Ok(()),
                Some(line) if line.too_long => {
                    writeln!(output, "A line may have {MAX_LINE_BYTES} bytes.")?
                }
                Some(line) if line.text.is_empty() => {}
                Some(line) => break line.text,
            }
        };
        if !session.obey(&line) {
            return Ok(());
        }
    }
}
