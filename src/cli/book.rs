//! `fivefold book`.

use std::io::{Write, stdout};
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::BoardArguments;
use super::force::Force;
use crate::game::format_cells;
use crate::train::book::Balance;
use crate::train::sharpness::sharpest;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    board: BoardArguments,
    /// Openings to find
    #[arg(long, value_name = "N", default_value_t = 100)]
    count: usize,
    /// The fewest stones in an opening
    #[arg(long, value_name = "N", default_value_t = 3)]
    min_stones: usize,
    /// The most stones in an opening
    #[arg(long, value_name = "N", default_value_t = 7)]
    max_stones: usize,
    /// Nodes of the search that judges an opening
    #[arg(long, value_name = "N", default_value_t = 200_000, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// The most that either side may lead by, in points of evaluation
    #[arg(long, value_name = "POINTS", default_value_t = 50)]
    margin: u16,
    /// Find this many, and keep those whose games best tell a stronger engine from a weaker
    #[arg(long, value_name = "N")]
    sharpest_of: Option<usize>,
    /// The same seed gives the same book
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Write the book to this file [default: stdout]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        ensure!(self.min_stones <= self.max_stones, "--min-stones is more than --max-stones");
        let candidates = self.sharpest_of.unwrap_or(self.count);
        ensure!(self.count <= candidates, "--count is more than --sharpest-of");
        let out = self.out.map(|path| self.force.output(&path, None::<PathBuf>)).transpose()?;
        let balance = Balance {
            stones: self.min_stones..=self.max_stones,
            nodes: self.nodes,
            margin: self.margin.into(),
        };
        let BoardArguments { rule, size } = self.board;
        let mut book = balance.book(rule, size, candidates, self.seed)?;
        if candidates > self.count {
            book = sharpest(book, rule, size, self.count);
        }
        let text: String = book.iter().map(|moves| format_cells(moves, "") + "\n").collect();
        match out {
            Some(out) => out.write(text.as_bytes()),
            None => Ok(stdout().write_all(text.as_bytes())?),
        }
    }
}
