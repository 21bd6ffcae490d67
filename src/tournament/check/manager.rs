//! A manager's side of one process of the brain, in each of the dialogues that it is put through.

use std::path::Path;
use std::time::{Duration, Instant};

use super::probe::{Probe, TOLERANCE};
use super::verdict::Failure;
use crate::engine::{Engine, Limits};
use crate::game::{Cell, Ending, Game, Rule, parse_cells};
use crate::io::text::excerpt;
use crate::tournament::play::answer::{Answer, is_refusal};
use crate::tournament::play::os::MEASURES;
use crate::tournament::play::seat::START_LIMIT;

const USUAL: Limit =
    Limit { turn: Duration::from_millis(500), game: Duration::from_secs(180), memory: 350 << 20 };
/// Where the brain must say nothing, this is how long we listen.
const SILENCE: Duration = Duration::from_millis(300);
const OPENING: &str = "e4f5g4h6";
/// Black's best cell is h8 in each, but that makes two fours, two threes, or six in a row.
const FOUL_TRAPS: [&str; 3] =
    ["e8d8f8h4g8a1h5o1h6a15h7o15", "g8a1i8o1h7a15h9o15", "e8d8f8k8g8a1i8o1j8a15"];

/// The side to move makes five at once in each: Black along a row, and White down a column.
const FIVES: [&str; 2] = ["c3d9d3e10e3f11f3b3", "k4g12l5g11m6g10a1g9g13"];
/// Black's b5 makes five in a row, and g5 makes six.
const FIVE_OR_SIX: &str = "c5c12d5e12e5g12f5i12h5k12";

pub type TrialResult = Result<(), Failure>;

#[derive(Clone, Copy)]
struct Limit {
    turn: Duration,
    game: Duration,
    memory: u64,
}

pub struct Manager<'a> {
    pub probe: Probe,
    game: Game,
    limit: Limit,
    used: Duration,
    longest: Duration,
    folder: &'a Path,
}

fn point(cell: Cell) -> String {
    format!("{},{}", cell.x, cell.y)
}

