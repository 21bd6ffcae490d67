//! The search for a win that is cheap to prove, which the prover of openings asks for.
//!
//! A threat of fours has a few answers, but after a quiet move the prover must answer the whole board.
//! So here each quiet move of the side at the root shrinks a large lead, and only its likely answers are
//! tried. A win by threats alone is still announced. One that needs quiet moves gets an ordinary score,
//! which is the lower the more of them it needs.

use super::node::NodeRequest;
use super::params::WHOLE;
use super::score::INFINITE;
use super::searcher::Searcher;
use crate::board::{Rules, Square, Threat, Threats};
use crate::simd::Simd;

/// Up to this lead the win itself is in doubt, so the best move is wanted, whatever its proof costs.
const SURE_LEAD: i32 = 600;
/// The share of any further lead that a quiet move leaves.
const SHARE_KEPT: i32 = 90;
/// The lead after a quiet move whose likely answers all lose, before it is shrunk.
pub const LIKELY_WIN: i32 = 3400;

fn shrunk(lead: i32) -> i32 {
    lead.min(SURE_LEAD) + (lead.clamp(SURE_LEAD, LIKELY_WIN) - SURE_LEAD) * SHARE_KEPT / WHOLE
}

/// The least lead that `shrunk` takes to `lead` or more.
fn before_shrinking(lead: i32) -> i32 {
    if lead > shrunk(LIKELY_WIN) {
        return INFINITE;
    }
    lead.min(SURE_LEAD) + ((lead - SURE_LEAD).max(0) * WHOLE + SHARE_KEPT - 1) / SHARE_KEPT
}

/// Large leads swing widely here, so the aspiration window grows by this much around one.
pub fn swing_of(lead: i32) -> i32 {
    (lead - SURE_LEAD).max(0) / 10
}

impl<R: Rules, S: Simd> Searcher<'_, R, S> {
    #[inline(always)]
    pub fn defends_against_proof(&self) -> bool {
        self.seeks_cheap_proof && self.board.ply() % 2 == 1
    }

    /// The defender's score, unless the last move was a threat. Nobody may have a four on the board.
    #[cold]
    pub fn answer_quiet_attack(&mut self, request: NodeRequest, enemy: Threats) -> Option<i32> {
        let is_entered_again = request.follows_quiet_attack || request.excluded != Square::NONE;
        if is_entered_again
            || enemy.has(Threat::OpenFour)
            || self.vcf.is_threatened(&mut self.board)
        {
            return None;
        }
        if -request.beta >= shrunk(LIKELY_WIN) {
            return Some(-shrunk(LIKELY_WIN));
        }
        let (alpha, beta) =
            (-before_shrinking(-request.alpha), 1 - before_shrinking(1 - request.beta));
        Some(-shrunk(-self.search(NodeRequest {
            alpha,
            beta,
            follows_quiet_attack: true,
            ..request
        })))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_is_widened_to_exactly_the_leads_that_shrink_into_it() {
        for lead in -1000..=shrunk(LIKELY_WIN) {
            let least = before_shrinking(lead);
            assert!(shrunk(least) >= lead && shrunk(least - 1) < lead, "{lead}");
        }
    }
}
