//! One engine in one game: the manager's side of the protocol, with its clocks and memory limit.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use super::answer::Answer;
use super::entry::{Conditions, Reason, Terms};
use super::process::{Process, Reply};
use super::units::{Time, UNLIMITED_MILLIS};
use super::{os, wire};

const START_LIMIT: Duration = Duration::from_secs(10);
/// How often a wait looks at the memory in use, and for Ctrl-C.
const POLL: Duration = Duration::from_millis(50);
/// Some engines print their move just before they listen again, and drop a command that comes at
/// once. One that has ever thought for `THOUGHTFUL` gets `SETTLE` after each move, off the clock.
const SETTLE: Duration = Duration::from_millis(3);
const THOUGHTFUL: Duration = Duration::from_millis(20);

/// A signal for the whole job may reach an engine before the runner. So a crash counts only after
/// this long, or after longer if it looks like such a signal's work.
const SIGNAL_LAG: [Duration; 2] = [Duration::from_millis(200), Duration::from_secs(2)];

pub enum Stop {
    /// The engine loses this game.
    Fault(Reason, String),
    /// The run is ending, and the game does not count.
    Interrupted,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Readiness {
    Silent,
    Ready,
    /// It ended, or gave an error, in place of `OK`.
    Declined,
}

pub struct Seat<'a> {
    pub readiness: Readiness,
    pub process: Process,
    terms: &'a Terms,
    conditions: &'a Conditions,
    interrupted: &'a AtomicBool,
    asked: Instant,
    answered: Instant,
    pub used: Duration,
    pub moves: u32,
    longest: Duration,
    memory_checked: Option<Instant>,
}

