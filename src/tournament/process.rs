//! An engine in a tournament. Only what answers is passed on, and a little is kept to explain a fault.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Write};
use std::process::ExitStatus;
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use super::answer::{Answer, is_refusal, is_remark, parse_answer, parse_eval};
use super::wire::{LAST_WORDS, Launch, Wire};
use crate::io::text::{Line, excerpt};

const QUEUE_LENGTH: usize = 64;
/// As long as the Gomocup Judge waits after `END`.
const EXIT_GRACE: Duration = Duration::from_millis(500);
const KEPT_STDERR_LINES: usize = 5;
const KEPT_STDERR_CHARS: usize = 200;

pub struct Reply {
    pub answer: Answer,
    pub arrived: Instant,
    /// The last evaluation printed since the reply before.
    pub eval: Option<String>,
}

pub struct Process {
    /// A checksum of what it was started from.
    pub build: String,
    wire: Wire,
    replies: Receiver<Reply>,
    transcript: Arc<Transcript>,
}

struct Transcript {
    log: Option<File>,
    opened: Instant,
    kept: Mutex<Kept>,
}

/// None of it is an offence, but it may explain one.
#[derive(Default)]
struct Kept {
    /// Since the last answer: the latest `ERROR` or `UNKNOWN`, and the latest line that meant nothing.
    refusal: Option<String>,
    stray: Option<String>,
    /// An answer may be stuck to the end of one.
    remark: Option<String>,
    stderr: VecDeque<String>,
}

impl Kept {
    fn answered(&mut self) {
        (self.refusal, self.stray, self.remark) = (None, None, None);
    }
}

impl Transcript {
    fn log(&self, arrow: char, line: &str) {
        if let Some(mut file) = self.log.as_ref() {
            let line = format!("{:9.3} {arrow} {line}\n", self.opened.elapsed().as_secs_f64());
            // A full disk shows in the journal, where it matters.
            let _ = file.write_all(line.as_bytes());
        }
    }

    fn kept(&self) -> MutexGuard<'_, Kept> {
        self.kept.lock().expect("keeping a line does not panic")
    }

    fn hear_stderr(&self, line: &str) {
        self.log('!', line);
        let stderr = &mut self.kept().stderr;
        stderr.push_back(line.chars().take(KEPT_STDERR_CHARS).collect());
        stderr.drain(..stderr.len().saturating_sub(KEPT_STDERR_LINES));
    }
}

impl Process {
    pub fn spawn(launch: &Launch, build: String, log: Option<File>) -> io::Result<Process> {
        let transcript =
            Arc::new(Transcript { log, opened: Instant::now(), kept: Mutex::default() });
        let ((sender, replies), mut eval) = (sync_channel(QUEUE_LENGTH), None);
        let [of_stdout, of_stderr] = [(); 2].map(|()| Arc::clone(&transcript));
        let hear_stdout = move |Line { text, too_long }| {
            of_stdout.log('<', &text);
            match parse_answer(&text).filter(|_| !too_long) {
                Some(answer) => {
                    of_stdout.kept().answered();
                    return sender
                        .send(Reply { answer, arrived: Instant::now(), eval: eval.take() })
                        .is_ok();
                }
                None if is_refusal(&text) => of_stdout.kept().refusal = Some(excerpt(&text)),
                None if is_remark(&text) => of_stdout.kept().remark = Some(excerpt(&text)),
                None => of_stdout.kept().stray = Some(excerpt(&text)),
            }
            eval = parse_eval(&text).or(eval.take());
            true
        };
        let wire = Wire::spawn(launch, hear_stdout, move |line| {
            of_stderr.hear_stderr(&line.text);
            true
        })?;
        Ok(Process { build, wire, replies, transcript })
    }

    pub fn send(&mut self, lines: &str) {
        lines.lines().for_each(|line| self.transcript.log('>', line));
        self.wire.send(lines);
    }

    /// `Disconnected` once the process has ended or closed its output.
    pub fn receive(&mut self, wait: Duration) -> Result<Reply, RecvTimeoutError> {
        match self.replies.recv_timeout(wait) {
            Err(RecvTimeoutError::Timeout) if self.wire.group.exit().is_some() => {
                self.replies.recv_timeout(LAST_WORDS).map_err(|_| RecvTimeoutError::Disconnected)
            }
            other => other,
        }
    }

    pub fn has_refused(&self) -> bool {
        self.transcript.kept().refusal.is_some()
    }

    /// What it has said in place of an answer, in quotes.
    pub fn said(&self) -> Option<String> {
        let kept = self.transcript.kept();
        [&kept.refusal, &kept.stray, &kept.remark].into_iter().find_map(Option::clone)
    }

    /// For a process that has closed its output.
    pub fn exit(&mut self) -> Option<ExitStatus> {
        self.wire.exit_within(4 * LAST_WORDS)
    }

    pub fn last_of_stderr(&self) -> Option<String> {
        let lines =
            Vec::from_iter(self.transcript.kept().stderr.iter().map(|line| format!("{line:?}")));
        (!lines.is_empty()).then(|| lines.join(", "))
    }

    pub fn peak_memory(&self) -> u64 {
        self.wire.group.peak_memory()
    }

    /// Says `END`, and gives the engine a moment to leave by itself.
    pub fn dismiss(mut self) {
        self.send("END\n");
        self.wire.close_input();
        let deadline = Instant::now() + EXIT_GRACE;
        while let Some(wait) = deadline.checked_duration_since(Instant::now()) {
            if self.replies.recv_timeout(wait).is_err() {
                break;
            }
        }
    }

    /// Whether it says `OK` to `RESTART`.
    pub fn restarts(&mut self, patience: Duration) -> bool {
        self.replies.try_iter().take(QUEUE_LENGTH).for_each(drop);
        self.transcript.kept().answered();
        self.send("RESTART\n");
        let asked = Instant::now();
        while asked.elapsed() < patience && !self.has_refused() {
            match self.receive(Duration::from_millis(5)) {
                Err(RecvTimeoutError::Timeout) => {}
                reply => return reply.is_ok_and(|reply| reply.answer == Answer::Ok),
            }
        }
        false
    }
}
