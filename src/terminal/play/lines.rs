//! Play without a terminal: a printed board, and a typed line for each action.

use std::io::{Write, stdin, stdout};
use std::sync::mpsc::{RecvTimeoutError, sync_channel};
use std::time::Duration;

use anyhow::Result;

use super::action::HELP;
use super::console::Console;
use super::files::keep_unsaved;
use crate::io::text::{printable, read_line};
use crate::job::interrupt;

const MAX_LINE_BYTES: usize = 4096;
/// How often a wait is interrupted to check for Ctrl-C.
const TICK: Duration = Duration::from_millis(50);
/// The exit status that shells give a program that Ctrl-C has ended.
const INTERRUPTED: i32 = 130;

pub fn run(mut console: Console) -> Result<()> {
    let played = play(&mut console);
    if played.is_err() || interrupt::has_come() {
        keep_unsaved(console.session())?;
        played?;
        std::process::exit(INTERRUPTED);
    }
    Ok(())
}

fn play(console: &mut Console) -> Result<()> {
    // A read cannot be interrupted, so it has a thread of its own.
    let (sender, lines) = sync_channel(0);
    std::thread::Builder::new().spawn(move || {
        let mut input = stdin().lock();
        while let Some(line) = read_line(&mut input, MAX_LINE_BYTES).transpose() {
            if sender.send(line).is_err() {
                break;
            }
        }
    })?;
    let (mut output, mut shown, mut is_told) = (stdout(), String::new(), false);
    writeln!(output, "X is Black and O is White. {HELP}.")?;
    while !interrupt::has_come() {
        if console.is_thinking() {
            console.listen(TICK)?;
            continue;
        }
        if !std::mem::replace(&mut is_told, true) {
            let board = console.drawing(false).text();
            if board != shown {
                write!(output, "\n{board}")?;
                if let Some(opinion) = &console.opinion {
                    writeln!(output, "{opinion}")?;
                }
                shown = board;
            }
            for line in console.messages().iter().chain([&console.status()]) {
                writeln!(output, "{}", printable(line))?;
            }
        }
        let line = match lines.recv_timeout(TICK) {
            Ok(line) => line?,
            Err(RecvTimeoutError::Timeout) => continue,
            Err(RecvTimeoutError::Disconnected) => break,
        };
        if line.too_long {
            writeln!(output, "A line may have {MAX_LINE_BYTES} bytes.")?;
        } else if !line.text.is_empty() {
            if !console.obey(&line.text)? {
                break;
            }
            is_told = false;
        }
    }
    Ok(())
}
