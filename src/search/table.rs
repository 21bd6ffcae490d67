//! The transposition table, shared by all threads without a lock.
//!
//! An entry is two words: the data, and the whole hash XORed with the data. A torn write reads as
//! a miss, and no other position's proof can be mistaken for this one's. A cached evaluation is
//! checked likewise, by the sum of its words and the hash.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::PLY;
use super::eval_cache::{CachedEval, Words};
use super::memory::Memory;
use super::score::{is_loss, is_proven, is_win};
use crate::board::{Square, hash_key};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    Upper = 1,
    Lower = 2,
    Exact = 3,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub score: i32,
    pub depth: i32,
    pub bound: Bound,
    pub best: Square,
    /// The node has been on the principal variation.
    pub was_pv: bool,
}

impl Entry {
    /// Whether the true score lies on the same side of `threshold` as the stored one.
    #[inline(always)]
    pub fn settles(&self, threshold: i32) -> bool {
        self.bound != if self.score >= threshold { Bound::Upper } else { Bound::Lower }
    }

    /// A proof holds at any depth.
    #[inline(always)]
    pub fn is_proof(&self) -> bool {
        is_proven(self.score) && self.settles(0)
    }

    #[inline(always)]
    fn pack(self, search: u16) -> u64 {
        let move_and_bound =
            self.best.index() << 3 | usize::from(self.was_pv) << 2 | self.bound as usize;
        bytemuck::cast([self.score as u16, self.depth as u16, move_and_bound as u16, search])
    }

    #[inline(always)]
    fn unpack(data: u64) -> (Entry, u16) {
        let [score, depth, move_and_bound, search]: [u16; 4] = bytemuck::cast(data);
        let entry = Entry {
            score: (score as i16).into(),
            depth: (depth as i16).into(),
            bound: match move_and_bound & 3 {
                3 => Bound::Exact,
                2 => Bound::Lower,
                _ => Bound::Upper,
            },
            best: Square::from_index(usize::from(move_and_bound >> 3)),
            was_pv: move_and_bound & 4 != 0,
        };
        (entry, search)
    }

    /// Proven scores are stored as a distance from their own node, not from the root.
    #[inline(always)]
    fn moved_by(mut self, plies: i32) -> Entry {
        self.score += plies * (i32::from(is_win(self.score)) - i32::from(is_loss(self.score)));
        self
    }
}

/// Two cache lines. The latest evaluation always takes the place of the one before.
#[repr(C)]
struct Bucket {
    entries: [[AtomicU64; 2]; 4],
    eval: [AtomicU64; 7],
    eval_check: AtomicU64,
}

pub struct TranspositionTable {
    memory: Memory,
    /// Searches are numbered from 1. Entries older than `oldest_valid` count as empty.
    search: u16,
    oldest_valid: u16,
    /// Part of each cached evaluation's check, so that older ones fail it.
    salt: u64,
}

impl TranspositionTable {
    pub const MIN_BYTES: usize = 1 << 18;

    /// A table of `bytes`, or a smaller one unless the system would grant twice that: the rest of
    /// the process needs room too.
    pub fn new(mut bytes: usize) -> TranspositionTable {
        while bytes > TranspositionTable::MIN_BYTES
            && Memory::zeroed(bytes.saturating_mul(2)).is_none()
        {
            bytes /= 2;
        }
        let memory = Memory::zeroed(bytes.max(TranspositionTable::MIN_BYTES));
        let memory = memory.expect("room for the smallest table");
        memory.prefer_huge_pages();
        let mut table = TranspositionTable { memory, search: 0, oldest_valid: 0, salt: 0 };
        table.forget();
        table
    }

    pub fn bytes(&self) -> usize {
        self.memory.bytes().len()
    }

    /// The percentage of entries in use, from a sample.
    #[cfg(feature = "tools")]
    pub fn fill(&self) -> usize {
        let sample = (0..250).flat_map(|step| &self.bucket(u64::MAX / 250 * step).entries);
        let is_valid =
            |[_, data]: &&[AtomicU64; 2]| Entry::unpack(data.load(Relaxed)).1 >= self.oldest_valid;
        sample.filter(is_valid).count() / 10
    }

    pub fn begin_search(&mut self) {
        if self.search == u16::MAX - 1 {
            *self = TranspositionTable::new(self.bytes());
        }
        self.search += 1;
    }

    /// Empties the table without touching its memory.
    pub fn forget(&mut self) {
        self.oldest_valid = self.search + 1;
        self.salt = hash_key(usize::MAX / 2 + usize::from(self.oldest_valid));
    }

    #[inline(always)]
    #[allow(unsafe_code)]
    fn bucket(&self, hash: u64) -> &Bucket {
        let count = self.memory.bytes().len() / size_of::<Bucket>();
        let index = ((u128::from(hash) * count as u128) >> 64) as usize;
        // SAFETY: `index` is below `count`; the memory is writable, aligned and initialised,
        // and it is only ever accessed as these atomics.
        unsafe { &*self.memory.bytes().cast::<Bucket>().add(index) }
    }

