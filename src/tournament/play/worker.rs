//! Plays one game after another: starts or reuses the engines' processes, and hands them to the referee.

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::entrant::Entrant;
use super::process::Process;
use super::referee::{Match, Verdict};
use super::seat::Seat;
use super::venue::Venue;
use super::{os, roll_call};
use crate::game::{Colour, Game, Moves};
use crate::job::interrupt;
use crate::job::progress::note;
use crate::tournament::journal::entry::{ProcessorTime, Reason};
use crate::tournament::journal::roster::Absence;
use crate::tournament::plan::terms::Conditions;

/// An engine that ignores `RESTART` for so long is not asked again.
const RESTART_PATIENCE: Duration = Duration::from_secs(2);

/// One game to play. The first seat has Black, or places the first stones of Swap2.
pub struct Fixture<'a> {
    pub number: u64,
    pub seats: [(&'a Entrant, &'a Conditions); 2],
    pub opening: &'a Moves,
}

/// A game that has ended. Each pair of values is Black's, then White's.
pub struct Finished {
    pub black_seat: usize,
    pub winner: Option<Colour>,
    pub reason: Reason,
    pub detail: String,
    pub opening: Moves,
    pub moves: Moves,
    pub times: Vec<u64>,
    pub evals: Vec<Option<String>>,
    pub builds: [String; 2],
    pub memory: [u64; 2],
    pub cpu: Option<[ProcessorTime; 2]>,
}

impl Finished {
    fn new(played: &mut Match, Verdict { winner, reason, detail }: Verdict) -> Finished {
        let by_colour = [played.black_seat, played.black_seat ^ 1];
        let cpu = by_colour.map(|seat| played.seats[seat].processor_time());
        let moves = played.game.moves();
        Finished {
            black_seat: played.black_seat,
            winner,
            reason,
            detail,
            opening: Moves(moves[..played.opening_length].to_vec()),
            moves: Moves(moves),
            times: std::mem::take(&mut played.times),
            evals: std::mem::take(&mut played.evals),
            builds: by_colour.map(|seat| played.seats[seat].process.build.clone()),
            memory: by_colour.map(|seat| played.seats[seat].process.group().peak_memory()),
            cpu: os::MEASURES.then_some(cpu),
        }
    }
}

enum Attempt {
    Finished(Box<Finished>),
    /// The run was interrupted, or an engine is absent.
    Abandoned,
    /// The runner's haste may have cost an engine the game, so it is played again.
    DroppedCommand,
}

pub struct Worker<'a> {
    venue: &'a Venue,
    /// Its own processors, for the engines that are held to some.
    processors: Vec<usize>,
    /// The processes that are kept between games, each with its engine's number.
    kept: Vec<(usize, Process)>,
}

impl<'a> Worker<'a> {
    /// Workers with different numbers get different processors, as far as there are enough.
    pub fn new(venue: &'a Venue, number: usize) -> Worker<'a> {
        let allowed = os::allowed_processors();
        let own = allowed.iter().cycle().skip(number * venue.cores % allowed.len().max(1));
        let processors = own.take(venue.cores.min(allowed.len())).copied().collect();
        Worker { venue, processors, kept: Vec::new() }
    }

    /// Returns `None` if the game does not count, because the run was interrupted or an engine is absent.
    pub fn play(&mut self, fixture: &Fixture) -> Result<Option<Finished>> {
        loop {
            let attempt = self.attempt(fixture);
            self.venue.live.hide(fixture.number);
            if !self.venue.reuse {
                self.dismiss_all();
            }
            match attempt? {
                Attempt::Finished(finished) => return Ok(Some(*finished)),
                Attempt::Abandoned => return Ok(None),
                Attempt::DroppedCommand => {}
            }
        }
    }

    fn dismiss_all(&mut self) {
        self.kept.drain(..).for_each(|(_, process)| drop(process.dismiss()));
    }

    fn attempt(&mut self, fixture: &Fixture) -> Result<Attempt> {
        let Venue { terms, live, .. } = self.venue;
        let Some(first) = self.seat(fixture, 0)? else { return Ok(Attempt::Abandoned) };
        let Some(second) = self.seat(fixture, 1)? else { return Ok(Attempt::Abandoned) };
        let opening = Game::from_opening(terms.rule, terms.size, &fixture.opening.0)?;
        let mut played = Match::new([first, second], terms, opening);
        let Some(verdict) = played.play(&|played| live.show(fixture.number, played)) else {
            return Ok(Attempt::Abandoned);
        };
        let finished = Finished::new(&mut played, verdict);
        let mut culprit = None;
        for (index, mut seat) in played.seats.into_iter().enumerate() {
            // After such a fault there is no knowing what state the process is in, so it is not kept.
            if index == played.acting && finished.reason > Reason::Forbidden {
                let said = &seat.process.said;
                let has_refused = said.refusal.is_some() && said.attempt.is_none();
                culprit = Some((seat.entrant, seat.may_have_dropped_command, has_refused));
            } else if seat.is_ready {
                if self.venue.reuse {
                    seat.pause();
                }
                self.kept.push((seat.entrant.number, seat.process));
            }
        }
        match culprit {
            Some((entrant, true, _)) => {
                if !entrant.drops_commands.swap(true, Relaxed) {
                    note(&format!(
                        "note: {} may have missed a command that came at once after its move. That game is played again, and it now gets a pause after each move",
                        entrant.name
                    ));
                }
                Ok(Attempt::DroppedCommand)
            }
            Some((entrant, _, declines)) if self.cannot_play(entrant, &finished, declines)? => {
                if !interrupt::has_come() {
                    entrant.mark_absent(Absence { cause: finished.detail, declines });
                }
                Ok(Attempt::Abandoned)
            }
            _ => Ok(Attempt::Finished(Box::new(finished))),
        }
    }

    /// Many brains load their data only once they know the rule, which the roll call does not wait for.
    /// So one that has not moved yet in this run may be absent, rather than beaten, if it answers with an
    /// error, or crashes although it has played before. A simple position tells which it is.
    fn cannot_play(&self, entrant: &Entrant, lost: &Finished, has_refused: bool) -> Result<bool> {
        let is_suspect = match lost.reason {
            Reason::Illegal => has_refused,
            Reason::Crash => has_refused || entrant.moved_before,
            _ => false,
        };
        Ok(is_suspect && !entrant.has_moved() && !roll_call::can_move(entrant, self.venue)?)
    }

    fn seat<'b>(&mut self, fixture: &Fixture<'b>, seat: usize) -> Result<Option<Seat<'b>>>
    where
        'a: 'b,
    {
        let ((entrant, conditions), terms) = (fixture.seats[seat], &self.venue.terms);
        if let Some(place) = self.kept.iter().position(|(number, _)| *number == entrant.number) {
            let (mut process, asked) = (self.kept.swap_remove(place).1, Instant::now());
            if !entrant.lacks_restart.load(Relaxed) && process.restarts(RESTART_PATIENCE) {
                return Ok(Some(Seat::new(entrant, process, true, terms, conditions)));
            }
            entrant.lacks_restart.fetch_or(asked.elapsed() >= RESTART_PATIENCE, Relaxed);
            process.dismiss();
        }
        let cores = conditions.cores.unwrap_or(0).min(self.processors.len());
        let occasion = format!("game-{:06}", fixture.number);
        let process = self.venue.start(entrant, &self.processors[..cores], &occasion)?;
        Ok(process.map(|process| Seat::new(entrant, process, false, terms, conditions)))
    }
}

impl Drop for Worker<'_> {
    fn drop(&mut self) {
        self.dismiss_all();
    }
}
