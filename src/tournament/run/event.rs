//! One run of a tournament, from its settings to its published results.

use std::collections::HashSet;
use std::path::Path;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, bail, ensure};

use super::games::Workload;
use super::league::{Entered, Options, Planned, Ready};
use crate::io::text::counted;
use crate::job::interrupt;
use crate::job::progress::note;
use crate::tournament::journal::folder::{JOURNAL, Lock};
use crate::tournament::journal::roster::EventIndex;
use crate::tournament::plan::config::Config;
use crate::tournament::plan::event::Event;
use crate::tournament::plan::league::League;
use crate::tournament::play::entrant::{Entrant, Programs};
use crate::tournament::play::wine::Host;
use crate::tournament::play::{os, roll_call};
use crate::tournament::report::merge::standings_of;
use crate::tournament::report::overview::{Overview, Published};
use crate::tournament::report::publish::publish;
use crate::tournament::report::standings::Standings;
use crate::tournament::report::summary::Summary;

/// Most of a roll call is spent waiting, so at least this many engines are called at a time.
const CALLED_AT_A_TIME: usize = 2;

/// Plays or resumes the event in `out`. If the run is interrupted, what has been played is still published.
pub fn run(event: &Event, out: &Path, options: &Options) -> Result<Published> {
    let began = SystemTime::now();
    let names = Vec::from_iter(event.leagues.iter().filter_map(|league| league.name.clone()));
    let index = (!names.is_empty()).then(|| EventIndex::new(event.title.clone(), names.clone()));
    let planned = plan(event, &names, out, options)?;
    let resting = resting_leagues(&names, out, options)?;

    let _lock = index.as_ref().map(|_| Lock::for_event(out)).transpose()?;
    let locks = planned.iter().map(Planned::lock).collect::<Result<Vec<_>>>()?;
    interrupt::watch();
    let boards = event.leagues.iter().map(League::terms_of).map(|terms| (terms.rule, terms.size));
    let mut programs = Programs::new(out, boards.collect());
    let entered = planned
        .into_iter()
        .zip(locks)
        .map(|(league, lock)| league.enter(lock, &mut programs, options.pool));
    let mut entered = entered.collect::<Result<Vec<_>>>()?;

    let entrants = entered.iter().flat_map(|league| &league.entrants);
    let _host = Host::start(entrants.filter_map(|entrant| Some(&entrant.program.as_ref()?.launch)));
    call_the_roll(&entered)?;
    ensure!(!interrupt::has_come(), "interrupted before the first game");
    entered.iter_mut().try_for_each(|league| league.admit(options, began))?;
    index.iter().try_for_each(|index| index.save(out))?;
    let mut leagues = entered.into_iter().map(Entered::commit).collect::<Result<Vec<_>>>()?;

    let workloads = Vec::from_iter(leagues.iter_mut().map(|league| league.workload(options.shard)));
    announce(&leagues, &workloads);
    // An event can be published at any time, so each league has its page before the first game.
    for league in leagues.iter().filter(|_| index.is_some()) {
        publish(&league.venue.folder, &league.standings)?;
    }
    overview(&index, &leagues, &resting).write_event(out)?;
    for (number, workload) in workloads.into_iter().enumerate() {
        let league = &mut leagues[number];
        let plays = workload.left > 0 && !interrupt::has_come();
        if plays {
            league.league.name.iter().for_each(|name| note(&format!("playing {name}")));
            league.play(options.shard, workload)?;
            save_absences(league)?;
        }
        if plays || index.is_none() {
            publish(&league.venue.folder, &league.standings)?;
            overview(&index, &leagues, &resting).write_event(out)?;
        }
    }
    if !interrupt::has_come() {
        leagues.iter_mut().try_for_each(end_replays)?;
    }
    Ok(overview(&index, &leagues, &resting).published(Some(out)))
}

fn is_chosen(name: Option<&String>, options: &Options) -> bool {
    options.leagues.is_empty() || name.is_some_and(|name| options.leagues.contains(name))
}

fn plan(event: &Event, names: &[String], out: &Path, options: &Options) -> Result<Vec<Planned>> {
    if let Some(unknown) = options.leagues.iter().find(|name| !names.contains(name)) {
        bail!("there is no league {unknown:?}; the file has {names:?}");
    }
    let plan = |config: &Config| match &config.name {
        None => Planned::new(config, out.to_owned(), None),
        Some(name) => Planned::new(config, out.join(name), event.title.clone())
            .with_context(|| format!("the league {name:?}")),
    };
    let chosen = event.leagues.iter().filter(|config| is_chosen(config.name.as_ref(), options));
    let planned = chosen.map(plan).collect::<Result<Vec<_>>>()?;
    let players = || planned.iter().flat_map(|planned| &planned.league.players);
    if let Some(unknown) =
        options.replay.iter().find(|&name| players().all(|player| player.name != *name))
    {
        let names = Vec::from_iter(planned[0].league.players.iter().map(|player| &player.name));
        bail!("--replay: there is no engine {unknown:?} among {names:?}");
    }
    let mut told = HashSet::new();
    for line in planned.iter().flat_map(|planned| warnings(&planned.league)) {
        if told.insert(line.clone()) {
            note(&line);
        }
    }
    Ok(planned)
}

/// The leagues that this run leaves alone still belong on the event's page.
fn resting_leagues(names: &[String], out: &Path, options: &Options) -> Result<Vec<Standings>> {
    let folders =
        names.iter().filter(|name| !is_chosen(Some(name), options)).map(|name| out.join(name));
    folders
        .filter(|folder| folder.join(JOURNAL).exists())
        .map(|folder| standings_of(&folder))
        .collect()
}

