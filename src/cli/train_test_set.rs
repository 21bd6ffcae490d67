//! `fivefold train label` and `fivefold train measure`.

use std::io::{Write, stdout};
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::BoardArguments;
use super::train_options::weights_for;
use crate::eval::Weights;
use crate::io::text::printable;
use crate::job::shard::Shard;
use crate::job::table::TextTable;
use crate::self_play;
use crate::train::selfplay::SelfPlay;
use crate::train::test_error::{TestErrors, mean, paired_difference};
use crate::train::test_set;

#[derive(clap::Args)]
pub struct LabelArguments {
    #[command(flatten)]
    board: BoardArguments,
    /// Positions over all shards
    #[arg(long, value_name = "N", default_value_t = 20_000)]
    positions: u64,
    /// Nodes for each label
    #[arg(long, value_name = "N", default_value_t = 100_000, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// Picks the positions
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Label only share I of N, counted from 1
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    /// The file to write or resume
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

#[derive(clap::Args)]
pub struct MeasureArguments {
    /// A file from `train label`
    labels: PathBuf,
    /// Weight files to compare with the embedded weights
    weights: Vec<PathBuf>,
}

impl LabelArguments {
    pub fn run(self) -> Result<()> {
        let BoardArguments { rule, size } = self.board;
        let weights = Weights::embedded(rule, size);
        let deep = SelfPlay { weights, size, nodes: self.nodes, seed: self.seed };
        let positions = test_set::label(deep, self.positions, self.shard, &self.out)?;
        let name = printable(&self.out.to_string_lossy());
        Ok(writeln!(stdout(), "{name} holds {positions} positions")?)
    }
}

impl MeasureArguments {
    pub fn run(self) -> Result<()> {
        let (settings, labelled) = self_play::file::read(&self.labels)?;
        let errors_of = |weights| {
            TestErrors::of(weights, &settings, &labelled)
                .with_context(|| format!("cannot measure on {}", self.labels.display()))
        };
        let embedded = errors_of(Weights::embedded(settings.rule, settings.size))?;
        let row = |name: &str, errors: &TestErrors| {
            let mut row = vec![name.to_owned()];
            let baselines = [&embedded.values, &embedded.moves];
            for (own, baseline) in [&errors.values, &errors.moves].into_iter().zip(baselines) {
                let (change, margin) = paired_difference(own, baseline);
                row.extend([format!("{:.4}", mean(own)), format!("{change:+.4} ± {margin:.4}")]);
            }
            row
        };
        let titles = ["Weights", "Value error", "Change", "Move loss", "Change"];
        let mut table = TextTable::new(titles, &[0]);
        table.push(row("embedded", &embedded));
        for path in &self.weights {
            let errors = errors_of(weights_for(&[settings.rule], path)?)?;
            table.push(row(&path.to_string_lossy(), &errors));
        }
        Ok(writeln!(stdout(), "{}{} positions", table.text(), embedded.values.len())?)
    }
}
