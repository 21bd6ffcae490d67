//! `fivefold train`.

use std::io::{Write, stdout};
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::BoardArguments;
use crate::batch::Shard;
use crate::eval::Weights;
use crate::game::{Rule, Size};
use crate::train::calibrate::Calibration;
use crate::train::fit::Dataset;
use crate::train::selfplay::SelfPlay;
use crate::train::tune::Tuning;

#[derive(clap::Subcommand)]
pub enum Step {
    /// Write the rough weights that learning starts from
    Seed {
        /// The rule, by name or protocol number
        #[arg(long, default_value_t)]
        rule: Rule,
        /// Carry over these weights, of any rule, in place of the rough guess
        #[arg(long, value_name = "FILE")]
        from: Option<PathBuf>,
        /// The weight file to write
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
    },
    /// Play games against itself; the same command again resumes
    Selfplay(SelfPlayArguments),
    /// Fit the value and move tables to self-play games
    Fit(FitArguments),
    /// Tune the search's numbers by SPSA, and print them
    Tune(TuneArguments),
    /// Compare the win chance with the results of games between copies of the engine
    Calibrate {
        /// Tournament journals, all of one rule
        #[arg(required = true, value_name = "games.jsonl")]
        journals: Vec<PathBuf>,
    },
}

#[derive(clap::Args)]
pub struct SelfPlayArguments {
    #[command(flatten)]
    board: BoardArguments,
    /// Games over all shards
    #[arg(long, value_name = "N")]
    games: u64,
    /// Nodes a move
    #[arg(long, value_name = "N", default_value_t = 5000, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// Picks the openings
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Play only share I of N, counted from 1
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    /// Play with these weights in place of the embedded ones
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
    /// The game file to write or resume
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

#[derive(clap::Args)]
pub struct FitArguments {
    /// Self-play files, all of one rule
    #[arg(required = true, value_name = "GAMES")]
    files: Vec<PathBuf>,
    /// Learn a correction to these weights, which may be another rule's [default: zeros]
    #[arg(long, value_name = "FILE")]
    start: Option<PathBuf>,
    /// Passes over the games
    #[arg(long, value_name = "N", default_value_t = 8)]
    epochs: usize,
    /// The percentage of each label that is the game's result; the rest is the search's score
    #[arg(long, value_name = "N", default_value_t = 15, value_parser = clap::value_parser!(u8).range(..=100))]
    result_share: u8,
    /// The weight file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

#[derive(clap::Args)]
pub struct TuneArguments {
    /// The tunables to move [default: all]
    names: Vec<String>,
    /// The rules to play, in turn
    #[arg(long = "rule", value_name = "RULE", value_delimiter = ',', default_value = "freestyle")]
    rules: Vec<Rule>,
    /// The board, as 15 or 20x15
    #[arg(long, default_value_t = Size::DEFAULT)]
    size: Size,
    /// Pairs of games
    #[arg(long, value_name = "N")]
    pairs: u64,
    /// Nodes a move
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// The fraction of its step that a tunable moves for a won pair
    #[arg(long, default_value_t = 0.04)]
    rate: f64,
    /// Picks the openings and the nudges
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

impl Step {
    pub fn run(self) -> Result<()> {
        match self {
            Step::Seed { rule, from: None, out } => Weights::seed(rule).save(&out),
            Step::Seed { rule, from: Some(path), out } => {
                Weights::load(&path)?.carried_to(rule).save(&out)
            }
            Step::Selfplay(arguments) => arguments.run(),
            Step::Fit(arguments) => arguments.run(),
            Step::Calibrate { journals } => {
                Ok(write!(stdout(), "{}", Calibration::load(&journals)?.text())?)
            }
            Step::Tune(TuneArguments { names, rules, size, pairs, nodes, rate, seed }) => {
                for (tunable, value) in
                    (Tuning { rules, size, nodes, pairs, seed, rate }).run(&names)?
                {
                    writeln!(stdout(), "{} = {value}  # was {}", tunable.name, tunable.default)?;
                }
                Ok(())
            }
        }
    }
}

impl SelfPlayArguments {
    fn run(self) -> Result<()> {
        let BoardArguments { rule, size } = self.board;
        let weights =
            self.weights.as_deref().map_or_else(|| Ok(Weights::embedded(rule)), Weights::load)?;
        if let Some(path) = &self.weights {
            ensure!(
                weights.rule() == rule,
                "{} holds weights for {}, not {rule}",
                path.display(),
                weights.rule()
            );
        }
        let games = SelfPlay { weights, size, nodes: self.nodes, seed: self.seed }
            .run(self.games, self.shard, &self.out)?;
        Ok(writeln!(stdout(), "{} holds {games} games", self.out.display())?)
    }
}

impl FitArguments {
    fn run(self) -> Result<()> {
        let start = self.start.as_deref().map(Weights::load).transpose()?;
        let mut data = Dataset::load(&self.files, f32::from(self.result_share) / 100.0)?;
        let fitted = data.fit(start.as_ref(), self.epochs);
        fitted.save(&self.out)?;

        let mut out = stdout();
        writeln!(
            out,
            "{} positions of {}, and {} held out",
            data.training.len(),
            data.rule,
            data.held_out.len()
        )?;
        writeln!(out, "held-out loss   value    move")?;
        for (name, weights) in [("embedded", &Weights::embedded(data.rule)), ("fitted", &fitted)] {
            let loss = data.held_out_loss(weights);
            writeln!(out, "{name:<13} {:7.4} {:7.4}", loss.value(), loss.policy())?;
        }
        Ok(())
    }
}
