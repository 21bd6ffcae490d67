//! Deepens an opening, by drop-out expansion: the next position to search is the one that is
//! cheapest to reach, where a move costs a fixed sum plus the points by which it falls short of the best.
//!
//! What to do next is read from the database alone, so a later run goes on where one stopped.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, HashMap, HashSet};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::Result;
use rayon::prelude::*;

use super::appraisal::Appraisal;
use super::key::{Key, children, parents};
use super::note::{Contradiction, Note};
use super::positions::Database;
use crate::engine::{Engine, Limits, RootMoves, Score, SearchInfo, Until};
use crate::game::{Cell, Colour, Game, Position};

/// A position's first search finds so many moves, and each later one so many more.
const FIRST_MOVES: usize = 4;
const MORE_MOVES: usize = 2;
/// In points: the cost of a move, and that of searching for more moves, for each that is known already.
const MOVE_COST: i32 = 40;
const WIDENING_COST: i32 = 15;
/// Selection must stay cheap beside the searches, so a round searches one position for every so many
/// that it visits, within these bounds for each thread.
const VISITS_PER_SEARCH: usize = 16;
const SEARCHES_PER_THREAD: (usize, usize) = (2, 32);

pub struct Growth {
    game: Game,
    root: Key,
    nodes: u64,
    /// Positions whose unlisted moves are proven to lose, with the best score of those. `None` if there
    /// is no such move.
    exhausted: HashMap<Key, Option<Score>>,
    /// The values that this run has backed up. Each follows its best move from then on.
    backed_up: HashMap<Key, Appraisal>,
    /// Each contradicted label is reported once, and once more if a proof then replaces it.
    reported: HashSet<(Vec<u8>, bool)>,
    notes: Vec<Note>,
    /// How many positions have been searched.
    pub searches: usize,
}

/// A move whose position has a value.
struct KnownMove {
    /// For the mover.
    score: Score,
    depth: i16,
    cell: Cell,
    key: Key,
}

/// A position whose value is to be backed up from its moves.
struct Pending {
    position: Position,
    /// What was known of those of its moves that have had a new value in this round.
    outdated: Vec<Appraisal>,
}

struct Search {
    key: Key,
    position: Position,
    root_moves: RootMoves,
}

/// The moves that have a value, one for each different position and the best first, and all their cells.
fn known_moves(database: &Database, position: &Position) -> (Vec<KnownMove>, Vec<Cell>) {
    let known = |(cell, key): (Cell, Key)| {
        let known = database.appraisal(&key).filter(|_| !position.is_forbidden(cell))?;
        Some(KnownMove {
            score: known.estimate(position.rule)?.before_move(),
            depth: known.depth,
            cell,
            key,
        })
    };
    let mut moves =
        Vec::from_iter(children(position).map(|(cell, child)| (cell, child.key)).filter_map(known));
    let cells = moves.iter().map(|known| known.cell).collect();
    moves.sort_by(|a, b| (b.score, b.depth, &b.key).cmp(&(a.score, a.depth, &a.key)));
    moves.dedup_by(|a, b| a.key == b.key);
    (moves, cells)
}

fn is_proven(database: &Database, key: &Key) -> bool {
    database.appraisal(key).is_some_and(Appraisal::is_proof)
}

fn without_stone(position: &Position, cell: Cell) -> Result<Position> {
    let mut stones = Colour::BOTH.map(|colour| position.cells_of(colour));
    stones.iter_mut().for_each(|cells| cells.retain(|&own| own != cell));
    Ok(Position::set_up(
        position.rule,
        position.size(),
        [&stones[0], &stones[1]],
        !position.to_move,
    )?)
}

impl Growth {
    /// Each search has so many `nodes`.
    pub fn new(game: &Game, nodes: u64) -> Result<Growth> {
        game.ensure_open()?;
        Ok(Growth {
            game: game.clone(),
            root: Key::of(game.position())?,
            nodes,
            exhausted: HashMap::new(),
            backed_up: HashMap::new(),
            reported: HashSet::new(),
            notes: Vec::new(),
            searches: 0,
        })
    }

