//! The best-first search for a proof. Each thread takes the most urgent task from the graph, works on
//! it alone, and puts what it found into the graph and the database.

use std::collections::HashSet;
use std::sync::{Condvar, Mutex, MutexGuard};

use anyhow::Result;

use super::cost::{LEAST_COST, cost_of};
use super::graph::{Graph, NodeId, ROOT, Status, Task};
use super::progress::{Observer, Progress};
use super::records::{self, stored_moves, stored_status, winner_of};
use super::replies::answer_pass;
use super::tasks::{AnsweredReplies, Candidate, FoundMove, MoveSearch, answer_replies, find_move};
use super::workers::Workers;
use crate::database::key::Key;
use crate::database::positions::Database;
use crate::game::{Cell, Colour, Game, Position, Rule};
use crate::solver::LeafProver;

/// Another move is searched for once the cheapest that is known costs this many times the estimate
/// for the last one found, for each move that is known.
const WIDENING_FACTOR: f64 = 4.0;
/// A killer move gives way to a search once it costs this many times its position's estimate.
const KILLER_FACTOR: f64 = 4.0;
/// The file's own moves count as this much cheaper than the engine's estimate if they are labelled as
/// wins, and as this much dearer if they are labelled as losses.
const LABEL_FACTOR: f64 = 8.0;
/// Shards divide the defender's second replies, which are this many plies from the root.
const SHARED_PLIES: [usize; 2] = [3, 4];

pub struct Prover<'a> {
    pub game: &'a Game,
    pub attacker: Colour,
    /// Whether the positions with this number are this machine's to prove.
    pub owns: &'a (dyn Fn(u64) -> bool + Sync),
    pub workers: &'a Workers<'a>,
}

/// What the threads share.
struct Shared<'a, 'b, D> {
    graph: Graph,
    owner: &'a mut D,
    observer: Observer<'b, D>,
    error: Option<anyhow::Error>,
}

/// One pass of the best-first search.
pub struct Search<'a, 'b> {
    pub prover: &'a Prover<'b>,
    /// The positions that have failed a check. What the file says of them is not believed.
    pub doubted: &'a HashSet<Key>,
}

impl Search<'_, '_> {
    pub fn run<D: AsMut<Database> + Send>(
        &self,
        owner: &mut D,
        observer: Observer<D>,
    ) -> Result<Progress> {
        let mut graph = Graph::new(self.prover.attacker);
        let root = self.prover.game.position().clone();
        self.add(&mut graph, owner.as_mut(), None, root, LEAST_COST)?;
        let (shared, changed) =
            (Mutex::new(Shared { graph, owner, observer, error: None }), Condvar::new());
        rayon::broadcast(|_| {
            let outcome = self.prover.workers.with(|leaves| self.work(leaves, &shared, &changed));
            if let Err(error) = outcome {
                lock(&shared).error.get_or_insert(error);
            }
            changed.notify_all();
        });
        let Shared { graph, error, .. } = shared.into_inner().expect("no worker has panicked");
        error.map_or_else(|| Ok(Progress::of(&graph)), Err)
    }

    /// One thread's loop.
    fn work<D: AsMut<Database>>(
        &self,
        leaves: &mut LeafProver,
        shared: &Mutex<Shared<D>>,
        changed: &Condvar,
    ) -> Result<()> {
        let should_stop = self.prover.workers.should_stop;
        let mut state = lock(shared);
        while state.graph.nodes[ROOT].status.is_open() && state.error.is_none() && !should_stop() {
            let free = state.graph.open_nodes().find(|&id| !state.graph.nodes[id].is_busy);
            let Some(id) = free else {
                state = changed.wait(state).expect("no worker has panicked");
                continue;
            };
            let Shared { graph, owner, .. } = &mut *state;
            let job = self.job(graph, owner.as_mut(), id);
            drop(state);
            let finding = self.carry_out(leaves, job);
            state = lock(shared);
            // A search that was cut short has not shown that its position is hard.
            if should_stop() {
                break;
            }
            let Shared { graph, owner, observer, .. } = &mut *state;
            self.take_in(graph, owner.as_mut(), id, finding)?;
            observer(owner, &|| Progress::of(graph))?;
            changed.notify_all();
        }
        Ok(())
    }

    fn job(&self, graph: &mut Graph, database: &Database, id: NodeId) -> Job {
        let node = &mut graph.nodes[id];
        node.is_busy = true;
        let is_doubted = self.doubted.contains(&node.key);
        let task = node.task.expect("an open node has a task");
        let has_stored_moves = task == Task::FindMove
            && node.tried.is_empty()
            && !stored_moves(database, &node.position).is_empty();
        let is_fresh = node.tried.is_empty() && !has_stored_moves && !is_doubted;
        let killer = graph.killers.get(&node.position).filter(|_| is_fresh);
        let search = MoveSearch {
            killer,
            has_stored_moves,
            tried: node.tried.clone(),
            may_be_leaf: id != ROOT && !is_doubted,
        };
        Job { task, position: node.position.clone(), search, is_doubted }
    }

