//! A checked configuration: the engines, and a number for every game.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::books;
use super::build::Build;
use super::config::{BUILT_IN, BUILT_IN_BOOK, Config, EngineConfig};
use super::entry::{Conditions, Entry, MAX_ENGINES, MAX_PAIRS, Terms, ensure_same};
use super::history::History;
use super::schedule::Schedule;
use super::stats::Sprt;
use super::units::Time;
use super::wire::Launch;
use crate::game::{Moves, Size};
use crate::job::progress::note;
use crate::record::openings;

const MAX_CONCURRENCY: usize = 1024;
const MAX_NAME_CHARS: usize = 100;
const DEFAULT_TOLERANCE: Time = Time(Duration::from_secs(1));
const DEFAULT_TURN: Time = Time(Duration::from_secs(1));
/// With a node limit alone, a clock is still needed to catch a hang.
const TURN_UNDER_NODE_LIMIT: Time = Time(Duration::from_secs(60));

pub struct Player {
    pub conditions: Conditions,
    pub launch: Launch,
    pub build: Build,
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
    /// `pairs` is only a ceiling, for a test that runs to its verdict.
    pub is_open_ended: bool,
    schedule: Schedule,
}

impl Plan {
    pub fn new(config: Config, history: &History) -> Result<Plan> {
        let (engines, count) = (&config.engine.0, config.engine.0.len());
        ensure!(
            (2..=MAX_ENGINES).contains(&count),
            "a tournament needs from 2 to {MAX_ENGINES} engines, not {count}"
        );
        config.adjudicate.iter().try_for_each(|adjudication| adjudication.check())?;
        let mut terms = Terms {
            rule: config.rule.unwrap_or_default(),
            size: config.size.unwrap_or(Size::DEFAULT),
            format: config.format.unwrap_or_default(),
            engines: names(engines)?,
            tolerance: config.tolerance.unwrap_or(DEFAULT_TOLERANCE),
            swap2: config.swap2,
            draw_after: config.draw_after.filter(|&stones| stones > 0),
            adjudicate: config.adjudicate,
            stages: Vec::new(),
        };
        let players = engines.iter().zip(&terms.engines).map(|(engine, name)| {
            Player::new(engine, &config).with_context(|| format!("the engine {name:?}"))
        });
        let players: Vec<Player> = players.collect::<Result<_>>()?;

        ensure!(
            !config.swap2 || config.openings.is_none(),
            "with swap2 the engines make the openings: leave out one or the other"
        );
        let is_built_in = config.openings.as_deref() == Some(Path::new(BUILT_IN_BOOK));
        let is_open_ended = config.sprt.is_some()
            && config.pairs.is_none()
            && (is_built_in || config.openings.is_none());
        let openings = match &config.openings {
            Some(path) if !is_built_in => {
                let (openings, warning) = openings::read(path, terms.rule, terms.size)?;
                warning.iter().for_each(|warning| note(&format!("note: {warning}")));
                openings.into_iter().map(Moves).collect()
            }
            None if !is_open_ended || config.swap2 || history.has_empty_openings => {
                vec![Moves(Vec::new())]
            }
            _ => books::built_in(terms.rule, terms.size)?,
        };
        let openings = history
            .book
            .and_then(|begun_with| {
                books::first_edition(&openings, terms.rule, terms.size, begun_with)
            })
            .unwrap_or(openings);
        let longest = openings.iter().map(|opening| opening.0.len()).max().unwrap_or(0);
        ensure!(
            terms.draw_after.is_none_or(|stones| stones > longest),
            "draw_after must be more than the {longest} stones of the longest opening"
        );
        // Without a clock, an opening that came again would only repeat its games.
        let varies = config.swap2
            || openings.len() > 1 && players.iter().any(|player| player.conditions.nodes.is_none());
        let pairs = config.pairs.unwrap_or(if is_open_ended && varies {
            MAX_PAIRS
        } else {
            openings.len() as u64
        });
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

        terms.stages = history.stages(&terms.engines, pairs);
        // With fewer engines than the journal has, `recognise` will say so.
        terms.stages.retain(|stage| stage.engines < count);
        let pairs = terms.stages.last().map_or(pairs, |stage| stage.pairs.max(pairs));
        Ok(Plan {
            schedule: Schedule::new(&terms),
            is_open_ended,
            book: books::checksum(&openings),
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
        2 * self.pairs * self.schedule.pairings()
    }

    /// Black and White, and the opening.
    pub fn fixture(&self, game: u64) -> ([usize; 2], &Moves) {
        let (players, round) = self.schedule.fixture(game);
        (players, &self.openings[(round % self.openings.len() as u64) as usize])
    }

    /// An error unless this plan would have set the game up in the same way.
    pub fn recognise(&self, entry: &Entry) -> Result<()> {
        self.terms.recognise(&entry.tournament)?;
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
        let increment = engine.increment.or(config.increment).filter(|time| !time.0.is_zero());
        ensure!(
            increment.is_none() || r#match.is_some(),
            "increment is added to the match clock: give match too"
        );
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
            increment,
            memory: engine.memory.or(config.memory).filter(|bytes| bytes.0 > 0),
            nodes,
        };

        // A brain must not answer `INFO`, so ours could not say that it ignores a bad level.
        if let (None, Some(level)) = (&engine.command, conditions.info.get("level")) {
            level.parse::<crate::Level>()?;
        }
        let launch = Launch::find(engine.command.as_deref(), &engine.args, &config.base)?;
        let build = Build::of(&launch, engine.args.iter().chain(conditions.info.values()));
        Ok(Player { conditions, launch, build })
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