    /// The labels that its searches have contradicted since the last call.
    pub fn take_notes(&mut self) -> Vec<Note> {
        std::mem::take(&mut self.notes)
    }

    /// Searches some positions on every core, and backs their results up. False if there is nothing
    /// left to search. Once `should_stop` says so, the searches under way are dropped.
    pub fn round(
        &mut self,
        database: &mut Database,
        should_stop: &(dyn Fn() -> bool + Sync),
    ) -> Result<bool> {
        database.learn_path(&self.game)?;
        let (searches, mut pending) = self.select(database, should_stop)?;
        for (search, lines) in self.run(&searches, should_stop) {
            self.searches += 1;
            let best = lines.first().map(|line| line.score);
            if best.is_none_or(Score::is_loss) {
                self.exhausted.insert(search.key.clone(), best);
            }
            let contradictions = database.learn_moves(&search.position, &lines)?;
            self.report(contradictions)?;
        }

        let mut earlier = self.game.clone();
        while earlier.undo().is_some() {
            let position = earlier.position().clone();
            pending.insert(Key::of(&position)?, Pending { position, outdated: Vec::new() });
        }
        self.back_up_all(database, pending)?;
        Ok(!searches.is_empty() && !is_proven(database, &self.root))
    }

    fn run<'a>(
        &self,
        searches: &'a [Search],
        should_stop: &(dyn Fn() -> bool + Sync),
    ) -> Vec<(&'a Search, Vec<SearchInfo>)> {
        let (next, is_first) = (AtomicUsize::new(0), self.searches == 0);
        let work = |_| {
            let (mut engine, mut found) = (Engine::new(), Vec::new());
            while let Some(search) = searches.get(next.fetch_add(1, Relaxed)) {
                engine.new_game();
                let (Search { position, root_moves, .. }, limits) =
                    (search, Limits::nodes(self.nodes));
                let lines =
                    engine.search_lines(position, limits, root_moves, &mut Until(should_stop));
                // The first round keeps even unfinished searches, so that the shortest run leaves something.
                let is_cut_short = should_stop();
                found.extend((is_first || !is_cut_short).then_some((search, lines)));
                if is_cut_short {
                    break;
                }
            }
            found
        };
        (0..rayon::current_num_threads()).into_par_iter().flat_map_iter(work).collect()
    }

    fn report(&mut self, contradictions: impl IntoIterator<Item = Contradiction>) -> Result<()> {
        for contradiction in contradictions {
            let (rule, size) = (contradiction.rule, self.game.position().size());
            let mut position = Position::new(rule, size);
            contradiction.moves.iter().try_for_each(|&cell| position.play(cell))?;
            if self.reported.insert((Key::of(&position)?.0, contradiction.is_replaced)) {
                self.notes.push(Note::Contradicted(contradiction));
            }
        }
        Ok(())
    }

    /// The searches to run next, and all the positions that were visited to find them.
    fn select(
        &self,
        database: &Database,
        should_stop: &dyn Fn() -> bool,
    ) -> Result<(Vec<Search>, BTreeMap<Key, Pending>)> {
        let (least, most) = SEARCHES_PER_THREAD;
        let (mut searches, mut visited) = (Vec::new(), BTreeMap::new());
        // Each has its cost, whether it is to be searched rather than visited, and the moves from the root.
        let mut queue = BinaryHeap::from([(Reverse(0), false, self.root.clone(), Vec::new())]);
        while let Some((Reverse(cost), is_search, key, line)) = queue.pop() {
            let threads = rayon::current_num_threads();
            let enough = (visited.len() / VISITS_PER_SEARCH).clamp(least * threads, most * threads);
            if searches.len() >= enough || self.searches > 0 && should_stop() {
                break;
            }
            if is_proven(database, &key) || !is_search && visited.contains_key(&key) {
                continue;
            }
            let mut position = self.game.position().clone();
            line.iter().try_for_each(|&cell| position.play(cell))?;
            let (moves, cells) = known_moves(database, &position);
            if is_search {
                let count = FIRST_MOVES.saturating_sub(moves.len()).max(MORE_MOVES);
                let root_moves = RootMoves::best(count).distinct().excluding(cells);
                searches.push(Search { key, position, root_moves });
                continue;
            }
            let is_settled =
                position.is_full() || moves.first().is_some_and(|best| best.score.is_win());
            visited.insert(key.clone(), Pending { position, outdated: Vec::new() });
            if is_settled {
                continue;
            }
            let playable = &moves[..moves.partition_point(|known| !known.score.is_loss())];
            let shortfall = |known: &KnownMove| playable[0].score.0 - known.score.0;
            for known in playable {
                let (cost, line) =
                    (cost + MOVE_COST + shortfall(known), [&line[..], &[known.cell]].concat());
                queue.push((Reverse(cost), false, known.key.clone(), line));
            }
            if !self.exhausted.contains_key(&key) {
                let last = playable.last().filter(|_| moves.len() >= FIRST_MOVES);
                let more =
                    last.map_or(0, |last| shortfall(last) + WIDENING_COST * moves.len() as i32);
                queue.push((Reverse(cost + more), true, key, line));
            }
        }
        Ok((searches, visited))
    }

    /// Works from the most stones to the fewest. A new value goes to every position that leads to it,
    /// by any order of moves.
    fn back_up_all(
        &mut self,
        database: &mut Database,
        mut pending: BTreeMap<Key, Pending>,
    ) -> Result<()> {
        while let Some((key, own)) = pending.pop_last() {
            let before = database.appraisal(&key).filter(|known| known.has_value());
            self.back_up(database, &key, &own)?;
            let is_outdated = |old: &Appraisal| {
                database.appraisal(&key).is_some_and(|new| new.value != old.value)
            };
            let Some(old) = before.filter(is_outdated) else { continue };
            for (cell, parent) in
                parents(&own.position).filter(|(_, parent)| database.contains(&parent.key))
            {
                let position = without_stone(&own.position, cell)?;
                let parent =
                    pending.entry(parent.key).or_insert(Pending { position, outdated: Vec::new() });
                parent.outdated.push(old);
            }
        }
        Ok(())
    }

    /// Gives a position the value of its best move, if enough of its moves are known. The value of a
    /// deeper search stays, unless the very move that it rests on has had a new value.
    fn back_up(&mut self, database: &mut Database, key: &Key, own: &Pending) -> Result<()> {
        let (known, rule) =
            (database.appraisal(key).unwrap_or(Appraisal::UNDECIDED), own.position.rule);
        let moves =
            if known.is_proof() { Vec::new() } else { known_moves(database, &own.position).0 };
        let Some(&KnownMove { score: best, depth, .. }) = moves.first() else { return Ok(()) };
        let score = match self.exhausted.get(key) {
            Some(others) => best.max(others.unwrap_or(best)),
            // That every known move loses proves nothing of the others.
            None if best.is_win() || !best.is_loss() && moves.len() >= FIRST_MOVES => best,
            None => return Ok(()),
        };
        let rested_on = |old: &Appraisal| {
            old.depth + 1 >= known.depth
                && old.estimate(rule).map(Score::before_move) == known.estimate(rule)
        };
        let follows_best_move = !known.has_value()
            || depth + 1 >= known.depth
            || self.backed_up.get(key) == Some(&known)
            || own.outdated.iter().any(rested_on);
        let replace = |known: Appraisal, found: Appraisal| {
            known.replaced_by(Appraisal { depth: found.depth.max(known.depth), ..found })
        };
        let join = if follows_best_move { replace } else { Appraisal::merged };
        let contradiction = database.learn(&own.position, score, depth.max(0) as u32 + 1, join)?;
        if follows_best_move {
            self.backed_up.extend(database.appraisal(key).map(|new| (key.clone(), new)));
        }
        self.report(contradiction)
    }
}
