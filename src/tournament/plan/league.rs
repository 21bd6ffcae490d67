//! The checked settings of one league, or of a tournament that has no leagues.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::books::{self, Begun, Source};
use super::config::{BUILT_IN_BOOK, Config};
use super::engine_flags::{BUILT_IN, EngineConfig};
use super::entrants::{self, Entrants};
use super::levels;
use super::schedule::{Format, Rounds};
use super::terms::{Conditions, MAX_ENGINES, MAX_PAIRS, Terms};
use super::units::Time;
use crate::engine::Level;
use crate::game::Size;
use crate::io::text::printable;
use crate::tournament::stats::Sprt;

const MAX_CONCURRENCY: usize = 1024;
const MAX_NAME_CHARS: usize = 100;
const MAX_RATING: f64 = 10_000.0;
const DEFAULT_TOLERANCE: Time = Time(Duration::from_secs(1));
const DEFAULT_TURN: Time = Time(Duration::from_secs(1));
/// With a node limit alone, a clock is still needed to catch a hang.
const TURN_UNDER_NODE_LIMIT: Time = Time(Duration::from_secs(60));

#[derive(Clone)]
pub struct Player {
    pub name: String,
    pub was: Option<String>,
    /// The rating that it anchors the others with.
    pub rating: Option<f64>,
    pub conditions: Conditions,
    /// Where its relative paths start.
    pub base: PathBuf,
    /// It comes from a folder of entries, so its command is the name of a file in `base`.
    pub is_entry: bool,
}

pub struct League {
    pub name: Option<String>,
    pub title: Option<String>,
    pub terms: Terms,
    pub format: Format,
    pub players: Vec<Player>,
    pub rounds: Rounds,
    /// What the book is called, and its checksum.
    pub book: (String, u32),
    pub pairs: u64,
    /// `pairs` is only a ceiling, for a test that runs to its verdict.
    pub is_open_ended: bool,
    pub sprt: Option<Sprt>,
    pub concurrency: usize,
    pub reuse: bool,
    pub log: bool,
    /// What the user should be told before the games begin.
    pub notes: Vec<String>,
}

impl League {
    pub fn terms_of(config: &Config) -> Terms {
        Terms {
            rule: config.rule.unwrap_or_default(),
            size: config.size.unwrap_or(Size::DEFAULT),
            tolerance: config.tolerance.unwrap_or(DEFAULT_TOLERANCE),
            swap2: config.swap2 == Some(true),
            draw_after: config.draw_after.filter(|&stones| stones > 0),
            adjudicate: config.adjudicate,
        }
    }

    /// `begun` is what the league's folder says of the book that it began with.
    pub fn new(config: &Config, begun: &Begun) -> Result<League> {
        let mut notes = Vec::new();
        config.adjudicate.iter().try_for_each(|adjudication| adjudication.check())?;
        config.sprt.iter().try_for_each(Sprt::check)?;
        let terms = League::terms_of(config);
        let players = players(config, &mut notes)?;

        ensure!(
            !terms.swap2 || config.openings.is_none(),
            "with swap2 the engines make the openings: leave out one or the other"
        );
        let file = config.openings.as_deref().filter(|path| *path != Path::new(BUILT_IN_BOOK));
        let is_open_ended = config.sprt.is_some() && config.pairs.is_none() && file.is_none();
        let source = match file {
            Some(path) => Source::File(path),
            None if config.openings.is_some() => Source::BuiltIn,
            None if is_open_ended && !terms.swap2 && !begun.is_from_empty_board() => {
                Source::BuiltIn
            }
            None => Source::EmptyBoard,
        };
        let book = books::choose(source, &terms, begun, &mut notes)?;
        let longest = book.iter().map(|opening| opening.0.len()).max().unwrap_or(0);
        ensure!(
            terms.draw_after.is_none_or(|stones| stones > longest),
            "draw_after must be more than the {longest} stones of the longest opening"
        );
        // Without a clock, an opening that came again would only repeat its games.
        let games_vary = terms.swap2
            || book.len() > 1 && players.iter().any(|player| player.conditions.nodes.is_none());
        let usual_pairs = if is_open_ended && games_vary { MAX_PAIRS } else { book.len() as u64 };
        let pairs = config.pairs.unwrap_or(usual_pairs);
        ensure!(
            (1..=MAX_PAIRS).contains(&pairs),
            "pairs must be from 1 to {MAX_PAIRS}, not {pairs}"
        );
        let concurrency = config.concurrency.unwrap_or(1);
        ensure!(
            (1..=MAX_CONCURRENCY).contains(&concurrency),
            "concurrency must be from 1 to {MAX_CONCURRENCY}, not {concurrency}"
        );
        Ok(League {
            name: config.name.clone(),
            title: config.title.clone(),
            terms,
            format: config.format.unwrap_or_default(),
            players,
            book: (source.name(), books::checksum(&book)),
            rounds: Rounds::new(book),
            pairs,
            is_open_ended,
            sprt: config.sprt,
            concurrency,
            reuse: config.reuse == Some(true),
            log: config.log == Some(true),
            notes,
        })
    }

