//! One process of the brain under test, with all that was said to it and by it.

use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::{Duration, Instant};

use super::Lapse;
use crate::io::text::{Line, excerpt};
use crate::job::interrupt;
use crate::tournament::answer::{Answer, is_refusal, is_remark, parse_answer};
use crate::tournament::wire::{self, Launch, Wire};
use crate::{Cell, Game};

/// Of Piskvork by default, and of the Gomocup Judge.
pub const TOLERANCE: Duration = Duration::from_secs(1);
const POLL: Duration = Duration::from_millis(20);
/// Some brains drop a command that comes the instant after their move.
const SETTLE: Duration = Duration::from_millis(10);
const QUEUE_LENGTH: usize = 256;
const DIALOGUE_LINES: usize = 30;
const DIALOGUE_STONES: usize = 14;
const DIALOGUE_CHARS: usize = 100;

pub struct Probe {
    pub wire: Wire,
    pub line_end: &'static str,
    /// Each with whether it came on stderr.
    lines: Receiver<(bool, String)>,
    dialogue: VecDeque<String>,
    /// The first line that is no part of the protocol.
    pub stray: Option<Lapse>,
}

impl Probe {
    pub fn spawn(launch: &Launch) -> Result<Probe, Lapse> {
        let (sender, lines) = sync_channel(QUEUE_LENGTH);
        let hear = |is_stderr| {
            let sender = sender.clone();
            move |line: Line| sender.send((is_stderr, line.text)).is_ok()
        };
        let wire = Wire::spawn(launch, hear(false), hear(true));
        let wire = wire.map_err(|error| Lapse::fault(format!("it cannot be started: {error}")))?;
        Ok(Probe { wire, line_end: "\r\n", lines, dialogue: VecDeque::new(), stray: None })
    }

    fn note(&mut self, arrow: &str, line: &str) {
        self.dialogue
            .push_back(format!("{arrow} {}", String::from_iter(line.chars().take(DIALOGUE_CHARS))));
        self.dialogue.drain(..self.dialogue.len().saturating_sub(DIALOGUE_LINES));
    }

    pub fn fault(&self, what: impl Into<String>) -> Lapse {
        Lapse { dialogue: self.dialogue.iter().cloned().collect(), ..Lapse::fault(what) }
    }

    pub fn send(&mut self, lines: &str) {
        std::thread::sleep(SETTLE);
        let is_stone = |line: &&str| line.starts_with(|first: char| first.is_ascii_digit());
        let stones = lines.lines().filter(is_stone).count();
        for line in lines.lines().filter(|line| stones <= DIALOGUE_STONES || !is_stone(line)) {
            self.note(">", line);
            if line == "BOARD" && stones > DIALOGUE_STONES {
                self.note(">", &format!("({stones} stones)"));
            }
        }
        self.wire.send(&String::from_iter(lines.lines().flat_map(|line| [line, self.line_end])));
    }

    fn keep_stray(&mut self, what: String) {
        self.stray = self.stray.take().or_else(|| Some(self.fault(what)));
    }

    /// The next line on stdout that is no remark, or `None` at the deadline.
    pub fn line(&mut self, deadline: Instant) -> Result<Option<String>, Lapse> {
        while Instant::now() < deadline && !interrupt::has_come() {
            match self.lines.recv_timeout(POLL) {
                // Of a run of remarks, the first shows enough.
                Ok((_, line))
                    if is_remark(&line)
                        && self.dialogue.back().is_some_and(|last| is_remark(&last[2..])) => {}
                Ok((is_stderr, line)) => {
                    self.note(if is_stderr { "!" } else { "<" }, &line);
                    match (is_remark(&line), is_stderr) {
                        (true, _) => {}
                        (false, true) => {
                            self.keep_stray(format!("it wrote {} on stderr", excerpt(&line)))
                        }
                        (false, false) => return Ok(Some(line)),
                    }
                }
                Err(error) => match self.wire.group.exit() {
                    Some(exit) => {
                        return Err(self.fault(format!("it ended, with {}", wire::in_words(exit))));
                    }
                    None if error == RecvTimeoutError::Disconnected => std::thread::sleep(POLL),
                    None => {}
                },
            }
        }
        Ok(None)
    }

    /// The next answer or refusal. As the Judge does, it skips other lines, and keeps the first for a check of its own.
    pub fn reply(
        &mut self,
        wanted: &str,
        limit: Duration,
    ) -> Result<Result<Answer, String>, Lapse> {
        let (deadline, mut said) = (Instant::now() + limit, String::new());
        while let Some(line) = self.line(deadline)? {
            match parse_answer(&line) {
                Some(Answer::Suggestion((x, y))) => {
                    self.keep_stray(
                        "it answered with SUGGEST, which only Piskvork understands".to_owned(),
                    );
                    self.send(&format!("PLAY {x},{y}"));
                }
                Some(answer) => return Ok(Ok(answer)),
                None if is_refusal(&line) => return Ok(Err(excerpt(&line))),
                None => {
                    self.keep_stray(format!("it printed {}", excerpt(&line)));
                    said = format!(", and it said only {}", excerpt(&line));
                }
            }
        }
        Err(self.fault(format!("{wanted} was due within {} ms{said}", limit.as_millis())))
    }

    pub fn ok(&mut self, limit: Duration) -> Result<(), Lapse> {
        match self.reply("OK", limit)? {
            Ok(Answer::Ok) => Ok(()),
            Ok(other) => Err(self.fault(format!("it answered \"{other}\" where OK was due"))),
            Err(refusal) => Err(self.fault(format!("it answered {refusal} where OK was due"))),
        }
    }

    /// Plays the brain's move in `game`, if the referee allows it, and returns how long that took.
    pub fn take_move(&mut self, game: &mut Game, limit: Duration) -> Result<Duration, Lapse> {
        let asked = Instant::now();
        let (x, y) = match self.reply("a move", limit + TOLERANCE)? {
            Ok(Answer::Moves(points)) if points.len() == 1 => points[0],
            Ok(other) => {
                return Err(self.fault(format!("it answered \"{other}\" where a move was due")));
            }
            Err(refusal) => {
                return Err(self.fault(format!("it answered {refusal} where a move was due")));
            }
        };
        let took = asked.elapsed();
        let cell: Cell = game
            .position()
            .size()
            .cell(x, y)
            .ok_or_else(|| self.fault(format!("its move {x},{y} is off the board")))?;
        let played = game.ensure_allowed(cell).and_then(|()| Ok(game.play(cell)?));
        played
            .map(|()| took)
            .map_err(|error| self.fault(format!("its move {x},{y} is illegal: {error}")))
    }
}
