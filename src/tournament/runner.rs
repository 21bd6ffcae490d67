//! Plays the games of a plan that are still missing, several at a time.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard};

use anyhow::{Context, Result, ensure};
use indicatif::ProgressBar;

use super::config::Config;
use super::entry::{Entry, JOURNAL_VERSION, Outcome, Reason};
use super::journal::Journal;
use super::plan::{Plan, pair_of};
use super::process::Process;
use super::referee::Match;
use super::seat::{Readiness, Seat};
use super::standings::Standings;
use super::{folder, os, summary};
use crate::game::{Game, Moves};
use crate::shard::Shard;
use crate::terminal::progress::{note, progress_bar};

/// Set by Ctrl-C, and by a worker that cannot go on.
static INTERRUPTED: AtomicBool = AtomicBool::new(false);
/// Lines of progress over a whole run, where stderr is not a terminal.
const PROGRESS_LINES: u64 = 20;

/// Plays or resumes the tournament in `out`, and prints its results.
pub fn run(config: Config, out: &Path, shard: Shard) -> Result<()> {
    let plan = Plan::new(config)?;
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
    ctrlc::set_handler(|| INTERRUPTED.store(true, Relaxed))?;

    let share = || (1..=plan.games()).filter(|&game| shard.owns(pair_of(game)));
    let bar = progress_bar(
        share().filter(|&game| standings.has(game)).count() as u64,
        share().count() as u64,
    );
    let has_started = (0..plan.players.len())
        .map(|player| (standings.total(player).count() > 0).into())
        .collect();
    let ledger = Ledger { journal, standings, schedule: Box::new(share()), bar };
    let runner = Runner {
        plan: &plan,
        out,
        folders: engine_folders(&plan, out)?,
        has_started,
        ledger: Mutex::new(ledger),
    };
    let outcome = std::thread::scope(|scope| {
        let work = || runner.work().inspect_err(|_| INTERRUPTED.store(true, Relaxed));
        let workers: Vec<_> = (0..plan.concurrency).map(|_| scope.spawn(work)).collect();
        workers.into_iter().try_for_each(|worker| worker.join().expect("a worker does not panic"))
    });

    let ledger = runner.ledger();
    ledger.bar.finish_and_clear();
    outcome?;
    folder::publish(&ledger.journal, &ledger.standings)?;
    ensure!(!INTERRUPTED.load(Relaxed), "interrupted; the same command resumes");
    Ok(())
}

