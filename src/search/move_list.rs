//! A list of scored moves. It hands them out best first, each with its surprise.

use std::hint::select_unpredictable;

use super::eval_cache::SHORTLIST;
use super::log2;
use crate::board::{SQUARES, Square, SquareSet};
use crate::eval::SCORE_PER_BIT;
use crate::eval::network::BATCH;
use crate::game::Size;
use crate::simd::Simd;

const LANES: usize = BATCH;
/// Nearly every list fits in this many chunks. All of them are always read, so that the loop needs
/// no branch.
const USUAL_CHUNKS: usize = 2;
const PADDING: usize = USUAL_CHUNKS * LANES;
/// Makes every score positive, so that keys compare as unsigned and 0 can pad a chunk.
const SCORE_BIAS: i32 = 1 << 20;

#[derive(Clone)]
pub struct MoveList {
    /// A key has the score in its high bits and the square in its low bits, so no two are equal.
    /// Most nodes want only the first few, so they are never sorted: each pick is a scan for the
    /// greatest key below the last.
    keys: [[u32; LANES]; Size::MAX_AREA / LANES + 1 + USUAL_CHUNKS],
    len: usize,
    picked: usize,
    last_key: u32,
    /// The biased score of a move that would be certain to be best.
    certainty: i32,
}

#[derive(Clone, Copy)]
pub struct Pick {
    pub square: Square,
    /// Minus the logarithm of the move's share of the node, in 64ths of a bit.
    pub surprise: i32,
}

#[inline(always)]
fn score_of(key: u32) -> i32 {
    (key / SQUARES as u32) as i32
}

#[inline(always)]
pub fn square_of(key: u32) -> Square {
    Square::from_index(key as usize % SQUARES)
}

impl MoveList {
    pub fn new() -> MoveList {
        MoveList { keys: [[0; LANES]; _], len: 0, picked: 0, last_key: 0, certainty: 0 }
    }

    /// `weigh` must follow, before any pick.
    #[inline(always)]
    pub fn fill(&mut self, squares: &SquareSet, score: impl Fn(Square) -> i32) {
        let (keys, mut len) = (self.keys.as_flattened_mut(), 0);
        for square in squares.iter() {
            keys[len] =
                (score(square) + SCORE_BIAS) as u32 * SQUARES as u32 + square.index() as u32;
            len += 1;
        }
        keys[len..][..PADDING].fill(0);
        self.begin(len);
    }

    /// Drops the moves that score more than `gap` below the best.
    #[inline(always)]
    pub fn keep_within(&mut self, simd: impl Simd, gap: i32) {
        if self.len == 0 {
            return;
        }
        let best = self.best_below(simd, u32::MAX);
        let least = (score_of(best) - gap) as u32 * SQUARES as u32;
        let (keys, mut kept) = (self.keys.as_flattened_mut(), 0);
        for index in 0..self.len {
            let key = keys[index];
            keys[kept] = key;
            kept += usize::from(key >= least);
        }
        keys[kept..][..PADDING].fill(0);
        self.len = kept;
    }

    /// Adds to the scores, a batch of keys at a time. Past a batch's end, residuals must be zero.
    #[inline(always)]
    pub fn add_residuals(&mut self, residuals: impl Fn(&[u32]) -> [i32; LANES]) {
        let len = self.len;
        for (batch, keys) in self.keys[..len.div_ceil(LANES)].iter_mut().enumerate() {
            let residuals = residuals(&keys[..LANES.min(len - batch * LANES)]);
            for (key, residual) in keys.iter_mut().zip(residuals) {
                *key = key.wrapping_add_signed(residual * SQUARES as i32);
            }
        }
    }

    /// The keys of the best moves, in any order, and then zeros.
    #[inline(always)]
    pub fn shortlist(&self, simd: impl Simd) -> [u32; SHORTLIST] {
        let (mut best, mut limit) = ([0; SHORTLIST], u32::MAX);
        if self.len <= SHORTLIST {
            for (i, key) in best.iter_mut().enumerate() {
                *key = if i < self.len { self.keys.as_flattened()[i] } else { 0 };
            }
            return best;
        }
        for key in &mut best {
            limit = self.best_below(simd, limit);
            *key = limit;
        }
        best
    }

