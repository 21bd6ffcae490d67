//! Plays the games of a league that are still missing, several at a time, and shows the progress.

use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};

use super::league::Ready;
use super::queue::{Queue, Slot};
use crate::job::interrupt;
use crate::job::progress::{note, progress_bar};
use crate::job::shard::Shard;
use crate::tournament::journal::entry::{Entry, GameResult, JOURNAL_VERSION, Tournament};
use crate::tournament::journal::file::Journal;
use crate::tournament::journal::played::Played;
use crate::tournament::journal::version_1::Numbering;
use crate::tournament::plan::league::League;
use crate::tournament::plan::terms::MAX_PAIRS;
use crate::tournament::play::entrant::Entrant;
use crate::tournament::play::seat::START_LIMIT;
use crate::tournament::play::worker::{Finished, Fixture, Worker};
use crate::tournament::report::standings::Standings;
use crate::tournament::report::tables::running_score;

/// A whole run prints about so many lines of progress, where stderr is not a terminal.
const PROGRESS_LINES: u64 = 20;
const REDRAW_INTERVAL: Duration = Duration::from_millis(100);

/// The games of this run's share.
#[derive(Clone, Copy, Default)]
pub struct Workload {
    pub done: u64,
    pub left: u64,
    /// How long those that are left would take if every engine used all the time that it may.
    pub longest: Duration,
}

impl Ready {
    fn is_decided(&self, shard: Shard) -> bool {
        shard.is_whole() && self.standings.decision.is_some()
    }

    pub fn workload(&mut self, shard: Shard) -> Workload {
        let (league, numbered) = (&self.league, self.history.numbered.clone());
        let games = self.standings.games();
        if self.is_decided(shard) {
            return Workload { done: games, ..Workload::default() };
        }
        if league.pairs == MAX_PAIRS && league.is_open_ended {
            let can_play = self.entrants.iter().all(Entrant::is_present);
            return Workload {
                done: games,
                left: if can_play { 2 * MAX_PAIRS - games } else { 0 },
                longest: Duration::ZERO,
            };
        }
        let queue = Queue::new(league, &self.standings.roster, shard, numbered, &mut self.played);
        let (mut workload, mut longest_game) = (Workload::default(), Duration::ZERO);
        for Slot { seats, round, key } in queue.share() {
            if self.played.number_of(key).is_some() {
                workload.done += 1;
            } else if seats.iter().all(|&seat| self.entrants[seat].is_present()) {
                let stones = league.rounds.get(round).0.0.len();
                let [first, second] = seats.map(|seat| league.longest_thought(seat, stones));
                let game = START_LIMIT + first + second;
                workload.left += 1;
                workload.longest = workload.longest.saturating_add(game);
                longest_game = longest_game.max(game);
            }
        }
        // The last game may begin just as the other workers run out of games.
        workload.longest =
            (workload.longest - longest_game) / league.concurrency as u32 + longest_game;
        workload
    }

    pub fn play(&mut self, shard: Shard, workload: Workload) -> Result<()> {
        let Ready { league, venue, entrants, history, journal, played, standings, .. } = self;
        let queue = Queue::new(league, &standings.roster, shard, history.numbered.clone(), played);
        let ledger = Mutex::new(Ledger {
            planned: standings.planned(),
            progress: Progress::new(workload),
            // A share of the games must not stop on its own evidence.
            stops_at_verdict: shard.is_whole(),
            has_failed: false,
            league,
            queue,
            journal,
            played,
            standings,
        });
        let ledger = || -> MutexGuard<Ledger> { ledger.lock().expect("a worker does not panic") };
        let (league, venue, entrants) = (&*league, &*venue, &*entrants);
        let work = |number: usize| {
            let mut worker = Worker::new(venue, shard.index() * league.concurrency + number);
            let next_game = || ledger().next_game(entrants);
            while let Some((slot, number)) = next_game() {
                let seats = slot.seats.map(|seat| (&entrants[seat], &entrants[seat].conditions));
                let opening = league.rounds.get(slot.round).0;
                if let Some(game) = worker.play(&Fixture { number, seats, opening })? {
                    ledger().record(slot, number, game)?;
                }
            }
            anyhow::Ok(())
        };
        let work = |number| work(number).inspect_err(|_| ledger().has_failed = true);
        let outcome = venue.live.publish_during(&venue.folder, league.terms.size, || {
            std::thread::scope(|scope| {
                let workers =
                    (0..league.concurrency).map(|number| scope.spawn(move || work(number)));
                let workers = Vec::from_iter(workers);
                workers
                    .into_iter()
                    .try_for_each(|worker| worker.join().expect("a worker does not panic"))
            })
        });
        ledger().progress.bar.finish_and_clear();
        outcome
    }
}

