//! `fivefold tournament` and `fivefold report`.

use std::io::{Write, stdout};
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};

use crate::job::interrupt;
use crate::job::shard::Shard;
use crate::tournament::plan::config::Config;
use crate::tournament::plan::event::Event;
use crate::tournament::report::merge::merge;
use crate::tournament::run::{self, Options};

#[derive(clap::Args)]
pub struct Arguments {
    /// A tournament file; flags override what it says
    #[arg(value_name = "FILE.toml", required_unless_present_any = ["engine", "entrants"])]
    file: Option<PathBuf>,
    /// The folder for the journal and the results
    #[arg(long, value_name = "DIR", default_value = "results")]
    out: PathBuf,
    /// Play only share I of N, counted from 1
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    /// Play only this league of the file; may be repeated
    #[arg(long = "league", value_name = "NAME")]
    leagues: Vec<String>,
    /// Set this engine's games aside, and play them again; may be repeated
    #[arg(long, value_name = "NAME")]
    replay: Vec<String>,
    /// Let an engine whose build has changed go on, and count all its games together
    #[arg(long)]
    pool: bool,
    #[command(flatten)]
    config: Config,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let Arguments { file, out, shard, leagues, replay, pool, config } = self;
        let event = Event::new(config, file.as_deref())?;
        let published = run::run(&event, &out, &Options { shard, replay, pool, leagues })?;
        let printed = write!(stdout(), "{}", published.text);
        ensure!(!interrupt::has_come(), "interrupted; the same command resumes");
        ensure!(
            published.failures.is_empty(),
            "{} cannot start:\n{}\nOnce that is mended, the same command plays the missing games",
            if published.failures.len() == 1 { "one engine" } else { "some engines" },
            published.failures.join("\n")
        );
        Ok(printed?)
    }
}

#[derive(clap::Args)]
pub struct ReportArguments {
    /// The folder of a tournament or an event, or several that are its shards
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// The folder to gather them in; it may be one of them [default: a single DIR itself, or none with --json]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print one JSON object. Without --out this only reads, so it works during a run
    #[arg(long)]
    json: bool,
    /// Count games together although the folders have different builds of an engine
    #[arg(long)]
    pool: bool,
}

impl ReportArguments {
    pub fn run(self) -> Result<()> {
        let out = match (&self.out, &self.folders[..]) {
            (Some(out), _) => Some(out.as_path()),
            (None, _) if self.json => None,
            (None, [only]) => Some(only.as_path()),
            (None, _) => bail!("--out must name the folder to gather them in"),
        };
        let published = merge(&self.folders, out, self.pool)?;
        let text = if self.json { format!("{}\n", published.json) } else { published.text };
        Ok(write!(stdout(), "{text}")?)
    }
}
