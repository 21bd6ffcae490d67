//! The stored moves that have won where only the defender's remote stones were different.
//!
//! Hundreds of far replies lose to the same move. Trying that first saves a search, and the leaf
//! prover's known wins then answer its replies too.

use std::collections::HashMap;
use std::sync::RwLock;

use crate::game::{Cell, Position};
use crate::solver::leaf::hash_without_remote_stones;

#[derive(Clone, Copy)]
pub struct Killer {
    pub cell: Cell,
    /// What its proof was expected to cost when a search found it.
    pub cost: f64,
}

#[derive(Default)]
pub struct Killers(RwLock<HashMap<u64, Killer>>);

impl Killers {
    /// A move that wins again keeps the cost that its search gave it.
    pub fn add(&self, position: &Position, killer: Killer) {
        let mut killers = self.0.write().expect("no worker has panicked");
        let known = killers.entry(hash_without_remote_stones(position)).or_insert(killer);
        if known.cell != killer.cell {
            *known = killer;
        }
    }

    pub fn get(&self, position: &Position) -> Option<Killer> {
        let killer = *self
            .0
            .read()
            .expect("no worker has panicked")
            .get(&hash_without_remote_stones(position))?;
        (position.stone(killer.cell).is_none() && !position.is_forbidden(killer.cell))
            .then_some(killer)
    }
}