    fn carry_out(
        &self,
        leaves: &mut LeafProver,
        Job { task, position, search, is_doubted }: Job,
    ) -> Finding {
        match task {
            Task::FindMove => match find_move(leaves, &position, &search) {
                FoundMove::Leaf(plies) => Finding::Settled(Status::proven(plies)),
                FoundMove::Killer(cell) => Finding::Killer(cell),
                FoundMove::Best(line) => Finding::Move(line),
            },
            Task::AnswerReplies => {
                let must_store = |next: &Position| {
                    is_doubted && Key::of(next).is_ok_and(|key| self.doubted.contains(&key))
                };
                let mut replies = answer_replies(leaves, &position, must_store);
                // The pass may be what failed the check, so it is answered as the checker does it.
                if is_doubted && position.rule == Rule::Renju && replies.rest.plies.is_some() {
                    replies.rest = Status::open(LEAST_COST);
                }
                Finding::Replies(replies)
            }
            Task::AnswerPass => Finding::Settled(
                answer_pass(leaves, &position).map_or(Status::REFUTED, Status::proven),
            ),
        }
    }

    fn take_in(
        &self,
        graph: &mut Graph,
        database: &mut Database,
        id: NodeId,
        finding: Finding,
    ) -> Result<()> {
        let position = graph.nodes[id].position.clone();
        let (rest, next_task) = match finding {
            Finding::Settled(status) => {
                let longest = graph.nodes[id].longest_answer;
                (Status { plies: status.plies.map(|plies| plies.max(longest)), ..status }, None)
            }
            Finding::Move(line) => {
                (self.add_moves(graph, database, id, line)?, Some(Task::FindMove))
            }
            Finding::Killer(cell) => {
                let estimate = graph.nodes[id].rest.cost;
                self.add(graph, database, Some(id), position.after(cell), estimate)?;
                (Status::open(estimate.max(1.0) * KILLER_FACTOR), Some(Task::FindMove))
            }
            Finding::Replies(replies) => {
                for (cell, cost) in replies.hard {
                    self.add(graph, database, Some(id), position.after(cell), cost)?;
                }
                graph.nodes[id].longest_answer = replies.longest;
                (replies.rest, Some(Task::AnswerPass))
            }
        };
        let node = &mut graph.nodes[id];
        (node.rest, node.task, node.is_busy) = (rest, next_task.filter(|_| rest.is_open()), false);
        for id in graph.back_up(id) {
            let node = &graph.nodes[id];
            // A reply is worth a record only if a move is stored after it.
            if id == ROOT || !graph.is_attack(id) || !node.children.is_empty() {
                records::store(
                    database,
                    &node.key,
                    &node.position,
                    self.prover.attacker,
                    node.status,
                )?;
            }
        }
        Ok(())
    }

    /// Adds the file's moves if this is the position's first search, and otherwise the one `found`.
    /// Returns the standing of the moves that are left.
    fn add_moves(
        &self,
        graph: &mut Graph,
        database: &Database,
        id: NodeId,
        found: Option<Candidate>,
    ) -> Result<Status> {
        let Some(found) = found else {
            return Ok(Status::REFUTED);
        };
        let (position, attacker) = (graph.nodes[id].position.clone(), self.prover.attacker);
        let (estimate, mut moves) = (cost_of(found.score), Vec::new());
        if graph.nodes[id].tried.is_empty() {
            let stored = stored_moves(database, &position).into_iter();
            moves.extend(stored.filter(|stored| !position.is_forbidden(stored.cell)).map(
                |stored| {
                    let factor = match winner_of(stored.known, !attacker) {
                        Some(side) if side == attacker => 1.0 / LABEL_FACTOR,
                        Some(_) => LABEL_FACTOR,
                        None => 1.0,
                    };
                    (stored.cell, (estimate * factor).max(LEAST_COST))
                },
            ));
        }
        if moves.is_empty() || found.score.is_win() {
            moves.push((found.cell, found.cost));
        }
        for (cell, cost) in moves {
            self.add(graph, database, Some(id), position.after(cell), cost)?;
        }
        let known_moves = graph.nodes[id].children.len() as f64;
        Ok(Status::open(estimate.max(1.0) * WIDENING_FACTOR * known_moves))
    }

    /// `cost` is the estimate for a position that no earlier run has worked on.
    fn add(
        &self,
        graph: &mut Graph,
        database: &Database,
        parent: Option<NodeId>,
        position: Position,
        cost: f64,
    ) -> Result<()> {
        let (key, attacker) = (Key::of(&position)?, self.prover.attacker);
        let known = database.appraisal(&key).filter(|_| !self.doubted.contains(&key));
        let plies = position.stones().len() - self.prover.game.position().stones().len();
        let is_shared = position.to_move == attacker && SHARED_PLIES.contains(&plies);
        let status = match known.and_then(|known| stored_status(known, &position, attacker)) {
            Some(proven @ Status { plies: Some(_), .. }) => proven,
            _ if is_shared && !(self.prover.owns)(crc32fast::hash(&key.0).into()) => {
                Status::ELSEWHERE
            }
            stored => stored.unwrap_or(Status::open(cost)),
        };
        graph.add(parent, key, position, status);
        Ok(())
    }
}

struct Job {
    task: Task,
    position: Position,
    search: MoveSearch,
    is_doubted: bool,
}

enum Finding {
    /// The standing of all the moves that have no child.
    Settled(Status),
    Move(Option<Candidate>),
    Killer(Cell),
    Replies(AnsweredReplies),
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().expect("no worker has panicked")
}
