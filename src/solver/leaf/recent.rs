//! A map of bounded size, which forgets what has not been used for longest.

use std::collections::HashMap;

const GENERATION: usize = 200_000;

/// The keys are hashes of positions.
pub struct Recent<V> {
    newer: HashMap<u64, V>,
    older: HashMap<u64, V>,
}

impl<V: Copy> Recent<V> {
    pub fn new() -> Recent<V> {
        Recent { newer: HashMap::new(), older: HashMap::new() }
    }

    pub fn get(&mut self, key: u64) -> Option<V> {
        self.newer.get(&key).copied().or_else(|| {
            let value = *self.older.get(&key)?;
            self.insert(key, value);
            Some(value)
        })
    }

    pub fn insert(&mut self, key: u64, value: V) {
        if self.newer.len() == GENERATION {
            std::mem::swap(&mut self.newer, &mut self.older);
            self.newer.clear();
        }
        self.newer.insert(key, value);
    }
}
