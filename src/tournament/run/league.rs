//! Brings one league's folder into line with its settings. Nothing in it changes until all is checked.

use std::path::PathBuf;
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};

use crate::io::text::counted;
use crate::job::progress::note;
use crate::job::shard::Shard;
use crate::tournament::journal::file;
use crate::tournament::journal::folder::{Lock, SET_ASIDE};
use crate::tournament::journal::history::{History, save_book};
use crate::tournament::journal::played::Played;
use crate::tournament::journal::revision::Revision;
use crate::tournament::journal::roster::Roster;
use crate::tournament::plan::config::Config;
use crate::tournament::plan::league::League;
use crate::tournament::plan::terms::{Conditions, ensure_same};
use crate::tournament::play::entrant::{Entrant, Programs};
use crate::tournament::play::venue::Venue;
use crate::tournament::report::standings::Standings;

/// What the user asks of one run, beyond the tournament's settings.
pub struct Options {
    pub shard: Shard,
    /// The engines whose games are set aside and played again.
    pub replay: Vec<String>,
    /// Whether a changed build may go on.
    pub pool: bool,
    /// The leagues to play. If none is named, all are played.
    pub leagues: Vec<String>,
}

/// A league whose settings fit its folder.
pub struct Planned {
    pub league: League,
    history: History,
    roster: Roster,
    revision: Revision,
}

/// A league whose folder is locked, and whose engines have been found.
pub struct Entered {
    pub league: League,
    pub venue: Venue,
    pub entrants: Vec<Entrant>,
    history: History,
    roster: Roster,
    revision: Revision,
    lock: Lock,
}

/// A league that is ready to play.
pub struct Ready {
    pub league: League,
    pub venue: Venue,
    pub entrants: Vec<Entrant>,
    pub history: History,
    pub journal: file::Journal,
    pub played: Played,
    pub standings: Standings,
    _lock: Lock,
}

fn cannot_resume(history: &History) -> String {
    format!("cannot resume {}", history.folder.display())
}

impl Planned {
    /// This writes nothing. `event` is the title of the event, if the league is part of one.
    pub fn new(config: &Config, folder: PathBuf, event: Option<String>) -> Result<Planned> {
        let history = History::read(&folder)?;
        // The terms come first, since a book of another rule or board would be refused less clearly.
        if let Some(played) = history.terms() {
            let differ =
                || format!("{}, whose games differ; choose another --out", cannot_resume(&history));
            ensure_same(played, &League::terms_of(config)).with_context(differ)?;
        }
        let mut league = League::new(config, &history.book)?;
        league.check_field()?;
        let (roster, revision) =
            Revision::of(&league, &history).with_context(|| cannot_resume(&history))?;
        let is_known = |name: &String| history.careers.contains_key(name);
        for player in league.players.iter().filter(|player| !is_known(&player.name)) {
            if let Some(was) = player.was.as_ref().filter(|was| history.games > 0 && !is_known(was))
            {
                league.notes.push(format!(
                    "note: {} has no games of {was:?}, so {:?} is a new engine there",
                    history.folder.display(),
                    player.name
                ));
            }
        }
        Ok(Planned { league, history, roster: Roster { event, ..roster }, revision })
    }

    pub fn lock(&self) -> Result<Lock> {
        Lock::for_league(&self.history.folder, self.history.length)
    }

    pub fn enter(self, lock: Lock, programs: &mut Programs, pool: bool) -> Result<Entered> {
        let Planned { league, history, mut roster, revision } = self;
        let mut entrants = Vec::new();
        for (player, member) in league.players.iter().zip(&mut roster.field) {
            let career = revision.career(&history, &player.name);
            // With other arguments, its files may be named by other ones.
            member.inputs.take_if(|inputs| {
                let [then, now] = [
                    career.map_or(&player.conditions, |career| &career.conditions),
                    &player.conditions,
                ]
                .map(|conditions| conditions.without_paths(inputs));
                !then.words().eq(now.words())
            });
            let launch = programs.launch(player, &league.terms);
            let mut entrant = Entrant::new(player, member, launch, &history.folder)?;
            entrant.moved_before = career.is_some_and(|career| career.has_moved);
            entrants.push(entrant);
        }
        let venue = Venue::new(&league, history.folder.clone(), pool);
        Ok(Entered { league, venue, entrants, history, roster, revision, lock })
    }
}

