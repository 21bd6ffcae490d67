//! How much of the match clock a move deserves, from what its search has found so far.

use super::Params;
use super::params::WHOLE;
use super::risk::doubled_by;
use crate::eval::network::Outlook;

/// The caps on the two signals: iterations with the same best move, and the fall of the score in
/// points.
const MOST_STABLE: u32 = 7;
const MOST_FALL: i32 = 120;

/// The tunable for a falling score is stated for a fall of this many points.
const POINTS: i32 = 100;
/// The share of the nodes that the other moves usually take, in 128ths.
const USUAL_OTHER_MOVES_SHARE: i32 = 48;

/// What is known at the end of an iteration.
#[derive(Clone, Copy, Default)]
pub struct Pace {
    /// The iterations for which the best move has stayed the same.
    pub stable_for: u32,
    /// By how much the iteration lowered the score.
    pub fall: i32,
    /// The 128ths of all nodes that went to moves other than the best.
    pub other_moves_share: i32,
    pub outlook: Outlook,
}

impl Pace {
    /// What the soft limit is multiplied by, in 128ths.
    pub fn stretch(&self, params: &Params) -> u32 {
        let Outlook { downside, upside, .. } = self.outlook;
        let by_outlook =
            params.clock_downside * i32::from(downside) + params.clock_upside * i32::from(upside);
        let doublings = params.clock_base
            - params.clock_stability * self.stable_for.min(MOST_STABLE) as i32
            + params.clock_fall * self.fall.clamp(0, MOST_FALL) / POINTS
            + params.clock_other_moves * (self.other_moves_share - USUAL_OTHER_MOVES_SHARE) / WHOLE
            + by_outlook / Outlook::BIT;
        doubled_by(WHOLE, doublings) as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_doubtful_move_gets_more_time_and_a_plain_one_less() {
        let stretch = |pace: Pace| pace.stretch(&Params::USUAL);
        let usual =
            Pace { stable_for: 3, other_moves_share: USUAL_OTHER_MOVES_SHARE, ..Pace::default() };
        let sharp = Outlook { downside: 32, upside: 32, life: 0 };
        for doubtful in [
            Pace { stable_for: 0, ..usual },
            Pace { fall: 80, ..usual },
            Pace { other_moves_share: 100, ..usual },
            Pace { outlook: sharp, ..usual },
        ] {
            assert!(stretch(doubtful) > stretch(usual));
        }
        let plain = stretch(Pace { stable_for: 20, other_moves_share: 0, ..usual });
        assert!(0 < plain && plain < stretch(usual) / 4);
        // A proof is no reason to take all the time, nor none.
        assert_eq!(
            stretch(Pace { fall: 60_000, ..usual }),
            stretch(Pace { fall: MOST_FALL, ..usual })
        );
        assert_eq!(stretch(Pace { fall: -60_000, ..usual }), stretch(usual));
    }
}