    #[inline(always)]
    pub fn prefetch(&self, hash: u64) {
        let bucket = self.bucket(hash);
        crate::simd::prefetch(&bucket.entries);
        crate::simd::prefetch(&bucket.eval);
    }

    #[inline(always)]
    pub fn probe_eval(&self, hash: u64) -> Option<CachedEval> {
        let bucket = self.bucket(hash);
        let mut words = Words::default();
        for (word, stored) in words.iter_mut().zip(&bucket.eval) {
            *word = stored.load(Relaxed);
        }
        (bucket.eval_check.load(Relaxed) == self.check(hash, words))
            .then(|| CachedEval::unpack(words))
    }

    #[inline(always)]
    pub fn store_eval(&self, hash: u64, cached: &CachedEval) {
        let (bucket, words) = (self.bucket(hash), cached.pack());
        for (stored, word) in bucket.eval.iter().zip(words) {
            stored.store(word, Relaxed);
        }
        bucket.eval_check.store(self.check(hash, words), Relaxed);
    }

    #[inline(always)]
    fn check(&self, hash: u64, words: Words) -> u64 {
        words.into_iter().fold(hash ^ self.salt, u64::wrapping_add)
    }

    #[inline(always)]
    pub fn probe(&self, hash: u64, ply: i32) -> Option<Entry> {
        for [check, data] in &self.bucket(hash).entries {
            let data = data.load(Relaxed);
            if check.load(Relaxed) ^ data == hash
                && let (entry, search) = Entry::unpack(data)
                && search >= self.oldest_valid
            {
                return Some(entry.moved_by(-ply));
            }
        }
        None
    }

    #[inline(always)]
    pub fn store(&self, hash: u64, ply: i32, mut entry: Entry) {
        let bucket = &self.bucket(hash).entries;
        let (mut victim, mut least_worth) = (&bucket[0], i32::MAX);
        for slot in bucket {
            let data = slot[1].load(Relaxed);
            let (old, search) = Entry::unpack(data);
            let valid = search >= self.oldest_valid;
            if valid && slot[0].load(Relaxed) ^ data == hash {
                let much_deeper = search == self.search && old.depth > entry.depth + 3 * PLY;
                if !entry.is_proof()
                    && (old.is_proof() || much_deeper && entry.bound != Bound::Exact)
                {
                    return;
                }
                if entry.best == Square::NONE {
                    entry.best = old.best;
                }
                entry.was_pv |= old.was_pv;
                victim = slot;
                break;
            }
            let worth = if valid {
                old.depth - 4 * PLY * i32::from(self.search - search)
            } else {
                i32::MIN
            };
            if worth < least_worth {
                (victim, least_worth) = (slot, worth);
            }
        }
        let data = entry.moved_by(ply).pack(self.search);
        victim[0].store(hash ^ data, Relaxed);
        victim[1].store(data, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use std::array::from_fn;

    use super::super::score::win_in;
    use super::*;
    use crate::eval::ThreatState;
    use crate::eval::network::Outlook;

    #[test]
    fn a_win_keeps_its_distance_from_the_node_until_it_is_forgotten() {
        let mut table = TranspositionTable::new(0);
        table.begin_search();
        let entry = Entry {
            was_pv: true,
            score: win_in(9),
            depth: 300,
            bound: Bound::Lower,
            best: Square::from_index(858),
        };
        table.store(77, 4, entry);
        table.begin_search();
        assert_eq!(table.probe(77, 2), Some(Entry { score: win_in(7), ..entry }));
        assert_eq!(table.probe(78, 2), None);
        table.forget();
        table.begin_search();
        assert_eq!(table.probe(77, 2), None);
    }

    #[test]
    fn an_evaluation_is_recalled_only_whole_for_its_own_position_and_game() {
        let mut table = TranspositionTable::new(0);
        table.begin_search();
        assert_eq!(table.probe_eval(0), None);
        for threat_state in ThreatState::ALL.map(Some).into_iter().chain([None]) {
            let outlook = Outlook { downside: -96, upside: 5, life: -1 };
            let cached = CachedEval {
                residual: -321,
                outlook,
                threat_state,
                shortlist: from_fn(|i| !i as u32),
            };
            table.store_eval(77, &cached);
            assert_eq!((table.probe_eval(77), table.probe_eval(78)), (Some(cached), None));
        }
        table.bucket(77).eval[3].store(5, Relaxed);
        assert_eq!(table.probe_eval(77), None);
        table.store_eval(77, &CachedEval::default());
        table.forget();
        assert_eq!(table.probe_eval(77), None);
    }
}