/// What the workers share.
struct Ledger<'a> {
    league: &'a League,
    queue: Queue<'a>,
    journal: &'a mut Journal,
    played: &'a mut Played,
    standings: &'a mut Standings,
    planned: u64,
    progress: Progress,
    stops_at_verdict: bool,
    has_failed: bool,
}

impl Ledger<'_> {
    fn is_decided(&self) -> bool {
        self.stops_at_verdict && self.standings.decision.is_some()
    }

    fn next_game(&mut self, entrants: &[Entrant]) -> Option<(Slot, u64)> {
        if self.is_decided() || self.has_failed || interrupt::has_come() {
            return None;
        }
        self.queue.next(self.played, |place| entrants[place].is_present())
    }

    fn record(&mut self, slot: Slot, number: u64, game: Finished) -> Result<()> {
        // The test ends at the first bound that it crosses, and the games then under way do not count.
        if self.is_decided() {
            return Ok(());
        }
        let League { terms, format, sprt, .. } = *self.league;
        let players = [game.black_seat, game.black_seat ^ 1]
            .map(|seat| &self.league.players[slot.seats[seat]]);
        let [black, white] = players.map(|player| player.name.clone());
        let entry = Entry {
            version: JOURNAL_VERSION,
            game: number,
            planned: self.planned,
            black,
            white,
            result: GameResult::won_by(game.winner),
            reason: game.reason,
            detail: game.detail,
            opening: game.opening,
            repeat: Some(self.league.rounds.get(slot.round).1),
            swapped: game.black_seat == 1,
            moves: game.moves,
            times: game.times,
            evals: game.evals,
            tournament: Tournament { terms, format, numbering: Numbering::default() },
            conditions: players.map(|player| player.conditions.clone()),
            builds: Some(game.builds),
            memory: game.memory,
            cpu: game.cpu,
            book: self.league.book.1,
            sprt,
        };
        self.journal.append(&entry)?;
        self.played.insert(slot.key, number);
        self.standings.add(&entry, slot.key.pair);
        self.progress.advance(self.standings, self.stops_at_verdict);
        Ok(())
    }
}

struct Progress {
    bar: ProgressBar,
    workload: Workload,
    done: u64,
    began: Instant,
    drawn: Option<Instant>,
    next_line: u64,
}

impl Progress {
    fn new(workload: Workload) -> Progress {
        let Workload { done, left, .. } = workload;
        let bar = progress_bar(done, done + left);
        bar.set_style(
            ProgressStyle::with_template("{bar:10} {wide_msg}").expect("the template is valid"),
        );
        Progress { bar, workload, done, began: Instant::now(), drawn: None, next_line: done + 2 }
    }

    fn advance(&mut self, standings: &Standings, stops_at_verdict: bool) {
        self.done += 1;
        let is_due = match self.bar.is_hidden() {
            true => self.done >= self.next_line,
            false => self.drawn.is_none_or(|drawn| drawn.elapsed() >= REDRAW_INTERVAL),
        };
        if !is_due {
            return;
        }
        let (done, planned) = (self.done, self.done.max(self.workload.done + self.workload.left));
        let sprt = standings.roster.sprt.filter(|_| stops_at_verdict);
        let expected = sprt.map(|sprt| 2.0 * sprt.expected_pairs(standings.results[0][1].pairs));
        let total = expected.map_or(planned, |games| (games as u64).clamp(done, planned));
        let pace = self.began.elapsed().as_secs_f64() / (done - self.workload.done) as f64;
        let left =
            humantime::format_duration(Duration::from_secs((pace * (total - done) as f64) as u64));
        let about = if total < planned { "~" } else { "" };
        let line =
            format!("{done}/{about}{total}  {about}{left} left  {}", running_score(standings));
        if self.bar.is_hidden() {
            self.next_line = done + total.div_ceil(PROGRESS_LINES).clamp(2, 500);
            note(&line);
        } else {
            self.drawn = Some(Instant::now());
            self.bar.set_length(total);
            self.bar.set_position(done);
            self.bar.set_message(line);
        }
    }
}
