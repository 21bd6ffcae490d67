//! A checked configuration: the engines, and a number for every game.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::config::{BUILT_IN, Config, EngineConfig, Format};
use super::entry::{Conditions, Entry, MAX_ENGINES, Terms, ensure_same};
use super::stats::Sprt;
use super::units::Time;
use crate::game::{Moves, Size};
use crate::record::openings;
use crate::terminal::progress::note;

const MAX_PAIRS: u64 = 1_000_000;
const MAX_CONCURRENCY: usize = 1024;
const MAX_NAME_CHARS: usize = 100;
const DEFAULT_TOLERANCE: Time = Time(Duration::from_secs(1));
const DEFAULT_TURN: Time = Time(Duration::from_secs(1));
/// With a node limit alone, a clock is still needed to catch a hang.
const TURN_UNDER_NODE_LIMIT: Time = Time(Duration::from_secs(60));

pub struct Player {
    pub conditions: Conditions,
    pub program: PathBuf,
    pub args: Vec<String>,
    pub directory: PathBuf,
}

pub struct Plan {
    pub terms: Terms,
    pub players: Vec<Player>,
    /// Never empty: without a book it holds the empty board.
    pub openings: Vec<Moves>,
    pub book: u32,
    pub pairs: u64,
    pub sprt: Option<Sprt>,
    pub concurrency: usize,
    pub reuse: bool,
    pub log: bool,
    pairings: Vec<[usize; 2]>,
}

impl Plan {
    pub fn new(config: Config) -> Result<Plan> {
        let count = config.engine.len();
        ensure!(
            (2..=MAX_ENGINES).contains(&count),
            "a tournament needs from 2 to {MAX_ENGINES} engines, not {count}"
        );
        let terms = Terms {
            rule: config.rule.unwrap_or_default(),
            size: config.size.unwrap_or(Size::DEFAULT),
            format: config.format.unwrap_or_default(),
            engines: names(&config.engine)?,
            tolerance: config.tolerance.unwrap_or(DEFAULT_TOLERANCE),
            swap2: config.swap2,
            draw_after: config.draw_after.filter(|&stones| stones > 0),
        };
        let players = config.engine.iter().zip(&terms.engines).map(|(engine, name)| {
            Player::new(engine, &config).with_context(|| format!("the engine {name:?}"))
        });
        let players = players.collect::<Result<_>>()?;

        ensure!(
            !config.swap2 || config.openings.is_none(),
            "with swap2 the engines make the openings: leave out one or the other"
        );
        let read = |path| openings::read(path, terms.rule, terms.size);
        let (openings, warning) =
            config.openings.as_deref().map_or(Ok((vec![Vec::new()], None)), read)?;
        warning.iter().for_each(|warning| note(&format!("note: {warning}")));
        let openings: Vec<Moves> = openings.into_iter().map(Moves).collect();
        let longest = openings.iter().map(|opening| opening.0.len()).max().unwrap_or(0);
        ensure!(
            terms.draw_after.is_none_or(|stones| stones > longest),
            "draw_after must be more than the {longest} stones of the longest opening"
        );
        let pairs = config.pairs.unwrap_or(openings.len() as u64);
        ensure!(
            (1..=MAX_PAIRS).contains(&pairs),
            "pairs must be from 1 to {MAX_PAIRS}, not {pairs}"
        );
        let concurrency = config.concurrency.unwrap_or(1);
        ensure!(
            (1..=MAX_CONCURRENCY).contains(&concurrency),
            "concurrency must be from 1 to {MAX_CONCURRENCY}, not {concurrency}"
        );
        if let Some(sprt) = config.sprt {
            ensure!(count == 2, "sprt compares two engines, not {count}");
            sprt.check()?;
        }

        let firsts = if terms.format == Format::Gauntlet { 1 } else { count };
        Ok(Plan {
            pairings: (0..firsts)
                .flat_map(|first| (first + 1..count).map(move |second| [first, second]))
                .collect(),
            book: crc32fast::hash(&serde_json::to_vec(&openings)?),
            terms,
            players,
            openings,
            pairs,
            sprt: config.sprt,
            concurrency,
            reuse: config.reuse,
            log: config.log,
        })
    }

    pub fn games(&self) -> u64 {
        2 * self.pairs * self.pairings.len() as u64
    }

    /// Black and White, and the opening. All pairings play one opening before any plays the next,
    /// so that raising `pairs` only adds games.
    pub fn fixture(&self, game: u64) -> ([usize; 2], &Moves) {
        let (pair, pairings) = (pair_of(game), self.pairings.len() as u64);
        let round = pair / pairings;
        // The order turns each round, so that no shard gets the same pairing every time.
        let mut players = self.pairings[((pair + round) % pairings) as usize];
        players.rotate_left(usize::from(game.is_multiple_of(2)));
        (players, &self.openings[(round % self.openings.len() as u64) as usize])
    }

