//! What tells one session from the others in a list.

use anyhow::Result;
use serde::Serialize;

use crate::io::text::counted;
use crate::record::{Format, Outcome};
use crate::session::document::Node;
use crate::session::state::Session;
use crate::session::turn::Turn;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Summary {
    /// The name of the file that was opened, if one was.
    pub name: String,
    pub title: String,
    /// Such as `21 moves, you won`.
    pub state: String,
    pub is_unsaved: bool,
    /// Puzzles have been tried. No file holds that, so the session must be kept.
    pub has_progress: bool,
    /// It is a new game in which nothing has happened.
    pub is_blank: bool,
    /// The checksums of the file that was opened, and of each that was written.
    pub checksums: Vec<u32>,
    /// The extension of the format to offer first for saving.
    pub extension: &'static str,
}

/// A game that was begun here is described at its end, and a file at `node`, whose turn is `shown`.
pub fn view(session: &Session, node: Node, shown: &Turn) -> Result<Summary> {
    let (document, is_own) = (&session.document, session.is_own && node.game == 0);
    let end = document.main_line_end(0);
    let at_end = (is_own && end != node).then(|| document.turn(end)).transpose()?;
    let turn = at_end.as_ref().unwrap_or(shown);
    let (rule, count) = (turn.game().position().rule, turn.replay.count);
    let seats = session.play.main_line_seats.unwrap_or(session.play.seats);
    let title = match seats.engine {
        _ if !session.name.is_empty() => session.name.clone(),
        _ if session.is_own && !is_own => format!("{rule}, set up"),
        _ if !is_own => format!("{rule}, pasted"),
        Some(_) => format!("{rule}, against level {}", seats.level),
        None => format!("{rule}, two people"),
    };
    let stated = document.record(node.game).result().filter(|_| !is_own);
    let result = match turn.outcome().map(|(winner, _)| Outcome::of(winner)).or(stated) {
        None if is_own => ", unfinished".to_owned(),
        None => String::new(),
        Some(Outcome::Draw) => ", a draw".to_owned(),
        Some(Outcome::Win(winner)) => match seats.engine.filter(|_| is_own) {
            Some(engine) if engine == turn.seat_of(winner) => ", you lost".to_owned(),
            Some(_) => ", you won".to_owned(),
            None => format!(", {winner} won"),
        },
    };
    let game = match document.games() {
        games if games > 1 && !is_own => format!("game {} of {games}, ", node.game + 1),
        _ => String::new(),
    };
    let moves = if is_own { counted(count, "move") } else { format!("at move {count}") };
    let state = match session.attempt {
        Some(_) => {
            format!("{} solved", counted(session.schedule.counts(document.games()).0, "puzzle"))
        }
        None => format!("{game}{moves}{result}"),
    };
    Ok(Summary {
        name: session.name.clone(),
        title,
        state,
        has_progress: session.attempt.is_some(),
        is_unsaved: session.is_unsaved(),
        is_blank: is_own && session.steps.iter().all(Option::is_none) && !session.is_unsaved(),
        checksums: session.checksums.clone(),
        extension: match document.collection.format {
            _ if document.database.is_some() => "db",
            Format::RenLib => "lib",
            _ => "sgf",
        },
    })
}
