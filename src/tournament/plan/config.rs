//! The settings as the user writes them: in a tournament file, in one of its leagues, or as flags.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;

use super::adjudication::Adjudication;
use super::engine_flags::Engines;
use super::schedule::Format;
use super::units::{Bytes, Time};
use crate::game::{Rule, Size};
use crate::io::text;
use crate::tournament::stats::Sprt;

const MAX_FILE_BYTES: u64 = 1 << 20;
pub const BUILT_IN_BOOK: &str = "built-in";

/// Each key of the file is also a flag.
#[derive(Clone, Default, Deserialize, clap::Args)]
#[serde(deny_unknown_fields, default)]
pub struct Config {
    #[command(flatten)]
    pub engine: Engines,
    /// A folder in which each zip, Python script or program is an engine
    #[arg(long, value_name = "DIR")]
    pub entrants: Option<PathBuf>,
    /// The heading of the results
    #[arg(long)]
    pub title: Option<String>,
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
    /// Hold each engine to so many processors, and suspend it between its turns
    #[arg(long, value_name = "N")]
    pub cores: Option<usize>,
    /// A file of openings in offset or pos notation, or `built-in` [default: the empty board, or built-in for --sprt alone]
    #[arg(long, value_name = "FILE")]
    pub openings: Option<PathBuf>,
    /// Let the engines open by Swap2
    #[arg(long, num_args = 0, default_missing_value = "true")]
    pub swap2: Option<bool>,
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
    #[arg(long, num_args = 0, default_missing_value = "true")]
    pub reuse: Option<bool>,
    /// Write all engine traffic to logs/ in the tournament's folder
    #[arg(long, num_args = 0, default_missing_value = "true")]
    pub log: Option<bool>,
    /// Only a league has a name.
    #[arg(skip)]
    pub name: Option<String>,
    #[arg(skip)]
    pub league: Vec<Config>,
}

impl Config {
    /// Reads a tournament file, whose relative paths start at its own folder.
    pub fn read(path: &Path) -> Result<Config> {
        let text = Vec::from_iter(text::lines(&text::read_file(path, MAX_FILE_BYTES)?)).join("\n");
        let mut config: Config =
            toml::from_str(&text).with_context(|| format!("cannot use {}", path.display()))?;
        config.start_paths_at(&path.with_file_name(""));
        Ok(config)
    }

    fn start_paths_at(&mut self, folder: &Path) {
        let book = self.openings.as_mut().filter(|book| *book != Path::new(BUILT_IN_BOOK));
        for path in book.into_iter().chain(&mut self.entrants) {
            *path = folder.join(&path);
        }
        self.engine.0.iter_mut().for_each(|engine| engine.base = folder.to_owned());
        self.league.iter_mut().for_each(|league| league.start_paths_at(folder));
    }

    /// These settings, with those of `general` wherever they have none.
    pub fn over(self, general: Config) -> Config {
        // Engines that are named here replace the whole field, the folder of entrants included.
        let (engine, entrants) = match self.engine.0.is_empty() {
            true => (general.engine, self.entrants.or(general.entrants)),
            false => (self.engine, self.entrants),
        };
        let general_book = general.openings.filter(|_| self.swap2 != Some(true));
        Config {
            engine,
            entrants,
            title: self.title.or(general.title),
            rule: self.rule.or(general.rule),
            size: self.size.or(general.size),
            turn: self.turn.or(general.turn),
            r#match: self.r#match.or(general.r#match),
            increment: self.increment.or(general.increment),
            adjudicate: self.adjudicate.or(general.adjudicate),
            tolerance: self.tolerance.or(general.tolerance),
            memory: self.memory.or(general.memory),
            nodes: self.nodes.or(general.nodes),
            cores: self.cores.or(general.cores),
            openings: self.openings.or(general_book),
            swap2: self.swap2.or(general.swap2),
            pairs: self.pairs.or(general.pairs),
            format: self.format.or(general.format),
            draw_after: self.draw_after.or(general.draw_after),
            sprt: self.sprt.or(general.sprt),
            concurrency: self.concurrency.or(general.concurrency),
            reuse: self.reuse.or(general.reuse),
            log: self.log.or(general.log),
            name: self.name.or(general.name),
            league: Vec::new(),
        }
    }
}
