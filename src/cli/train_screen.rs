//! `fivefold train screen`.

use std::io::{Write, stdout};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::train::weights_for;
use super::train_match::params_with;
use crate::engine::{Engine, Params};
use crate::eval::Evaluator;
use crate::io::text::printable;
use crate::train::suite::Suite;

#[derive(clap::Args)]
pub struct Arguments {
    /// A self-play file. The judge's scores are kept beside it
    games: PathBuf,
    /// Tunables to try, such as razor_margin=80,skip_depth=100; once for each idea
    #[arg(long, value_name = "NAME=VALUE,...", required_unless_present = "weights")]
    set: Vec<String>,
    /// Weights to try; once for each file
    #[arg(long, value_name = "FILE")]
    weights: Vec<PathBuf>,
    /// Runs to search, each one side's positions in one game
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = clap::value_parser!(u64).range(2..))]
    runs: u64,
    /// Nodes a move
    #[arg(long, value_name = "N", default_value_t = 4000, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// Nodes for the judge of each move
    #[arg(long, value_name = "N", default_value_t = 30_000, value_parser = clap::value_parser!(u64).range(1..))]
    judge_nodes: u64,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let suite = Suite::open(&self.games, self.judge_nodes)?;
        let mut entrants = vec![(Arc::clone(&suite.evaluator), Params::default())];
        for settings in &self.set {
            entrants.push((Arc::clone(&suite.evaluator), params_with(settings.split(','))?));
        }
        for path in &self.weights {
            let evaluator = Evaluator::new(weights_for(&[suite.rule()], path)?);
            entrants.push((Arc::new(evaluator), Params::default()));
        }
        let engine = |(evaluator, params): &(Arc<Evaluator>, Params)| {
            let mut engine = Engine::with_evaluator(evaluator);
            engine.params = params.clone();
            engine
        };
        let leads =
            suite.screen(|| entrants.iter().map(engine).collect(), self.runs, self.nodes)?;
        let files = self.weights.iter().map(|path| path.to_string_lossy().into_owned());
        for (name, [elo, error]) in self.set.iter().cloned().chain(files).zip(leads) {
            let (low, high) = (elo - error, elo + error);
            writeln!(stdout(), "{elo:+.0} [{low:+.0}, {high:+.0}] Elo for {}", printable(&name))?;
        }
        suite.judge.save()
    }
}
