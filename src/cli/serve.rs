//! `fivefold serve`.

use std::io::{Write, stdout};
use std::path::PathBuf;

use anyhow::Result;

use crate::job::progress::note;
use crate::server::{self, Subject};

#[derive(clap::Args)]
pub struct Arguments {
    /// A record or a database to open and save to, or the folder of a tournament to watch
    #[arg(value_name = "FILE or DIR")]
    subject: Option<PathBuf>,
    /// The port, on this machine alone; 0 takes any that is free [default: 5505, if that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Do not open a browser
    #[arg(long)]
    no_open: bool,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let (server, address) = server::start(Subject::of(self.subject.as_deref())?, self.port)?;
        writeln!(stdout(), "The board is at {address}")?;
        note("Ctrl-C stops the server.");
        if !self.no_open
            && let Err(error) = open::that_detached(&address)
        {
            note(&format!(
                "note: no browser could be opened ({error}); open that address yourself"
            ));
        }
        Ok(server.join()?)
    }
}