    /// An error unless this plan would have set the game up in the same way.
    pub fn recognise(&self, entry: &Entry) -> Result<()> {
        ensure_same(&entry.tournament, &self.terms)?;
        for (player, played) in entry.players()?.into_iter().zip(&entry.conditions) {
            ensure_same(played, &self.players[player].conditions)
                .with_context(|| format!("for {:?}", self.terms.engines[player]))?;
        }
        let opening = self.fixture(entry.game).1;
        ensure!(
            self.terms.swap2 || entry.opening == *opening,
            "the openings differ: game {} began \"{}\", not \"{opening}\"",
            entry.game,
            entry.opening
        );
        Ok(())
    }
}

/// Counted from 0 over all pairings.
pub fn pair_of(game: u64) -> u64 {
    (game - 1) / 2
}

/// An engine without a name takes its program's, with a number if that is taken.
fn names(engines: &[EngineConfig]) -> Result<Vec<String>> {
    let mut names: Vec<String> = Vec::new();
    for engine in engines {
        let program = Path::new(engine.command.as_deref().unwrap_or(BUILT_IN));
        let file = program.file_name().unwrap_or_default().to_string_lossy();
        let stem = file.trim_end_matches(".exe");
        let mut numbered =
            (1..).map(|copy| if copy == 1 { stem.to_owned() } else { format!("{stem}-{copy}") });
        let name = engine
            .name
            .clone()
            .or_else(|| numbered.find(|name| !names.contains(name)))
            .unwrap_or_default();
        ensure!(
            !name.trim().is_empty()
                && name.chars().count() <= MAX_NAME_CHARS
                && !name.contains(char::is_control),
            "an engine's name must be one line of 1 to {MAX_NAME_CHARS} characters, not {name:?}"
        );
        ensure!(!names.contains(&name), "two engines are called {name:?}");
        names.push(name);
    }
    Ok(names)
}

impl Player {
    fn new(engine: &EngineConfig, config: &Config) -> Result<Player> {
        let r#match = engine.r#match.or(config.r#match).filter(|time| !time.0.is_zero());
        let nodes = engine.nodes.or(config.nodes).filter(|&nodes| nodes > 0);
        let default_turn = if nodes.is_some() { TURN_UNDER_NODE_LIMIT } else { DEFAULT_TURN };
        let conditions = Conditions {
            command: engine.command.clone(),
            args: engine.args.clone(),
            info: engine
                .info
                .iter()
                .map(|(key, value)| Ok((key.clone(), info_value(key, value)?)))
                .collect::<Result<_>>()?,
            turn: engine.turn.or(config.turn).or(r#match.is_none().then_some(default_turn)),
            r#match,
            memory: engine.memory.or(config.memory).filter(|bytes| bytes.0 > 0),
            nodes,
        };

        let base = std::path::absolute(Path::new(".").join(&config.base))?;
        let Some(command) = &engine.command else {
            let args =
                ["brain".to_owned()].into_iter().chain(engine.args.iter().cloned()).collect();
            return Ok(Player {
                conditions,
                program: std::env::current_exe()?,
                args,
                directory: base,
            });
        };
        let beside = which::which(base.join(command)).ok();
        // Brains look for their data where they start, but arguments are relative to the file.
        let home = beside.as_deref().and_then(Path::parent).filter(|_| engine.args.is_empty());
        let directory = home.unwrap_or(&base).to_owned();
        let program =
            beside.or_else(|| which::which_in(command, std::env::var_os("PATH"), &base).ok());
        let program = program.with_context(|| {
            format!(
                "cannot start {command:?}: it is missing or not executable, both in {} and on the PATH",
                base.display()
            )
        })?;
        Ok(Player { conditions, program, args: engine.args.clone(), directory })
    }
}

fn info_value(key: &str, value: &toml::Value) -> Result<String> {
    let text = match value {
        toml::Value::String(text) => text.clone(),
        toml::Value::Integer(number) => number.to_string(),
        toml::Value::Float(number) => number.to_string(),
        toml::Value::Boolean(flag) => u8::from(*flag).to_string(),
        _ => bail!("info {key:?} must be a number, a string or a boolean"),
    };
    ensure!(
        !key.is_empty()
            && !key.contains(char::is_whitespace)
            && !format!("{key}{text}").contains(char::is_control),
        "info {key:?} must be one word, with a value on one line"
    );
    Ok(text)
}