impl Entered {
    /// After the roll call, decides what becomes of each engine's earlier games. An engine that is
    /// absent adds none, so it may have changed in any way.
    pub fn admit(&mut self, options: &Options, run_began: SystemTime) -> Result<()> {
        for place in 0..self.entrants.len() {
            let (entrant, member) = (&mut self.entrants[place], &mut self.roster.field[place]);
            if member.inputs.is_none() && entrant.is_present() {
                entrant.find_inputs(run_began);
                member.inputs = entrant.program.as_ref().map(|program| program.inputs.clone());
            }
            let name = entrant.name.clone();
            let fits = self.check_career(place, options.pool);
            let member = &mut self.roster.field[place];
            // The games of an engine are not given up for a build that cannot start.
            let can_start =
                self.entrants[place].absence.get().is_none_or(|absence| absence.declines);
            if options.replay.contains(&name) && can_start {
                // The same command again goes on with a replay that was interrupted.
                if !member.is_replaying || fits.is_err() {
                    self.revision.replays.insert(name);
                    self.entrants[place].moved_before = false;
                }
                (member.is_replaying, member.pooled) = (true, None);
            } else if self.entrants[place].is_present() {
                let build = fits.with_context(|| cannot_resume(&self.history))?;
                member.pooled = build.or(member.pooled.take());
            }
        }
        Ok(())
    }

    /// Returns an error unless the engine is the one that played its earlier games. If it is another
    /// build that `pool` lets in, that is returned.
    fn check_career(&self, place: usize, pool: bool) -> Result<Option<String>> {
        let Entrant { name, conditions, program, .. } = &self.entrants[place];
        let (Some(career), Some(program)) = (self.revision.career(&self.history, name), program)
        else {
            return Ok(None);
        };
        // Where no checksum tells whether the program is the same, its path has to.
        let comparable = |each: &Conditions| match career.builds.is_empty() {
            true => each.clone(),
            false => each.without_paths(&program.inputs),
        };
        let [mut then, now] = [&career.conditions, conditions].map(comparable);
        if career.version == 1 {
            // 0.1.0 had no such setting.
            then.cores = now.cores;
        }
        ensure_same(&then, &now).with_context(|| {
            format!("the settings have changed, so use --replay or another --out; for {name:?}")
        })?;
        let (build, pooled) = (&program.checksum, &self.roster.field[place].pooled);
        let Some(before) = career.builds.last() else { return Ok(None) };
        if career.builds.contains(build) || pooled.as_ref() == Some(build) {
            return Ok(None);
        }
        ensure!(
            pool,
            "the engine {name:?} has been rebuilt or has other files: its build was {before}, and is now {build}. --replay {name:?} sets its games aside and plays them again, and --pool counts both builds together"
        );
        Ok(Some(build.clone()))
    }

    /// Changes the folder, and reads its games.
    pub fn commit(self) -> Result<Ready> {
        let Entered { league, venue, entrants, mut history, mut roster, revision, lock } = self;
        let journal = revision.commit(&history)?;
        for (member, entrant) in roster.field.iter_mut().zip(&entrants) {
            member.absence = entrant.absence.get().cloned();
        }
        save_book(&history.folder, &league.rounds.book)?;
        roster.save(&history.folder)?;
        if revision.is_empty() {
            history.book.copy = Some((roster.book.clone(), league.rounds.book.clone()));
        } else {
            let before = history.games;
            history = History::read(&history.folder)?;
            if history.games < before {
                let games = counted((before - history.games) as usize, "game");
                note(&format!(
                    "--replay has moved {games} to {}",
                    history.folder.join(SET_ASIDE).display()
                ));
            }
        }
        let (mut played, mut standings) = (Played::new(history.repeats()), Standings::new(roster));
        file::read(&history.journal(), |entry| {
            standings.add(&entry, played.add(&entry)?.pair);
            Ok(())
        })?;
        Ok(Ready { league, venue, entrants, history, journal, played, standings, _lock: lock })
    }
}
