//! A node's moves, handed out best first with how surprising each would be as the best.

use super::log2;
use crate::board::{SQUARES, Square, SquareSet};
use crate::eval::SCORE_PER_BIT;
use crate::game::Size;
use crate::simd::Simd;

const LANES: usize = 8;
/// Makes every score positive, so that keys compare as unsigned and 0 can pad a chunk.
const SCORE_BIAS: i32 = 1 << 20;

#[derive(Clone)]
pub struct Picker {
    /// The score over the square, so all are distinct. Most nodes want only the first few, so
    /// they are never sorted: each pick is a scan for the greatest key below the last.
    keys: [[u32; LANES]; Size::MAX_AREA / LANES + 1],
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

impl Picker {
    pub fn new() -> Picker {
        Picker { keys: [[0; LANES]; _], len: 0, picked: 0, last_key: 0, certainty: 0 }
    }

    #[inline(always)]
    pub fn fill(&mut self, squares: &SquareSet, score: impl Fn(Square) -> i32) {
        let keys = self.keys.as_flattened_mut();
        let (mut len, mut best) = (0, 0);
        for square in squares.iter() {
            let key = (score(square) + SCORE_BIAS) as u32 * SQUARES as u32 + square.index() as u32;
            keys[len] = key;
            best = best.max(key);
            len += 1;
        }
        keys[len..len.next_multiple_of(LANES)].fill(0);
        (self.len, self.picked, self.last_key) = (len, 0, u32::MAX);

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
        self.last_key = simd.max_below(&self.keys[..self.len.div_ceil(LANES)], self.last_key);
        let square = Square::from_index(self.last_key as usize % SQUARES);
        Some(Pick { square, surprise: self.certainty - score_of(self.last_key) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::Scalar;

    #[test]
    fn moves_come_best_first_with_their_share_of_the_node() {
        // Shares of an eighth, a half, an eighth and a quarter.
        let scores = [-100, 28, -100, -36];
        let mut picker = Picker::new();
        picker.fill(&(0..4).map(Square::from_index).collect(), |square| scores[square.index()]);
        let picks: Vec<_> = std::iter::from_fn(|| picker.next(Scalar))
            .map(|pick| (pick.square.index(), pick.surprise))
            .collect();
        assert_eq!(picks, [(1, 64), (3, 128), (2, 192), (0, 192)]);
    }
}
