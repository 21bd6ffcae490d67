//! How the network's outlook scales a node's margins, and the depth that its moves cost.
//!
//! Where a search can change little, a small lead settles a node and its moves cost more depth.
//! The time goes to the sharp positions.

use super::Params;
use super::params::WHOLE;
use crate::eval::network::Outlook;

/// Scales a margin with a predicted error. At a `share` of 128, twice the `risk` gives twice the
/// `amount`, and at 0 the amount stays as it is.
#[inline(always)]
pub fn scaled(amount: i32, risk: i8, share: i32) -> i32 {
    doubled(amount, i32::from(risk) * share)
}

/// `amount`, doubled for each 128 of `doublings`.
pub fn doubled_by(amount: i32, doublings: i32) -> i32 {
    doubled(amount, doublings * Outlook::BIT)
}

/// An `exponent` of this much is one doubling.
const DOUBLING: i32 = Outlook::BIT * WHOLE;
const MOST_DOUBLINGS: i32 = 4;

/// Linear between whole doublings. Integers keep the search the same on every platform.
#[inline(always)]
fn doubled(amount: i32, exponent: i32) -> i32 {
    let exponent = exponent.clamp(-MOST_DOUBLINGS * DOUBLING, MOST_DOUBLINGS * DOUBLING);
    let factor = i64::from(DOUBLING + exponent.rem_euclid(DOUBLING));
    let shift = DOUBLING.ilog2() as i32 - exponent.div_euclid(DOUBLING);
    ((i64::from(amount) * factor) >> shift) as i32
}

/// What says how much depth a node deserves, apart from its outlook.
pub struct DepthSignals {
    /// The table's score less the static value.
    pub tt_revision: i32,
    /// The node's ply, in 128ths of the iteration's number.
    pub distance: i32,
}

/// The greatest revision that counts, the usual one, and the unit of its tunable.
const MOST_REVISION: i32 = 300;
const USUAL_REVISION: i32 = 30;
const REVISION_UNIT: i32 = 100;

/// What the cost of each of a node's moves is multiplied by, in 128ths.
#[inline(always)]
pub fn cost_share(params: &Params, outlook: Outlook, signals: DepthSignals) -> i32 {
    let DepthSignals { tt_revision, distance } = signals;
    let by_revision =
        params.revision_discount * (tt_revision.abs().min(MOST_REVISION) - USUAL_REVISION);
    let by_distance = params.distance_cost * (distance.min(2 * WHOLE) - WHOLE);
    let exponent = params.risk_discount * (i32::from(outlook.downside) + i32::from(outlook.upside))
        + by_revision * Outlook::BIT / REVISION_UNIT
        - by_distance * Outlook::BIT / WHOLE;
    doubled(WHOLE, -exponent)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_margin_follows_its_share_of_the_doublings() {
        let by_risk = [-96, -32, 0, 16, 32, 96].map(|risk| scaled(800, risk, WHOLE));
        assert_eq!(by_risk, [100, 400, 800, 1200, 1600, 6400]);
        assert_eq!([0, 64, -64].map(|share| scaled(-800, 64, share)), [-800, -1600, -400]);
        assert_eq!(scaled(1, 96, 10 * WHOLE), 1 << MOST_DOUBLINGS);
    }
}
