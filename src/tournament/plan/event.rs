//! A tournament file and the flags over it, as one or more leagues.

use std::path::Path;

use anyhow::{Result, bail, ensure};

use super::config::Config;

const MAX_LEAGUES: usize = 100;
const MAX_NAME_CHARS: usize = 60;
/// A league's folder lies beside these files of the event.
const RESERVED_NAMES: [&str; 4] = ["report.html", "standings.csv", "event.json", "games.jsonl"];

pub struct Event {
    pub title: Option<String>,
    /// A file without `[[league]]` gives one league, which has no name.
    pub leagues: Vec<Config>,
}

impl Event {
    pub fn new(flags: Config, file: Option<&Path>) -> Result<Event> {
        let mut file = file.map_or_else(|| Ok(Config::default()), Config::read)?;
        ensure!(
            file.name.is_none(),
            "only a league or an engine has a `name`; the heading of the results is `title`"
        );
        let title = flags.title.clone().or(file.title.take());
        let leagues = std::mem::take(&mut file.league);
        ensure!(leagues.len() <= MAX_LEAGUES, "an event may have {MAX_LEAGUES} leagues");
        let names = checked_names(&leagues)?;
        let engines = leagues.iter().chain([&file]).flat_map(|config| &config.engine.0);
        if let Some(unknown) = engines
            .flat_map(|engine| engine.leagues.iter().flatten())
            .find(|league| !names.contains(league))
        {
            bail!("an engine's `leagues` has {unknown:?}, but the file's leagues are {names:?}");
        }
        if leagues.is_empty() {
            return Ok(Event {
                leagues: vec![Config { title: title.clone(), ..flags }.over(file)],
                title,
            });
        }
        let flags = Config { title: None, ..flags };
        let complete = |league: Config| flags.clone().over(league.over(file.clone()));
        Ok(Event { title, leagues: leagues.into_iter().map(complete).collect() })
    }
}

/// Whether a league of this name has a folder of its own inside the event's, on every system.
pub fn is_league_name(name: &str) -> bool {
    (1..=MAX_NAME_CHARS).contains(&name.chars().count())
        && !name.starts_with(['.', ' '])
        && !name.ends_with(['.', ' '])
        && !name.contains(|letter: char| letter.is_control() || r#"/\:*?"<>|"#.contains(letter))
        && !RESERVED_NAMES.contains(&name.to_lowercase().as_str())
}

fn checked_names(leagues: &[Config]) -> Result<Vec<String>> {
    let mut names: Vec<String> = Vec::new();
    for (number, league) in (1..).zip(leagues) {
        let Some(name) = &league.name else { bail!("league {number} needs a name") };
        ensure!(
            is_league_name(name),
            "the league {name:?} needs a name that a folder can have, of at most {MAX_NAME_CHARS} characters; its `title` may be any text"
        );
        ensure!(league.league.is_empty(), "the league {name:?} cannot hold other leagues");
        ensure!(
            names.iter().all(|other| other.to_lowercase() != name.to_lowercase()),
            "two leagues are called {name:?}"
        );
        names.push(name.clone());
    }
    Ok(names)
}