fn warn_of_surprises(plan: &Plan) {
    if plan.pairs > plan.openings.len() as u64 && !plan.terms.swap2 {
        note(&format!(
            "warning: {} pairs share {} opening(s); repeated games make the intervals too narrow. `fivefold book` makes more.",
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

struct Ledger<'a> {
    journal: Journal,
    standings: Standings,
    schedule: Box<dyn Iterator<Item = u64> + Send + 'a>,
    bar: ProgressBar,
}

impl Ledger<'_> {
    fn next_game(&mut self) -> Option<u64> {
        let over = INTERRUPTED.load(Relaxed) || self.standings.decision().is_some();
        if over { None } else { self.schedule.find(|&game| !self.standings.has(game)) }
    }

    fn record(&mut self, entry: &Entry) -> Result<()> {
        // The test ends at the first bound that it crosses; games under way then do not count.
        if self.standings.decision().is_some() {
            return Ok(());
        }
        self.journal.append(entry)?;
        self.standings.add(entry)?;
        self.bar.inc(1);
        let (done, total) = (self.bar.position(), self.bar.length().unwrap_or(0));
        if !self.bar.is_hidden() {
            self.bar.set_message(summary::running_score(&self.standings));
        } else if done.is_multiple_of(total.div_ceil(PROGRESS_LINES).clamp(2, 500)) {
            let left = humantime::format_duration(std::time::Duration::from_secs(
                self.bar.eta().as_secs(),
            ));
            note(&format!(
                "{done}/{total}  {left} left  {}",
                summary::running_score(&self.standings)
            ));
        }
        Ok(())
    }
}

struct Runner<'a> {
    plan: &'a Plan,
    out: &'a Path,
    folders: Vec<PathBuf>,
    /// Whether each engine has ever said `OK`.
    has_started: Vec<AtomicBool>,
    ledger: Mutex<Ledger<'a>>,
}

/// Processes that one worker keeps between games, each with its engine's number.
type Bench = Vec<(usize, Process)>;

impl<'a> Runner<'a> {
    fn ledger(&self) -> MutexGuard<'_, Ledger<'a>> {
        self.ledger.lock().expect("a worker does not panic")
    }

    fn work(&self) -> Result<()> {
        let mut bench = Bench::new();
        let next_game = || self.ledger().next_game();
        while let Some(game) = next_game() {
            self.play(game, &mut bench)?;
            if !self.plan.reuse {
                bench.drain(..).for_each(|(_, process)| process.dismiss());
            }
        }
        bench.into_iter().for_each(|(_, process)| process.dismiss());
        Ok(())
    }

    fn play(&self, game: u64, bench: &mut Bench) -> Result<()> {
        let Plan { terms, players: roster, .. } = self.plan;
        let (mut players, opening) = self.plan.fixture(game);
        let mut seat = |player: usize| {
            let kept = bench
                .extract_if(.., |(kept, _)| *kept == player)
                .next()
                .and_then(|(_, process)| process.if_alive());
            let process = kept.map_or_else(|| self.launch(player, game), Ok)?;
            anyhow::Ok(Seat::new(process, terms, &roster[player].conditions, &INTERRUPTED))
        };
        let seats = [seat(players[0])?, seat(players[1])?];
        let mut played =
            Match::new(seats, terms, Game::from_opening(terms.rule, terms.size, &opening.0)?);
        let Some(verdict) = played.play(players.map(|player| &self.folders[player])) else {
            return Ok(());
        };

        for (seat, player) in played.seats.iter().zip(players) {
            let has_started =
                self.has_started[player].fetch_or(seat.readiness == Readiness::Ready, Relaxed);
            ensure!(
                has_started || seat.readiness != Readiness::Declined,
                "the engine {:?} ({}) cannot start: {}; --log keeps what it prints",
                terms.engines[player],
                roster[player].program.display(),
                verdict.detail
            );
        }
        for (index, seat) in played.seats.into_iter().enumerate() {
            // After a fault there is no knowing what state the process is in.
            if verdict.reason <= Reason::Forbidden || index != played.acting {
                bench.push((players[index], seat.process));
            }
        }
        players.rotate_left(played.black_seat);
        let moves = played.game.moves();
        self.ledger().record(&Entry {
            version: JOURNAL_VERSION,
            game,
            planned: self.plan.games(),
            black: terms.engines[players[0]].clone(),
            white: terms.engines[players[1]].clone(),
            result: Outcome::won_by(verdict.winner),
            reason: verdict.reason,
            detail: verdict.detail,
            opening: Moves(moves[..played.opening_length].to_vec()),
            moves: Moves(moves),
            times: played.times,
            evals: played.evals,
            tournament: terms.clone(),
            conditions: players.map(|player| roster[player].conditions.clone()),
            book: self.plan.book,
            sprt: self.plan.sprt,
        })
    }

    fn launch(&self, player: usize, game: u64) -> Result<Process> {
        let open_log = || {
            let path =
                self.out.join("logs").join(format!("game-{game:06}-engine-{}.log", player + 1));
            std::fs::create_dir_all(self.out.join("logs"))
                .and_then(|()| File::options().create(true).append(true).open(&path))
                .with_context(|| format!("cannot write {}", path.display()))
        };
        let (name, player) = (&self.plan.terms.engines[player], &self.plan.players[player]);
        Process::spawn(player, self.plan.log.then(open_log).transpose()?).with_context(|| {
            format!("the engine {name:?}: cannot start {}", player.program.display())
        })
    }
}
