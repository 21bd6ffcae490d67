//! Deepens an opening, by drop-out expansion: the next position to search is the one that is
//! cheapest to reach, where a move costs a fixed sum plus the points by which it falls short of the best.
//!
//! What to do next is read from the database alone, so a later run goes on where one stopped.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap, HashMap};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::Result;
use rayon::prelude::*;

use super::key::children;
use super::{Appraisal, Database, Key};
use crate::engine::{Engine, Limits, RootMoves, Score, SearchInfo, Until};
use crate::game::{Cell, Game, Position};

/// A position's first search finds so many moves, and each later one so many more.
const FIRST_MOVES: usize = 4;
const MORE_MOVES: usize = 2;
/// In points: for a move, and for asking for more moves, by each that is known already.
const MOVE_COST: i32 = 40;
const WIDENING_COST: i32 = 15;
/// A round searches one position for so many that it walks through to find them, within these
/// bounds for each thread.
const WALKED_PER_SEARCH: usize = 16;
const SEARCHES_PER_THREAD: (usize, usize) = (2, 32);

pub struct Growth {
    game: Game,
    root: Key,
    nodes: u64,
    /// Positions whose unlisted moves are proven to lose, and how soon at the latest. `None` if there is no such move.
    closed: HashMap<Key, Option<Score>>,
    /// How many positions have been searched.
    pub searches: usize,
}

/// A position's moves that have a value, for the mover.
struct Known {
    cells: Vec<Cell>,
    /// One for each different position that they lead to, best first, with its depth.
    moves: Vec<(Score, i16, Key)>,
}

impl Database {
    fn known(&self, position: &Position) -> Known {
        let (mut cells, mut moves) = (Vec::new(), Vec::new());
        for (cell, child) in children(position) {
            let known = self.get(&child.key).map(|entry| entry.appraisal);
            if let Some((score, depth)) =
                known.and_then(|known| Some((known.score()?, known.depth)))
                && !position.is_forbidden(cell)
            {
                cells.push(cell);
                moves.push((score.before_move(), depth, child.key));
            }
        }
        moves.sort_by(|a, b| b.cmp(a));
        moves.dedup();
        Known { cells, moves }
    }

    fn is_proven(&self, key: &Key) -> bool {
        self.get(key).is_some_and(|entry| entry.appraisal.is_proof())
    }
}

impl Growth {
    /// Each search has so many `nodes`.
    pub fn new(game: &Game, nodes: u64) -> Result<Growth> {
        game.ensure_open()?;
        let root = Key::of(game.position())?;
        Ok(Growth { game: game.clone(), root, nodes, closed: HashMap::new(), searches: 0 })
    }

    /// Searches some positions on every core, and backs their results up. False if there is nothing
    /// left to search. Once `should_stop` says so, the searches under way are dropped.
    pub fn round(
        &mut self,
        database: &mut Database,
        should_stop: &(dyn Fn() -> bool + Sync),
    ) -> Result<bool> {
        database.learn_path(&self.game)?;
        let (wanted, mut walked) = self.select(database, should_stop);
        let (next, is_first) = (AtomicUsize::new(0), self.searches == 0);
        let work = |_| {
            let (mut engine, mut found) = (Engine::new(), Vec::new());
            while let Some((key, position, root_moves)) = wanted.get(next.fetch_add(1, Relaxed)) {
                engine.new_game();
                let limits = Limits::nodes(self.nodes);
                let lines =
                    engine.search_lines(position, limits, root_moves, &mut Until(should_stop));
                // However short the run, it leaves something.
                let is_cut_short = should_stop();
                found.extend((is_first || !is_cut_short).then_some((key, position, lines)));
                if is_cut_short {
                    break;
                }
            }
            found
        };
        let found: Vec<Vec<_>> =
            (0..rayon::current_num_threads()).into_par_iter().map(work).collect();
        for (key, position, lines) in found.into_iter().flatten() {
            self.take_in(database, key, position, &lines)?;
        }

        let mut earlier = self.game.clone();
        while earlier.undo().is_some() {
            walked.insert(Key::of(earlier.position())?);
        }
        walked.into_iter().rev().try_for_each(|key| self.back_up(database, key))?;
        Ok(!wanted.is_empty() && !database.is_proven(&self.root))
    }

    fn take_in(
        &mut self,
        database: &mut Database,
        key: &Key,
        position: &Position,
        lines: &[SearchInfo],
    ) -> Result<()> {
        self.searches += 1;
        let best = lines.first().map(|line| line.score);
        if best.is_none_or(Score::is_loss) {
            self.closed.insert(key.clone(), best);
        }
        database.learn_moves(position, lines)
    }

    /// The positions to search next with their moves, and all that were walked through.
    fn select(
        &self,
        database: &Database,
        should_stop: &dyn Fn() -> bool,
    ) -> (Vec<(Key, Position, RootMoves)>, BTreeSet<Key>) {
        let (least, most) = SEARCHES_PER_THREAD;
        let (mut wanted, mut walked) = (Vec::new(), BTreeSet::new());
        // Each with whether it is to be searched now, rather than walked through.
        let mut queue = BinaryHeap::from([(Reverse(0), false, self.root.clone())]);
        while let Some((Reverse(cost), is_due, key)) = queue.pop() {
            let threads = rayon::current_num_threads();
            let enough = (walked.len() / WALKED_PER_SEARCH).clamp(least * threads, most * threads);
            if wanted.len() >= enough || self.searches > 0 && should_stop() {
                break;
            }
            let is_open = !database.is_proven(&key) && (is_due || walked.insert(key.clone()));
            let position = is_open.then(|| key.position()).flatten().filter(|one| !one.is_full());
            let Some(position) = position else { continue };
            let Known { cells, moves } = database.known(&position);
            if is_due {
                let count = FIRST_MOVES.saturating_sub(moves.len()).max(MORE_MOVES);
                wanted.push((key, position, RootMoves::best(count).distinct().excluding(cells)));
                continue;
            }
            if moves.first().is_some_and(|best| best.0.is_win()) {
                continue;
            }
            let alive = &moves[..moves.partition_point(|(score, ..)| !score.is_loss())];
            let shortfall = |score: Score| alive[0].0.0 - score.0;
            if !self.closed.contains_key(&key) {
                let last = alive.last().filter(|_| moves.len() >= FIRST_MOVES);
                let more =
                    last.map_or(0, |last| shortfall(last.0) + WIDENING_COST * moves.len() as i32);
                queue.push((Reverse(cost + more), true, key));
            }
            for (score, _, child) in alive {
                queue.push((Reverse(cost + MOVE_COST + shortfall(*score)), false, child.clone()));
            }
        }
        (wanted, walked)
    }

    /// Gives a position the value of its best move, if enough of its moves are known.
    fn back_up(&self, database: &mut Database, key: Key) -> Result<()> {
        let Some(position) = key.position().filter(|_| !database.is_proven(&key)) else {
            return Ok(());
        };
        let (moves, closed) = (database.known(&position).moves, self.closed.get(&key));
        let Some(&(best, depth, _)) = moves.first() else { return Ok(()) };
        let score = match closed {
            Some(others) => best.max(others.unwrap_or(best)),
            // That every known move loses proves nothing of the others.
            None if best.is_win() || !best.is_loss() && moves.len() >= FIRST_MOVES => best,
            None => return Ok(()),
        };
        let found = Appraisal::searched(score, depth.max(0) as u32 + 1);
        database.update(key, |entry| entry.appraisal = entry.appraisal.replaced_by(found))
    }
}
