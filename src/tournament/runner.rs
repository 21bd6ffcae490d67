//! Plays the games of a plan that are still missing, several at a time.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use super::config::Config;
use super::entry::{Entry, JOURNAL_VERSION, Outcome, Reason};
use super::history::History;
use super::journal::{self, Journal};
use super::ledger::Ledger;
use super::live::Live;
use super::plan::Plan;
use super::process::Process;
use super::referee::Match;
use super::schedule::pair_of;
use super::seat::{Readiness, Seat};
use super::standings::Standings;
use super::{folder, os};
use crate::game::{Game, Moves};
use crate::job::interrupt;
use crate::job::progress::note;
use crate::job::shard::Shard;

/// An engine that ignores `RESTART` is not asked again.
const RESTART_PATIENCE: Duration = Duration::from_secs(2);

/// Plays or resumes the tournament in `out`, and prints its results.
pub fn run(config: Config, out: &Path, shard: Shard) -> Result<()> {
    let mut history = History::default();
    // What is wrong with the journal is reported when it is opened.
    let _ = journal::read(&out.join(journal::FILE_NAME), |entry| {
        history.add(entry);
        Ok(())
    });
    let plan = Plan::new(config, &history)?;
    // A share of the games must not stop on its own evidence.
    let stops_early = shard.is_whole();
    let mut standings =
        Standings::new(plan.terms.clone(), plan.sprt.filter(|_| stops_early), plan.games());
    let journal = Journal::open(out, |entry| {
        plan.recognise(&entry).with_context(|| {
            format!("cannot resume {}, whose games differ; choose another --out", out.display())
        })?;
        standings.add(&entry)
    })?;
    if standings.games() > 0 {
        note(&format!(
            "resuming {}, which holds {} games already",
            out.display(),
            standings.games()
        ));
    }
    warn_of_surprises(&plan);
    interrupt::watch();

    let share = (1..=plan.games()).filter(move |&game| shard.owns(pair_of(game)));
    let entrant = |(folder, player): (PathBuf, usize)| Entrant {
        folder,
        has_played: standings.total(player).count() > 0,
        has_started: false.into(),
        has_moved: false.into(),
        is_mixed: false.into(),
        lacks_restart: false.into(),
        build: Mutex::new(standings.usage[player].builds.last().map(|(build, _)| build.clone())),
    };
    let runner = Runner {
        plan: &plan,
        out,
        entrants: engine_folders(&plan, out)?.into_iter().zip(0..).map(entrant).collect(),
        ledger: Mutex::new(Ledger::new(journal, standings, share)),
        live: Live::default(),
    };
    // Even if no game is left to play.
    (0..plan.players.len()).for_each(|player| drop(runner.build(player)));
    let _orphanage = os::Orphanage::open();
    let outcome = std::thread::scope(|scope| {
        let ((_running, ended), runner) = (std::sync::mpsc::channel(), &runner);
        scope.spawn(move || runner.live.publish(out, &runner.plan.terms, &ended));
        let work = move || runner.work().inspect_err(|_| interrupt::flag().store(true, Relaxed));
        let workers: Vec<_> = (0..plan.concurrency).map(|_| scope.spawn(work)).collect();
        workers.into_iter().try_for_each(|worker| worker.join().expect("a worker does not panic"))
    });

    let ledger = runner.ledger();
    ledger.clear_progress();
    outcome?;
    folder::publish(&ledger.journal, &ledger.standings)?;
    ensure!(!interrupt::has_come(), "interrupted; the same command resumes");
    Ok(())
}

fn warn_of_surprises(plan: &Plan) {
    if plan.pairs > plan.openings.len() as u64 && !plan.terms.swap2 && !plan.is_open_ended {
        note(&format!(
            "warning: {} pairs share {} opening(s); repeated games make the intervals too narrow. `--openings built-in` or `fivefold book` gives more.",
            plan.pairs,
            plan.openings.len()
        ));
    }
    if !os::MEASURES_MEMORY && plan.players.iter().any(|player| player.conditions.memory.is_some())
    {
        note(
            "warning: engines are told the memory limit, but it is only enforced on Linux and Windows",
        );
    }
}

/// For `INFO folder`. They go by number, since a name may be any text.
fn engine_folders(plan: &Plan, out: &Path) -> Result<Vec<PathBuf>> {
    let create = |number: usize| {
        let folder = std::path::absolute(out.join("engines").join(number.to_string()))?;
        std::fs::create_dir_all(&folder)
            .with_context(|| format!("cannot create {}", folder.display()))?;
        Ok(folder)
    };
    (1..=plan.players.len()).map(create).collect()
}

struct Runner<'a> {
    plan: &'a Plan,
    out: &'a Path,
    entrants: Vec<Entrant>,
    ledger: Mutex<Ledger>,
    live: Live,
}

/// What this run knows of one engine.
struct Entrant {
    folder: PathBuf,
    /// In an earlier run.
    has_played: bool,
    /// Whether it has said `OK` in this one, and whether it has moved.
    has_started: AtomicBool,
    has_moved: AtomicBool,
    lacks_restart: AtomicBool,
    /// Whether there has been a warning of another build.
    is_mixed: AtomicBool,
    /// The one that it last played with.
    build: Mutex<Option<String>>,
}

/// Processes that one worker keeps between games, each with its engine's number.
type Bench = Vec<(usize, Process)>;

