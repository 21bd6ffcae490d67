//! One process of the brain under test, with all that was said to it and by it.

use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, sync_channel};
use std::time::{Duration, Instant};

use super::verdict::Failure;
use crate::game::{Cell, Game};
use crate::io::text::excerpt;
use crate::job::interrupt;
use crate::tournament::play::answer::{Answer, is_refusal, is_remark, parse_answer};
use crate::tournament::play::launch::Launch;
use crate::tournament::play::wine;
use crate::tournament::play::wire::{self, LAST_WORDS, Received, Wire};

/// This is Piskvork's default, and the Gomocup Judge's.
pub const TOLERANCE: Duration = Duration::from_secs(1);
const POLL: Duration = Duration::from_millis(20);
/// Some brains drop a command that comes the instant after their move.
const PAUSE: Duration = Duration::from_millis(20);
const QUEUE_LENGTH: usize = 256;
const DIALOGUE_LINES: usize = 30;
const DIALOGUE_STONES: usize = 14;
const DIALOGUE_CHARS: usize = 100;

pub struct Probe {
    pub wire: Wire,
    pub line_end: &'static str,
    stderr: Receiver<String>,
    /// What Wine has said of why the program cannot run.
    wine_says: Option<String>,
    dialogue: VecDeque<String>,
    /// The first line that is no part of the protocol.
    pub stray: Option<Failure>,
}

impl Probe {
    pub fn spawn(launch: &Launch) -> Result<Probe, Failure> {
        let (sender, stderr) = sync_channel(QUEUE_LENGTH);
        let wire = Wire::spawn(&mut launch.command(), &[], move |line| drop(sender.try_send(line)));
        let wire =
            wire.map_err(|error| Failure::fault(format!("it cannot be started: {error}")))?;
        Ok(Probe {
            wire,
            line_end: "\r\n",
            stderr,
            wine_says: None,
            dialogue: VecDeque::new(),
            stray: None,
        })
    }

    fn note(&mut self, arrow: &str, line: &str) {
        self.dialogue
            .push_back(format!("{arrow} {}", String::from_iter(line.chars().take(DIALOGUE_CHARS))));
        self.dialogue.drain(..self.dialogue.len().saturating_sub(DIALOGUE_LINES));
    }

    pub fn fault(&self, what: impl Into<String>) -> Failure {
        Failure { dialogue: self.dialogue.iter().cloned().collect(), ..Failure::fault(what) }
    }

    pub fn send(&mut self, lines: &str) {
        std::thread::sleep(PAUSE);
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

    /// Notes a line in the dialogue, and returns whether it is more than a remark.
    fn hear(&mut self, arrow: &str, line: &str) -> bool {
        // Of a run of remarks, the first shows enough.
        if !is_remark(line) || !self.dialogue.back().is_some_and(|last| is_remark(&last[2..])) {
            self.note(arrow, line);
        }
        !is_remark(line)
    }

    fn hear_stderr(&mut self) {
        for line in Vec::from_iter(self.stderr.try_iter().take(QUEUE_LENGTH)) {
            if wine::is_own_message(&line) {
                self.wine_says = self.wine_says.take().or(wine::explain(&line));
            } else if self.hear("!", &line) {
                self.keep_stray(format!("it wrote {} on stderr", excerpt(&line)));
            }
        }
    }

    /// The next line on stdout that is no remark, or `None` at the deadline.
    pub fn line(&mut self, deadline: Instant) -> Result<Option<String>, Failure> {
        while Instant::now() < deadline && !interrupt::has_come() {
            let had_ended = self.wire.group.exit();
            let received = self.wire.receive(POLL);
            self.hear_stderr();
            match (received, had_ended) {
                (Received::Line(line), _) if self.hear("<", &line.text) => {
                    return Ok(Some(line.text));
                }
                (Received::Line(_), _) | (Received::Nothing, None) => {}
                (Received::Closed, None) => std::thread::sleep(POLL),
                (_, Some(exit)) => {
                    self.wire.exit_within(LAST_WORDS);
                    self.hear_stderr();
                    let last_words = self.dialogue.back().and_then(|line| line.strip_prefix("! "));
                    let last_words =
                        last_words.map(|line| format!("its last line on stderr was {line:?}"));
                    let why = self
                        .wine_says
                        .clone()
                        .or(last_words)
                        .map_or_else(String::new, |why| format!("; {why}"));
                    return Err(self.fault(format!("it ended, with {}{why}", wire::in_words(exit))));
                }
            }
        }
        Ok(None)
    }

    /// The next answer or refusal. As the Judge does, it skips other lines, and keeps the first for a check of its own.
    pub fn reply(
        &mut self,
        wanted: &str,
        limit: Duration,
    ) -> Result<Result<Answer, String>, Failure> {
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

    pub fn ok(&mut self, limit: Duration) -> Result<(), Failure> {
        match self.reply("OK", limit)? {
            Ok(Answer::Ok) => Ok(()),
            Ok(other) => Err(self.fault(format!("it answered \"{other}\" where OK was due"))),
            Err(refusal) => Err(self.fault(format!("it answered {refusal} where OK was due"))),
        }
    }

    /// Plays the brain's move in `game`, if the referee allows it, and returns how long that took.
    pub fn take_move(&mut self, game: &mut Game, limit: Duration) -> Result<Duration, Failure> {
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
