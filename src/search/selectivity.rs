//! How deep each move of a node is searched, and which moves are not searched at all.

use super::move_list::Pick;
use super::params::WHOLE;
use super::{BIT, PLY, Params, log2};
use crate::board::{Shape, Threat};
use crate::eval::ThreatState;

/// The deficit and the lead that count toward a reduction, in points, and the unit that their
/// tunables are for.
const LEAST_DEFICIT: i32 = -100;
const MOST_DEFICIT: i32 = 300;
const MOST_LEAD: i32 = 300;
const POINTS_UNIT: i32 = 256;
/// The tunables of move count pruning are in quarters of a move.
const QUARTERS: i32 = 4;

/// What a node knows when it comes to a move.
pub struct MoveContext {
    pub depth: i32,
    pub at_root: bool,
    pub on_pv: bool,
    /// Our static value has risen since our last move.
    pub improving: bool,
    pub threat_state: ThreatState,
    pub alpha: i32,
    /// Alpha less the node's value.
    pub deficit: i32,
    /// What a move's cost is multiplied by, in 128ths.
    pub cost_share: i32,
    /// Moves searched so far.
    pub tried: usize,
    /// The node is not on the principal variation, but once was.
    pub was_pv: bool,
}

/// To beat alpha by more points than this earns a move no more depth.
const CLEAR_EXCESS: i32 = 96;

pub struct Depths {
    pub full: i32,
    /// The move is searched to this depth first, and to its full depth only if it beats alpha.
    pub reduced: i32,
}

impl MoveContext {
    /// The depth for a move that beat alpha by `excess` when it was reduced.
    #[inline(always)]
    pub fn re_search_depth(&self, params: &Params, full: i32, excess: i32) -> i32 {
        let more = params.re_search_slope * excess.clamp(0, CLEAR_EXCESS) / 64;
        (full + more).min(self.depth + PLY / 2)
    }

    /// Forcing moves are cheap, since they have few answers.
    #[inline(always)]
    fn cost(&self, params: &Params, shape: Shape, denied: Shape) -> i32 {
        let cost = match self.threat_state {
            _ if shape.at_least(Threat::FourPlus) => params.four_cost,
            _ if shape.at_least(Threat::Four) => params.lone_four_cost,
            ThreatState::OpenThree => params.three_defence_cost,
            ThreatState::Vcf => params.vcf_defence_cost,
            ThreatState::Safe | ThreatState::DoubleThree => PLY,
        };
        let forestalls =
            self.threat_state != ThreatState::OpenThree && denied.at_least(Threat::Three);
        (cost + params.denial_cost * i32::from(forestalls)) * self.cost_share / WHOLE + 1
    }

    /// The move makes `shape`, on a cell where the opponent would make `denied`.
    #[inline(always)]
    pub fn depths(&self, params: &Params, pick: Pick, shape: Shape, denied: Shape) -> Depths {
        let is_four = shape.at_least(Threat::Four);
        let full = self.depth - self.cost(params, shape, denied);
        if self.tried == 0 {
            return Depths { full, reduced: full };
        }
        let lateness = log2((self.depth / PLY + 1) as u32) * log2(self.tried as u32 + 1);
        let by_points = params.deficit_reduction * self.deficit.clamp(LEAST_DEFICIT, MOST_DEFICIT)
            + params.lead_reduction * self.alpha.clamp(-MOST_LEAD, MOST_LEAD);
        let reduction = params.late_move_reduction * lateness / (BIT * BIT)
            + params.surprise_reduction * (pick.surprise - params.surprise_allowance) / BIT
            + by_points / POINTS_UNIT
            + params.not_improving_reduction * i32::from(!self.improving)
            + params.delay_reduction * i32::from(is_four && self.threat_state.is_threatened())
            - params.deep_surprise_offset
                * (pick.surprise - params.surprise_allowance)
                * (log2((self.depth / PLY + 1) as u32) - 2 * BIT)
                / (BIT * BIT)
            - params.former_pv_reduction_offset * i32::from(self.was_pv)
            - params.pv_reduction_offset * i32::from(self.on_pv)
            - params.root_reduction_offset * i32::from(self.at_root)
            - params.attack_reduction_offset * i32::from(shape.at_least(Threat::Three));
        Depths { full, reduced: full - reduction.max(0) }
    }

    /// Whether this move and all after it are too unlikely for the depth.
    #[inline(always)]
    pub fn is_late_move_pruned(&self, params: &Params, pick: Pick) -> bool {
        let most_moves = params.move_count_base + params.move_count_per_ply * self.depth / PLY;
        let most_surprise = params.surprise_base + params.surprise_per_ply * self.depth / PLY;
        QUARTERS * self.tried as i32 >= most_moves || pick.surprise > most_surprise
    }

    #[inline(always)]
    pub fn is_futile(&self, params: &Params, shape: Shape, depths: &Depths) -> bool {
        let margin = params.futility_margin + params.futility_per_ply * depths.reduced.max(0) / PLY;
        depths.reduced < -params.skip_depth
            || !shape.at_least(Threat::Three)
                && !self.threat_state.is_threatened()
                && margin <= self.deficit
    }
}