impl<'a> Seat<'a> {
    /// Sends `START` to a process that is not ready yet, so that both engines can get ready at once.
    pub fn new(
        mut process: Process,
        readiness: Readiness,
        terms: &'a Terms,
        conditions: &'a Conditions,
        interrupted: &'a AtomicBool,
    ) -> Seat<'a> {
        let (width, height) = (terms.size.width(), terms.size.height());
        match readiness {
            Readiness::Ready => {}
            _ if width == height => process.send(&format!("START {width}\n")),
            _ => process.send(&format!("RECTSTART {width},{height}\n")),
        }
        let (now, zero) = (Instant::now(), Duration::ZERO);
        Seat {
            readiness,
            process,
            terms,
            conditions,
            interrupted,
            asked: now,
            answered: now,
            used: zero,
            moves: 0,
            longest: zero,
            memory_checked: None,
        }
    }

    /// Waits for `OK`, off the clock, and then states the rule and the limits.
    pub fn brief(&mut self, folder: &Path) -> Result<(), Stop> {
        if self.readiness != Readiness::Ready
            && let Err(stop) = self.wait(START_LIMIT, "OK", |answer| *answer == Answer::Ok)
        {
            if matches!(stop, Stop::Fault(Reason::Crash, _)) || self.process.has_refused() {
                self.readiness = Readiness::Declined;
            }
            return Err(stop);
        }
        self.readiness = Readiness::Ready;
        let Conditions { turn, r#match, memory, nodes, info, .. } = self.conditions;
        let mut lines = format!(
            "INFO timeout_turn {}\nINFO timeout_match {}\nINFO max_memory {}\nINFO game_type 3\nINFO rule {}\nINFO folder {}\n",
            turn.or(*r#match).map_or(0, |time| time.0.as_millis()),
            self.match_millis(),
            memory.map_or(0, |bytes| bytes.0),
            self.terms.rule.number(),
            folder.display(),
        );
        lines.extend(nodes.map(|nodes| format!("INFO max_node {nodes}\n")));
        lines.extend(info.iter().map(|(key, value)| format!("INFO {key} {value}\n")));
        self.process.send(&lines);
        Ok(())
    }

    /// Not every engine understands "unlimited", so no match clock is sent as one too long to matter.
    fn match_millis(&self) -> i64 {
        self.conditions.r#match.map_or(UNLIMITED_MILLIS / 2, |time| time.0.as_millis()) as i64
    }

    /// What is on the match clock, with the increment of each move that it has made.
    pub fn clock(&self) -> Option<i64> {
        let earned = self.conditions.increment.map_or(Duration::ZERO, |time| time.0 * self.moves);
        let left = |time: Time| (time.0 + earned).as_millis() as i64 - self.used.as_millis() as i64;
        self.conditions.r#match.map(left).map(|left| left.min(UNLIMITED_MILLIS as i64 - 1))
    }

    /// Sends `request` on the clock, and returns the answer with the time that it took.
    pub fn ask(
        &mut self,
        request: &str,
        accepts: fn(&Answer) -> bool,
    ) -> Result<(Reply, Duration), Stop> {
        if self.longest >= THOUGHTFUL {
            std::thread::sleep(SETTLE.saturating_sub(self.answered.elapsed()));
        }
        let tolerance = self.terms.tolerance.0;
        let by_turn = self.conditions.turn.map_or(Duration::MAX, |turn| turn.0 + tolerance);
        let with_tolerance = |left: i64| (left + tolerance.as_millis() as i64).max(0) as u64;
        let by_match =
            self.clock().map(with_tolerance).map_or(Duration::MAX, Duration::from_millis);
        let left = self.clock().unwrap_or(self.match_millis() - self.used.as_millis() as i64);

        self.asked = Instant::now();
        self.process.send(&format!("INFO time_left {left}\n{request}"));
        let reply = self.wait(by_turn.min(by_match), "a move", accepts)?;
        let took = reply.arrived.saturating_duration_since(self.asked);
        (self.answered, self.used, self.longest) =
            (reply.arrived, self.used + took, self.longest.max(took));
        self.moves += 1;
        // No engine can take much memory in less than a millisecond.
        self.check_memory(if took.as_millis() > 0 { Duration::ZERO } else { POLL })?;
        Ok((reply, took))
    }

    fn wait(
        &mut self,
        limit: Duration,
        wanted: &str,
        accepts: fn(&Answer) -> bool,
    ) -> Result<Reply, Stop> {
        let deadline = self.asked + limit;
        let (mut unwanted, mut is_suggested) = (None, false);
        loop {
            let wait = deadline.saturating_duration_since(Instant::now()).min(POLL);
            let received = self.process.receive(wait);
            if self.interrupted.load(Relaxed) {
                return Err(Stop::Interrupted);
            }
            match received {
                // The reader's stamp decides, so that a busy runner costs the engine nothing.
                Ok(reply) if reply.arrived > deadline => break,
                Ok(Reply { answer: Answer::Suggestion((x, y)), .. }) if !is_suggested => {
                    is_suggested = true;
                    self.process.send(&format!("PLAY {x},{y}\n"));
                }
                Ok(reply) if accepts(&reply.answer) => return Ok(reply),
                Ok(reply) => unwanted = Some(format!("\"{}\"", reply.answer)),
                Err(RecvTimeoutError::Timeout) if wait.is_zero() => break,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Err(self.crash(wanted)),
            }
            self.check_memory(POLL)?;
        }
        let said = after_saying(self.process.said().or(unwanted));
        Err(Stop::Fault(
            Reason::Timeout,
            format!("{wanted} was due within {} ms{said}", limit.as_millis()),
        ))
    }

    fn crash(&mut self, wanted: &str) -> Stop {
        let (noticed, exit) = (Instant::now(), self.process.exit());
        let lag = SIGNAL_LAG[usize::from(exit.is_some_and(os::was_told_to_end))];
        while noticed.elapsed() < lag && !self.interrupted.load(Relaxed) {
            std::thread::sleep(POLL);
        }
        if self.interrupted.load(Relaxed) {
            return Stop::Interrupted;
        }
        let mut detail =
            format!("it ended while {wanted} was due{}", after_saying(self.process.said()));
        detail += &exit.map_or("; it closed its output".to_owned(), |exit| {
            format!("; it had {}", wire::in_words(exit))
        });
        detail.extend(
            self.process
                .last_of_stderr()
                .map(|lines| format!("; its last lines on stderr were {lines}")),
        );
        Stop::Fault(Reason::Crash, detail)
    }

    fn check_memory(&mut self, interval: Duration) -> Result<(), Stop> {
        let Some(limit) = self.conditions.memory else { return Ok(()) };
        if self.memory_checked.is_some_and(|checked| checked.elapsed() < interval) {
            return Ok(());
        }
        self.memory_checked = Some(Instant::now());
        match self.process.peak_memory() {
            peak if peak > limit.0 => Err(Stop::Fault(
                Reason::Memory,
                format!("it used {}MB of {limit}", peak.div_ceil(1 << 20)),
            )),
            _ => Ok(()),
        }
    }
}

fn after_saying(said: Option<String>) -> String {
    said.map_or_else(String::new, |line| format!(", after saying {line}"))
}
