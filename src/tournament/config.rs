//! What the user asked for: a tournament file, flags, or flags over a file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::adjudication::Adjudication;
use super::engine_flags::Engines;
use super::stats::Sprt;
use super::units::{Bytes, Time};
use crate::game::{Rule, Size};
use crate::io::text;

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
    #[command(flatten)]
    pub engine: Engines,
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
    /// Added to the match clock after each move
    #[arg(long, value_name = "TIME")]
    pub increment: Option<Time>,
    /// How late a move may be [default: 1s]
    #[arg(long, value_name = "TIME")]
    pub tolerance: Option<Time>,
    /// Memory for each engine, such as 350MB
    #[arg(long, value_name = "SIZE")]
    pub memory: Option<Bytes>,
    /// Nodes for a move, sent as INFO max_node
    #[arg(long, value_name = "N")]
    pub nodes: Option<u64>,
    /// A file of openings in offset or pos notation, or `built-in` [default: the empty board, or built-in for --sprt alone]
    #[arg(long, value_name = "FILE")]
    pub openings: Option<PathBuf>,
    /// Let the engines open by Swap2
    #[arg(long)]
    pub swap2: bool,
    /// Openings for each pairing, each played with both colours [default: the whole book, or as many as --sprt needs]
    #[arg(long, value_name = "N")]
    pub pairs: Option<u64>,
    /// Who plays whom [default: round-robin]
    #[arg(long)]
    pub format: Option<Format>,
    /// Call a game drawn at this many stones
    #[arg(long, value_name = "STONES")]
    pub draw_after: Option<usize>,
    /// End a game once both engines have given one side this win chance for so many moves each
    #[arg(long, value_name = "95%,MOVES")]
    pub adjudicate: Option<Adjudication>,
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
    pub increment: Option<Time>,
    pub memory: Option<Bytes>,
    pub nodes: Option<u64>,
}

pub const BUILT_IN: &str = "fivefold";
pub const BUILT_IN_BOOK: &str = "built-in";

impl Config {
    /// The file at `path`, with whatever `self` sets in place of what it says.
    pub fn over_file(self, path: &Path) -> Result<Config> {
        let text =
            text::lines(&text::read_file(path, MAX_FILE_BYTES)?).collect::<Vec<_>>().join("\n");
        let file: Config =
            toml::from_str(&text).with_context(|| format!("cannot use {}", path.display()))?;
        let folder = path.with_file_name("");
        let beside_file =
            |book: PathBuf| if book == Path::new(BUILT_IN_BOOK) { book } else { folder.join(book) };
        let (engine, base) = if self.engine.0.is_empty() {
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
            increment: self.increment.or(file.increment),
            adjudicate: self.adjudicate.or(file.adjudicate),
            tolerance: self.tolerance.or(file.tolerance),
            memory: self.memory.or(file.memory),
            nodes: self.nodes.or(file.nodes),
            openings: self.openings.or(file.openings.map(beside_file)),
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
