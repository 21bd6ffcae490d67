//! `fivefold tournament` and `fivefold report`.

use std::path::PathBuf;

use anyhow::Result;

use crate::job::shard::Shard;
use crate::tournament::{self, Config};

#[derive(clap::Args)]
pub struct Arguments {
    /// A tournament file; flags override what it says
    #[arg(value_name = "FILE.toml", required_unless_present = "engine")]
    file: Option<PathBuf>,
    /// The folder for the journal and the results
    #[arg(long, value_name = "DIR", default_value = "results")]
    out: PathBuf,
    /// Play only share I of N, counted from 1
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    #[command(flatten)]
    config: Config,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let config = match &self.file {
            Some(path) => self.config.over_file(path)?,
            None => self.config,
        };
        tournament::run(config, &self.out, self.shard)
    }
}

#[derive(clap::Args)]
pub struct ReportArguments {
    /// Folders of one tournament, such as its shards
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// The folder to gather them in; it may be one of them
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

impl ReportArguments {
    pub fn run(self) -> Result<()> {
        tournament::merge(&self.folders, &self.out)
    }
}
