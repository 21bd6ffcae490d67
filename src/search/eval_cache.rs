//! The evaluation cache: what the evaluator said of a position, so that it is not asked again.
//!
//! Each iteration adds little to the tree of the one before, so most nodes have been met already.
//! The shortlist may have been scored after the same stones in another order. That is harmless: a
//! node whose shortlist loses lists its moves afresh, so no proof rests on what the cache left out.

use crate::eval::ThreatState;
use crate::eval::network::Outlook;

/// As many moves as a shallow node tries, and as fit a cache line beside the rest.
pub const SHORTLIST: usize = 12;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CachedEval {
    /// The network's residual to the tables' value, in points.
    pub residual: i16,
    pub outlook: Outlook,
    /// `None` until the moves have been listed.
    pub threat_state: Option<ThreatState>,
    /// The picker's keys for the best moves, before history is added. Zeros, which name
    /// `Square::NONE`, fill the rest.
    pub shortlist: [u32; SHORTLIST],
}

pub type Words = [u64; 7];

impl CachedEval {
    #[inline(always)]
    pub fn pack(&self) -> Words {
        let threat_state =
            self.threat_state.map_or(ThreatState::ALL.len(), |threat_state| threat_state as usize);
        let ([low, high], Outlook { downside, upside, life }) =
            (self.residual.to_le_bytes(), self.outlook);
        let head = [low, high, threat_state as u8, downside as u8, upside as u8, life as u8, 0, 0];
        let mut words = [u64::from_le_bytes(head); _];
        words[1..].copy_from_slice(&bytemuck::cast::<_, [u64; SHORTLIST / 2]>(self.shortlist));
        words
    }

    #[inline(always)]
    pub fn unpack([head, shortlist @ ..]: Words) -> CachedEval {
        let [_, _, threat_state, downside, upside, life, ..] = head.to_le_bytes();
        CachedEval {
            residual: head as i16,
            outlook: Outlook { downside: downside as i8, upside: upside as i8, life: life as i8 },
            threat_state: ThreatState::ALL.get(usize::from(threat_state)).copied(),
            shortlist: bytemuck::cast(shortlist),
        }
    }
}
