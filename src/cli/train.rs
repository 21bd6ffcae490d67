//! `fivefold train`.

use std::io::{Write, stdout};
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::BoardArguments;
use super::force::Force;
use super::train_options::{
    AllowanceArguments, RESULT_PERCENT, ScheduleArguments, fraction, given_or_embedded,
    overrides_from, weights_for,
};
use crate::eval::{Evaluator, Weights};
use crate::game::{Rule, Size};
use crate::io::text::printable;
use crate::job::shard::Shard;
use crate::self_play;
use crate::train::calibrate::Calibration;
use crate::train::dataset::{Dataset, Extent};
use crate::train::network::Training;
use crate::train::outlook;
use crate::train::selfplay::SelfPlay;
use crate::train::tune::Tuning;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Write the rough weights that learning starts from
    Seed {
        /// The rule, by name or protocol number
        #[arg(long, default_value_t)]
        rule: Rule,
        /// Carry over these weights, of any rule, in place of the rough guess
        #[arg(long, value_name = "FILE")]
        from: Option<PathBuf>,
        /// Leave out their network
        #[arg(long, requires = "from")]
        tables_alone: bool,
        /// The weight file to write
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
        #[command(flatten)]
        force: Force,
    },
    /// Play games against itself; the same command again resumes
    Selfplay(SelfPlayArguments),
    /// Fit the value and move tables to self-play games
    Fit(FitArguments),
    /// Train the network on self-play games; the same command again resumes
    Network(NetworkArguments),
    /// Fit only the network's outlook, which `network` also does at its end
    Outlook(OutlookArguments),
    /// Play, train the network and test it, round after round; the same command again resumes
    Rounds(super::train_rounds::Arguments),
    /// Try other weights or tunables against the embedded ones, at fixed nodes in one process
    Match(super::train_match::Arguments),
    /// Label test positions by deep searches; the same command again resumes
    Label(super::train_test_set::LabelArguments),
    /// Measure how near the static evaluation of some weights comes to those labels
    Measure(super::train_test_set::MeasureArguments),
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
struct DatasetArguments {
    /// Self-play files, all of one rule
    #[arg(required = true, value_name = "GAMES")]
    files: Vec<PathBuf>,
    /// The percentage of each label that is the game's result; the rest is the search's score
    #[arg(long, value_name = "N", default_value_t = RESULT_PERCENT, value_parser = clap::value_parser!(u8).range(..=100))]
    result_share: u8,
    /// The weight file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    force: Force,
}

#[derive(clap::Args)]
pub struct FitArguments {
    #[command(flatten)]
    dataset: DatasetArguments,
    /// Learn a correction to these weights, which may be another rule's [default: zeros]
    #[arg(long, value_name = "FILE")]
    start: Option<PathBuf>,
    /// Passes over the games
    #[arg(long, value_name = "N", default_value_t = 8)]
    epochs: usize,
}

#[derive(clap::Args)]
pub struct NetworkArguments {
    #[command(flatten)]
    dataset: DatasetArguments,
    /// Correct the tables of these weights, which may be another rule's [default: the embedded ones]
    #[arg(long, value_name = "FILE")]
    start: Option<PathBuf>,
    /// Go on from the network of these weights, of any rule, in place of the start's own
    #[arg(long, value_name = "FILE")]
    network_from: Option<PathBuf>,
    #[command(flatten)]
    schedule: ScheduleArguments,
}

#[derive(clap::Args)]
pub struct OutlookArguments {
    /// Self-play files, all of one rule
    #[arg(required = true, value_name = "GAMES")]
    files: Vec<PathBuf>,
    /// Weights with a network, for the games' rule
    #[arg(long, value_name = "FILE")]
    start: PathBuf,
    /// The weight file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    force: Force,
}