fn overview<'a>(
    index: &'a Option<EventIndex>,
    leagues: &'a [Ready],
    resting: &'a [Standings],
) -> Overview<'a> {
    let mut all = Vec::from_iter(leagues.iter().map(|league| &league.standings).chain(resting));
    let names = || index.iter().flat_map(|index| &index.leagues);
    all.sort_by_key(|standings| {
        names().position(|name| Some(name) == standings.roster.league.as_ref())
    });
    Overview::new(index.as_ref(), all)
}

fn warnings(league: &League) -> Vec<String> {
    let mut warnings = league.notes.clone();
    let (pairs, openings) = (league.pairs, league.rounds.book.len());
    if pairs > openings as u64 && !league.terms.swap2 && !league.is_open_ended {
        warnings.push(format!(
            "warning: {pairs} pairs share {openings} opening(s); repeated games make the intervals too narrow. `--openings built-in` or `fivefold book` gives more."
        ));
    }
    let conditions = || league.players.iter().map(|player| &player.conditions);
    if !os::MEASURES && conditions().any(|conditions| conditions.memory.is_some()) {
        warnings.push("warning: engines are told the memory limit, but it is only enforced on Linux and Windows".to_owned());
    }
    if let Some(cores) = conditions().filter_map(|conditions| conditions.cores).max() {
        let (needed, allowed) =
            (cores.saturating_mul(league.concurrency), os::allowed_processors().len());
        if !os::MEASURES {
            warnings.push("warning: engines are suspended between turns, but only Linux and Windows hold them to `cores`".to_owned());
        } else if needed > allowed {
            warnings.push(format!("warning: cores and concurrency ask for {needed} processors, and there are {allowed}, so games share them"));
        }
    }
    warnings
}

fn call_the_roll(leagues: &[Entered]) -> Result<()> {
    let called = leagues
        .iter()
        .flat_map(|league| league.entrants.iter().map(|entrant| (entrant, &league.venue)));
    let concurrency = leagues.iter().map(|league| league.league.concurrency);
    roll_call::call_all(called.collect(), concurrency.fold(CALLED_AT_A_TIME, usize::max))
}

fn announce(leagues: &[Ready], workloads: &[Workload]) {
    let mut told = HashSet::new();
    for (ready, workload) in leagues.iter().zip(workloads) {
        let prefix =
            ready.league.name.as_ref().map_or_else(String::new, |name| format!("{name}: "));
        let (present, all) = (
            ready.entrants.iter().filter(|entrant| entrant.is_present()).count(),
            ready.entrants.len(),
        );
        note(&format!("{prefix}roll call: {present} of {all} engines are present"));
        for absence in Summary::new(&ready.standings).absences() {
            if told.insert(absence.clone()) {
                note(&format!("  {absence}"));
            }
        }
        if ready.history.games > 0 {
            let (folder, games) =
                (ready.history.folder.display(), counted(ready.history.games as usize, "game"));
            note(&format!("resuming {folder}, which holds {games} already"));
        }
        match workload.left > 0 && workload.longest.is_zero() {
            true => note(&format!("{prefix}the games go on until the test is decided")),
            false => note(&format!("{prefix}{}", in_words(workload))),
        }
    }
    if workloads.len() > 1
        && workloads.iter().all(|workload| workload.left == 0 || !workload.longest.is_zero())
    {
        let left = workloads.iter().map(|workload| workload.left).sum();
        let longest = workloads
            .iter()
            .map(|workload| workload.longest)
            .fold(Duration::ZERO, Duration::saturating_add);
        note(&format!("in all, {}", in_words(&Workload { done: 0, left, longest })));
    }
}

fn in_words(&Workload { left, longest, .. }: &Workload) -> String {
    let minutes = longest.as_secs().div_ceil(60);
    let time = match minutes {
        _ if left == 0 => return "no games are left to play".to_owned(),
        ..=1 => format!("{} seconds", longest.as_secs_f64().ceil()),
        2..=119 => format!("{minutes} minutes"),
        120..=4319 => format!("{:.1} hours", minutes.div_ceil(6) as f64 / 10.0),
        _ => format!("{} days", minutes.div_ceil(24 * 60)),
    };
    format!("{} to play, which will take at most {time}", counted(left as usize, "game"))
}

/// An engine may have turned out to be absent only in its first game.
fn save_absences(Ready { standings, entrants, venue, .. }: &mut Ready) -> Result<()> {
    let absences = Vec::from_iter(entrants.iter().map(|entrant| entrant.absence.get()));
    let field = &mut standings.roster.field;
    if field.iter().map(|member| member.absence.as_ref()).eq(absences.iter().copied()) {
        return Ok(());
    }
    field.iter_mut().zip(absences).for_each(|(member, absence)| member.absence = absence.cloned());
    standings.roster.save(&venue.folder)
}

/// From now on, `--replay` sets the games of these engines aside anew.
fn end_replays(Ready { standings, entrants, venue, .. }: &mut Ready) -> Result<()> {
    let members = standings.roster.field.iter_mut().zip(entrants.iter().map(Entrant::is_present));
    let ended = members
        .filter(|(_, is_present)| *is_present)
        .map(|(member, _)| std::mem::take(&mut member.is_replaying));
    if ended.filter(|&was_replaying| was_replaying).count() > 0 {
        standings.roster.save(&venue.folder)
    } else {
        Ok(())
    }
}
