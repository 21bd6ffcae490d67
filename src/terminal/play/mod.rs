//! `fivefold play`: draws a session and takes its input, on the whole screen or line by line.

mod action;
mod console;
mod files;
mod lines;
mod screen;

use std::io::{IsTerminal, stdin, stdout};

use anyhow::Result;

use self::console::Console;
use crate::job::interrupt;
use crate::session::Session;

pub fn run(session: Session, flipped: bool) -> Result<()> {
    let console = Console::new(session, flipped)?;
    interrupt::watch();
    let is_dumb = std::env::var_os("TERM").is_some_and(|term| term == "dumb");
    if stdin().is_terminal() && stdout().is_terminal() && !is_dumb {
        screen::run(console)
    } else {
        lines::run(console)
    }
}
