//! An engine in a tournament. Only its answers are passed on, and a little else is kept to explain a fault.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Write};
use std::process::ExitStatus;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::answer::{Answer, is_refusal, is_remark, looks_like_a_move, parse_answer, parse_eval};
use super::launch::Launch;
use super::os::ProcessGroup;
use super::wine;
use super::wire::{LAST_WORDS, Received, Wire};
use crate::io::text::{Line, excerpt};

/// This is as long as the Gomocup Judge waits after `END`.
const EXIT_GRACE: Duration = Duration::from_millis(500);
const KEPT_STDERR_LINES: usize = 5;
const KEPT_STDERR_CHARS: usize = 200;
/// An engine's processes are surveyed again after so much play.
const SURVEY_INTERVAL: Duration = Duration::from_millis(20);

pub enum Heard {
    Answer(Answer),
    /// Nothing came, or a line that is no answer.
    Nothing,
    /// The process has ended, or has closed its output.
    Ended,
}

/// What an engine has said since its last answer, in quotes. None of it is an offence, but it may explain one.
#[derive(Default)]
pub struct Said {
    /// The latest `ERROR` or `UNKNOWN`.
    pub refusal: Option<String>,
    /// The latest line that was probably meant as a move.
    pub attempt: Option<String>,
    stray: Option<String>,
    /// An answer may be stuck to the end of a remark.
    remark: Option<String>,
}

impl Said {
    pub fn most_telling(&self) -> Option<&String> {
        [&self.attempt, &self.refusal, &self.stray, &self.remark].into_iter().flatten().next()
    }
}

pub struct Process {
    /// A checksum of what it was started from.
    pub build: String,
    pub said: Said,
    /// The last evaluation that it printed.
    pub eval: Option<String>,
    wire: Wire,
    needs_crlf: bool,
    transcript: Arc<Transcript>,
    processor_time: Duration,
    /// How long it has played since the latest survey of its processes.
    unsurveyed: Duration,
}

struct Transcript {
    log: Option<File>,
    opened: Instant,
    stderr: Mutex<VecDeque<String>>,
}

impl Transcript {
    fn log(&self, arrow: char, lines: &str) {
        let Some(mut file) = self.log.as_ref() else { return };
        let time = self.opened.elapsed().as_secs_f64();
        let text =
            String::from_iter(lines.lines().map(|line| format!("{time:9.3} {arrow} {line}\n")));
        // A full disk shows in the journal, where it matters.
        let _ = file.write_all(text.as_bytes());
    }

    fn hear_stderr(&self, line: &str) {
        self.log('!', line);
        let mut kept = self.stderr.lock().expect("keeping a line does not panic");
        kept.push_back(line.chars().take(KEPT_STDERR_CHARS).collect());
        if kept.len() > KEPT_STDERR_LINES {
            kept.pop_front();
        }
    }
}

impl Process {
    pub fn spawn(
        launch: &Launch,
        processors: &[usize],
        build: String,
        log: Option<File>,
    ) -> io::Result<Process> {
        let transcript =
            Arc::new(Transcript { log, opened: Instant::now(), stderr: Mutex::default() });
        let shared = Arc::clone(&transcript);
        let wire =
            Wire::spawn(&mut launch.command(), processors, move |line| shared.hear_stderr(&line))?;
        Ok(Process {
            build,
            said: Said::default(),
            eval: None,
            wire,
            needs_crlf: launch.needs_crlf(),
            transcript,
            processor_time: Duration::ZERO,
            unsurveyed: SURVEY_INTERVAL,
        })
    }

    pub fn group(&mut self) -> &mut ProcessGroup {
        &mut self.wire.group
    }

    /// A suspended engine is woken first.
    pub fn send(&mut self, lines: &str) {
        self.wire.group.resume();
        self.transcript.log('>', lines);
        match self.needs_crlf {
            true => self.wire.send(&lines.replace('\n', "\r\n")),
            false => self.wire.send(lines),
        }
    }

    /// Takes in at most one line.
    pub fn hear(&mut self, wait: Duration) -> Heard {
        let received = match self.wire.receive(wait) {
            // A child may hold the pipe open after the engine itself has ended.
            Received::Nothing if self.wire.group.exit().is_some() => {
                match self.wire.receive(LAST_WORDS) {
                    Received::Nothing => Received::Closed,
                    other => other,
                }
            }
            other => other,
        };
        let Line { text, too_long } = match received {
            Received::Line(line) => line,
            Received::Nothing => return Heard::Nothing,
            Received::Closed => return Heard::Ended,
        };
        self.transcript.log('<', &text);
        let kind = match parse_answer(&text).filter(|_| !too_long) {
            Some(answer) => {
                self.said = Said::default();
                return Heard::Answer(answer);
            }
            None if is_remark(&text) => &mut self.said.remark,
            None if is_refusal(&text) => &mut self.said.refusal,
            None if looks_like_a_move(&text) => &mut self.said.attempt,
            None => &mut self.said.stray,
        };
        *kind = Some(excerpt(&text));
        self.eval = parse_eval(&text).or(self.eval.take());
        Heard::Nothing
    }

    /// All the processor time that it has used. `played` is how much play has gone by since the last call.
    pub fn processor_time(&mut self, played: Duration) -> Duration {
        self.unsurveyed = self.unsurveyed.saturating_add(played);
        if self.unsurveyed >= SURVEY_INTERVAL {
            self.survey();
        }
        // The time of a child that has just ended is missing until the next survey.
        self.processor_time = self.processor_time.max(self.wire.group.processor_time());
        self.processor_time
    }

    pub fn survey(&mut self) {
        self.wire.group.survey();
        self.unsurveyed = Duration::ZERO;
    }

    /// How a process ended that has closed its output.
    pub fn exit(&mut self) -> Option<ExitStatus> {
        self.wire.exit_within(4 * LAST_WORDS)
    }

    /// What its last lines on stderr say, as a clause.
    pub fn stderr_in_words(&self) -> Option<String> {
        let lines = self.transcript.stderr.lock().expect("keeping a line does not panic");
        // Of a Python traceback, the last line has the cause, and the others only paths of this machine.
        if lines.iter().any(|line| line.starts_with("File \"")) {
            return lines.back().map(|line| format!("its last line on stderr was {line:?}"));
        }
        let quoted = Vec::from_iter(lines.iter().map(|line| format!("{line:?}"))).join(", ");
        let quoted = (!lines.is_empty()).then(|| format!("its last lines on stderr were {quoted}"));
        lines.iter().find_map(|line| wine::explain(line)).or(quoted)
    }

    /// Says `END`, and gives the engine a moment to leave by itself. Returns what it said until then.
    pub fn dismiss(mut self) -> Said {
        self.send("END\n");
        self.wire.close_input();
        let deadline = Instant::now() + EXIT_GRACE;
        while let Some(wait) = deadline.checked_duration_since(Instant::now())
            && !matches!(self.hear(wait.min(LAST_WORDS)), Heard::Ended)
        {}
        self.said
    }

    /// Whether it says `OK` to `RESTART`. What it says before that belongs to the last game.
    pub fn restarts(&mut self, patience: Duration) -> bool {
        self.said = Said::default();
        self.send("RESTART\n");
        let deadline = Instant::now() + patience;
        while let Some(wait) = deadline.checked_duration_since(Instant::now())
            && self.said.refusal.is_none()
        {
            match self.hear(wait.min(LAST_WORDS)) {
                Heard::Answer(Answer::Ok) => return true,
                Heard::Ended => break,
                _ => {}
            }
        }
        false
    }
}
