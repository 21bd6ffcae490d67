//! Tells whether a win is plain enough to leave out of a proof's file.
//!
//! A long win may be proved by analogy where the engine sees nothing. The brain would go astray there,
//! and a strong opponent heads for just such positions.

use std::sync::Arc;

use super::recent::Recent;
use super::zone::{Win, hash_without_remote_stones};
use crate::board::hash_key;
use crate::engine::{Engine, Limits, SearchInfo, SearchListener};
use crate::eval::Evaluator;
use crate::game::Position;

/// The engine does not miss a win of so few plies.
const SHORT_WIN: u32 = 17;
const NODES: u64 = 5000;
/// From this lead, the engine wins by itself.
const PLAIN_LEAD: i32 = 1200;
/// Shallower scores may be flukes.
const LEAST_DEPTH: u32 = 3;

pub struct Glance {
    engine: Engine,
    verdicts: Recent<bool>,
}

struct UntilPlain(bool);

impl SearchListener for UntilPlain {
    fn progress(&mut self, lines: &[SearchInfo]) {
        let SearchInfo { score, depth, .. } = lines[0];
        self.0 = score.is_win() || score.0 >= PLAIN_LEAD && depth >= LEAST_DEPTH;
    }

    fn should_stop(&mut self) -> bool {
        self.0
    }
}

impl Glance {
    pub fn new(evaluator: &Arc<Evaluator>) -> Glance {
        Glance { engine: Engine::with_evaluator(evaluator), verdicts: Recent::new() }
    }

    /// Whether a short search that knows nothing else sees that the side to move wins.
    pub fn sees(&mut self, position: &Position, win: &Win) -> bool {
        if win.plies <= SHORT_WIN {
            return true;
        }
        // Remote stones that leave the win's length as it is hardly change the search.
        let key =
            hash_without_remote_stones(position) ^ hash_key(usize::MAX - 1 - win.plies as usize);
        self.verdicts.get(key).unwrap_or_else(|| {
            let mut listener = UntilPlain(false);
            self.engine.new_game();
            self.engine.search(position, Limits::nodes(NODES), &mut listener);
            self.verdicts.insert(key, listener.0);
            listener.0
        })
    }
}