    /// The longest that one engine may think in a game whose opening has so many stones.
    pub fn longest_thought(&self, player: usize, opening: usize) -> Duration {
        let Terms { size, draw_after, tolerance, .. } = self.terms;
        let Conditions { turn, r#match, increment, .. } = self.players[player].conditions;
        let moves =
            (draw_after.unwrap_or(usize::MAX).min(size.area()) - opening).div_ceil(2) as u32;
        let by_turn = turn.map(|turn| (turn.0 + tolerance.0) * moves);
        let earned = increment.map_or(Duration::ZERO, |increment| increment.0 * moves);
        let by_match = r#match.map(|clock| clock.0 + earned + tolerance.0);
        by_turn.into_iter().chain(by_match).min().unwrap_or_default()
    }

    /// Returns an error unless there are as many engines as a tournament needs.
    pub fn check_field(&self) -> Result<()> {
        let count = self.players.len();
        ensure!(
            (2..=MAX_ENGINES).contains(&count),
            "a tournament needs from 2 to {MAX_ENGINES} engines, not {count}; --engine and --entrants name them"
        );
        ensure!(self.sprt.is_none() || count == 2, "sprt compares two engines, not {count}");
        Ok(())
    }
}

/// The engines that are listed, and then the entries that none of them stands for.
fn players(config: &Config, notes: &mut Vec<String>) -> Result<Vec<Player>> {
    let mut engines = config.engine.0.clone();
    let listed = engines.len();
    if let Some(folder) = &config.entrants {
        let Entrants { entries, others } = Entrants::in_folder(folder)?;
        if !others.is_empty() {
            notes.push(format!(
                "note: these in {} are no zip, Python script or program, and do not play: {}",
                folder.display(),
                others.join(", ")
            ));
        }
        let file_of =
            |engine: &EngineConfig| engine.base.join(engine.command.as_ref()?).canonicalize().ok();
        let listed_files = Vec::from_iter(engines.iter().filter_map(file_of));
        let is_listed =
            |path: &Path| path.canonicalize().is_ok_and(|path| listed_files.contains(&path));
        for (name, path) in entries.into_iter().filter(|(_, path)| !is_listed(path)) {
            // An odd name of a file must not stop the event, as one that was typed would.
            let name = Some(printable(&name).chars().take(MAX_NAME_CHARS).collect());
            let command = Some(entrants::file_name(&path));
            engines.push(EngineConfig {
                name,
                command,
                base: folder.clone(),
                ..Default::default()
            });
        }
    }

    let mut players = Vec::new();
    for (index, (engine, name)) in engines.iter().zip(names(&engines)?).enumerate() {
        let leagues = engine.leagues.as_ref().zip(config.name.as_ref());
        if leagues.is_some_and(|(leagues, league)| !leagues.contains(league)) {
            continue;
        }
        let conditions =
            conditions(engine, config).with_context(|| format!("the engine {name:?}"))?;
        ensure!(
            engine.rating.is_none_or(|rating| rating.abs() <= MAX_RATING),
            "the rating of {name:?} must be within {MAX_RATING} of 0"
        );
        players.push(Player {
            was: engine.was.clone().filter(|was| *was != name),
            name,
            rating: engine.rating,
            conditions,
            base: engine.base.clone(),
            is_entry: index >= listed,
        });
    }
    // A rating that the user gives may be of another scale than ours, and two scales cannot be mixed.
    if players.iter().all(|player| player.rating.is_none()) {
        players.iter_mut().for_each(|player| player.rating = levels::rating(&player.conditions));
    }
    Ok(players)
}

/// An engine without a name takes its program's, with a number if that is taken.
fn names(engines: &[EngineConfig]) -> Result<Vec<String>> {
    let mut names: Vec<String> = Vec::new();
    for engine in engines {
        let file = entrants::file_name(Path::new(engine.command.as_deref().unwrap_or(BUILT_IN)));
        // A script keeps its `.py` here, because that is the name that folders of 0.1.0 know it by.
        let stem = file.trim_end_matches(".exe").trim_end_matches(".zip");
        let mut numbered =
            (1..).map(|copy| if copy == 1 { stem.to_owned() } else { format!("{stem}-{copy}") });
        let name = engine.name.clone().or_else(|| numbered.find(|name| !names.contains(name)));
        let name = name.unwrap_or_default();
        ensure!(
            !name.trim().is_empty()
                && name.chars().count() <= MAX_NAME_CHARS
                && !name.contains(char::is_control),
            "an engine's name must be one line of 1 to {MAX_NAME_CHARS} characters, not {name:?}"
        );
        ensure!(
            !names.contains(&name),
            "two engines are called {name:?}; to give an entry settings of its own, name its file in `command`"
        );
        names.push(name);
    }
    Ok(names)
}

fn conditions(engine: &EngineConfig, config: &Config) -> Result<Conditions> {
    let r#match = engine.r#match.or(config.r#match).filter(|time| !time.0.is_zero());
    let nodes = engine.nodes.or(config.nodes).filter(|&nodes| nodes > 0);
    let increment = engine.increment.or(config.increment).filter(|time| !time.0.is_zero());
    ensure!(
        increment.is_none() || r#match.is_some(),
        "increment is added to the match clock: give match too"
    );
    let default_turn = if nodes.is_some() { TURN_UNDER_NODE_LIMIT } else { DEFAULT_TURN };
    let info = engine.info.iter().map(|(key, value)| Ok((key.clone(), info_value(key, value)?)));
    let conditions = Conditions {
        command: engine.command.clone(),
        args: engine.args.clone(),
        info: info.collect::<Result<_>>()?,
        turn: engine.turn.or(config.turn).or(r#match.is_none().then_some(default_turn)),
        r#match,
        increment,
        memory: engine.memory.or(config.memory).filter(|bytes| bytes.0 > 0),
        nodes,
        cores: engine.cores.or(config.cores).filter(|&cores| cores > 0),
    };
    // A brain must not answer `INFO`, so ours could not say that it ignores a bad level.
    if let (None, Some(level)) = (&engine.command, conditions.info.get("level")) {
        level.parse::<Level>()?;
    }
    Ok(conditions)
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
