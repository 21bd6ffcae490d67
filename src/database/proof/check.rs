//! Checks that a file wins against every reply. Labels only say which of the winner's moves to follow.
//!
//! Those moves are examined in runs of neighbours, which share their hints. Each run starts afresh, so
//! the verdict is the same on any number of cores.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use rayon::prelude::*;

use super::gap::{Gap, Why};
use super::index::Index;
use super::records::{StoredMove, is_ours, stored_moves, winner_of};
use super::replies::OpenReplies;
use super::unstored::{answer_pass, prove_unstored};
use super::workers::Workers;
use crate::database::appraisal::Appraisal;
use crate::database::key::Key;
use crate::database::note::move_order;
use crate::database::positions::Database;
use crate::game::{Cell, Colour, Position, Verdict};
use crate::solver::leaf::{LEAF_NODES, LeafProver};

/// A library spells out wins that a search sees at once. Its moves are not followed past those.
const NODES_BEFORE_THE_FILE: u64 = 2000;
/// The moves at one depth are cut into at least this many runs, to keep the cores busy.
const LEAST_RUNS: usize = 8;
const MOST_MOVES_IN_A_RUN: usize = 1024;

pub struct Audit {
    pub is_proven: bool,
    /// A check that was stopped proves nothing, and has only the gaps that a whole one is sure to have.
    pub is_finished: bool,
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
    /// A pass would lose by threats.
    threatens: bool,
    is_examined: bool,
    /// Nothing is known against it. Once all are examined, that is a proof.
    holds: bool,
}

impl Attack {
    fn new(key: Key, position: Position) -> Attack {
        Attack {
            key,
            position,
            turns: Vec::new(),
            failure: None,
            wrong_labels: Vec::new(),
            threatens: true,
            is_examined: false,
            holds: false,
        }
    }

    /// Drops the findings if the check was stopped meanwhile, since a search that was cut short shows no gap.
    fn conclude(&mut self, workers: &Workers) {
        if (workers.should_stop)() {
            *self = Attack::new(self.key.clone(), self.position.clone());
        } else {
            self.is_examined = true;
        }
    }

    /// The search that a reply gets if the file does not answer it. The prover leaves out only wins by
    /// threats, of which a few are very hard to find again. A move that has failed gets less and less.
    fn nodes_for_a_missing_answer(&self) -> u64 {
        match self.turns.iter().filter(|turn| turn.failure.is_some()).count() {
            0 if self.threatens => 8_000_000,
            0..2 => 1_000_000,
            2..8 => 100_000,
            _ => 3000,
        }
    }
}

struct Checker<'a> {
    database: &'a Database,
    index: Index,
    winner: Colour,
}

fn gap(position: &Position, why: Why) -> Gap {
    Gap { line: move_order(position), why }
}

/// `on_move` is called for each of the winner's moves, on any thread.
pub fn check(
    database: &Database,
    root: &Position,
    winner: Colour,
    workers: &Workers,
    on_move: &(dyn Fn() + Sync),
) -> Result<Audit> {
    let (checker, root_key) =
        (Checker { database, index: Index::of(database, root.size()), winner }, Key::of(root)?);
    let mut first = Attack::new(root_key.clone(), root.clone());
    workers.with(|prover| {
        prover.reset();
        if root.to_move == winner {
            checker.examine_turn(prover, root.clone(), database.appraisal(&root_key), &mut first);
        } else {
            checker.examine(prover, &mut first);
        }
    });
    first.conclude(workers);

    // The attacks are found level by level, so each comes after all that lead to it.
    let (mut attacks, mut places, mut done) = (vec![first], HashMap::new(), 0);
    while done < attacks.len() && !(workers.should_stop)() {
        let (mut level, known) = (Vec::new(), attacks.len());
        for turn in attacks[done..].iter().flat_map(|attack| &attack.turns) {
            for (cell, key) in &turn.moves {
                if places.insert(key.clone(), 0).is_none() {
                    level.push(Attack::new(key.clone(), turn.position.after(*cell)));
                }
            }
        }
        // Attacks with the same stones of the winner's have much the same answers.
        level.sort_by_cached_key(|attack| {
            let mut stones = attack.position.cells_of(winner);
            stones.sort();
            stones
        });
        places.extend(level.iter().zip(known..).map(|(attack, place)| (attack.key.clone(), place)));
        let run_length = (level.len() / LEAST_RUNS).clamp(1, MOST_MOVES_IN_A_RUN);
        level.par_chunks_mut(run_length).with_max_len(1).for_each(|run| {
            workers.with(|prover| {
                prover.reset();
                for attack in run.iter_mut().take_while(|_| !(workers.should_stop)()) {
                    checker.examine(prover, attack);
                    attack.conclude(workers);
                    if attack.is_examined {
                        on_move();
                    }
                }
            });
        });
        done = known;
        attacks.extend(level);
    }
    let is_finished = done == attacks.len() && attacks.iter().all(|attack| attack.is_examined);
    Audit::of(attacks, &places, is_finished)
}

