//! One engine in one game: the manager's side of the protocol, with its clocks and its limits.

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::answer::Answer;
use super::entrant::Entrant;
use super::process::{Heard, Process};
use super::{os, wire};
use crate::job::interrupt;
use crate::tournament::journal::entry::{ProcessorTime, Reason};
use crate::tournament::plan::terms::{Conditions, Terms};
use crate::tournament::plan::units::{Time, UNLIMITED_MILLIS};

/// An engine has so long to say `OK`, off the clock.
pub const START_LIMIT: Duration = Duration::from_secs(10);
/// How often a wait checks the memory in use, and whether the run has been interrupted.
const POLL: Duration = Duration::from_millis(50);

/// Some engines print their move just before they listen again, and drop a command that comes at once.
/// So each gets this pause after its move, off the clock, and longer while it waits for a processor.
const PAUSE: Duration = Duration::from_millis(20);
const LONGEST_PAUSE: Duration = Duration::from_secs(1);
const PAUSE_STEP: Duration = Duration::from_millis(2);
/// An engine that uses this much processor time after its move is pondering, and so is probably listening.
const PONDERING: Duration = Duration::from_millis(2);

/// An engine that has given a wrong answer, and then done nothing for so long, will give no other.
const SILENCE_AFTER_WRONG_ANSWER: Duration = Duration::from_millis(400);
/// Up to this much processor time still counts as doing nothing.
const IDLE_WORK: Duration = Duration::from_millis(10);
/// An engine has not thought about a request if it worked for less than this part of its turn.
const IDLE_SHARE: u32 = 10;

/// A signal for the whole job may reach an engine before the runner. So a crash counts only after
/// the first of these times, or after the second if it looks like such a signal's work.
const SIGNAL_LAG: [Duration; 2] = [Duration::from_millis(200), Duration::from_secs(2)];

pub enum Stop {
    /// The engine loses this game.
    Fault(Reason, String),
    /// The run is ending, and the game does not count.
    Interrupted,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Due {
    Ok,
    Move,
    Swap2Choice,
}

impl Due {
    fn is_met_by(self, answer: &Answer) -> bool {
        match self {
            Due::Ok => *answer == Answer::Ok,
            Due::Move => matches!(answer, Answer::Moves(points) if points.len() == 1),
            Due::Swap2Choice => *answer != Answer::Ok,
        }
    }

    fn name(self) -> &'static str {
        if self == Due::Ok { "OK" } else { "a move" }
    }
}

/// Whether an engine will hear its next command.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Readiness {
    Listening,
    JustMoved,
    /// It has not had its whole pause since its move.
    Hurried,
}

pub struct Reply {
    pub answer: Answer,
    pub took: Duration,
    /// The last evaluation that the engine printed for it.
    pub eval: Option<String>,
}

pub struct Seat<'a> {
    pub entrant: &'a Entrant,
    pub process: Process,
    /// Whether it has said `OK`.
    pub is_ready: bool,
    pub used: Duration,
    pub moves: u32,
    /// It has lost on time without thinking, after a request that came at once.
    pub may_have_dropped_command: bool,
    terms: &'a Terms,
    conditions: &'a Conditions,
    /// When its own turn or the opponent's last began, and its processor time then.
    turn_began: (Instant, Duration),
    work_on_own_turn: Duration,
    work_on_opponents_turn: Duration,
    /// By how much its start passed the limit. That counts against its first move.
    late_start: Duration,
    readiness: Readiness,
}

