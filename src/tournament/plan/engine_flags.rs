//! One engine's settings: an `[[engine]]` table, or `--engine` and the `--with` that follows it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};
use serde::Deserialize;

use super::units::{Bytes, Time};

pub const BUILT_IN: &str = "fivefold";
const WITH_KEYS: &str =
    "name, was, rating, turn, match, increment, memory, nodes, cores, arg or info.KEY";

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct EngineConfig {
    pub name: Option<String>,
    /// The name that it had in an earlier run.
    pub was: Option<String>,
    pub rating: Option<f64>,
    /// The leagues that it plays in, if not in all.
    pub leagues: Option<Vec<String>>,
    pub command: Option<String>,
    pub args: Vec<String>,
    pub info: BTreeMap<String, toml::Value>,
    pub turn: Option<Time>,
    pub r#match: Option<Time>,
    pub increment: Option<Time>,
    pub memory: Option<Bytes>,
    pub nodes: Option<u64>,
    pub cores: Option<usize>,
    /// Where its relative paths start.
    #[serde(skip)]
    pub base: PathBuf,
}

/// The flags are parsed by hand, because a derived parser would lose their order.
#[derive(Clone, Default, Deserialize)]
#[serde(transparent)]
pub struct Engines(pub Vec<EngineConfig>);

impl Args for Engines {
    fn augment_args(command: Command) -> Command {
        let flag = |name: &'static str| Arg::new(name).long(name).action(ArgAction::Append);
        let engine = "A brain's program, Python script or zip, or `fivefold` for the built-in one";
        let with = format!(
            "Settings of the --engine before it: {WITH_KEYS}, as in name=x,turn=400ms,info.level=3"
        );
        command
            .arg(flag("engine").value_name("PROGRAM").help(engine))
            .arg(flag("with").value_name("KEY=VALUE,...").help(with))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Engines::augment_args(command)
    }
}

impl FromArgMatches for Engines {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Engines, clap::Error> {
        let placed = |name| {
            let values = matches.get_many::<String>(name).into_iter().flatten();
            matches.indices_of(name).into_iter().flatten().zip(values)
        };
        let engine = |(place, program): (usize, &String)| {
            let command = (program != BUILT_IN).then(|| program.clone());
            (place, EngineConfig { command, ..EngineConfig::default() })
        };
        let mut engines = Vec::from_iter(placed("engine").map(engine));
        for (place, settings) in placed("with") {
            let owner = engines.iter_mut().rfind(|(engine, _)| *engine < place);
            let set = owner.context("it must follow an --engine").and_then(|(_, engine)| {
                settings.split_terminator(',').try_for_each(|setting| engine.set(setting.trim()))
            });
            set.map_err(|error| {
                clap::Error::raw(ErrorKind::InvalidValue, format!("--with {settings:?}: {error:#}"))
            })?;
        }
        Ok(Engines(engines.into_iter().map(|(_, engine)| engine).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Engines::from_arg_matches(matches).map(|engines| *self = engines)
    }
}

impl EngineConfig {
    fn set(&mut self, setting: &str) -> Result<()> {
        let (key, value) = setting
            .split_once('=')
            .with_context(|| format!("expected KEY=VALUE, found {setting:?}"))?;
        match key {
            "name" => self.name = Some(value.to_owned()),
            "was" => self.was = Some(value.to_owned()),
            "rating" => self.rating = Some(value.parse().context("rating")?),
            "cores" => self.cores = Some(value.parse().context("cores")?),
            "turn" => self.turn = Some(value.parse()?),
            "match" => self.r#match = Some(value.parse()?),
            "increment" => self.increment = Some(value.parse()?),
            "memory" => self.memory = Some(value.parse()?),
            "nodes" => self.nodes = Some(value.parse().context("nodes")?),
            "arg" => self.args.push(value.to_owned()),
            _ => match key.strip_prefix("info.") {
                Some(key) => drop(self.info.insert(key.to_owned(), value.into())),
                None => bail!("unknown key {key:?}: use {WITH_KEYS}"),
            },
        }
        Ok(())
    }
}
