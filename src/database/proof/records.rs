//! How a proof lies in a database.
//!
//! No search has a negative depth, so two such depths mark the prover's own records. They let a run
//! resume, and tell its working records from those of the user when the proof is trimmed.

use std::collections::HashSet;

use anyhow::Result;

use super::cost::{LEAST_COST, cost_of, score_of};
use super::graph::Status;
use super::index::Index;
use crate::database::appraisal::Appraisal;
use crate::database::key::Key;
use crate::database::label::Label;
use crate::database::positions::Database;
use crate::engine::Score;
use crate::game::{Cell, Colour, Position};

/// A record that the prover made, and removes again unless the finished proof needs it.
const WORKING_DEPTH: i16 = -2;
/// A record that the prover has proved, and never removes.
const KEPT_DEPTH: i16 = -1;

/// A move whose position has a record.
pub struct StoredMove {
    pub cell: Cell,
    pub key: Key,
    pub known: Appraisal,
}

/// The side that a record names as the winner, where `to_move` is to move.
pub fn winner_of(known: Appraisal, to_move: Colour) -> Option<Colour> {
    match known.label {
        _ if known.is_proof() => Some(if known.value.0 > 0 { to_move } else { !to_move }),
        Label::Won => Some(!to_move),
        Label::Lost => Some(to_move),
        _ => None,
    }
}

/// The winner by the position's own label, or else by that of a move which is said to win.
pub fn labelled_winner(database: &Database, position: &Position) -> Option<Colour> {
    let (mover, own) = (position.to_move, database.appraisal(&Key::of(position).ok()?));
    let wins = |stored: &StoredMove| winner_of(stored.known, !mover) == Some(mover);
    let by_move = || {
        stored_among(database, position, position.empty_cells()).iter().any(wins).then_some(mover)
    };
    own.and_then(|known| winner_of(known, mover)).or_else(by_move)
}

fn stored_among(
    database: &Database,
    position: &Position,
    cells: impl IntoIterator<Item = Cell>,
) -> Vec<StoredMove> {
    let stored = |cell| {
        let key = Key::of(&position.after(cell)).ok()?;
        Some(StoredMove { cell, known: database.appraisal(&key)?, key })
    };
    cells.into_iter().filter_map(stored).collect()
}

/// Every one, with its mirror images.
pub fn stored_moves(database: &Database, index: &Index, position: &Position) -> Vec<StoredMove> {
    stored_among(database, position, index.moves(position))
}

pub fn is_ours(known: Appraisal) -> bool {
    [WORKING_DEPTH, KEPT_DEPTH].contains(&known.depth)
}

/// Where an earlier run left this position, if it worked on it for the same attacker.
pub fn stored_status(known: Appraisal, position: &Position, attacker: Colour) -> Option<Status> {
    let score = known.score(position.rule).filter(|_| is_ours(known))?;
    let score = if position.to_move == attacker { score } else { Score(-score.0) };
    match score.plies_to_end() {
        Some(plies) if score.is_win() => Some(Status::proven(plies)),
        _ => Some(Status::open(cost_of(score))),
    }
}

/// A record of the user's keeps its text, and gets a new label and value only from a proof.
pub fn store(
    database: &mut Database,
    key: &Key,
    position: &Position,
    attacker: Colour,
    status: Status,
) -> Result<()> {
    let known = database.appraisal(key);
    let is_working = known.is_none_or(|known| known.depth == WORKING_DEPTH);
    let score = match status.plies {
        Some(plies) => Score::win_in(plies),
        None if is_working => score_of(status.cost),
        None => return Ok(()),
    };
    let score = if position.to_move == attacker { score } else { Score(-score.0) };
    let depth = if is_working { WORKING_DEPTH } else { KEPT_DEPTH };
    let found = Appraisal { depth, ..Appraisal::searched(score, 0, position.rule) };
    let found = known.filter(|_| !is_working).map_or(found, |known| known.replaced_by(found));
    database.update(key.clone(), |entry| entry.appraisal = found)
}

/// The quickest move that the prover has proved to win for the side to move.
pub fn proven_move(database: &Database, index: &Index, position: &Position) -> Option<StoredMove> {
    let (mover, mut wins) = (position.to_move, stored_moves(database, index, position));
    wins.retain(|stored| is_ours(stored.known) && winner_of(stored.known, !mover) == Some(mover));
    wins.into_iter().min_by_key(|stored| stored.known.value.plies_to_end())
}

/// The keys that the proof of `root` needs: one winning move in each of the attacker's positions, and
/// each reply that has such a move stored after it.
pub fn needed(
    database: &Database,
    index: &Index,
    root: &Position,
    attacker: Colour,
) -> Result<HashSet<Key>> {
    let winning_move = |position: &Position| proven_move(database, index, position);
    let (mut needed, mut pending) = (HashSet::from([Key::of(root)?]), vec![root.clone()]);
    while let Some(position) = pending.pop() {
        let mut moves = Vec::new();
        if position.to_move == attacker {
            moves.extend(winning_move(&position));
        } else {
            moves = stored_moves(database, index, &position);
            moves.retain(|reply| winning_move(&position.after(reply.cell)).is_some());
        }
        moves.retain(|stored| needed.insert(stored.key.clone()));
        pending.extend(moves.iter().map(|stored| position.after(stored.cell)));
    }
    Ok(needed)
}

/// Removes the working records that follow from `root` and are not `needed`, unless someone has
/// written on them.
pub fn trim(
    database: &mut Database,
    index: &Index,
    root: &Position,
    needed: &HashSet<Key>,
) -> Result<()> {
    let (mut seen, mut pending) = (HashSet::new(), vec![root.clone()]);
    while let Some(position) = pending.pop() {
        for StoredMove { cell, key, known } in stored_moves(database, index, &position) {
            if !seen.insert(key.clone()) {
                continue;
            }
            pending.push(position.after(cell));
            let is_unused = known.depth == WORKING_DEPTH && !needed.contains(&key);
            let is_blank = |key| {
                let entry = database.get(key).unwrap_or_default();
                entry.comment.is_empty() && entry.board_texts.is_empty()
            };
            if is_unused && is_blank(&key) {
                database.replace(key, None)?;
            }
        }
    }
    Ok(())
}

/// Takes the labels off the working records that have failed a check.
pub fn reopen(database: &mut Database, keys: &HashSet<Key>, attacker: Colour) -> Result<()> {
    for (key, position) in keys.iter().filter_map(|key| Some((key, key.position()?))) {
        if database.contains(key) {
            store(database, key, &position, attacker, Status::open(LEAST_COST))?;
        }
    }
    Ok(())
}

/// Makes the working records of a finished proof the user's own, so that no later run removes them.
pub fn keep(database: &mut Database, needed: HashSet<Key>) -> Result<()> {
    for key in needed {
        if database.appraisal(&key).is_some_and(|known| known.depth == WORKING_DEPTH) {
            database.update(key, |entry| entry.appraisal.depth = KEPT_DEPTH)?;
        }
    }
    Ok(())
}