impl Runner<'_> {
    fn ledger(&self) -> MutexGuard<'_, Ledger> {
        self.ledger.lock().expect("a worker does not panic")
    }

    fn work(&self) -> Result<()> {
        let mut bench = Bench::new();
        let next_game = || (!interrupt::has_come()).then(|| self.ledger().next_game())?;
        while let Some(game) = next_game() {
            self.play(game, &mut bench)?;
            self.live.hide(game);
            if !self.plan.reuse {
                bench.drain(..).for_each(|(_, process)| process.dismiss());
            }
        }
        bench.into_iter().for_each(|(_, process)| process.dismiss());
        Ok(())
    }

    fn seat(&self, player: usize, game: u64, bench: &mut Bench) -> Result<Seat<'_>> {
        let lacks_restart = &self.entrants[player].lacks_restart;
        let mut kept =
            bench.extract_if(.., |(kept, _)| *kept == player).next().map(|(_, process)| process);
        let asked = Instant::now();
        if let Some(old) =
            kept.take_if(|kept| lacks_restart.load(Relaxed) || !kept.restarts(RESTART_PATIENCE))
        {
            lacks_restart.fetch_or(asked.elapsed() >= RESTART_PATIENCE, Relaxed);
            old.dismiss();
        }
        let readiness = if kept.is_some() { Readiness::Ready } else { Readiness::Silent };
        let process = kept.map_or_else(|| self.launch(player, game), Ok)?;
        Ok(Seat::new(
            process,
            readiness,
            &self.plan.terms,
            &self.plan.players[player].conditions,
            interrupt::flag(),
        ))
    }

    fn play(&self, game: u64, bench: &mut Bench) -> Result<()> {
        let Plan { terms, players: roster, .. } = self.plan;
        let (players, opening) = self.plan.fixture(game);
        let seats = [self.seat(players[0], game, bench)?, self.seat(players[1], game, bench)?];
        let mut played =
            Match::new(seats, terms, Game::from_opening(terms.rule, terms.size, &opening.0)?);
        let folders = players.map(|player| &self.entrants[player].folder);
        let Some(verdict) = played.play(folders, &|played| self.live.show(game, players, played))
        else {
            return Ok(());
        };

        for (index, (seat, player)) in played.seats.iter().zip(players).enumerate() {
            let (entrant, is_ready) = (&self.entrants[player], seat.readiness == Readiness::Ready);
            let has_started = entrant.has_started.fetch_or(is_ready, Relaxed) || is_ready;
            // Many brains load their data only once they know the rule.
            let has_moved = entrant.has_moved.fetch_or(seat.moves > 0, Relaxed) || seat.moves > 0;
            let fails_late =
                entrant.has_played && index == played.acting && verdict.reason == Reason::Crash;
            let has_failed = seat.readiness == Readiness::Declined
                || entrant.has_played && index == played.acting;
            ensure!(
                (has_started || !has_failed) && (has_moved || !fails_late),
                "the engine {:?} ({}) cannot start: {}; --log keeps what it prints",
                terms.engines[player],
                roster[player].launch.program.display(),
                verdict.detail
            );
        }
        let (seats, moves) = ([played.black_seat, played.black_seat ^ 1], played.game.moves());
        let [black, white] = seats.map(|seat| terms.engines[players[seat]].clone());
        self.ledger().record(&Entry {
            version: JOURNAL_VERSION,
            game,
            planned: self.plan.games(),
            black,
            white,
            result: Outcome::won_by(verdict.winner),
            reason: verdict.reason,
            detail: verdict.detail,
            opening: Moves(moves[..played.opening_length].to_vec()),
            moves: Moves(moves),
            times: played.times,
            evals: played.evals,
            tournament: terms.clone(),
            conditions: seats.map(|seat| roster[players[seat]].conditions.clone()),
            builds: Some(seats.map(|seat| played.seats[seat].process.build.clone())),
            memory: seats.map(|seat| played.seats[seat].process.peak_memory()),
            book: self.plan.book,
            sprt: self.plan.sprt,
        })?;
        for (index, seat) in played.seats.into_iter().enumerate() {
            // After a fault there is no knowing what state the process is in.
            let is_sound = verdict.reason <= Reason::Forbidden || index != played.acting;
            if is_sound && seat.readiness == Readiness::Ready {
                bench.push((players[index], seat.process));
            }
        }
        Ok(())
    }

    /// Warns if it is not the one that the engine last played with.
    fn build(&self, player: usize) -> String {
        let build = self.plan.players[player].build.current();
        let before = self.entrants[player]
            .build
            .lock()
            .expect("cloning does not panic")
            .replace(build.clone());
        if let Some(before) = before.filter(|before| *before != build)
            && !self.entrants[player].is_mixed.swap(true, Relaxed)
        {
            let name = &self.plan.terms.engines[player];
            note(&format!(
                "warning: the engine {name:?} has been rebuilt or has other files: its build was {before} and is now {build}. Its games will be pooled; another --out keeps them apart"
            ));
        }
        build
    }

    fn launch(&self, player: usize, game: u64) -> Result<Process> {
        let open_log = || {
            let path =
                self.out.join("logs").join(format!("game-{game:06}-engine-{}.log", player + 1));
            std::fs::create_dir_all(self.out.join("logs"))
                .and_then(|()| File::options().create(true).append(true).open(&path))
                .with_context(|| format!("cannot write {}", path.display()))
        };
        let (name, launch) = (&self.plan.terms.engines[player], &self.plan.players[player].launch);
        Process::spawn(launch, self.build(player), self.plan.log.then(open_log).transpose()?)
            .with_context(|| {
                format!("the engine {name:?}: cannot start {}", launch.program.display())
            })
    }
}
