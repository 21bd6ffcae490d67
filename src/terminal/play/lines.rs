//! Play without a terminal: a printed board, and a typed line for each action.

use std::io::{Write, stdin, stdout};
use std::time::Duration;

use anyhow::Result;

use super::Session;
use super::action::HELP;
use crate::text::read_line;

const MAX_LINE_BYTES: usize = 4096;

pub fn run(mut session: Session) -> Result<()> {
    let (mut input, mut output) = (stdin().lock(), stdout().lock());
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
            writeln!(output, "{line}")?;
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
