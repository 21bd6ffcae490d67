//! Turns the limits of a game into the time for one move.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

/// When a search ends: at the first of its limits that it reaches. Each search counts afresh, so one
/// value serves for many.
///
/// ```
/// use std::time::Duration;
/// use fivefold::Limits;
///
/// let repeatable = Limits::nodes(50_000);
/// let whichever_comes_first = Limits::time(Duration::from_secs(1)).with_depth(12);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub(crate) turn: Option<Duration>,
    /// What is left on the match clock.
    pub(crate) time_left: Option<Duration>,
    pub(crate) nodes: Option<u64>,
    pub(crate) depth: Option<u32>,
    /// What went by between the request for a move and the search. Both times count it.
    pub(crate) spent: Duration,
    pub(crate) clock: fn() -> Duration,
    /// Each node counts as this long, in place of the clock's time.
    pub(crate) node_time: Option<Duration>,
}

/// The time since a move was asked for.
#[derive(Clone, Copy)]
pub struct Stopwatch {
    clock: fn() -> Duration,
    started: Duration,
    spent: Duration,
}

impl Stopwatch {
    pub fn elapsed(&self) -> Duration {
        (self.clock)().saturating_sub(self.started) + self.spent
    }
}

pub fn system_clock() -> Duration {
    static FIRST_READ: LazyLock<Instant> = LazyLock::new(Instant::now);
    // There the standard library panics when it is asked the time.
    if cfg!(all(target_family = "wasm", target_os = "unknown")) {
        return Duration::ZERO;
    }
    FIRST_READ.elapsed()
}

/// Yixin-Board says "no limit of depth" with the board's area.
const UNLIMITED_DEPTH: u32 = 100;
/// A longer time is taken as this one, so that no sum or product of times overflows.
const LONGEST: Duration = Duration::from_secs(u32::MAX as u64);
/// Games are decided early, so each move takes this share of what is left.
const MOVES_AHEAD: u32 = 16;
/// Kept back for each move that the board still has room for. On a busy machine, even a move made
/// at once costs a few milliseconds.
const MOVE_OVERHEAD: Duration = Duration::from_millis(5);

#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// No iteration starts after this, stretched or shrunk by the search's `Pace`. There is none
    /// without a match clock, since time saved is then worthless.
    pub soft: Option<Duration>,
    /// The search stops here, wherever it is.
    pub hard: Duration,
}

impl Budget {
    /// About what a move takes.
    pub fn usual(self) -> Duration {
        self.soft.map_or(self.hard, |soft| soft.min(self.hard))
    }
}

impl Limits {
    /// No limit: the search goes on until it has a proof, or its listener stops it.
    pub fn none() -> Limits {
        let (spent, clock) = (Duration::ZERO, system_clock);
        Limits {
            turn: None,
            time_left: None,
            nodes: None,
            depth: None,
            spent,
            clock,
            node_time: None,
        }
    }

    /// At most this many nodes. On one thread, the result is then the same on every machine.
    pub fn nodes(nodes: u64) -> Limits {
        Limits::none().with_nodes(nodes)
    }

    /// At most this long.
    pub fn time(time: Duration) -> Limits {
        Limits::none().with_time(time)
    }

    /// Also at most this many nodes.
    pub fn with_nodes(self, nodes: u64) -> Limits {
        Limits { nodes: Some(nodes), ..self }
    }

    /// Also at most this long.
    pub fn with_time(self, time: Duration) -> Limits {
        Limits { turn: Some(time.min(LONGEST)), ..self }
    }

    /// Also at most this many iterations. Forcing lines are searched much deeper than that.
    pub fn with_depth(self, depth: u32) -> Limits {
        Limits { depth: Some(depth), ..self }
    }

    /// Also a fair share of this much time, which is all that is left for the game.
    pub fn with_time_left(self, time: Duration) -> Limits {
        Limits { time_left: Some(time.min(LONGEST)), ..self }
    }

    /// Reads the time from `clock`, which counts from any fixed moment, in place of the system's.
    /// On `wasm32-unknown-unknown` the system has none, so no time passes without this.
    pub fn with_clock(self, clock: fn() -> Duration) -> Limits {
        Limits { clock, ..self }
    }

    /// A match clock that counts nodes, `left` of the game's `total`, so that its games can be repeated.
    #[cfg(feature = "tools")]
    pub(crate) fn game_nodes(left: u64, total: u64) -> Limits {
        // The pretended game is so long that the time kept back for pipes hardly matters.
        let match_time = Duration::from_secs(60);
        let share = |nodes: u64| match_time.mul_f64(nodes as f64 / total as f64);
        // The limit of nodes is beyond the clock's, and only sizes the table.
        let limits = Limits::nodes(left / 2 + 1).with_time_left(share(left));
        Limits { node_time: Some(share(1)), ..limits }
    }

    pub(crate) fn start(&self) -> Stopwatch {
        Stopwatch { clock: self.clock, started: (self.clock)(), spent: self.spent }
    }

    /// Whether nodes or depth can end the search.
    pub(crate) fn counts_work(&self) -> bool {
        self.nodes.is_some() && self.node_time.is_none()
            || self.depth.is_some_and(|depth| depth < UNLIMITED_DEPTH)
    }

    pub(crate) fn budget(&self, empty_cells: usize) -> Option<Budget> {
        let turn = self.turn.map(less_reserve);
        let Some(clock) = self.time_left else {
            return turn.map(|hard| Budget { soft: None, hard });
        };
        let moves_left = (empty_cells as u32).div_ceil(2).max(1);
        let usable = less_reserve(clock).saturating_sub(MOVE_OVERHEAD * moves_left);
        let share = usable / moves_left.min(MOVES_AHEAD);
        let hard = (share * 3).min(usable / 2).min(turn.unwrap_or(Duration::MAX));
        Some(Budget { soft: Some(share / 3 * 2), hard })
    }
}

/// Leaves time for pipes and for the scheduler.
fn less_reserve(limit: Duration) -> Duration {
    let reserve = (Duration::from_millis(12) + limit / 32).min(Duration::from_millis(300));
    limit - reserve.min(limit / 5 * 2)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_whole_game_fits_the_match_clock_even_if_every_move_passes_its_hard_limit_a_little() {
        for (millis, lag) in [(900, 500), (1100, 4000), (2000, 4000), (180_000, 4000)] {
            let mut clock = Duration::from_millis(millis);
            for empty_cells in (1..=400).rev().step_by(2) {
                let limits = Limits {
                    turn: Some(Duration::from_secs(30)),
                    time_left: Some(clock),
                    ..Limits::none()
                };
                let spent = limits.budget(empty_cells).unwrap().hard + Duration::from_micros(lag);
                clock = clock
                    .checked_sub(spent)
                    .unwrap_or_else(|| panic!("{millis} ms ran out at {empty_cells}"));
            }
        }
    }
}