impl<'a> Manager<'a> {
    pub fn new(probe: Probe, game: Game, folder: &'a Path) -> Manager<'a> {
        Manager { probe, game, limit: USUAL, used: Duration::ZERO, longest: Duration::ZERO, folder }
    }

    pub fn has_moved(&self) -> bool {
        !self.used.is_zero()
    }

    fn start_line(&self) -> String {
        format!("START {}", self.game.position().size().width())
    }

    fn info_lines(&self) -> String {
        let Limit { turn, game, memory } = self.limit;
        format!(
            "INFO max_memory {memory}\nINFO timeout_match {}\nINFO timeout_turn {}\nINFO game_type 2\nINFO rule {}\nINFO folder {}",
            game.as_millis(),
            turn.as_millis(),
            self.game.position().rule().number(),
            self.folder.display()
        )
    }

    pub fn start(&mut self) -> TrialResult {
        self.probe.send(&self.start_line());
        self.probe.ok(START_LIMIT)?;
        self.probe.send(&self.info_lines());
        Ok(())
    }

    fn set_up(&mut self, moves: &[Cell]) {
        let position = self.game.position();
        self.game =
            Game::from_moves(position.rule(), position.size(), moves).expect("they are legal");
    }

    fn board_lines(&self) -> String {
        let moves = self.game.moves();
        let stone = |(index, &cell)| format!("{},{}\n", point(cell), 1 + (moves.len() - index) % 2);
        format!("BOARD\n{}DONE", String::from_iter(moves.iter().enumerate().map(stone)))
    }

    fn ask(&mut self, request: &str) -> TrialResult {
        let left = self.limit.game.as_millis() as i64 - self.used.as_millis() as i64;
        self.probe.send(&format!("INFO time_left {left}\n{request}"));
        let limit = self.limit.turn.min(self.limit.game.saturating_sub(self.used));
        let took = self.probe.take_move(&mut self.game, limit)?;
        (self.used, self.longest) = (self.used + took, self.longest.max(took));
        if self.used > self.limit.game + TOLERANCE {
            return Err(self.probe.fault(format!("it took {} ms in all", self.used.as_millis())));
        }
        Ok(())
    }

    fn ask_in(&mut self, moves: &str) -> TrialResult {
        self.set_up(&parse_cells(moves).expect("they are cells"));
        self.ask(&self.board_lines())
    }

    fn turn(&mut self, cell: Cell) -> TrialResult {
        self.game.play(cell).expect("the cell is empty");
        if self.game.ending().is_some() {
            Ok(())
        } else {
            self.ask(&format!("TURN {}", point(cell)))
        }
    }

    /// Our engine, with little thought, is the opponent.
    fn play_on(&mut self, moves: usize) -> TrialResult {
        let mut opponent = Engine::new();
        for _ in 0..moves {
            let Ok(line) = opponent.best_line(self.game.position(), Limits::nodes(200)) else {
                break;
            };
            self.turn(line.pv[0])?;
        }
        Ok(())
    }

    fn open(&mut self, more_moves: usize) -> TrialResult {
        self.start()?;
        self.ask_in(OPENING)?;
        self.play_on(more_moves)
    }

    pub fn first_moves(&mut self) -> TrialResult {
        self.start()?;
        self.ask("BEGIN")?;
        self.play_on(3)
    }

    pub fn line_feeds(&mut self) -> TrialResult {
        self.probe.line_end = "\n";
        self.open(1)
    }

    pub fn boards(&mut self) -> TrialResult {
        self.probe.send(&format!(
            "{}\n{}\nINFO time_left 180000\nBOARD\nDONE",
            self.start_line(),
            self.info_lines()
        ));
        self.probe.ok(START_LIMIT)?;
        self.probe.take_move(&mut self.game, self.limit.turn)?;
        // The cells that a brain likes best are taken, so one that ignores the stones plays on one.
        self.ask_in("h8a1i9b1k11h9g8i8i7g7")?;
        if self.fills_the_board() { self.ask_in(OPENING) } else { Ok(()) }
    }

    /// Whether the brain says `OK` to it. Anything else is allowed, but silence is not.
    fn offer(&mut self, command: &str) -> TrialResult {
        self.probe.send(command);
        match self.probe.reply("a reply", 2 * TOLERANCE)? {
            Ok(Answer::Ok) => Ok(()),
            Ok(other) => Err(self.probe.fault(format!("it answered \"{other}\""))),
            Err(refusal) => Err(self.probe.fault(format!("it answered {refusal}")).allowed()),
        }
    }

    pub fn restart(&mut self) -> TrialResult {
        self.open(0)?;
        let own = *self.game.moves().last().expect("it has moved");
        self.offer("RESTART")?;
        self.set_up(&[]);
        self.probe.send(&self.info_lines());
        self.turn(own)?;
        if !self.fills_the_board() {
            return Ok(());
        }
        self.offer("RESTART")?;
        self.set_up(&[]);
        self.ask(&format!("{}\nBEGIN", self.info_lines()))
    }

    pub fn takeback(&mut self) -> TrialResult {
        self.open(1)?;
        let own = self.take_back_two()?[0];
        self.turn(own)?;
        if !self.fills_the_board() {
            return Ok(());
        }
        let opponents = self.take_back_two()?[1];
        self.turn(opponents)
    }

    /// Returns the two cells, the later move first.
    fn take_back_two(&mut self) -> Result<[Cell; 2], Failure> {
        let taken = [(); 2].map(|()| self.game.undo().expect("both have moved"));
        taken.iter().try_for_each(|&cell| self.offer(&format!("TAKEBACK {}", point(cell))))?;
        Ok(taken)
    }

    pub fn about(&mut self) -> TrialResult {
        self.start()?;
        self.probe.send("ABOUT");
        match self.probe.line(Instant::now() + TOLERANCE)? {
            None => Err(self.probe.fault("it did not answer").allowed()),
            Some(line) if is_refusal(&line) => {
                Err(self.probe.fault(format!("it answered {}", excerpt(&line))).allowed())
            }
            Some(_) => Ok(()),
        }
    }

    pub fn unknown_keys(&mut self) -> TrialResult {
        self.start()?;
        self.probe.send("INFO evaluate 3,4\nINFO a_key_of_the_future some words");
        match self.probe.line(Instant::now() + SILENCE)? {
            Some(line) => Err(self.probe.fault(format!("it answered {}", excerpt(&line)))),
            None => self.ask_in(OPENING),
        }
    }

    pub fn unknown_command(&mut self) -> TrialResult {
        self.start()?;
        self.probe.send("FORETELL 3");
        match self.probe.reply("UNKNOWN", 2 * TOLERANCE)? {
            Ok(answer) => Err(self.probe.fault(format!("it answered \"{answer}\""))),
            Err(_) => self.ask_in(OPENING),
        }
    }

    pub fn short_turn(&mut self, millis: u64) -> TrialResult {
        self.limit.turn = Duration::from_millis(millis);
        self.open(3)?;
        let is_late = millis > 0 && self.longest > self.limit.turn;
        let late =
            || self.probe.fault(format!("a move took {} ms", self.longest.as_millis())).allowed();
        if is_late { Err(late()) } else { Ok(()) }
    }

    /// A game may end before the clock is tested, so the brain is given the opening again and again.
    pub fn short_match(&mut self) -> TrialResult {
        (self.limit.turn, self.limit.game) = (Duration::from_secs(30), Duration::from_secs(2));
        self.open(5)?;
        (0..2).try_for_each(|_| self.ask_in(OPENING).and_then(|()| self.play_on(5)))
    }

    pub fn memory(&mut self, memory: u64) -> TrialResult {
        (self.limit.memory, self.limit.turn) = (memory, 2 * USUAL.turn);
        self.open(1)?;
        self.probe.wire.group.survey();
        match self.probe.wire.group.peak_memory() {
            _ if !MEASURES => {
                Err(Failure::fault("memory is only measured on Linux and Windows").allowed())
            }
            peak if peak > memory => {
                Err(self.probe.fault(format!("it took {} MB", peak.div_ceil(1 << 20))))
            }
            _ => Ok(()),
        }
    }

    /// In this pattern no colour has three in a row.
    fn ask_in_full(&mut self, empty: usize) -> TrialResult {
        let size = self.game.position().size();
        let (black, white): (Vec<Cell>, Vec<Cell>) =
            size.cells().partition(|cell| (cell.x / 2 + cell.y) % 2 == 0);
        let moves = black.into_iter().zip(white).flat_map(<[Cell; 2]>::from);
        self.set_up(&Vec::from_iter(moves.take(size.area() - empty)));
        self.ask(&self.board_lines())
    }

    /// Renju is drawn before the board is so full.
    pub fn full_board(&mut self) -> TrialResult {
        let is_renju = self.game.position().rule() == Rule::Renju;
        self.start()?;
        self.ask_in_full(if is_renju { 27 } else { 5 })?;
        self.play_on(if is_renju { 0 } else { 2 })
    }

    /// A brain that keeps these stones when it should not soon has no move left. Whether it copes
    /// with so many at all is for another check.
    fn fills_the_board(&mut self) -> bool {
        self.game.position().rule() != Rule::Renju
            && self.ask_in_full(3).and_then(|()| self.play_on(1)).is_ok()
            && self.game.position().is_full()
    }

    pub fn odd_limits(&mut self) -> TrialResult {
        self.start()?;
        for limits in [
            "INFO max_memory 0\nINFO timeout_match 0\nINFO time_left 2147483647",
            "INFO timeout_match 9000\nINFO time_left -20",
        ] {
            self.set_up(&parse_cells(OPENING).expect("they are cells"));
            self.probe.send(&format!("{limits}\n{}", self.board_lines()));
            self.probe.take_move(&mut self.game, self.limit.turn)?;
        }
        Ok(())
    }

    fn win_in(&mut self, moves: &str) -> TrialResult {
        self.ask_in(moves)?;
        match (self.game.ending(), self.game.moves().last()) {
            (Some(Ending::Five(_)), _) | (_, None) => Ok(()),
            (_, Some(&cell)) => Err(self
                .probe
                .fault(format!("it played {} where another move won at once", point(cell)))),
        }
    }

    pub fn fives(&mut self) -> TrialResult {
        self.start()?;
        FIVES.into_iter().try_for_each(|moves| self.win_in(moves))
    }

    pub fn rule(&mut self) -> TrialResult {
        self.open(3)?;
        let rule = self.game.position().rule();
        if rule == Rule::Renju {
            FOUL_TRAPS.into_iter().try_for_each(|moves| self.ask_in(moves))?;
        }
        if matches!(rule, Rule::Standard | Rule::Renju) { self.win_in(FIVE_OR_SIX) } else { Ok(()) }
    }

    pub fn end(&mut self) -> TrialResult {
        self.open(0)?;
        self.probe.send("END");
        let (deadline, mut outcome) = (Instant::now() + TOLERANCE, Ok(()));
        loop {
            match self.probe.line(deadline) {
                Ok(Some(line)) => {
                    outcome =
                        Err(self.probe.fault(format!("it printed {}", excerpt(&line))).allowed())
                }
                Ok(None) => return Err(self.probe.fault("it was still running")),
                Err(_) => return outcome,
            }
        }
    }
}
