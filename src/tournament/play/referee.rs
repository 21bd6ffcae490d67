//! One game between two seated engines, judged by the slow referee.

use super::answer::Answer;
use super::seat::{Due, Seat, Stop};
use crate::game::{Cell, Choice, Colour, Ending, Game, OpeningRule, SeatedGame, Step};
use crate::tournament::journal::entry::Reason;
use crate::tournament::plan::terms::Terms;

/// Seats are numbered as they were given: seat 0 is Black unless Swap2 changes that.
pub struct Match<'a> {
    pub seats: [Seat<'a>; 2],
    pub black_seat: usize,
    pub game: Game,
    pub opening_length: usize,
    pub times: Vec<u64>,
    pub evals: Vec<Option<String>>,
    terms: &'a Terms,
    /// The seat that is being asked, and so is at fault if the game stops.
    pub acting: usize,
}

pub struct Verdict {
    pub winner: Option<Colour>,
    pub reason: Reason,
    pub detail: String,
}

fn illegal(detail: String) -> Stop {
    Stop::Fault(Reason::Illegal, detail)
}

impl<'a> Match<'a> {
    pub fn new(seats: [Seat<'a>; 2], terms: &'a Terms, game: Game) -> Match<'a> {
        Match {
            seats,
            black_seat: 0,
            opening_length: game.len(),
            game,
            times: Vec::new(),
            evals: Vec::new(),
            terms,
            acting: 0,
        }
    }

    /// Returns `None` if the run was interrupted. `watch` sees the game before each move, off the clock.
    pub fn play(&mut self, watch: &dyn Fn(&Match)) -> Option<Verdict> {
        match self.play_out(watch) {
            Ok((winner, reason)) => {
                let agreed = self.terms.adjudicate.filter(|_| reason == Reason::Adjudicated);
                let foul = self.game.foul().map(|foul| format!("it made {foul}"));
                let detail = foul.or(agreed.map(|agreed| agreed.detail())).unwrap_or_default();
                Some(Verdict { winner, reason, detail })
            }
            Err(Stop::Fault(reason, detail)) => {
                let winner =
                    if self.acting == self.black_seat { Colour::White } else { Colour::Black };
                Some(Verdict { winner: Some(winner), reason, detail })
            }
            Err(Stop::Interrupted) => None,
        }
    }

    fn play_out(&mut self, watch: &dyn Fn(&Match)) -> Result<(Option<Colour>, Reason), Stop> {
        for seat in 0..2 {
            self.acting = seat;
            self.seats[seat].brief()?;
        }
        if self.terms.swap2 {
            self.swap2()?;
        }
        loop {
            match self.game.ending() {
                Some(ending @ Ending::Five(_)) => return Ok((ending.winner(), Reason::Five)),
                Some(ending @ Ending::Forbidden) => {
                    return Ok((ending.winner(), Reason::Forbidden));
                }
                Some(Ending::Full | Ending::Passes) => return Ok((None, Reason::Full)),
                None if self.terms.draw_after.is_some_and(|limit| self.game.len() >= limit) => {
                    return Ok((None, Reason::Limit));
                }
                None => {}
            }
            let (mover, rule) = (!self.game.position().to_move, self.terms.rule);
            if let Some(wins) =
                self.terms.adjudicate.and_then(|agreed| agreed.mover_wins(&self.evals, rule))
            {
                return Ok((Some(if wins { mover } else { !mover }), Reason::Adjudicated));
            }
            watch(self);
            self.take_turn()?;
        }
    }

    fn take_turn(&mut self) -> Result<(), Stop> {
        self.acting = self.black_seat ^ self.game.position().to_move.index();
        let stones = self.game.position().stones();
        let request = match stones.last() {
            Some((cell, _)) if self.times.len() >= 2 => format!("TURN {},{}\n", cell.x, cell.y),
            // Each engine's first request is the whole board: 1 is its own stone, and 2 the opponent's.
            _ => self.block("BOARD", |index| [",1", ",2"][(stones.len() - index) % 2]),
        };
        let reply = self.seats[self.acting].ask(&request, Due::Move)?;
        self.game
            .play(self.cells(&reply.answer)?[0])
            .map_err(|error| illegal(error.to_string()))?;
        self.times.push(reply.took.as_millis() as u64);
        self.evals.push(reply.eval);
        Ok(())
    }

    fn block(&self, command: &str, field: impl Fn(usize) -> &'static str) -> String {
        let line =
            |(index, cell): (usize, Cell)| format!("{},{}{}\n", cell.x, cell.y, field(index));
        format!(
            "{command}\n{}DONE\n",
            self.game.moves().into_iter().enumerate().map(line).collect::<String>()
        )
    }

    fn cells(&self, answer: &Answer) -> Result<Vec<Cell>, Stop> {
        let Answer::Moves(points) = answer else { return Ok(Vec::new()) };
        let cell = |&(x, y): &(i64, i64)| {
            self.terms.size.cell(x, y).ok_or_else(|| illegal(format!("{x},{y} is off the board")))
        };
        points.iter().map(cell).collect()
    }

    /// The protocol tells a choice by the number of stones in the answer.
    fn swap2(&mut self) -> Result<(), Stop> {
        let seated = SeatedGame::new(OpeningRule::Swap2, self.terms.rule, self.terms.size);
        let mut seated = seated.expect("Swap2 fits every board");
        while seated.step() != Step::Play {
            self.acting = seated.seat();
            let request = self.block("SWAP2BOARD", |_| "");
            let answer = self.seats[self.acting].ask(&request, Due::Swap2Choice)?.answer;
            let cells = self.cells(&answer)?;
            let choice = match (seated.step(), cells.len()) {
                (Step::Place(_), 3) => None,
                (Step::MaySwap { .. }, 0) => Some(Choice::Swap),
                (Step::MaySwap { .. }, 1) => Some(Choice::Stay),
                (Step::MaySwap { or: Some(two) }, 2) => Some(two),
                (_, stones) => {
                    return Err(illegal(format!(
                        "it added {stones} stones to {} in Swap2",
                        self.game.len()
                    )));
                }
            };
            let mut choices = choice.into_iter().chain(cells.into_iter().map(Choice::Place));
            let chosen = choices.try_for_each(|choice| seated.choose(choice));
            (self.game, self.opening_length) = (seated.game().clone(), seated.game().len());
            chosen.map_err(|error| illegal(error.to_string()))?;
        }
        self.black_seat = seated.seat_of(Colour::Black);
        Ok(())
    }
}
