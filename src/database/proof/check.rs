//! Checks that a file wins against every reply. Labels only say which of the winner's moves to follow.
//!
//! Those moves are examined in runs of neighbours, which share their hints. Each run starts afresh, so
//! the verdict is the same on any number of cores.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use rayon::prelude::*;

use super::gap::{Gap, Why};
use super::records::{StoredMove, stored_moves, winner_of};
use super::replies::{LEAF_NODES, answer_pass, answer_unlisted};
use super::workers::Workers;
use crate::database::key::Key;
use crate::database::note::move_order;
use crate::database::positions::Database;
use crate::game::{Cell, Colour, Position, Verdict};
use crate::solver::LeafProver;

/// A reply that the file does not answer gets a search of this many nodes.
const NODES_FOR_A_MISSING_ANSWER: u64 = 2_000_000;
/// After this many gaps at one position, its other replies only get the search of a leaf.
const GAPS_WITH_A_FULL_SEARCH: usize = 2;
/// A library spells out wins that a search sees at once. Its moves are not followed past those.
const NODES_BEFORE_THE_FILE: u64 = 500;
/// The moves at one depth are cut into at least this many runs, to keep the cores busy.
const LEAST_RUNS: usize = 8;
const MOST_MOVES_IN_A_RUN: usize = 128;

pub struct Audit {
    pub is_proven: bool,
    /// How many of the winner's moves were examined.
    pub moves: usize,
    /// The shortest lines first.
    pub gaps: Vec<Gap>,
    /// The positions that stand in the way of the proof.
    pub(super) unproven: HashSet<Key>,
}

/// A position with the winner to move, which was not proved without the file.
struct Turn {
    position: Position,
    /// The file's moves there. One of them must hold.
    moves: Vec<(Cell, Key)>,
    /// Why there is no proof, if the file has no move.
    failure: Option<Why>,
}

/// A position with the loser to move.
struct Attack {
    key: Key,
    position: Position,
    turns: Vec<Turn>,
    /// What is wrong with the position itself.
    failure: Option<Why>,
    wrong_labels: Vec<Gap>,
    holds: bool,
}

impl Attack {
    fn new(key: Key, position: Position) -> Attack {
        let (turns, wrong_labels) = (Vec::new(), Vec::new());
        Attack { key, position, turns, failure: None, wrong_labels, holds: false }
    }
}

struct Checker<'a> {
    database: &'a Database,
    winner: Colour,
}

fn gap(position: &Position, why: Why) -> Gap {
    Gap { line: move_order(position), why }
}

/// `None` if it was told to stop. `on_move` is called for each of the winner's moves, on any thread.
pub fn check(
    database: &Database,
    root: &Position,
    winner: Colour,
    workers: &Workers,
    on_move: &(dyn Fn() + Sync),
) -> Result<Option<Audit>> {
    let (checker, root_key) = (Checker { database, winner }, Key::of(root)?);
    let mut first = Attack::new(root_key.clone(), root.clone());
    workers.with(|prover| {
        prover.reset();
        if root.to_move == winner {
            checker.examine_turn(prover, root.clone(), &mut first);
        } else {
            checker.examine(prover, &mut first);
        }
    });

    // The attacks are found level by level, so each comes after all that lead to it.
    let (mut attacks, mut places, mut done) = (vec![first], HashMap::new(), 0);
    while done < attacks.len() && !(workers.should_stop)() {
        let (mut level, known) = (Vec::new(), attacks.len());
        for turn in attacks[done..].iter().flat_map(|attack| &attack.turns) {
            for (cell, key) in &turn.moves {
                places.entry(key.clone()).or_insert_with(|| {
                    level.push(Attack::new(key.clone(), turn.position.after(*cell)));
                    known + level.len() - 1
                });
            }
        }
        let run_length = (level.len() / LEAST_RUNS).clamp(1, MOST_MOVES_IN_A_RUN);
        level.par_chunks_mut(run_length).with_max_len(1).for_each(|run| {
            workers.with(|prover| {
                prover.reset();
                for attack in run.iter_mut().take_while(|_| !(workers.should_stop)()) {
                    checker.examine(prover, attack);
                    on_move();
                }
            });
        });
        done = known;
        attacks.extend(level);
    }
    if (workers.should_stop)() {
        return Ok(None);
    }
    let turn_holds = |attacks: &[Attack], turn: &Turn| {
        turn.moves.iter().any(|(_, key)| attacks[places[key]].holds)
    };
    for place in (0..attacks.len()).rev() {
        let Attack { turns, failure, .. } = &attacks[place];
        attacks[place].holds =
            failure.is_none() && turns.iter().all(|turn| turn_holds(&attacks, turn));
    }

    let mut gaps = Vec::from_iter(attacks.iter().flat_map(|attack| &attack.wrong_labels).cloned());
    let (mut unproven, mut pending) = (HashSet::new(), vec![&attacks[0]]);
    while let Some(attack) = pending.pop() {
        if attack.holds || !unproven.insert(attack.key.clone()) {
            continue;
        }
        gaps.extend(attack.failure.map(|why| gap(&attack.position, why)));
        for turn in attack.turns.iter().filter(|turn| !turn_holds(&attacks, turn)) {
            unproven.insert(Key::of(&turn.position)?);
            gaps.extend(turn.failure.map(|why| gap(&turn.position, why)));
            pending.extend(turn.moves.iter().map(|(_, key)| &attacks[places[key]]));
        }
    }
    gaps.sort_by(|a, b| (a.line.len(), &a.line).cmp(&(b.line.len(), &b.line)));
    gaps.dedup();
    Ok(Some(Audit { is_proven: attacks[0].holds, moves: places.len(), gaps, unproven }))
}