impl Audit {
    /// `places` has the index of each attack but the first. It lacks those that a stopped check did not reach.
    fn of(
        mut attacks: Vec<Attack>,
        places: &HashMap<Key, usize>,
        is_finished: bool,
    ) -> Result<Audit> {
        let turn_holds = |attacks: &[Attack], turn: &Turn| {
            turn.moves
                .iter()
                .any(|(_, key)| places.get(key).map_or(!is_finished, |&place| attacks[place].holds))
        };
        for place in (0..attacks.len()).rev() {
            let Attack { turns, failure, .. } = &attacks[place];
            attacks[place].holds =
                failure.is_none() && turns.iter().all(|turn| turn_holds(&attacks, turn));
        }

        let mut gaps =
            Vec::from_iter(attacks.iter().flat_map(|attack| &attack.wrong_labels).cloned());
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
        let moves = attacks[1..].iter().filter(|attack| attack.is_examined).count();
        Ok(Audit { is_proven: is_finished && attacks[0].holds, is_finished, moves, gaps, unproven })
    }
}

impl Checker<'_> {
    /// Answers each reply, or finds the file's moves against it.
    fn examine(&self, prover: &mut LeafProver, attack: &mut Attack) {
        let position = attack.position.clone();
        let Some(replies) = OpenReplies::of(prover, &position) else {
            attack.failure = Some(Why::AttackFails);
            return self.disprove_label(attack, position.fives(!self.winner).next().is_some());
        };
        attack.threatens = replies.others.is_ok();
        let stored = stored_moves(self.database, &self.index, &position);
        for &cell in &replies.cells {
            let known = stored.iter().find(|stored| stored.cell == cell).map(|stored| stored.known);
            self.examine_turn(prover, position.after(cell), known, attack);
        }
        self.disprove_far_labels(&position, &replies, &stored, attack);
        let failures = || attack.turns.iter().filter_map(|turn| turn.failure);
        let is_refuted = failures().any(|why| why == Why::DefenceWins(!self.winner));
        let stored = |model: &Position| {
            let mut unheeded = Attack::new(attack.key.clone(), model.clone());
            Some(self.moves_to_follow(model, &mut unheeded).first()?.0)
        };
        if replies.leaves_pass(position.rule)
            && failures().count() == 0
            && answer_pass(prover, &position, &stored).is_none()
        {
            attack.failure = Some(Why::NoAnswerToPass);
        }
        self.disprove_label(attack, is_refuted);
    }

    /// Adds a turn to `attack`, unless the winner's win there is proved without the file.
    fn examine_turn(
        &self,
        prover: &mut LeafProver,
        position: Position,
        known: Option<Appraisal>,
        attack: &mut Attack,
    ) {
        // The empty board has moves in a file, but often no record of its own.
        let is_in_file = known.is_some() || position == attack.position;
        let moves = if is_in_file { self.moves_to_follow(&position, attack) } else { Vec::new() };
        let nodes = attack.nodes_for_a_missing_answer();
        let label = known.and_then(|known| winner_of(known, self.winner));
        let is_won = match known {
            _ if moves.is_empty() => prove_unstored(prover, &position, nodes).is_some(),
            // The prover stores no move that a short search would find.
            Some(known) if is_ours(known) && known.is_proof() => false,
            _ => prover.prove(&position, NODES_BEFORE_THE_FILE).is_ok(),
        };
        let failure = match () {
            _ if is_won => {
                let is_wrong = label == Some(!self.winner);
                let wrong = is_wrong.then(|| gap(&position, Why::WrongLabel(!self.winner)));
                return attack.wrong_labels.extend(wrong);
            }
            _ if !moves.is_empty() => None,
            _ if is_lost(prover, &position) => {
                let is_wrong = label == Some(self.winner);
                let wrong = is_wrong.then(|| gap(&position, Why::WrongLabel(self.winner)));
                attack.wrong_labels.extend(wrong);
                Some(Why::DefenceWins(!self.winner))
            }
            _ => Some(Why::NoAnswer { nodes }),
        };
        attack.turns.push(Turn { position, moves, failure });
    }

    /// The legal moves that are labelled as wins. If there are none, all that are not labelled as losses.
    fn moves_to_follow(&self, position: &Position, attack: &mut Attack) -> Vec<(Cell, Key)> {
        let label = |stored: &StoredMove| winner_of(stored.known, !self.winner);
        let (mut moves, mut keys) =
            (stored_moves(self.database, &self.index, position), HashSet::new());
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

    /// The replies that were answered all at once are proved to lose, whatever their labels say.
    fn disprove_far_labels(
        &self,
        position: &Position,
        replies: &OpenReplies,
        stored: &[StoredMove],
        attack: &mut Attack,
    ) {
        let is_open = |reply: &StoredMove| {
            stored.iter().any(|twin| twin.key == reply.key && replies.cells.contains(&twin.cell))
        };
        let mut wrong = Vec::from_iter(stored.iter().filter(|reply| {
            winner_of(reply.known, self.winner) == Some(!self.winner) && !is_open(reply)
        }));
        wrong.dedup_by_key(|reply| &reply.key);
        for reply in wrong {
            let why = if position.is_forbidden(reply.cell) {
                Why::ForbiddenWin
            } else {
                Why::WrongLabel(!self.winner)
            };
            attack.wrong_labels.push(gap(&position.after(reply.cell), why));
        }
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
    let seems_lost =
        prover.search(position, LEAF_NODES, &[]).is_some_and(|line| line.score.is_loss());
    seems_lost
        && OpenReplies::of(prover, position).is_some_and(|replies| {
            let loses =
                |prover: &mut LeafProver, cell| prover.prove(&position.after(cell), LEAF_NODES);
            !replies.leaves_pass(position.rule)
                && replies.cells.iter().all(|&cell| loses(prover, cell).is_ok())
        })
}
