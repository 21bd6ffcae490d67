//! Finds out before the first game which engines can start, and which of them play the league.

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;

use super::entrant::Entrant;
use super::seat::{Due, Seat, Stop};
use super::venue::Venue;
use crate::game::Rule;
use crate::job::interrupt;
use crate::tournament::journal::roster::Absence;

/// Calls the engines, so many at a time, and marks those that are absent.
pub fn call_all(entrants: Vec<(&Entrant, &Venue)>, at_a_time: usize) -> Result<()> {
    let (threads, waiting) = (at_a_time.min(entrants.len()), Mutex::new(entrants.into_iter()));
    let next = || waiting.lock().expect("an iterator does not panic").next();
    let work = || {
        while let Some((entrant, venue)) = next().filter(|_| !interrupt::has_come()) {
            call(entrant, venue)?;
        }
        Ok(())
    };
    std::thread::scope(|scope| {
        let threads = Vec::from_iter((0..threads).map(|_| scope.spawn(work)));
        threads.into_iter().try_for_each(|thread| thread.join().expect("a call does not panic"))
    })
}

/// The engine hears what it would before a game, and then `END`.
fn call(entrant: &Entrant, venue: &Venue) -> Result<()> {
    let Some(process) = venue.start(entrant, &[], "roll-call")? else { return Ok(()) };
    let mut seat = Seat::new(entrant, process, false, &venue.terms, &entrant.conditions);
    // The wait for `OK` measures only now and then, so a quick start would slip past the limit.
    match seat.brief().and_then(|()| seat.check_memory(true)) {
        Err(Stop::Interrupted) => {}
        Err(Stop::Fault(_, cause)) => {
            entrant.mark_absent(Absence { cause, declines: seat.process.said.refusal.is_some() });
        }
        Ok(()) => match seat.process.dismiss().refusal {
            Some(refusal) if declines_rule(&refusal, venue.terms.rule) => {
                let cause = format!("it answered {refusal} when it was told the rule");
                entrant.mark_absent(Absence { cause, declines: true });
            }
            refusal => entrant.complains_of_info.store(refusal.is_some(), Relaxed),
        },
    }
    Ok(())
}

/// An old brain may complain of the key `rule` itself, and still play freestyle. A complaint of
/// `INFO folder` may quote a path that has the rule's name in it.
fn declines_rule(refusal: &str, rule: Rule) -> bool {
    let refusal = refusal.to_lowercase();
    rule != Rule::Freestyle
        && (refusal.contains("rule") || refusal.contains(&rule.to_string()))
        && !refusal.contains("folder")
}

/// Whether a new process of the engine answers the simplest request that the league has.
pub fn can_move(entrant: &Entrant, venue: &Venue) -> Result<bool> {
    let Some(process) = venue.start(entrant, &[], "roll-call")? else { return Ok(false) };
    let mut seat = Seat::new(entrant, process, false, &venue.terms, &entrant.conditions);
    let [x, y] = [venue.terms.size.width(), venue.terms.size.height()].map(|side| side / 2);
    let (request, due) = match venue.terms.swap2 {
        true => ("SWAP2BOARD\nDONE\n".to_owned(), Due::Swap2Choice),
        false => (format!("BOARD\n{x},{y},2\nDONE\n"), Due::Move),
    };
    Ok(seat.brief().and_then(|()| seat.ask(&request, due)).is_ok())
}
