//! The one door to the search: a position and limits in, progress and lines out.

mod balance;
#[cfg(feature = "tools")]
mod balancing_moves;
#[cfg(feature = "session")]
pub mod bench;
#[cfg(feature = "tools")]
pub mod board_bench;
mod deliberation;
mod extend_pv;
mod fall_back;
mod handicap;
mod level;
mod memory;
mod opening;
#[cfg(feature = "tools")]
pub mod random_opening;
#[cfg(test)]
mod shortest_win_tests;
#[cfg(test)]
mod tests;
mod threads;

use std::collections::HashMap;
use std::sync::Arc;

pub use self::level::Level;
#[cfg(feature = "tools")]
pub use self::memory::MAX_TABLE;
pub use self::memory::MemoryLimits;
use self::memory::TableSize;
use self::threads::Threads;
#[cfg(feature = "tools")]
pub use self::threads::{STACK_BYTES, cores, max_threads, on_every_core};
#[cfg(feature = "tools")]
use crate::board::Square;
use crate::error::{Error, Result};
use crate::eval::{Embedded, Evaluator, Weights};
use crate::game::{Game, Position, Rule};
use crate::search::{Job, TranspositionTable};
pub use crate::search::{Limits, Overrides, RootMoves, Score, SearchInfo, SearchListener, Until};
#[cfg(feature = "tools")]
pub use crate::search::{Params, Tunable, logistic, system_clock};
use crate::simd::Backend;

/// The search, with what it remembers from move to move. One engine serves every rule and size.
///
/// It starts afresh unless a position follows from the one before, so a search on one thread with
/// a limit of nodes or depth gives the same lines whenever the same game is played to it.
///
/// ```
/// use std::sync::atomic::AtomicBool;
/// use std::time::Duration;
/// use fivefold::{Engine, Game, Limits, RootMoves, Rule, Size, format_cells, parse_cells};
///
/// let game = Game::from_moves(Rule::Renju, Size::DEFAULT, &parse_cells("h8i9j6")?)?;
/// let mut engine = Engine::new();
/// engine.set_threads(2);
///
/// let stop = AtomicBool::new(false); // Another thread may raise it.
/// let limits = Limits::time(Duration::from_secs(5)).with_nodes(20_000);
/// let moves = RootMoves::best(3).excluding(parse_cells("i7")?);
/// let lines = engine.analyze(game.position(), limits, &moves, &mut &stop)?;
/// for line in &lines {
///     println!("{:.2} {}", line.score.win_chance(Rule::Renju), format_cells(&line.pv, " "));
/// }
/// assert_eq!(lines.len(), 3);
/// # Ok::<(), fivefold::Error>(())
/// ```
pub struct Engine {
    pub(crate) thread_count: usize,
    pub(crate) memory: MemoryLimits,
    /// Keep the table for any position of the same rule and size, not only for a later one of the
    /// same game. Results then depend on what was searched before.
    pub(crate) keeps_table: bool,
    pub(crate) level: Level,
    pub(crate) seed: u64,
    pub(crate) overrides: Overrides,
    pub(crate) backend: Backend,
    /// The weights that the caller gave, for each rule. They replace the embedded ones on every
    /// size of board.
    given: [Option<Arc<Evaluator>>; Rule::ALL.len()],
    embedded: HashMap<Embedded, Arc<Evaluator>>,
    table: Option<TranspositionTable>,
    /// The table's size in bytes, if it is not to follow the limits of each search.
    fixed_table: Option<usize>,
    threads: Threads,
    /// The position that the table and the histories last served.
    previous: Option<Position>,
}

impl Default for Engine {
    fn default() -> Engine {
        Engine::new()
    }
}

impl Engine {
    /// At full strength, on one thread, with the embedded weights and up to 350 MB.
    pub fn new() -> Engine {
        Engine {
            thread_count: 1,
            memory: MemoryLimits::default(),
            keeps_table: false,
            level: Level::FULL,
            seed: 0,
            overrides: Overrides::default(),
            backend: Backend::fastest(),
            given: Default::default(),
            embedded: HashMap::new(),
            table: None,
            fixed_table: None,
            threads: Threads::default(),
            previous: None,
        }
    }