impl<'a> Seat<'a> {
    /// Sends `START` to a process that is not ready yet, so that both engines can get ready at once.
    pub fn new(
        entrant: &'a Entrant,
        mut process: Process,
        is_ready: bool,
        terms: &'a Terms,
        conditions: &'a Conditions,
    ) -> Seat<'a> {
        match (terms.size.width(), terms.size.height()) {
            _ if is_ready => {}
            (width, height) if width == height => process.send(&format!("START {width}\n")),
            (width, height) => process.send(&format!("RECTSTART {width},{height}\n")),
        }
        Seat {
            entrant,
            process,
            is_ready,
            used: Duration::ZERO,
            moves: 0,
            terms,
            conditions,
            turn_began: (Instant::now(), Duration::ZERO),
            work_on_own_turn: Duration::ZERO,
            work_on_opponents_turn: Duration::ZERO,
            late_start: Duration::ZERO,
            readiness: Readiness::Listening,
            may_have_dropped_command: false,
        }
    }

    /// Waits for `OK`, off the clock, and then states the rule and the limits.
    pub fn brief(&mut self) -> Result<(), Stop> {
        if !self.is_ready {
            let asked = Instant::now();
            self.wait(asked, START_LIMIT, Due::Ok)?;
            self.late_start = asked.elapsed().saturating_sub(START_LIMIT);
            (self.is_ready, self.used) = (true, self.late_start);
        }
        let Conditions { turn, r#match, memory, nodes, info, .. } = self.conditions;
        let mut lines = format!(
            "INFO timeout_turn {}\nINFO timeout_match {}\nINFO max_memory {}\nINFO game_type 3\nINFO rule {}\nINFO folder {}\n",
            turn.or(*r#match).map_or(0, |time| time.0.as_millis()),
            self.match_millis(),
            memory.map_or(0, |bytes| bytes.0),
            self.terms.rule.number(),
            self.entrant.folder.display(),
        );
        lines.extend(nodes.map(|nodes| format!("INFO max_node {nodes}\n")));
        lines.extend(info.iter().map(|(key, value)| format!("INFO {key} {value}\n")));
        self.process.send(&lines);
        self.suspend_if_held();
        Ok(())
    }

    fn suspend_if_held(&mut self) {
        if self.conditions.cores.is_some() {
            self.pause();
            self.process.group().suspend();
        }
    }

    /// Not every engine understands "unlimited", so no match clock is sent as one too long to matter.
    fn match_millis(&self) -> i64 {
        self.conditions.r#match.map_or(UNLIMITED_MILLIS / 2, |time| time.0.as_millis()) as i64
    }

    /// The milliseconds on the match clock, with the increment of each move that it has made.
    pub fn clock(&self) -> Option<i64> {
        let earned = self.conditions.increment.map_or(Duration::ZERO, |time| time.0 * self.moves);
        let left = |time: Time| (time.0 + earned).as_millis() as i64 - self.used.as_millis() as i64;
        self.conditions.r#match.map(left).map(|left| left.min(UNLIMITED_MILLIS as i64 - 1))
    }

    /// Begins the next turn, and returns the processor time that the engine used in the last one.
    fn change_turn(&mut self) -> Duration {
        let (now, (began, work_then)) = (Instant::now(), self.turn_began);
        self.turn_began = (now, self.process.processor_time(now - began));
        self.turn_began.1 - work_then
    }

    /// Waits until the engine is listening again after its move.
    pub fn pause(&mut self) {
        let (moved, work_then) = self.turn_began;
        let is_known_to_drop = self.entrant.drops_commands.load(Relaxed);
        if self.readiness != Readiness::JustMoved {
            return;
        }
        self.readiness = Readiness::Hurried;
        // A pause would slow an engine that answers at once a thousandfold.
        if self.entrant.answers_at_once() && !is_known_to_drop {
            return;
        }
        while moved.elapsed() < LONGEST_PAUSE {
            let is_pondering = self.process.processor_time(Duration::ZERO) - work_then >= PONDERING;
            if is_pondering && !is_known_to_drop {
                return;
            }
            if moved.elapsed() >= PAUSE && (is_pondering || !self.process.group().is_runnable()) {
                break;
            }
            std::thread::sleep(PAUSE_STEP);
        }
        self.readiness = Readiness::Listening;
    }

    /// The longest that its next move may take.
    fn move_limit(&self) -> Duration {
        let tolerance = self.terms.tolerance.0;
        let spent = if self.moves == 0 { self.late_start } else { Duration::ZERO };
        let by_turn = self.conditions.turn.map(|turn| (turn.0 + tolerance).saturating_sub(spent));
        let with_tolerance = |left: i64| (left + tolerance.as_millis() as i64).max(0) as u64;
        let by_match = self.clock().map(with_tolerance).map(Duration::from_millis);
        by_turn.into_iter().chain(by_match).min().unwrap_or(tolerance)
    }

    /// Sends `request` on the clock.
    pub fn ask(&mut self, request: &str, due: Due) -> Result<Reply, Stop> {
        self.pause();
        let left = self.clock().unwrap_or(self.match_millis() - self.used.as_millis() as i64);

        // What it did before its first move was its start-up.
        let work = self.change_turn();
        self.work_on_opponents_turn += if self.moves > 0 { work } else { Duration::ZERO };
        let asked = Instant::now();
        self.process.send(&format!("INFO time_left {left}\n{request}"));
        let answer = self.wait(asked, self.move_limit(), due);
        let (took, work) = (asked.elapsed(), self.change_turn());
        self.work_on_own_turn += work;
        self.may_have_dropped_command = matches!(answer, Err(Stop::Fault(Reason::Timeout, _)))
            && self.readiness == Readiness::Hurried
            && work < took / IDLE_SHARE
            && !self.process.group().is_in_timed_sleep();
        let answer = answer?;

        (self.used, self.moves) = (self.used + took, self.moves + 1);
        self.entrant.note_move(took);
        // The built-in brain queues every command.
        if self.conditions.command.is_some() {
            self.readiness = Readiness::JustMoved;
        }
        // No engine can take much memory in less than a millisecond.
        self.check_memory(took.as_millis() > 0)?;
        self.suspend_if_held();
        Ok(Reply { answer, took, eval: self.process.eval.take() })
    }

    /// The processor time of the whole game, which has just ended.
    pub fn processor_time(&mut self) -> ProcessorTime {
        let last = if self.moves > 0 { self.change_turn() } else { Duration::ZERO };
        ProcessorTime {
            own_turn: self.work_on_own_turn.as_millis() as u64,
            opponents_turn: (self.work_on_opponents_turn + last).as_millis() as u64,
        }
    }

    fn wait(&mut self, asked: Instant, mut limit: Duration, due: Due) -> Result<Answer, Stop> {
        let (mut is_suggested, mut polled, mut idle_since) = (false, asked, None);
        loop {
            let heard = self.process.hear(limit.saturating_sub(asked.elapsed()).min(POLL));
            if interrupt::has_come() {
                return Err(Stop::Interrupted);
            }
            let now = Instant::now();
            // The Gomocup Judge gives a start-up the time of the first move, so one that is still at work gets that too.
            if due == Due::Ok && limit == START_LIMIT && now - asked > limit && self.is_at_work() {
                limit += self.move_limit();
            }
            let is_late = now - asked > limit;
            match heard {
                Heard::Answer(_) if is_late => return Err(self.timeout(limit, due)),
                Heard::Answer(Answer::Suggestion((x, y))) if !is_suggested => {
                    is_suggested = true;
                    self.process.send(&format!("PLAY {x},{y}\n"));
                }
                Heard::Answer(answer) if due.is_met_by(&answer) => return Ok(answer),
                Heard::Answer(Answer::Ok) | Heard::Nothing => {}
                Heard::Answer(answer) => self.process.said.attempt = Some(format!("\"{answer}\"")),
                Heard::Ended => return Err(self.crash(due)),
            }
            if is_late || now - polled >= POLL {
                polled = now;
                self.check_memory(true)?;
                let idle = self.idle_after_wrong_answer(due, &mut idle_since);
                if idle.is_some_and(|idle| is_late || idle >= SILENCE_AFTER_WRONG_ANSWER) {
                    let said = after_saying(self.process.said.most_telling());
                    let form = if due == Due::Ok { "" } else { " as x,y" };
                    let detail = format!("{} was due{form}, and it fell silent{said}", due.name());
                    return Err(Stop::Fault(Reason::Illegal, detail));
                }
                if is_late {
                    return Err(self.timeout(limit, due));
                }
            }
        }
    }

    fn is_at_work(&mut self) -> bool {
        self.process.processor_time(POLL) > START_LIMIT / IDLE_SHARE
            || self.process.group().is_runnable()
    }

    /// For how long the engine has done nothing since an error or a malformed move. It is `None` if
    /// it has said no such thing, or is still at work. `since` is this function's memory.
    fn idle_after_wrong_answer(
        &mut self,
        due: Due,
        since: &mut Option<(Instant, Duration)>,
    ) -> Option<Duration> {
        let said = &self.process.said;
        let has_refused = said.refusal.is_some() && !self.entrant.complains_of_info.load(Relaxed);
        let is_wrong = has_refused || (due != Due::Ok && said.attempt.is_some());
        if !is_wrong || (due != Due::Ok && !os::MEASURES) {
            return None;
        }
        let work = self.process.processor_time(POLL);
        let group = self.process.group();
        if group.is_runnable() || (due != Due::Ok && group.is_in_timed_sleep()) {
            *since = None;
            return None;
        }
        let (began, work_then) = *since.get_or_insert((Instant::now(), work));
        if work - work_then > IDLE_WORK {
            *since = Some((Instant::now(), work));
            return None;
        }
        Some(began.elapsed())
    }

    fn timeout(&self, limit: Duration, due: Due) -> Stop {
        let said = after_saying(self.process.said.most_telling());
        let detail = format!("{} was due within {} ms{said}", due.name(), limit.as_millis());
        Stop::Fault(Reason::Timeout, detail)
    }

    fn crash(&mut self, due: Due) -> Stop {
        let (noticed, exit) = (Instant::now(), self.process.exit());
        let lag = SIGNAL_LAG[usize::from(exit.is_some_and(os::was_told_to_end))];
        while noticed.elapsed() < lag && !interrupt::has_come() {
            std::thread::sleep(POLL);
        }
        if interrupt::has_come() {
            return Stop::Interrupted;
        }
        let said = after_saying(self.process.said.most_telling());
        let how = exit.map_or("it closed its output".to_owned(), |exit| {
            format!("it had {}", wire::in_words(exit))
        });
        let stderr = self.process.stderr_in_words().map(|words| format!("; {words}"));
        let detail = format!(
            "it ended while {} was due{said}; {how}{}",
            due.name(),
            stderr.unwrap_or_default()
        );
        Stop::Fault(Reason::Crash, detail)
    }

    pub fn check_memory(&mut self, may_have_grown: bool) -> Result<(), Stop> {
        let Some(limit) = self.conditions.memory else { return Ok(()) };
        if may_have_grown {
            self.process.survey();
        }
        match self.process.group().peak_memory() {
            peak if peak > limit.0 => Err(Stop::Fault(
                Reason::Memory,
                format!("it used {}MB of {limit}", peak.div_ceil(1 << 20)),
            )),
            _ => Ok(()),
        }
    }
}

fn after_saying(said: Option<&String>) -> String {
    said.map_or_else(String::new, |line| format!(" after saying {line}"))
}
