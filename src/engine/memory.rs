//! Shares the memory limit out between the threads and the transposition table.

use crate::game::Position;
use crate::search::{Limits, TranspositionTable};

const MIB: u64 = 1 << 20;
const DEFAULT_MEMORY: u64 = 350 * MIB;
/// The table's ceiling under any limit.
pub const MAX_TABLE: u64 = 16 << 30;
/// The program, its pattern tables and its buffers; then each thread's stack and scratch space.
const BASE_MEMORY: u64 = 14 * MIB;
const THREAD_MEMORY: u64 = MIB;
/// Enough table for a thread's work in a millisecond, and for one node.
const TABLE_BYTES_PER_MILLISECOND: u64 = 64 << 10;
const TABLE_BYTES_PER_NODE: u64 = 128;

/// In bytes.
#[derive(Clone, Copy, Default)]
pub struct MemoryLimits {
    /// For the whole process.
    pub total: Option<u64>,
    /// For the table alone. Without a limit for the process, it takes the default's place.
    pub table: Option<u64>,
}

pub struct TableSize {
    /// The size that a search within its limits can fill. A larger table would only cost page
    /// faults and cache misses.
    wanted: usize,
    allowed: usize,
}

impl MemoryLimits {
    /// The limit for the whole process. There is none if only the table has one.
    #[cfg(feature = "tools")]
    pub fn total_in_force(self) -> Option<u64> {
        self.total.or(self.table.is_none().then_some(DEFAULT_MEMORY))
    }

    /// What is left to the engine if the rest of the process takes so many bytes.
    #[cfg(feature = "tools")]
    pub fn less(self, bytes: u64) -> MemoryLimits {
        MemoryLimits {
            total: self.total_in_force().map(|total| total.saturating_sub(bytes)),
            ..self
        }
    }

    fn free(self) -> u64 {
        self.total.unwrap_or(DEFAULT_MEMORY).saturating_sub(BASE_MEMORY)
    }

    /// Threads may take half of the memory that is free for them and the table.
    pub fn affordable_threads(self) -> usize {
        usize::try_from(self.free() / 2 / THREAD_MEMORY).unwrap_or(usize::MAX)
    }

    pub fn table_size(self, position: &Position, limits: &Limits, threads: usize) -> TableSize {
        let threads = threads as u64;
        let free = self.free().saturating_sub(threads * THREAD_MEMORY) / 16 * 15;
        let allowed = match self.table {
            Some(bytes) if self.total.is_none() => bytes,
            bytes => free.min(bytes.unwrap_or(free)),
        };
        let allowed = allowed.min(MAX_TABLE);
        // Each ply of depth takes less than twice the nodes of the one before.
        let nodes =
            limits.nodes.into_iter().chain(limits.depth.map(|depth| 32 << depth.min(40))).min();
        let by_nodes = nodes.map(|nodes| nodes.saturating_mul(TABLE_BYTES_PER_NODE));
        let by_time = limits.budget(position.empty_cells().count()).map(|budget| {
            budget.hard.as_millis().min(MAX_TABLE.into()) as u64
                * threads
                * TABLE_BYTES_PER_MILLISECOND
        });
        let useful = match (by_nodes, by_time) {
            // If the nodes can be reached in time, the clock must not change the search.
            (Some(by_nodes), Some(by_time)) if by_nodes / 16 > by_time => by_time,
            _ => by_nodes.or(by_time).unwrap_or(MAX_TABLE),
        };
        let useful = useful.min(MAX_TABLE).next_power_of_two();
        let [wanted, allowed] = [useful.min(allowed), allowed].map(|bytes| {
            usize::try_from(bytes).unwrap_or(usize::MAX).max(TranspositionTable::MIN_BYTES)
        });
        TableSize { wanted, allowed }
    }
}

impl TableSize {
    pub fn fixed(bytes: usize) -> TableSize {
        TableSize { wanted: bytes, allowed: bytes }
    }

    /// The table for the next search. A game that `continues` keeps its old table, if that is about
    /// the right size.
    pub fn prepare(self, old: Option<TranspositionTable>, continues: bool) -> TranspositionTable {
        let TableSize { wanted, allowed } = self;
        let fits = |table: &TranspositionTable| {
            table.bytes() == wanted || continues && (wanted / 2..=allowed).contains(&table.bytes())
        };
        let mut table = old.filter(fits).unwrap_or_else(|| TranspositionTable::new(wanted));
        if !continues {
            table.forget();
        }
        table.begin_search();
        table
    }
}
