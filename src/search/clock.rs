//! Turns the limits of a game into the time for one move.

use std::time::{Duration, Instant};

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// When the move was asked for: both clocks run from here.
    pub started: Instant,
    pub turn: Option<Duration>,
    /// What is left on the match clock.
    pub clock: Option<Duration>,
    pub nodes: Option<u64>,
    pub depth: Option<u32>,
}

/// Games are decided early, so each move takes this share of what is left.
const MOVES_AHEAD: u32 = 16;
/// Kept back for each move that the board still has room for. On a busy machine, even a move made
/// at once costs a few milliseconds.
const MOVE_OVERHEAD: Duration = Duration::from_millis(5);

#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// No iteration starts after this, stretched or shrunk by how settled the search is.
    pub soft: Duration,
    /// The search stops here, wherever it is.
    pub hard: Duration,
}

impl Limits {
    pub fn none() -> Limits {
        Limits { started: Instant::now(), turn: None, clock: None, nodes: None, depth: None }
    }

    pub fn nodes(nodes: u64) -> Limits {
        Limits { nodes: Some(nodes), ..Limits::none() }
    }

    /// Whether nodes or depth can end the search. Yixin-Board says "no limit" with the board's area.
    pub fn counts_work(&self) -> bool {
        self.nodes.is_some() || self.depth.is_some_and(|depth| depth < 100)
    }

    pub fn budget(&self, empty_cells: usize) -> Option<Budget> {
        let turn = self.turn.map(less_reserve);
        let Some(clock) = self.clock else {
            // Time saved on one turn is worthless without a match clock.
            return turn.map(|hard| Budget { soft: hard * 4, hard });
        };
        let moves_left = (empty_cells as u32).div_ceil(2).max(1);
        let usable = less_reserve(clock).saturating_sub(MOVE_OVERHEAD * moves_left);
        let share = usable / moves_left.min(MOVES_AHEAD);
        let hard = (share * 3).min(usable / 2).min(turn.unwrap_or(Duration::MAX));
        Some(Budget { soft: share / 3 * 2, hard })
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
                    clock: Some(clock),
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
