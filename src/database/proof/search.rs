//! The best-first search for a proof. Each thread takes the most urgent task from the graph, works on
//! it alone, and puts what it found into the graph and the database.

use std::collections::HashSet;
use std::sync::{Condvar, Mutex, MutexGuard};

use anyhow::Result;

use super::cost::{LEAST_COST, cost_of};
use super::graph::{Graph, NodeId, ROOT, Status, Task};
use super::index::Index;
use super::killers::{Killer, Killers};
use super::progress::{Observer, Progress, Stage};
use super::records::{self, StoredMove, stored_moves, stored_status, winner_of};
use super::tasks::{AnsweredReplies, Candidate, FoundMove, MoveSearch, answer_replies, find_move};
use super::unstored::{StoredWin, answer_pass};
use super::workers::Workers;
use crate::database::key::Key;
use crate::database::positions::Database;
use crate::game::{Colour, Game, Position, Rule};
use crate::solver::leaf::LeafProver;

/// Another move is searched for once the cheapest that is known costs this many times as much as the
/// last one found and its search were expected to, for each move that is known.
const WIDENING_FACTOR: f64 = 8.0;
const COST_OF_A_SEARCH: f64 = 40_000.0;
/// Whatever made the first choice dearer than it looked is likely to hold for the next too.
const LATER_MOVE_FACTOR: f64 = 2.0;
/// A killer move gives way to a search once it costs this many times as much as one was expected to.
const KILLER_FACTOR: f64 = 3.0;
/// The file's own moves count as this much cheaper than the engine's estimate if they are labelled as wins.
const LABEL_FACTOR: f64 = 8.0;
/// The search ends when its graph has this many nodes, which take about a gigabyte.
const MOST_NODES: usize = 1_000_000;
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
    pub killers: Killers,
}

impl Search<'_, '_> {
    pub fn run<D: AsMut<Database> + Send>(
        &self,
        owner: &mut D,
        observer: Observer<D>,
    ) -> Result<Progress> {
        let mut graph = Graph::new(
            self.prover.attacker,
            Index::of(owner.as_mut(), self.prover.game.position().size()),
        );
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
        while state.graph.nodes[ROOT].status.is_open()
            && state.error.is_none()
            && !should_stop()
            && state.graph.nodes.len() < MOST_NODES
        {
            let free = state.graph.open_nodes().find(|&id| !state.graph.nodes[id].is_busy);
            let Some(id) = free else {
                state = changed.wait(state).expect("no worker has panicked");
                continue;
            };
            let Shared { graph, owner, .. } = &mut *state;
            let job = self.job(graph, owner.as_mut(), id);
            drop(state);
            let stored = |position: &Position| {
                let Shared { graph, owner, .. } = &mut *lock(shared);
                Some(records::proven_move(owner.as_mut(), &graph.index, position)?.cell)
            };
            let finding = self.carry_out(leaves, job, &stored);
            state = lock(shared);
            // A search that was cut short has not shown that its position is hard.
            if should_stop() {
                break;
            }
            let Shared { graph, owner, observer, .. } = &mut *state;
            self.take_in(graph, owner.as_mut(), id, finding)?;
            observer(owner, Stage::Searching, &|| Progress::of(graph))?;
            changed.notify_all();
        }
        Ok(())
    }

    fn job(&self, graph: &mut Graph, database: &Database, id: NodeId) -> Job {
        graph.nodes[id].is_busy = true;
        let node = &graph.nodes[id];
        let is_doubted = self.doubted.contains(&node.key);
        let task = node.task.expect("an open node has a task");
        let has_stored_moves = task == Task::FindMove
            && node.tried.is_empty()
            && !suggested_moves(graph, database, &node.position).is_empty();
        let is_fresh = node.tried.is_empty() && !has_stored_moves && !is_doubted;
        let killer = self.killers.get(&node.position).filter(|_| is_fresh);
        let search = MoveSearch {
            killer,
            has_stored_moves,
            ceiling: graph.ceiling(id),
            tried: node.tried.clone(),
            may_be_leaf: id != ROOT && !is_doubted,
        };
        Job { task, position: node.position.clone(), estimate: node.estimate, search, is_doubted }
    }

