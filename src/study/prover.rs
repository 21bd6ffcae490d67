//! Asks the search and the solver about positions, within amounts of work that are the same on every machine.

use std::cell::Cell as Counter;
use std::sync::{Mutex, PoisonError};

use crate::engine::{Engine, Limits, RootMoves, SearchInfo, Until};
use crate::game::Position;
use crate::solver::{Goal, Solution, solve_with};

/// Lends a prover to each piece of parallel work, since a new one must load its weights.
pub struct Provers<'a> {
    idle: Mutex<Vec<Prover<'a>>>,
    pub should_stop: &'a (dyn Fn() -> bool + Sync),
}

impl<'a> Provers<'a> {
    pub fn new(should_stop: &'a (dyn Fn() -> bool + Sync)) -> Provers<'a> {
        Provers { idle: Mutex::default(), should_stop }
    }

    pub fn lend<T>(&self, work: impl FnOnce(&mut Prover<'a>) -> T) -> T {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let taken = idle().pop();
        let mut prover = taken.unwrap_or_else(|| Prover::new(self.should_stop));
        let result = work(&mut prover);
        idle().push(prover);
        result
    }
}

pub struct Prover<'a> {
    pub engine: Engine,
    pub should_stop: &'a (dyn Fn() -> bool + Sync),
}

impl<'a> Prover<'a> {
    pub fn new(should_stop: &'a (dyn Fn() -> bool + Sync)) -> Prover<'a> {
        Prover { engine: Engine::new(), should_stop }
    }

    /// The solver is stopped once it has checked its stop flag `checks` times. A game that is over has no win left.
    pub fn solve(&mut self, position: &Position, goal: Goal, checks: u32) -> Solution {
        let (asked, should_stop) = (Counter::new(0), self.should_stop);
        let is_spent = || asked.replace(asked.get() + 1) > checks || should_stop();
        solve_with(&mut self.engine, position, goal, &is_spent).unwrap_or(Solution::NoWin)
    }

    /// The best lines, of which there are none if no move is allowed.
    pub fn search(
        &mut self,
        position: &Position,
        nodes: u64,
        moves: &RootMoves,
    ) -> Vec<SearchInfo> {
        self.engine.new_game();
        self.engine.search_lines(
            position,
            Limits::nodes(nodes),
            moves,
            &mut Until(self.should_stop),
        )
    }
}
