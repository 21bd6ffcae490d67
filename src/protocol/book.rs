//! The brain's database: read beside the game, within the clock and the memory limit, and used as a book.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};

use super::brain::Brain;
use super::stones::Stones;
use crate::database::store::Store;
use crate::database::{Advice, MAX_BYTES, TooLarge, rule_number};
use crate::engine::{RootMoves, Score, SearchInfo};
use crate::game::{Cell, Game, Position};

/// The database may take one part in so many of the memory limit, since it needs twice its size while it is read.
const MEMORY_PARTS: u64 = 3;
/// A move waits for the file for one part in so many of its time.
const TIME_PARTS: u32 = 4;
/// For a look at what the database advises.
const CHECK_NODES: u64 = 5000;

#[derive(Default)]
pub enum Book {
    #[default]
    Absent,
    /// The memory limit comes after `START`, so the file is not read until it is needed.
    Unread(PathBuf),
    Reading {
        outcome: Receiver<Result<Store>>,
        room: usize,
    },
    Open(Store),
}

impl Book {
    pub fn choose(&mut self, path: &Path) {
        *self = Book::Unread(path.to_owned());
    }

    pub fn unread_path(&self) -> Option<PathBuf> {
        if let Book::Unread(path) = self { Some(path.clone()) } else { None }
    }

    pub fn store(&mut self) -> Option<&mut Store> {
        if let Book::Open(store) = self { Some(store) } else { None }
    }

    /// What the search must leave to it.
    pub fn memory(&self) -> u64 {
        match self {
            Book::Absent | Book::Unread(_) => 0,
            Book::Reading { room, .. } => 2 * *room as u64,
            Book::Open(store) => store.database.memory() as u64,
        }
    }

    /// Reads for as long as `patience` allows. Only a file that may be written may be missing.
    fn advance(&mut self, room: usize, may_create: bool, patience: Duration) -> Result<()> {
        if let Some(path) = self.unread_path() {
            ensure!(may_create || path.exists(), "there is no file {}", path.display());
            let (sender, outcome) = channel();
            // Nobody listens if another file has been chosen since.
            std::thread::Builder::new()
                .spawn(move || drop(sender.send(Store::open(&path, None, room))))?;
            *self = Book::Reading { outcome, room };
        }
        if let Book::Reading { outcome, .. } = self {
            match outcome.recv_timeout(patience) {
                Ok(store) => *self = Book::Open(store?),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Err(anyhow!("reading it failed")),
            }
        }
        let is_too_large =
            |store: &mut Store| store.database.memory() > room && !store.database.has_changes();
        ensure!(!self.store().is_some_and(is_too_large), TooLarge(room));
        Ok(())
    }
}

impl Brain<'_> {
    /// Whether the database is there to use, after so long or however long it takes.
    pub fn wait_for_book(&mut self, patience: Option<Duration>) -> bool {
        if !self.settings.uses_database() {
            return false;
        }
        let room = self
            .settings
            .memory
            .map_or(MAX_BYTES, |limit| (limit / MEMORY_PARTS).min(MAX_BYTES as u64) as usize);
        match self.book.advance(room, self.settings.for_yixin, patience.unwrap_or(Duration::MAX)) {
            Err(error) => {
                self.book = Book::Absent;
                self.say(&format!("playing without the database: {error:#}"));
            }
            Ok(()) if matches!(self.book, Book::Reading { .. }) => {
                self.say("playing this move without the database, which is still being read");
            }
            Ok(()) => {}
        }
        self.book.store().is_some()
    }

    fn advice(&mut self, position: &Position) -> Option<Advice> {
        rule_number(position.rule).ok()?;
        let budget = self.limits().budget(position.empty_cells().count());
        self.wait_for_book(budget.map(|budget| budget.usual() / TIME_PARTS)).then_some(())?;
        let advice = self
            .book
            .store()?
            .database
            .advice(position, &Vec::from_iter(self.banned.iter().copied()));
        advice.is_of_use().then_some(advice)
    }

    /// The database's move if a short search finds nothing against it, and otherwise the search's.
    /// The file may be anybody's, so what the search proves always comes first.
    pub fn choose_move(&mut self, stones: &Stones) -> Result<Cell> {
        let position = stones.position(self.settings.rule())?;
        let Some(advice) = self.advice(&position) else {
            return Ok(self.think(stones, RootMoves::BEST_MOVE)?.pv[0]);
        };
        let own = self.check(stones, &position, RootMoves::BEST_MOVE);
        let known = advice.winning.or_else(|| advice.good_move(own)).filter(|&cell| {
            !own.is_win()
                && !self
                    .check(stones, &position, RootMoves::BEST_MOVE.among(&position, &[cell]))
                    .is_loss()
        });
        if let Some(cell) = advice.ordered.filter(|_| own != Score::FIVE).or(known) {
            self.say(&format!("{} is from the database", self.link.output.names(&[cell])));
            return Ok(cell);
        }
        if !own.is_win() && !advice.shunned.is_empty() {
            // That all other moves lose is no news to announce: the shunned ones may not.
            self.link.hides_losses = true;
            let best = self.think(stones, RootMoves::BEST_MOVE.excluding(advice.shunned));
            self.link.hides_losses = false;
            if let Some(best) = best.ok().filter(|best| !best.score.is_loss()) {
                return Ok(best.pv[0]);
            }
        }
        Ok(self.think(stones, RootMoves::BEST_MOVE)?.pv[0])
    }

    fn check(&mut self, stones: &Stones, position: &Position, root_moves: RootMoves) -> Score {
        let mut limits = self.prepare(stones).with_nodes(CHECK_NODES);
        limits.turn = limits.turn.map(|turn| turn / 2);
        let lines = self.engine.lines_or_fall_back(position, limits, &root_moves, &mut ());
        lines.first().map_or_else(Score::default, |line| line.score)
    }

    /// Yixin-Board's user is studying, so what a search finds is kept.
    pub fn learn(&mut self, stones: &Stones, lines: &[SearchInfo], root_moves: &RootMoves) {
        let settings = &self.settings;
        let learns =
            settings.for_yixin && settings.uses_database() && !settings.database_is_read_only;
        let Some(Store { database, .. }) = self.book.store().filter(|_| learns) else { return };
        let Ok(game) = Game::from_opening(settings.rule(), stones.size, &stones.cells()) else {
            return;
        };
        let is_as_searched =
            stones.position(settings.rule()).is_ok_and(|searched| searched == *game.position());
        let excluded = !root_moves.banned.is_empty();
        if is_as_searched && let Err(error) = database.learn_search(&game, lines, excluded) {
            log::warn!("the database does not keep this search: {error:#}");
        }
    }

    pub fn close_book(&mut self) {
        let changed = self.book.store().filter(|store| store.database.has_changes());
        if let Some(Err(error)) = changed.map(Store::save_or_rescue) {
            self.say(&format!("{error:#}"));
        }
    }
}