    /// Makes `shortlist` the whole list. As after `fill`, `weigh` must follow.
    #[inline(always)]
    pub fn restore(&mut self, shortlist: &[u32; SHORTLIST]) {
        let (keys, padding) = self.keys.as_flattened_mut().split_at_mut(SHORTLIST);
        keys.copy_from_slice(shortlist);
        padding[..PADDING - SHORTLIST].fill(0);
        self.begin(shortlist.iter().filter(|&&key| key != 0).count());
    }

    #[inline(always)]
    fn best_below(&self, simd: impl Simd, limit: u32) -> u32 {
        if self.len <= PADDING {
            return simd.max_below(&self.keys[..USUAL_CHUNKS], limit);
        }
        simd.max_below(&self.keys[..self.len.div_ceil(LANES)], limit)
    }

    #[inline(always)]
    fn begin(&mut self, len: usize) {
        (self.len, self.picked, self.last_key) = (len, 0, u32::MAX);
    }

    /// Adds to the scores of those squares that are yet to be picked. No score is raised above
    /// that of the last pick, or its move would never be picked.
    #[inline(always)]
    pub fn favour<const N: usize>(&mut self, bonuses: [(Square, i32); N]) {
        let (usual, rest) = self.keys.split_at_mut(USUAL_CHUNKS);
        let rest = &mut rest[..self.len.div_ceil(LANES).saturating_sub(USUAL_CHUNKS)];
        for keys in usual {
            favour_chunk(keys, bonuses, self.last_key);
        }
        for keys in rest {
            favour_chunk(keys, bonuses, self.last_key);
        }
    }

    /// Adds `surprise` to that of every later pick.
    #[inline(always)]
    pub fn add_surprise(&mut self, surprise: i32) {
        self.certainty += surprise;
    }

    /// Adds a bonus to each score, and works out each move's share.
    #[inline(always)]
    pub fn weigh(&mut self, bonus: impl Fn(Square) -> i32) {
        let (len, mut best) = (self.len, 0);
        for key in &mut self.keys.as_flattened_mut()[..len] {
            *key = key.wrapping_add_signed(bonus(square_of(*key)) * SQUARES as i32);
            best = best.max(*key);
        }

        // A softmax in integers: each move weighs two to the power of minus its gap to the best.
        let mut total = 0;
        for &key in self.keys[..len.div_ceil(LANES)].as_flattened() {
            let gap = (score_of(best) - score_of(key)).min(20 * SCORE_PER_BIT) as u32;
            total += (2 * SCORE_PER_BIT as u32 - gap % SCORE_PER_BIT as u32) << 9
                >> (gap / SCORE_PER_BIT as u32);
        }
        self.certainty = score_of(best) + log2(total) - 16 * SCORE_PER_BIT;
    }

    #[inline(always)]
    pub fn next(&mut self, simd: impl Simd) -> Option<Pick> {
        if self.picked == self.len {
            return None;
        }
        self.picked += 1;
        self.last_key = self.best_below(simd, self.last_key);
        let square = square_of(self.last_key);
        Some(Pick { square, surprise: self.certainty - score_of(self.last_key) })
    }
}

