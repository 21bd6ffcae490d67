//! A fixed workload. Its signature is a checksum of node-limited searches for one line, on one
//! thread.
//!
//! It therefore does not cover the clock, threads or multi-PV, which have tests of their own.

use std::time::Duration;

use super::{Engine, Limits};
use crate::game::{Game, Position, Rule, Size, parse_cells};
use crate::simd::Backend;

/// Each is searched under every rule.
const POSITIONS: [(i64, &str); 4] =
    [(15, "c4e5d7f3"), (15, "m11k12l9j10k8"), (15, "h3j4g5i5h6h4f4g3i7"), (20, "q5o6r8p4n3p7")];
#[cfg(feature = "tools")]
pub const DEFAULT_NODES: u64 = 200_000;

pub struct Bench {
    pub signature: u32,
    #[cfg_attr(not(feature = "tools"), expect(dead_code, reason = "only the command shows it"))]
    pub nodes: u64,
    pub nodes_per_second: u64,
}

pub(super) fn positions(rule: Rule) -> [Position; POSITIONS.len()] {
    let position = |(side, moves)| {
        let size = Size::new(side, side)?;
        Game::from_opening(rule, size, &parse_cells(moves)?).map(|game| game.position().clone())
    };
    POSITIONS.map(|each| position(each).expect("the bench positions are legal"))
}

pub(super) fn rate(count: u64, time: Duration) -> u64 {
    (count as f64 / time.as_secs_f64()) as u64
}

/// `limits` are for each position.
pub fn run(backend: Backend, threads: usize, limits: Limits) -> Bench {
    let mut engine = Engine { backend, thread_count: threads, ..Engine::new() };
    let (mut signature, mut nodes, mut time) = (crc32fast::Hasher::new(), 0, Duration::ZERO);
    for position in Rule::ALL.into_iter().flat_map(positions) {
        let line = engine.search(&position, limits, &mut ()).expect("the board is not full");
        let found = format!("{} {} {} {:?}", line.depth, line.score, line.nodes, line.pv);
        signature.update(found.as_bytes());
        (nodes, time) = (nodes + line.nodes, time + line.time);
    }
    Bench { signature: signature.finalize(), nodes, nodes_per_second: rate(nodes, time) }
}