    /// Searches on this many threads, as far as the processor and the memory limit allow.
    pub fn set_threads(&mut self, count: usize) {
        self.thread_count = count;
    }

    /// Keeps the engine within this many bytes. It takes about 16 MB whatever the limit.
    pub fn set_memory(&mut self, bytes: u64) {
        self.memory.total = Some(bytes);
    }

    /// Plays at this strength from now on.
    pub fn set_level(&mut self, level: Level) {
        // A weak level must not profit from what a stronger one found.
        if std::mem::replace(&mut self.level, level) != level {
            self.new_game();
        }
    }

    /// Below full strength, the same seed gives the same moves, and another seed gives other games.
    pub fn set_seed(&mut self, seed: u64) {
        self.seed = seed;
    }

    /// Uses the contents of a weight file in place of the embedded weights, for the rule that it
    /// was trained for, on every size of board. Returns that rule.
    pub fn set_weights(&mut self, file: &[u8]) -> Result<Rule> {
        let weights =
            Weights::from_bytes(file).map_err(|error| Error::Weights(format!("{error:#}")))?;
        let rule = weights.rule();
        self.set_evaluator(Evaluator::new(weights).into());
        Ok(rule)
    }

    /// Forgets all earlier searches, so that the next goes as it would in a new engine.
    pub fn new_game(&mut self) {
        self.previous = None;
    }

    /// The best move, as the first of its line. It fails as [`analyze`](Engine::analyze) does.
    pub fn best_line(&mut self, position: &Position, limits: Limits) -> Result<SearchInfo> {
        Ok(self.analyze(position, limits, &RootMoves::BEST_MOVE, &mut ())?.swap_remove(0))
    }

    /// The best lines, best first: at least one, and as many as `root_moves` asks for if the limits
    /// allow. It fails if the game is over, if an excluded cell is off the board, or if no move is left.
    pub fn analyze(
        &mut self,
        position: &Position,
        limits: Limits,
        root_moves: &RootMoves,
        listener: &mut dyn SearchListener,
    ) -> Result<Vec<SearchInfo>> {
        Game::set_up(position.clone()).ensure_open()?;
        root_moves.banned.iter().try_for_each(|&cell| position.size().ensure_contains(cell))?;
        let lines = self.search_lines(position, limits, root_moves, listener);
        if lines.is_empty() { Err(Error::NoMoves) } else { Ok(lines) }
    }

    pub(crate) fn with_evaluator(evaluator: &Arc<Evaluator>) -> Engine {
        let mut engine = Engine::new();
        engine.set_evaluator(Arc::clone(evaluator));
        engine
    }

    /// Replaces the embedded weights of the evaluator's rule.
    pub(crate) fn set_evaluator(&mut self, evaluator: Arc<Evaluator>) {
        let rule = evaluator.rule();
        self.given[rule as usize] = Some(evaluator);
        self.new_game();
    }

    #[cfg(feature = "tools")]
    pub(crate) fn set_memory_limits(&mut self, limits: MemoryLimits) {
        self.memory = limits;
    }

    /// Whether to keep the table for any position of the same rule and size, as analysis wants.
    #[cfg(feature = "session")]
    pub(crate) fn set_keeps_table(&mut self, keeps_table: bool) {
        self.keeps_table = keeps_table;
    }

    /// For a caller whose searches differ much in length, and must share one table.
    #[cfg(feature = "tools")]
    pub(crate) fn set_fixed_table(&mut self, bytes: usize) {
        self.fixed_table = Some(bytes);
    }

    /// The move with which a search has won the position that has this hash, if the table still holds it.
    #[cfg(feature = "tools")]
    pub(crate) fn known_win(&self, hash: u64) -> Option<Square> {
        let entry = self.table.as_ref().filter(|_| self.previous.is_some())?.probe(hash, 0)?;
        let is_win = entry.is_proof() && entry.score > 0;
        Some(entry.best).filter(|&best| is_win && best != Square::NONE)
    }

