//! The puzzles of a session, and the attempt at one of them.

use serde::Serialize;

use crate::game::{Cell, format_cells};
use crate::record::Record;
use crate::session::defaults::LEAST_MOVE_MILLIS;
use crate::session::request::{Help, Place, Verdict};
use crate::session::state::{Attempt, Session};
use crate::session::thinker::Job;
use crate::study::{Puzzle, Task};

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TrainingView {
    /// The set-up positions among the session's games.
    pub puzzles: usize,
    pub solved: usize,
    pub failed: usize,
    /// Where to begin the next attempt. There is none if all are solved, and none is due again.
    pub next: Option<Place>,
    pub attempt: Option<AttemptView>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct AttemptView {
    /// The place of its edits, and the number of its game in the file.
    pub at: Place,
    pub number: usize,
    pub grade: Option<u8>,
    pub source: String,
    pub is_repeated: bool,
    /// What to do now, or what has happened.
    pub words: String,
    pub is_solved: bool,
    /// Its result is an edit for `at`, which is not made sooner than `least_millis`.
    pub job: Option<Job>,
    pub least_millis: u64,
    /// A line to show from the position on the board: a wrong move with its refutation, or the answer.
    pub line: Option<Vec<Cell>>,
    pub hinted_stones: Vec<Cell>,
    pub hinted_move: Option<Cell>,
    /// What the next hint would be called.
    pub next_hint: Option<&'static str>,
}

pub fn is_set_up(record: &Record) -> bool {
    let before_moves = record.main_line().take_while(|&node| record.move_at(node).is_none());
    before_moves.chain([record.root()]).any(|node| !record.set_up(node).is_empty())
}

pub fn view(session: &Session) -> TrainingView {
    let (records, attempt) = (&session.document.collection.records, session.attempt.as_ref());
    let (solved, failed) = session.schedule.counts(records.len());
    let from = attempt.map_or(session.cursor.end.game, |attempt| attempt.index + 1);
    let mut queue = session.schedule.queue(records.len(), from, session.now);
    let next = queue
        .find(|&game| is_set_up(&records[game]) && Puzzle::of_record(&records[game]).is_some());
    TrainingView {
        puzzles: records.iter().filter(|record| is_set_up(record)).count(),
        solved,
        failed,
        next: next.map(|game| Place { game, line: String::new() }),
        attempt: attempt.map(|attempt| attempt_view(session, attempt)),
    }
}

fn attempt_view(session: &Session, attempt: &Attempt) -> AttemptView {
    let Attempt { puzzle, game, hints, tried, .. } = attempt;
    let help = attempt.help.as_ref().and_then(Option::as_ref).filter(|_| tried.is_none());
    // With no stones to point at, the first hint is the move itself.
    let level = help.map_or(0, |help| hints + usize::from(help.stones.is_empty()));
    let (sgf, line) =
        (|| puzzle.record().snapshot(), [game.moves(), Vec::from_iter(*tried)].concat());
    let job = match tried {
        Some(_) => Some(Job::Judge { puzzle: sgf(), line }),
        None if *hints > 0 && attempt.help.is_none() => {
            Some(Job::PuzzleHint { puzzle: sgf(), line })
        }
        None => None,
    };
    let line = match &attempt.rejected {
        Some((cell, Verdict::Loses(line) | Verdict::NoWinLeft(line))) => {
            Some([&[*cell], &line[..]].concat())
        }
        Some(_) => None,
        None => help.filter(|_| level > 2).map(|help| help.line.clone()),
    };
    let next_hint = match (level, help) {
        _ if attempt.is_solved || job.is_some() || matches!(attempt.help, Some(None)) => None,
        (0, _) => Some("Hint"),
        (1, _) => Some("Show the move"),
        (_, help) => help.filter(|help| help.line.len() > 1).map(|_| "Show the line"),
    };
    AttemptView {
        at: Place { game: attempt.index, line: String::new() },
        number: session.document.collection.number_of(attempt.index),
        grade: puzzle.grade,
        source: puzzle.source.clone(),
        is_repeated: attempt.is_repeated,
        words: words(attempt, help, level),
        is_solved: attempt.is_solved,
        job,
        least_millis: LEAST_MOVE_MILLIS,
        line,
        hinted_stones: help.map_or_else(Vec::new, |help| help.stones.clone()),
        hinted_move: help.filter(|_| level > 1).and_then(|help| help.line.first().copied()),
        next_hint,
    }
}

fn words(attempt: &Attempt, help: Option<&Help>, level: usize) -> String {
    let (you, is_win) = (attempt.puzzle.position.to_move, attempt.puzzle.task == Task::Win);
    let other = !you;
    if attempt.is_solved {
        let how = attempt.game.ending_in_words();
        let how = how.unwrap_or_else(|| match is_win {
            true => format!("{other} has no defence"),
            false => format!("{other} has no win by threats left"),
        });
        return match attempt.is_flawed {
            true => format!("Solved with help, so it will come back. {how}"),
            false => format!("Solved! {how}"),
        };
    }
    if let Some(cell) = attempt.tried {
        return format!("Judging {cell}…");
    }
    if let Some((cell, verdict)) = &attempt.rejected {
        return match verdict {
            Verdict::Loses(_) => format!("{cell} loses: {other} wins by force. Try again"),
            Verdict::NoWinLeft(line) => match line.first() {
                Some(reply) => {
                    format!("{cell} fails: after {reply}, no win by threats is left. Try again")
                }
                None => format!("{cell} does not win. Try again"),
            },
            _ => format!(
                "Nothing could be proved about {cell}, so it does not count. Try another move"
            ),
        };
    }
    match (help, attempt.game.moves().last()) {
        (Some(help), _) if level > 1 => {
            format!("Play {}", format_cells(&help.line[..help.line.len().min(1)], ""))
        }
        (Some(help), _) if help.is_by_fours => {
            "Fours alone win. Begin with the ringed stones".to_owned()
        }
        (Some(_), _) if is_win => "Make a threat with the ringed stones".to_owned(),
        (Some(_), _) => "The ringed stones are the danger".to_owned(),
        _ if attempt.help.is_some() => "No right move could be proved here".to_owned(),
        _ if attempt.hints > 0 => "Looking for a hint…".to_owned(),
        (_, Some(reply)) if is_win => format!("Right. {other} defends with {reply}. Go on"),
        (_, Some(reply)) => format!("{other} blocks with {reply}, and still threatens to win"),
        _ if is_win => format!("{you} to move and win"),
        _ => format!("{you} to move. Stop {other}'s win"),
    }
}