impl Checker<'_> {
    /// Answers each reply, or finds the file's moves against it.
    fn examine(&self, prover: &mut LeafProver, attack: &mut Attack) {
        let position = attack.position.clone();
        let Some(defences) = prover.defences(&position) else {
            attack.failure = Some(Why::AttackFails);
            return self.disprove_label(attack, position.fives(!self.winner).next().is_some());
        };
        let is_pass_answered = answer_unlisted(prover, &position, &defences).is_some();
        for cell in defences.cells {
            self.examine_turn(prover, position.after(cell), attack);
        }
        let failures = || attack.turns.iter().filter_map(|turn| turn.failure);
        let is_refuted = failures().any(|why| why == Why::DefenceWins(!self.winner));
        if !is_pass_answered && failures().count() == 0 && answer_pass(prover, &position).is_none()
        {
            attack.failure = Some(Why::NoAnswerToPass);
        }
        self.disprove_label(attack, is_refuted);
    }

    /// Adds a turn to `attack`, unless the winner's win there is proved without the file.
    fn examine_turn(&self, prover: &mut LeafProver, position: Position, attack: &mut Attack) {
        let known = Key::of(&position).ok().and_then(|key| self.database.appraisal(&key));
        // The empty board has moves in a file, but often no record of its own.
        let is_in_file = known.is_some() || position == attack.position;
        let moves = if is_in_file { self.moves_to_follow(&position, attack) } else { Vec::new() };
        let gaps = attack.turns.iter().filter(|turn| turn.failure.is_some()).count();
        let nodes = match () {
            _ if !moves.is_empty() => NODES_BEFORE_THE_FILE,
            _ if gaps < GAPS_WITH_A_FULL_SEARCH => NODES_FOR_A_MISSING_ANSWER,
            _ => LEAF_NODES,
        };
        let label = known.and_then(|known| winner_of(known, self.winner));
        let failure = match prover.prove(&position, nodes) {
            Ok(_) => {
                let is_wrong = label == Some(!self.winner);
                let wrong = is_wrong.then(|| gap(&position, Why::WrongLabel(!self.winner)));
                return attack.wrong_labels.extend(wrong);
            }
            Err(_) if !moves.is_empty() => None,
            Err(Some(line)) if line.score.is_loss() && is_lost(prover, &position) => {
                let is_wrong = label == Some(self.winner);
                let wrong = is_wrong.then(|| gap(&position, Why::WrongLabel(self.winner)));
                attack.wrong_labels.extend(wrong);
                Some(Why::DefenceWins(!self.winner))
            }
            Err(_) => Some(Why::NoAnswer { nodes }),
        };
        attack.turns.push(Turn { position, moves, failure });
    }

    /// The legal moves that are labelled as wins. If there are none, all that are not labelled as losses.
    fn moves_to_follow(&self, position: &Position, attack: &mut Attack) -> Vec<(Cell, Key)> {
        let label = |stored: &StoredMove| winner_of(stored.known, !self.winner);
        let (mut moves, mut keys) = (stored_moves(self.database, position), HashSet::new());
        moves.retain(|stored| {
            let verdict = position.verdict(stored.cell, self.winner);
            let is_new = keys.insert(stored.key.clone());
            if is_new && verdict == Verdict::Forbidden && label(stored) == Some(self.winner) {
                attack.wrong_labels.push(gap(&position.after(stored.cell), Why::ForbiddenWin));
            }
            is_new && verdict == Verdict::Ordinary
        });
        let wanted = moves.iter().map(label).find(|&side| side == Some(self.winner)).flatten();
        moves.retain(|stored| label(stored) == wanted);
        moves.into_iter().map(|stored| (stored.cell, stored.key)).collect()
    }

    fn disprove_label(&self, attack: &mut Attack, is_refuted: bool) {
        let label =
            self.database.appraisal(&attack.key).and_then(|known| winner_of(known, !self.winner));
        if is_refuted && label == Some(self.winner) {
            attack.wrong_labels.push(gap(&attack.position, Why::WrongLabel(self.winner)));
        }
    }
}

/// Whether every move of the side to move is proved to lose.
fn is_lost(prover: &mut LeafProver, position: &Position) -> bool {
    prover.defences(position).is_some_and(|defences| {
        let loses = |prover: &mut LeafProver, cell| prover.prove(&position.after(cell), LEAF_NODES);
        answer_unlisted(prover, position, &defences).is_some()
            && defences.cells.iter().all(|&cell| loses(prover, cell).is_ok())
    })
}
