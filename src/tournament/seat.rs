//! One engine in one game: the manager's side of the protocol, with its clocks and memory limit.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use super::entry::{Conditions, Reason, Terms};
use super::process::{Answer, Process, Reply};
use super::units::UNLIMITED_MILLIS;

const START_LIMIT: Duration = Duration::from_secs(10);
/// How often a wait looks at the memory in use, and for Ctrl-C.
const POLL: Duration = Duration::from_millis(50);
/// Some engines print their move just before they listen again, and drop a command that comes at
/// once. One that has ever thought for `THOUGHTFUL` gets `SETTLE` after each move, off the clock.
const SETTLE: Duration = Duration::from_millis(3);
const THOUGHTFUL: Duration = Duration::from_millis(20);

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
    used: Duration,
    longest: Duration,
    memory_checked: Option<Instant>,
}

impl<'a> Seat<'a> {
    /// Sends `START`, so that both engines can get ready at once.
    pub fn new(
        mut process: Process,
        terms: &'a Terms,
        conditions: &'a Conditions,
        interrupted: &'a AtomicBool,
    ) -> Seat<'a> {
        let (width, height) = (terms.size.width(), terms.size.height());
        process.send(&if width == height {
            format!("START {width}\n")
        } else {
            format!("RECTSTART {width},{height}\n")
        });
        let (now, zero) = (Instant::now(), Duration::ZERO);
        Seat {
            readiness: Readiness::Silent,
            process,
            terms,
            conditions,
            interrupted,
            asked: now,
            answered: now,
            used: zero,
            longest: zero,
            memory_checked: None,
        }
    }

    /// Waits for `OK`, off the clock, and then states the rule and the limits.
    pub fn brief(&mut self, folder: &Path) -> Result<(), Stop> {
        if let Err(stop) = self.wait(START_LIMIT, "OK", |answer| *answer == Answer::Ok) {
            if matches!(stop, Stop::Fault(Reason::Crash, _)) || self.process.complaint().is_some() {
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
        let by_match = self
            .conditions
            .r#match
            .map_or(Duration::MAX, |time| (time.0 + tolerance).saturating_sub(self.used));
        let left = self.match_millis() - self.used.as_millis() as i64;

        self.asked = Instant::now();
        self.process.send(&format!("INFO time_left {left}\n{request}"));
        let reply = self.wait(by_turn.min(by_match), "a move", accepts)?;
        let took = reply.arrived.saturating_duration_since(self.asked);
        (self.answered, self.used, self.longest) =
            (reply.arrived, self.used + took, self.longest.max(took));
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
        let fault = |process: &Process, reason: Reason, what: String| {
            let said = process.complaint().map(|line| format!(", after saying {line}"));
            Err(Stop::Fault(reason, what + &said.unwrap_or_default()))
        };
        loop {
            let wait = deadline.saturating_duration_since(Instant::now()).min(POLL);
            let received = self.process.receive(wait);
            if self.interrupted.load(Relaxed) {
                return Err(Stop::Interrupted);
            }
            match received {
                // The reader's stamp decides, so that a busy runner costs the engine nothing.
                Ok(reply) if reply.arrived > deadline => break,
                Ok(reply) if accepts(&reply.answer) => return Ok(reply),
                Ok(_) => {}
                Err(RecvTimeoutError::Timeout) if wait.is_zero() => break,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    return fault(
                        &self.process,
                        Reason::Crash,
                        format!("it ended while {wanted} was due"),
                    );
                }
            }
            self.check_memory(POLL)?;
        }
        fault(
            &self.process,
            Reason::Timeout,
            format!("{wanted} was due within {} ms", limit.as_millis()),
        )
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
