//! The numbers that the tuner may move, each declared once. Fixed ones stand beside their code.
//!
//! Depths are in 128ths of a ply, values in points, surprise in 64ths of a bit, and shares in 128ths.
//! A name that ends in `_risk` says how strongly a margin grows with the error that the outlook
//! predicts: at 128, twice the error gives twice the margin.

use anyhow::{Context, Result, ensure};

use crate::game::{Rule, Size};

/// A share of this much is the whole.
pub(super) const WHOLE: i32 = 128;

macro_rules! tunables {
    ($($(#[$doc:meta])* $name:ident = $default:literal in $range:expr, step $step:literal;)*) => {
        #[derive(Clone, Debug)]
        pub struct Params {
            $($(#[$doc])* pub(super) $name: i32,)*
        }

        impl Params {
            /// A league says only where it differs from these.
            pub(super) const USUAL: Params = Params { $($name: $default,)* };

            pub const TUNABLES: &[Tunable] = &[
                $(Tunable {
                    name: stringify!($name),
                    range: $range,
                    step: $step,
                    field: |params| &mut params.$name,
                },)*
            ];
        }
    };
}

#[derive(Debug)]
pub struct Tunable {
    pub name: &'static str,
    pub range: std::ops::RangeInclusive<i32>,
    /// A change that is large enough to show in games.
    #[cfg_attr(not(feature = "tools"), expect(dead_code, reason = "only the tuner reads it"))]
    pub step: i32,
    field: fn(&mut Params) -> &mut i32,
}

impl Tunable {
    #[cfg(feature = "tools")]
    pub fn value_in(&self, params: &Params) -> i32 {
        *(self.field)(&mut params.clone())
    }

    pub fn called(name: &str) -> Result<&'static Tunable> {
        Params::TUNABLES
            .iter()
            .find(|tunable| tunable.name == name)
            .with_context(|| format!("no tunable is called {name:?}"))
    }
}

/// The tunables that someone has set. They hold in every league, and the rest keep its own values.
#[derive(Clone, Debug, Default)]
pub struct Overrides(Vec<(&'static Tunable, i32)>);

impl Overrides {
    pub fn set(&mut self, name: &str, value: i32) -> Result<()> {
        let tunable @ Tunable { range, .. } = Tunable::called(name)?;
        ensure!(range.contains(&value), "{name} must be in {range:?}");
        self.0.retain(|(other, _)| other.name != name);
        self.0.push((tunable, value));
        Ok(())
    }

    pub fn params(&self, rule: Rule, size: Size) -> Params {
        let mut params = Params::of_league(rule, size);
        for &(tunable, value) in &self.0 {
            *(tunable.field)(&mut params) = value;
        }
        params
    }
}

tunables! {
    /// Half the width of the first aspiration window.
    aspiration = 48 in 5..=200, step 15;

    /// The network is not asked where the value is guessed to be this far outside the window, plus
    /// so much a ply.
    network_margin = 166 in 0..=2000, step 50;
    network_per_ply = 85 in 0..=1000, step 40;
    /// Each call of the network counts as this many nodes. At 2, a limit of nodes is roughly a limit
    /// of time, so that tuning can weigh speed.
    network_node_cost = 0 in 0..=16, step 1;
    /// Where the network is not asked, its residual is guessed as these shares of the residuals of
    /// one and of two plies before.
    parent_share = 75 in 0..=128, step 20;
    grandparent_share = 41 in 0..=128, step 20;
    /// A move that the tables put this far below their best is neither shown to the network for a
    /// shortlist, nor put on it.
    network_gap = 478 in 0..=4000, step 64;
    /// The share of a static value that comes from the ply before. It damps the swing from turn to turn.
    value_blend = 34 in 0..=128, step 25;
    /// How far a static value shrinks as a draw becomes likelier than at the root.
    life_share = 107 in -256..=512, step 70;
    /// The weights of the correction histories. They are keyed by the cells of the last two moves,
    /// by those of the two before, by the last move with its shapes, and by the threats that the two
    /// sides hold.
    move_correction_weight = 137 in 0..=256, step 30;
    earlier_move_correction_weight = 60 in 0..=256, step 40;
    shape_correction_weight = 100 in 0..=256, step 40;
    threat_correction_weight = 75 in 0..=256, step 40;

    /// Reverse futility pruning: a node this far above beta, plus so much a ply, is not searched.
    reverse_futility_margin = 30 in -200..=400, step 45;
    reverse_futility_per_ply = 61 in 10..=400, step 25;
    reverse_futility_risk = 159 in 0..=300, step 35;
    /// Beyond that, it must be this much more if the opponent has an open three.
    reverse_futility_open_three = 162 in 0..=3000, step 70;
    /// Razoring: a node that is this far below alpha for each ply only looks for a win by fours.
    razor_per_ply = 205 in 10..=800, step 45;
    razor_risk = 137 in 0..=300, step 45;
    /// Futility pruning: a move that makes no threat is skipped this far below alpha, plus so much a ply.
    futility_margin = 137 in -200..=800, step 50;
    futility_per_ply = 45 in 10..=800, step 35;

    /// Below this depth a node tries a shortlist, drawn from the cells with an open two or better.
    shortlist_depth = 598 in 0..=2560, step 225;
    /// Late move pruning: a node tries this many moves, plus so many a ply, counted in quarters.
    move_count_base = 10 in 0..=100, step 7;
    move_count_per_ply = 12 in 1..=60, step 3;
    /// A move more surprising than this, plus so much a ply, is skipped.
    surprise_base = 350 in 0..=1200, step 70;
    surprise_per_ply = 95 in 0..=300, step 20;

    /// The depth that a move costs, where a quiet one or a three costs a ply. A four's cost covers its forced
    /// answer. A lone four has no support on another line.
    four_cost = 18 in 0..=320, step 30;
    lone_four_cost = 151 in 8..=320, step 35;
    /// More for a move that takes away a three or four before it is made.
    denial_cost = 52 in 0..=128, step 25;
    /// What the answer to an open three, or to a threatened win by fours, costs.
    three_defence_cost = 98 in 0..=192, step 35;
    vcf_defence_cost = 147 in 0..=192, step 35;
    /// How strongly costs shrink where the predicted error is large. At 128, twice the downside, or
    /// twice the upside, halves every cost.
    risk_discount = 32 in -128..=128, step 18;
    /// Costs also shrink where the table has shown the static value to be wrong. At 128, they halve
    /// for each 100 points between the two.
    revision_discount = 40 in -128..=192, step 35;
    /// Costs grow with the distance from the root. At 128, they have doubled at the ply that has
    /// the iteration's number, and doubled again at twice that ply.
    distance_cost = 77 in -128..=192, step 25;

    /// A leaf that may well cross the window is searched further. It gets this much depth for each
    /// doubling of its predicted error beyond `extension_threshold`, which is in 32nds of a doubling.
    leaf_extension = 80 in 0..=400, step 40;
    extension_threshold = 19 in -96..=96, step 12;

    /// Late move reductions grow with the logarithm of the depth times that of the move's number.
    late_move_reduction = 31 in 0..=128, step 10;
    /// Reduction for each bit of surprise, beyond a free allowance.
    surprise_reduction = 125 in 0..=200, step 15;
    surprise_allowance = 246 in 0..=500, step 50;
    /// `surprise_reduction` is less by this for each doubling of depth beyond three plies.
    deep_surprise_offset = 19 in -60..=60, step 7;
    /// Moves are reduced more when our value has fallen since our last move, and for each 256 points
    /// that it is below alpha.
    not_improving_reduction = 156 in -100..=400, step 50;
    deficit_reduction = 94 in 0..=400, step 50;
    /// More for each 256 points that alpha favours the side to move. The side that leads needs only
    /// one good move, and the other must look further for a defence.
    lead_reduction = 64 in -200..=400, step 60;
    /// Each `_offset` is taken off a reduction.
    pv_reduction_offset = 165 in 0..=400, step 50;
    root_reduction_offset = 178 in 0..=400, step 70;
    /// Less at a node that was once on the principal variation.
    former_pv_reduction_offset = 95 in -200..=400, step 70;
    /// The moves after one that raised alpha lose this much depth.
    raised_alpha_reduction = 99 in 0..=256, step 60;
    /// If a reduced move beats alpha, it is searched again with this much more depth for each 64
    /// points of its lead.
    re_search_slope = 46 in 0..=256, step 50;
    /// Less reduction for a three or four.
    attack_reduction_offset = 84 in -200..=300, step 50;
    /// More for a four that merely puts off answering a threat.
    delay_reduction = 269 in 0..=600, step 70;
    /// A move that is reduced this far below zero depth is skipped.
    skip_depth = 233 in 0..=1000, step 80;
    /// A deep node with no move from the table loses this much.
    internal_iterative_reduction = 125 in 0..=256, step 45;

    /// From this depth the table's move is extended if the others fall short by a margin a ply.
    singular_depth = 1240 in 384..=12800, step 175;
    singular_per_ply = 11 in 1..=80, step 5;
    singular_extension = 177 in 0..=256, step 45;
    /// More if they fall short by this much again.
    double_extension_margin = 122 in 0..=800, step 50;
    double_extension = 58 in 0..=256, step 50;

    /// What the two histories add to a move's score.
    history_weight = 118 in 0..=400, step 35;
    shape_history_weight = 215 in 0..=600, step 55;
    /// What a move's history gains for each 32 points by which it raises the static value.
    value_gain_bonus = 56 in 0..=256, step 40;
    /// When a node fails low, the history of each of its moves loses this share of a cut-off's bonus.
    fail_low_malus = 56 in 0..=128, step 20;
    /// What a cell gains for being in the refutation of an earlier move: as the opponent's second
    /// move, or as any other. All the moves that are left lose the malus.
    refuter_second_bonus = 172 in 0..=600, step 55;
    refutation_bonus = 53 in 0..=600, step 35;
    refutation_malus = 27 in 0..=200, step 22;

    /// Under a match clock, the terms below are summed, and each 128 of the sum doubles a move's time.
    clock_base = 50 in -512..=512, step 60;
    /// Less for each iteration that kept the best move.
    clock_stability = 33 in -64..=64, step 12;
    /// More for each 100 points that the score fell.
    clock_fall = 130 in -256..=512, step 90;
    /// More if all the nodes went to moves other than the best than if none did.
    clock_other_moves = 440 in -512..=1024, step 150;
    /// More for each doubling of the root's downside, and of its upside.
    clock_downside = 22 in -256..=256, step 50;
    clock_upside = 24 in -256..=256, step 50;
}