    #[cfg(feature = "tools")]
    pub(crate) fn set_overrides(&mut self, overrides: Overrides) {
        self.overrides = overrides;
    }

    /// Gives the table's memory back, until the next search.
    pub(crate) fn release_table(&mut self) {
        (self.previous, self.table) = (None, None);
    }

    /// The rules that it was given weights for.
    #[cfg(feature = "tools")]
    pub(crate) fn weighted_rules(&self) -> Vec<Rule> {
        self.given.iter().flatten().map(|evaluator| evaluator.rule()).collect()
    }

    /// The size of the table in bytes, and the percentage of it that is in use.
    #[cfg(feature = "tools")]
    pub(crate) fn table_usage(&self) -> (usize, usize) {
        let fill =
            |table: &TranspositionTable| if self.previous.is_some() { table.fill() } else { 0 };
        self.table.as_ref().map_or((0, 0), |table| (table.bytes(), fill(table)))
    }

    /// `None` only on a full board. If every empty cell is forbidden, the move is one of them.
    pub(crate) fn search(
        &mut self,
        position: &Position,
        limits: Limits,
        listener: &mut dyn SearchListener,
    ) -> Option<SearchInfo> {
        let best = self.search_lines(position, limits, &RootMoves::BEST_MOVE, listener).pop();
        best.or_else(|| position.empty_cells().next().map(SearchInfo::unsearched))
    }

    /// Searches any position, even one that holds a five, since a manager may play on after one.
    /// There are no lines if every empty cell is forbidden or banned.
    pub(crate) fn search_lines(
        &mut self,
        position: &Position,
        limits: Limits,
        root_moves: &RootMoves,
        listener: &mut dyn SearchListener,
    ) -> Vec<SearchInfo> {
        if position.is_full() {
            return Vec::new();
        }
        self.lines_at_level(position, limits, root_moves, listener)
    }

    pub(crate) fn evaluator(&mut self, position: &Position) -> Arc<Evaluator> {
        let file = Embedded::serving(position.rule, position.size());
        let embedded = || Evaluator::new(file.weights()).into();
        let given = self.given[position.rule as usize].as_ref();
        Arc::clone(given.unwrap_or_else(|| self.embedded.entry(file).or_insert_with(embedded)))
    }

    fn search_within(
        &mut self,
        position: &Position,
        limits: Limits,
        root_moves: &RootMoves,
        listener: &mut dyn SearchListener,
    ) -> Vec<SearchInfo> {
        let (stopwatch, evaluator) = (limits.start(), self.evaluator(position));
        let continues = self.previous.replace(position.clone()).is_some_and(|previous| {
            (previous.rule, previous.size()) == (position.rule, position.size())
                && (self.keeps_table || leads_to(&previous, position))
        });
        let wanted = if self.level == Level::FULL { self.thread_count } else { 1 };
        self.threads.prepare(wanted.min(self.memory.affordable_threads()), continues);
        let by_limits = || self.memory.table_size(position, &limits, self.threads.histories.len());
        let size = self.fixed_table.map_or_else(by_limits, TableSize::fixed);
        let table = size.prepare(self.table.take(), continues);
        let table = self.table.insert(table);
        let params = &self.overrides.params(position.rule, position.size());
        let (evaluator, backend) = (&*evaluator, self.backend);
        let job =
            Job { position, limits, stopwatch, root_moves, evaluator, params, table, backend };
        job.run(&mut self.threads.histories, self.threads.pool.as_ref(), listener)
    }
}

/// Whether `later` is `earlier` with more stones, in whatever order they were listed.
fn leads_to(earlier: &Position, later: &Position) -> bool {
    earlier.stones().len() < later.stones().len()
        && earlier.stones().iter().all(|&(cell, stone)| later.stone(cell) == Some(stone))
}
