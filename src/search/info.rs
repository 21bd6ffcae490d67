//! What a search is asked for, and what it tells whoever is waiting.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use super::Score;
use crate::game::{Cell, Likeness, Position};

/// One line of play, as the search judged it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SearchInfo {
    /// The last iteration that searched this line to its end.
    pub depth: u32,
    /// For the side to move.
    pub score: Score,
    /// Moves made on the board, by all threads. Fours tried on the bare lines do not count.
    pub nodes: u64,
    /// How long the search had run.
    pub time: Duration,
    /// The principal variation: the move, and the best play after it. A search leaves none empty.
    pub pv: Vec<Cell>,
}

impl SearchInfo {
    pub(crate) fn unsearched(cell: Cell) -> SearchInfo {
        SearchInfo { pv: vec![cell], ..SearchInfo::default() }
    }

    /// Between the best lines of two threads.
    pub(super) fn outranks(&self, other: &SearchInfo) -> bool {
        if self.score.is_win() || other.score.is_win() {
            self.score > other.score
        } else {
            self.depth > other.depth
        }
    }
}

/// Whoever is waiting for a search. Both methods are called on the thread that started it.
///
/// `()` listens to nothing, and `&AtomicBool` is a stop flag that another thread can raise.
///
/// ```
/// use fivefold::{Engine, Game, Limits, RootMoves, Rule, SearchInfo, SearchListener, Size};
///
/// struct UntilDepthFive(u32);
///
/// impl SearchListener for UntilDepthFive {
///     fn progress(&mut self, lines: &[SearchInfo]) {
///         self.0 = lines[0].depth;
///     }
///
///     fn should_stop(&mut self) -> bool {
///         self.0 >= 5
///     }
/// }
///
/// let game = Game::from_moves(Rule::Freestyle, Size::DEFAULT, &["c3".parse()?])?;
/// let (limits, moves) = (Limits::none(), RootMoves::best(1));
/// let lines = Engine::new().analyze(game.position(), limits, &moves, &mut UntilDepthFive(0))?;
/// assert!(lines[0].depth >= 5);
/// # Ok::<(), fivefold::Error>(())
/// ```
pub trait SearchListener {
    /// Called after each finished depth with one line or more, best first.
    fn progress(&mut self, _lines: &[SearchInfo]) {}

    /// Asked many times a millisecond. A search that is stopped still gives its best lines so far.
    fn should_stop(&mut self) -> bool {
        false
    }
}

impl SearchListener for () {}

impl SearchListener for &AtomicBool {
    fn should_stop(&mut self) -> bool {
        self.load(Relaxed)
    }
}

/// Listens to nothing but an order to stop.
pub struct Until<'a>(pub &'a (dyn Fn() -> bool + Sync));

impl SearchListener for Until<'_> {
    fn should_stop(&mut self) -> bool {
        self.0()
    }
}

/// Which first moves a search looks at, and how many of them it reports.
#[derive(Clone, Debug)]
pub struct RootMoves {
    pub(crate) lines: usize,
    /// Report no more lines after the first that is lost.
    pub(crate) until_lost: bool,
    pub(crate) banned: Vec<Cell>,
    /// Of moves that are alike in this way, report only the best.
    pub(crate) likeness: Option<Likeness>,
    pub(crate) shortens_wins: bool,
    /// Prefer threats to quiet moves, as `quiet_attack` describes.
    pub(crate) seeks_cheap_proof: bool,
}

impl RootMoves {
    pub(crate) const BEST_MOVE: RootMoves = RootMoves {
        lines: 1,
        until_lost: false,
        banned: Vec::new(),
        likeness: None,
        shortens_wins: false,
        seeks_cheap_proof: false,
    };

    /// So many of the best moves, and at least one, each with its line.
    pub fn best(lines: usize) -> RootMoves {
        RootMoves { lines: lines.max(1), ..RootMoves::BEST_MOVE }
    }

    /// So many fifth moves for a renju opening rule: no two are mirror images about any axis of the
    /// stones, wherever the edges are.
    pub fn fifths(lines: usize) -> RootMoves {
        RootMoves { likeness: Some(Likeness::IgnoringEdges), ..RootMoves::best(lines) }
    }

    /// Reports only one of the moves that a symmetry of the position makes the same.
    pub fn distinct(self) -> RootMoves {
        RootMoves { likeness: self.likeness.or(Some(Likeness::Exact)), ..self }
    }

    /// Goes on after a proof until no quicker win or longer resistance is left, as far as the limits allow.
    pub fn shortening_wins(self) -> RootMoves {
        RootMoves { shortens_wins: true, ..self }
    }

    /// The moves that a line beginning with `cell` also stands for, row by row.
    pub fn twins(&self, position: &Position, cell: Cell) -> Vec<Cell> {
        let mut twins = self.likeness.map_or_else(Vec::new, |like| position.twins(cell, like));
        twins.retain(|twin| !self.banned.contains(twin));
        twins
    }

    /// Leaves all other moves out.
    pub(crate) fn among(self, position: &Position, cells: &[Cell]) -> RootMoves {
        self.excluding(position.empty_cells().filter(|cell| !cells.contains(cell)))
    }

    /// Leaves these moves out.
    pub fn excluding(mut self, cells: impl IntoIterator<Item = Cell>) -> RootMoves {
        self.banned.extend(cells);
        self
    }
}
