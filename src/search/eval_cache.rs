//! The evaluation cache: what the evaluator said of a position, so that it is not asked again.
//!
//! Each iteration adds little to the tree of the one before, so most nodes have been met already.
//! The shortlist may have been scored after the same stones in another order. That is harmless: a
//! node whose shortlist loses lists its moves afresh, so no proof rests on what the cache left out.

use crate::eval::ThreatState;

/// As many moves as a shallow node tries, and as fit a cache line beside the rest.
pub const SHORTLIST: usize = 12;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CachedEval {
    /// The network's residual to the tables' value, in points.
    pub residual: i16,
    /// `None` until the moves have been listed.
    pub threat_state: Option<ThreatState>,
    /// The picker's keys for the best moves, before history has its say. Zeros, which name
    /// `Square::NONE`, fill the rest.
    pub shortlist: [u32; SHORTLIST],
}

pub type Words = [u64; 7];

impl CachedEval {
    #[inline(always)]
    pub fn pack(&self) -> Words {
        let threat_state =
            self.threat_state.map_or(ThreatState::ALL.len(), |threat_state| threat_state as usize);
        let mut words = [u64::from(self.residual as u16) | (threat_state as u64) << 16; _];
        words[1..].copy_from_slice(&bytemuck::cast::<_, [u64; SHORTLIST / 2]>(self.shortlist));
        words
    }

    #[inline(always)]
    pub fn unpack([head, shortlist @ ..]: Words) -> CachedEval {
        CachedEval {
            residual: head as i16,
            threat_state: ThreatState::ALL.get((head >> 16) as usize).copied(),
            shortlist: bytemuck::cast(shortlist),
        }
    }
}
