//! `fivefold play`. A session holds the game and knows nothing of how it is shown.

mod action;
mod files;
mod lines;
mod screen;
mod session;
mod state;
mod thinker;

use std::io::{IsTerminal, stdin, stdout};

use anyhow::Result;

pub use session::{Options, Session};

pub fn run(session: Session) -> Result<()> {
    let is_dumb = std::env::var_os("TERM").is_some_and(|term| term == "dumb");
    if stdin().is_terminal() && stdout().is_terminal() && !is_dumb {
        screen::run(session)
    } else {
        lines::run(session)
    }
}
