//! The options that several `fivefold train` commands share.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::engine::Overrides;
use crate::eval::Weights;
use crate::game::{Rule, Size};
use crate::train::game_pair::Allowance;
use crate::train::network::Schedule;

/// The percentage of each label that is the game's result.
pub const RESULT_PERCENT: u8 = 15;

pub fn fraction(percent: u8) -> f32 {
    f32::from(percent) / 100.0
}

#[derive(clap::Args)]
pub struct ScheduleArguments {
    /// Passes over the games
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = clap::value_parser!(u32).range(1..=1000))]
    epochs: u32,
    /// The learning rate at the start, in thousandths
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = clap::value_parser!(u8).range(1..=100))]
    rate: u8,
}

impl ScheduleArguments {
    pub fn schedule(&self) -> Schedule {
        Schedule { epochs: self.epochs, rate: f32::from(self.rate) / 1000.0 }
    }
}

#[derive(clap::Args)]
pub struct AllowanceArguments {
    /// Nodes a move
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// Nodes for each side's whole game, which it spends as it would a match clock
    #[arg(long, value_name = "N", conflicts_with = "nodes", value_parser = clap::value_parser!(u64).range(1..=1_000_000_000))]
    game_nodes: Option<u64>,
}

impl AllowanceArguments {
    pub fn allowance(&self) -> Allowance {
        self.game_nodes.map_or(Allowance::Move(self.nodes), Allowance::Game)
    }
}

/// Refuses weights that none of `rules` would play with.
pub fn weights_for(rules: &[Rule], path: &Path) -> Result<Weights> {
    let weights = Weights::load(path)?;
    ensure!(
        rules.contains(&weights.rule()),
        "{} holds weights for {}, not {}",
        path.display(),
        weights.rule(),
        Vec::from_iter(rules.iter().map(Rule::to_string)).join(" or ")
    );
    Ok(weights)
}

pub fn given_or_embedded(path: Option<&Path>, rule: Rule, size: Size) -> Result<Weights> {
    path.map_or_else(|| Ok(Weights::embedded(rule, size)), |path| weights_for(&[rule], path))
}

/// Each `NAME=VALUE` of `--set`.
pub fn overrides_from<'a>(settings: impl Iterator<Item = &'a str>) -> Result<Overrides> {
    let mut overrides = Overrides::default();
    for setting in settings {
        let parts = setting
            .split_once('=')
            .and_then(|(name, value)| Some((name.trim(), value.trim().parse().ok()?)));
        let (name, value) =
            parts.with_context(|| format!("--set: expected NAME=NUMBER, found {setting:?}"))?;
        overrides.set(name, value)?;
    }
    Ok(overrides)
}
