//! `fivefold train rounds`.

use std::io::stdout;
use std::path::PathBuf;

use anyhow::Result;

use super::BoardArguments;
use super::train_options::{RESULT_PERCENT, ScheduleArguments, fraction, weights_for};
use crate::job::shard::Shard;
use crate::train::rounds::Rounds;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    board: BoardArguments,
    /// Rounds in all
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// Go on until stopped, with deeper games and a lower rate as gains dry up, and delete old games
    #[arg(long, conflicts_with = "rounds")]
    forever: bool,
    /// Share the games with other machines that see the same folder. Shard 1 also trains and tests
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    /// Self-play games a round
    #[arg(long, value_name = "N", default_value_t = 50_000)]
    games: u64,
    /// Nodes a move in self-play
    #[arg(long, value_name = "N", default_value_t = 400, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// Pairs of games between the new network and the old
    #[arg(long, value_name = "N", default_value_t = 400, value_parser = clap::value_parser!(u64).range(1..))]
    pairs: u64,
    #[command(flatten)]
    schedule: ScheduleArguments,
    /// Start from these weights in place of the embedded ones
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
    /// The folder for games and weights; the result is best.weights there
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let Arguments { board: BoardArguments { rule, size }, games, nodes, pairs, .. } = self;
        let (result_share, schedule) = (fraction(RESULT_PERCENT), self.schedule.schedule());
        let count = (!self.forever).then_some(self.rounds);
        let rounds = Rounds { rule, size, games, nodes, pairs, result_share, schedule, count };
        let start = self.weights.as_deref().map(|path| weights_for(&[rule], path)).transpose()?;
        rounds.run(self.weights.as_deref().zip(start), self.shard, &self.out, &mut stdout())
    }
}
