//! What the evaluator said of a position, kept so that it need not be asked again.
//!
//! Each iteration adds little to the tree of the one before, so most nodes have been met already.
//! The shortlist may have been scored after the same stones in another order. That is harmless: a
//! node whose shortlist loses lists its moves afresh, so no proof rests on what a memo left out.

use crate::eval::Stance;

/// As many moves as a shallow node tries, and as fit a cache line beside the rest.
pub const SHORTLIST: usize = 12;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Memo {
    /// The network's correction to the tables' value, in points.
    pub correction: i16,
    /// `None` until the moves have been listed.
    pub stance: Option<Stance>,
    /// The picker's keys for the best moves, before history has its say. Zeros, which name
    /// `Square::NONE`, fill the rest.
    pub shortlist: [u32; SHORTLIST],
}

pub type Words = [u64; 7];

impl Memo {
    #[inline(always)]
    pub fn pack(&self) -> Words {
        let stance = self.stance.map_or(Stance::ALL.len(), |stance| stance as usize);
        let mut words = [u64::from(self.correction as u16) | (stance as u64) << 16; _];
        words[1..].copy_from_slice(&bytemuck::cast::<_, [u64; SHORTLIST / 2]>(self.shortlist));
        words
    }

    #[inline(always)]
    pub fn unpack([head, shortlist @ ..]: Words) -> Memo {
        Memo {
            correction: head as i16,
            stance: Stance::ALL.get((head >> 16) as usize).copied(),
            shortlist: bytemuck::cast(shortlist),
        }
    }
}
