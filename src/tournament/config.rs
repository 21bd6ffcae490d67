//! What the user asked for: a tournament file, flags, or flags over a file.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::stats::Sprt;
use super::units::{Bytes, Time};
use crate::game::{Rule, Size};
use crate::text;

const MAX_FILE_BYTES: u64 = 1 << 20;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    /// Everyone plays everyone
    #[default]
    RoundRobin,
    /// The first engine plays each of the others
    Gauntlet,
}

/// Each key of the file is also a flag.
#[derive(Default, Deserialize, clap::Args)]
#[serde(deny_unknown_fields, default)]
pub struct Config {
    /// A brain's executable, or `fivefold` for the built-in one; give two or more
    #[arg(long, value_name = "PROGRAM")]
    pub engine: Vec<EngineConfig>,
    /// freestyle, standard, renju, caro, caro-overline, or a protocol number [default: freestyle]
    #[arg(long)]
    pub rule: Option<Rule>,
    /// The board, as 15 or 20x15 [default: 15]
    #[arg(long)]
    pub size: Option<Size>,
    /// Time for a move [default: 1s if there is no other limit]
    #[arg(long, value_name = "TIME")]
    pub turn: Option<Time>,
    /// Time for all of one side's moves
    #[arg(long, value_name = "TIME")]
    pub r#match: Option<Time>,
    /// How late a move may be [default: 1s]
    #[arg(long, value_name = "TIME")]
    pub tolerance: Option<Time>,
    /// Memory for each engine, such as 350MB
    #[arg(long, value_name = "SIZE")]
    pub memory: Option<Bytes>,
    /// Nodes for a move, sent as INFO max_node
    #[arg(long, value_name = "N")]
    pub nodes: Option<u64>,
    /// A file of openings in offset or pos notation [default: the empty board]
    #[arg(long, value_name = "FILE")]
    pub openings: Option<PathBuf>,
    /// Let the engines open by Swap2
    #[arg(long)]
    pub swap2: bool,
    /// Openings for each pairing, each played with both colours [default: all, or 1]
    #[arg(long, value_name = "N")]
    pub pairs: Option<u64>,
    /// Who plays whom [default: round-robin]
    #[arg(long)]
    pub format: Option<Format>,
    /// Call a game drawn at this many stones
    #[arg(long, value_name = "STONES")]
    pub draw_after: Option<usize>,
    /// Stop when a test of the first engine against the second is decided
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    pub sprt: Option<Sprt>,
    /// Games at a time [default: 1]
    #[arg(long, value_name = "N")]
    pub concurrency: Option<usize>,
    /// Keep engine processes from game to game
    #[arg(long)]
    pub reuse: bool,
    /// Write all engine traffic to logs/ in the tournament's folder
    #[arg(long)]
    pub log: bool,
    /// Where the engines' relative paths start.
    #[arg(skip)]
    #[serde(skip)]
    pub base: PathBuf,
}

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct EngineConfig {
    pub name: Option<String>,
    pub command: Option<String>,
    pub args: Vec<String>,
    pub info: BTreeMap<String, toml::Value>,
    pub turn: Option<Time>,
    pub r#match: Option<Time>,
    pub memory: Option<Bytes>,
    pub nodes: Option<u64>,
}

pub const BUILT_IN: &str = "fivefold";

impl FromStr for EngineConfig {
    type Err = Infallible;

    fn from_str(program: &str) -> Result<EngineConfig, Infallible> {
        Ok(EngineConfig {
            command: (program != BUILT_IN).then(|| program.to_owned()),
            ..EngineConfig::default()
        })
    }
}

impl Config {
    /// The file at `path`, with whatever `self` sets in place of what it says.
    pub fn over_file(self, path: &Path) -> Result<Config> {
        let text =
            text::lines(&text::read_file(path, MAX_FILE_BYTES)?).collect::<Vec<_>>().join("\n");
        let file: Config =
            toml::from_str(&text).with_context(|| format!("cannot use {}", path.display()))?;
        let folder = path.with_file_name("");
        let (engine, base) = if self.engine.is_empty() {
            (file.engine, folder.clone())
        } else {
            (self.engine, self.base)
        };
        Ok(Config {
            engine,
            base,
            rule: self.rule.or(file.rule),
            size: self.size.or(file.size),
            turn: self.turn.or(file.turn),
            r#match: self.r#match.or(file.r#match),
            tolerance: self.tolerance.or(file.tolerance),
            memory: self.memory.or(file.memory),
            nodes: self.nodes.or(file.nodes),
            openings: self.openings.or(file.openings.map(|openings| folder.join(openings))),
            swap2: self.swap2 || file.swap2,
            pairs: self.pairs.or(file.pairs),
            format: self.format.or(file.format),
            draw_after: self.draw_after.or(file.draw_after),
            sprt: self.sprt.or(file.sprt),
            concurrency: self.concurrency.or(file.concurrency),
            reuse: self.reuse || file.reuse,
            log: self.log || file.log,
        })
    }
}