#[derive(clap::Args)]
pub struct TuneArguments {
    /// The tunables to move [default: clock_* with --game-nodes, or else all but those and network_*]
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
    #[command(flatten)]
    allowance: AllowanceArguments,
    /// The fraction of its step that a tunable moves for a won pair
    #[arg(long, default_value_t = 0.04)]
    rate: f64,
    /// Play with these weights in place of the embedded ones for their rule
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
    /// Start from these values, such as those that a stopped run noted last
    #[arg(long, value_name = "NAME=VALUE", value_delimiter = ',')]
    set: Vec<String>,
    /// Picks the openings and the nudges
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {
            Command::Seed { rule, from, tables_alone, out, force } => {
                let out = force.output(&out, &from)?;
                let seed = match from {
                    Some(path) => Weights::load(&path)?.carried_to(rule),
                    None => Weights::seed(rule),
                };
                out.write(&if tables_alone { seed.tables_alone() } else { seed }.to_bytes())
            }
            Command::Selfplay(arguments) => arguments.run(),
            Command::Fit(arguments) => arguments.run(),
            Command::Network(arguments) => arguments.run(),
            Command::Outlook(arguments) => arguments.run(),
            Command::Rounds(arguments) => arguments.run(),
            Command::Match(arguments) => arguments.run(),
            Command::Label(arguments) => arguments.run(),
            Command::Measure(arguments) => arguments.run(),
            Command::Calibrate { journals } => {
                Ok(write!(stdout(), "{}", Calibration::load(&journals)?.text())?)
            }
            Command::Tune(TuneArguments {
                names,
                rules,
                size,
                pairs,
                allowance,
                rate,
                weights,
                set,
                seed,
            }) => {
                ensure!(rate.is_finite(), "--rate must be a number");
                let weights = weights.map(|path| weights_for(&rules, &path)).transpose()?;
                let start = overrides_from(set.iter().map(String::as_str))?;
                let allowance = allowance.allowance();
                let tuning = Tuning { rules, size, allowance, pairs, seed, rate, weights, start };
                Ok(write!(stdout(), "{}", tuning.run(&names)?)?)
            }
        }
    }
}

impl SelfPlayArguments {
    fn run(self) -> Result<()> {
        let BoardArguments { rule, size } = self.board;
        let weights = given_or_embedded(self.weights.as_deref(), rule, size)?;
        let games = SelfPlay { weights, size, nodes: self.nodes, seed: self.seed }
            .run(self.games, self.shard, &self.out)?;
        Ok(writeln!(stdout(), "{} holds {games} games", printable(&self.out.to_string_lossy()))?)
    }
}

impl FitArguments {
    fn run(self) -> Result<()> {
        let start = self.start.as_deref().map(Weights::load).transpose()?;
        let DatasetArguments { files, result_share, out, force } = self.dataset;
        let out = force.output(&out, files.iter().chain(&self.start))?;
        // The tables need few games, so all their samples stay in memory.
        let evaluator = |rule, _| Evaluator::new(Weights::seed(rule));
        let mut data =
            Dataset::load(&files, fraction(result_share), Extent::WHOLE, evaluator, |_| ())?;
        let fitted = data.fit(start.as_ref(), self.epochs);
        out.write(&fitted.to_bytes())?;

        let losses = [("embedded", &Weights::embedded(data.rule, data.size)), ("fitted", &fitted)]
            .map(|(name, weights)| (name, data.held_out_loss(weights)));
        Ok(write!(stdout(), "{}", data.report(&losses))?)
    }
}

impl NetworkArguments {
    fn run(self) -> Result<()> {
        let start = self.start.as_deref().map(Weights::load).transpose()?;
        let donor = self.network_from.as_deref().map(Weights::load).transpose()?;
        if let (Some(path), Some(donor)) = (&self.network_from, &donor) {
            ensure!(donor.network().is_some(), "{} holds no network", path.display());
        }
        let DatasetArguments { files, result_share, out, force } = self.dataset;
        let inputs = files.iter().chain(&self.start).chain(&self.network_from);
        let out = force.output(&out, inputs)?;
        let training = Training::load(&files, fraction(result_share), |rule, size| {
            let start = start
                .as_ref()
                .map_or_else(|| Weights::embedded(rule, size), |start| start.carried_to(rule));
            donor.as_ref().map_or_else(|| start.clone(), |donor| start.with_network_of(donor))
        })?;
        Ok(write!(stdout(), "{}", training.run(self.schedule.schedule(), &out)?)?)
    }
}

impl OutlookArguments {
    fn run(self) -> Result<()> {
        let out = self.force.output(&self.out, self.files.iter().chain([&self.start]))?;
        let (settings, _) = self_play::file::read(&self.files[0])?;
        let start = weights_for(&[settings.rule], &self.start)?;
        ensure!(start.network().is_some(), "{} holds no network", self.start.display());
        let (fitted, report) = outlook::fit(&self.files, &start)?;
        out.write(&fitted.to_bytes())?;
        Ok(write!(stdout(), "{report}")?)
    }
}