#[inline(always)]
fn favour_chunk<const N: usize>(
    keys: &mut [u32; LANES],
    bonuses: [(Square, i32); N],
    last_key: u32,
) {
    let mut sums = [0; LANES];
    for (square, bonus) in bonuses {
        for (sum, key) in sums.iter_mut().zip(*keys) {
            *sum += select_unpredictable(key % SQUARES as u32 == square.index() as u32, bonus, 0);
        }
    }
    let ceiling = score_of(last_key) - 1;
    for (key, sum) in keys.iter_mut().zip(sums) {
        let change = sum.min(ceiling - score_of(*key)) * SQUARES as i32;
        let is_open = (*key != 0) & (*key < last_key);
        *key = key.wrapping_add_signed(select_unpredictable(is_open, change, 0));
    }
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;
    use crate::simd::Scalar;

    #[test]
    fn moves_come_best_first_with_their_share_of_the_node() {
        // Shares of an eighth, a half, an eighth and a quarter.
        let scores = [-100, 28, -100, -36];
        let mut list = MoveList::new();
        list.fill(&(0..4).map(Square::from_index).collect(), |square| scores[square.index()]);
        list.weigh(|_| 0);
        let picks: Vec<_> = std::iter::from_fn(|| list.next(Scalar))
            .map(|pick| (pick.square.index(), pick.surprise))
            .collect();
        assert_eq!(picks, [(1, 64), (3, 128), (2, 192), (0, 192)]);
    }

    #[test]
    fn favoured_moves_come_sooner_and_every_move_still_comes_once() {
        let mut list = MoveList::new();
        list.fill(&(1..=12).map(Square::from_index).collect(), |square| {
            -100 * square.index() as i32
        });
        list.weigh(|_| 0);
        let first = list.next(Scalar).unwrap();
        // No move, the one that was picked, one that would pass it, and one that is named twice.
        let bonuses = [(0, 900), (1, 900), (11, 5000), (6, 125), (6, 125)];
        list.favour(bonuses.map(|(index, bonus)| (Square::from_index(index), bonus)));
        list.add_surprise(30);
        let rest = Vec::from_iter(std::iter::from_fn(|| list.next(Scalar)));
        assert_eq!(
            Vec::from_iter(rest.iter().map(|pick| pick.square.index())),
            [11, 2, 3, 6, 4, 5, 7, 8, 9, 10, 12]
        );
        assert_eq!([0, 1, 3].map(|index| rest[index].surprise - first.surprise), [31, 130, 280]);
    }

    fn keys(list: &MoveList) -> Vec<(usize, i32)> {
        let (keys, padding) = list.keys.as_flattened().split_at(list.len);
        let padding = &padding[..list.len.next_multiple_of(LANES).max(PADDING) - list.len];
        assert!(padding.iter().all(|&key| key == 0));
        keys.iter().map(|&key| (square_of(key).index(), score_of(key) - SCORE_BIAS)).collect()
    }

    #[test]
    fn moves_within_the_gap_are_kept_and_each_gets_its_own_correction() {
        let mut rng = StdRng::seed_from_u64(4);
        let mut list = MoveList::new();
        for count in (0..40).rev() {
            let scores: [i32; 41] = std::array::from_fn(|_| 100 * rng.random_range(-5..5));
            let squares = (1..=count).map(Square::from_index).collect();
            list.fill(&squares, |square| scores[square.index()]);
            list.keep_within(Scalar, 400);
            list.add_residuals(|keys| {
                let residual = |&key| 20 - square_of(key).index() as i32;
                std::array::from_fn(|i| keys.get(i).map_or(0, residual))
            });
            let best = scores[1..=count].iter().max().unwrap_or(&0);
            let kept = (1..=count).filter(|&i| best - scores[i] <= 400);
            assert_eq!(keys(&list), Vec::from_iter(kept.map(|i| (i, scores[i] + 20 - i as i32))));
        }
    }

    #[test]
    fn a_restored_shortlist_is_the_start_of_the_whole_list() {
        let mut rng = StdRng::seed_from_u64(3);
        let picks = |list: &mut MoveList| {
            list.weigh(|_| 0);
            Vec::from_iter(std::iter::from_fn(|| list.next(Scalar)).map(|pick| pick.square))
        };
        let mut list = MoveList::new();
        for count in (0..40).rev() {
            let scores: [i32; 41] = std::array::from_fn(|_| rng.random_range(-900..900));
            let squares = (1..=count).map(Square::from_index).collect();
            list.fill(&squares, |square| scores[square.index()]);
            let (shortlist, all) = (list.shortlist(Scalar), picks(&mut list));
            list.restore(&shortlist);
            assert_eq!(picks(&mut list), all[..count.min(SHORTLIST)]);
        }
    }
}