    fn carry_out(
        &self,
        leaves: &mut LeafProver,
        Job { task, position, estimate, search, is_doubted }: Job,
        stored: StoredWin,
    ) -> Finding {
        match task {
            Task::FindMove => match find_move(leaves, &position, &search) {
                FoundMove::Leaf(plies) => Finding::Settled(Status::proven(plies)),
                FoundMove::Killer(killer) => Finding::Killer(killer),
                FoundMove::Best(line) => Finding::Move(line),
            },
            Task::AnswerReplies => {
                let must_store = |next: &Position| {
                    is_doubted && Key::of(next).is_ok_and(|key| self.doubted.contains(&key))
                };
                let mut replies =
                    answer_replies(leaves, &position, estimate, &self.killers, must_store);
                // The pass may be what failed the check, so it is answered as the checker does it.
                if is_doubted && position.rule == Rule::Renju && replies.rest.plies.is_some() {
                    replies.rest = Status::open(LEAST_COST);
                }
                Finding::Replies(replies)
            }
            Task::AnswerPass => Finding::Settled(
                answer_pass(leaves, &position, stored).map_or(Status::REFUTED, Status::proven),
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
            Finding::Killer(Killer { cell, cost }) => {
                self.add(graph, database, Some(id), position.after(cell), LEAST_COST)?;
                (Status::open((cost + COST_OF_A_SEARCH) * KILLER_FACTOR), Some(Task::FindMove))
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
            if let Some((cell, child)) = graph.winning_move(id) {
                self.killers.add(&node.position, Killer { cell, cost: child.estimate });
            }
            // A reply is worth a record only if a move is stored after it.
            if id == ROOT || !graph.is_attack(id) || !node.children.is_empty() {
                graph.index.add(&node.position);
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
            moves.extend(suggested_moves(graph, database, &position).into_iter().map(|stored| {
                let is_said_to_win = winner_of(stored.known, !attacker) == Some(attacker);
                let cost = if is_said_to_win { estimate / LABEL_FACTOR } else { estimate };
                (stored.cell, cost.max(LEAST_COST))
            }));
        }
        if moves.is_empty() || found.score.is_win() {
            let factor = if graph.nodes[id].tried.is_empty() || found.score.is_win() {
                1.0
            } else {
                LATER_MOVE_FACTOR
            };
            moves.push((found.cell, found.cost * factor));
        }
        for (cell, cost) in moves {
            self.add(graph, database, Some(id), position.after(cell), cost)?;
        }
        let known_moves = graph.nodes[id].children.len() as f64;
        Ok(Status::open((estimate + COST_OF_A_SEARCH) * WIDENING_FACTOR * known_moves))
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

/// The file's legal moves that are not labelled as losses. A position that this search is working on by
/// another move order recommends nothing.
fn suggested_moves(graph: &Graph, database: &Database, position: &Position) -> Vec<StoredMove> {
    let (defender, mut moves) = (!position.to_move, stored_moves(database, &graph.index, position));
    moves.retain(|stored| {
        !position.is_forbidden(stored.cell)
            && winner_of(stored.known, defender) != Some(defender)
            && graph.status_of(&stored.key).is_none_or(|status| status.plies.is_some())
    });
    moves
}

struct Job {
    task: Task,
    position: Position,
    estimate: f64,
    search: MoveSearch,
    is_doubted: bool,
}

enum Finding {
    /// The standing of all the moves that have no child.
    Settled(Status),
    Move(Option<Candidate>),
    Killer(Killer),
    Replies(AnsweredReplies),
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().expect("no worker has panicked")
}
