//! The search's tunable numbers, each declared once.
//!
//! Depths are in 128ths of a ply, values in points, and surprise in 64ths of a bit.

use anyhow::{Result, bail, ensure};

macro_rules! tunables {
    ($($(#[$doc:meta])* $name:ident = $default:literal in $range:expr, step $step:literal;)*) => {
        #[derive(Clone, Debug)]
        pub struct Params {
            $($(#[$doc])* pub(super) $name: i32,)*
        }

        impl Default for Params {
            fn default() -> Params {
                Params { $($name: $default,)* }
            }
        }

        impl Params {
            pub const TUNABLES: &[Tunable] = &[
                $(Tunable { name: stringify!($name), default: $default, range: $range, step: $step },)*
            ];

            pub fn set(&mut self, name: &str, value: i32) -> Result<()> {
                match name {
                    $(stringify!($name) => {
                        ensure!(($range).contains(&value), "{name} must be in {:?}", $range);
                        self.$name = value;
                    })*
                    _ => bail!("no tunable is called {name:?}"),
                }
                Ok(())
            }
        }
    };
}

pub struct Tunable {
    pub name: &'static str,
    pub default: i32,
    pub range: std::ops::RangeInclusive<i32>,
    /// A change that is large enough to show in games.
    pub step: i32,
}

tunables! {
    /// Half the width of the first aspiration window.
    aspiration = 37 in 5..=200, step 15;

    /// The 128ths of a static value that come from the ply before, which damps the swing of tempo.
    value_blend = 22 in 0..=128, step 25;
    /// How much of what searches have found wrong with similar static values is put right.
    correction_weight = 82 in 0..=256, step 30;

    /// A node this far above beta, plus so much a ply, is not searched.
    standing_margin = -11 in -200..=400, step 45;
    standing_per_ply = 69 in 10..=400, step 25;
    /// A node this far below alpha, plus so much a ply, only looks for a win by fours.
    razor_margin = 73 in 0..=800, step 70;
    razor_per_ply = 169 in 10..=800, step 45;
    /// A move that makes no threat is skipped this far below alpha, plus so much a ply.
    futility_margin = 22 in -200..=800, step 50;
    futility_per_ply = 53 in 10..=800, step 35;

    /// Below this depth only cells with an open two or better are candidates.
    narrow_depth = 640 in 0..=2560, step 225;
    /// Quarter moves tried at a node: a base, and so many a ply.
    count_base = 9 in 0..=100, step 7;
    count_per_ply = 9 in 1..=60, step 3;
    /// A move more surprising than this, plus so much a ply, is skipped.
    surprise_base = 257 in 0..=1200, step 70;
    surprise_per_ply = 50 in 0..=300, step 20;

    /// What a four and its forced answer cost together.
    four_cost = 100 in 32..=320, step 35;
    /// What the answer to an open three, or to a threatened win by fours, costs.
    checked_cost = 41 in 0..=192, step 35;
    menaced_cost = 154 in 0..=192, step 35;

    /// Reduction by the logarithms of depth and move number.
    late_reduction = 29 in 0..=128, step 10;
    /// Reduction for each bit of surprise, beyond a free allowance.
    surprise_reduction = 58 in 0..=200, step 15;
    surprise_allowance = 66 in 0..=500, step 50;
    /// More when our value has fallen since our last move, and for each 256 points below alpha.
    worsening_reduction = 33 in -100..=400, step 50;
    deficit_reduction = 61 in 0..=400, step 50;
    cut_reduction = 100 in 0..=400, step 50;
    pv_relief = 110 in 0..=400, step 50;
    /// Less reduction for a three or four.
    attack_relief = 106 in -200..=300, step 50;
    /// More for a four that merely puts off answering a threat.
    delay_reduction = 134 in 0..=600, step 70;
    /// A move that is reduced this far below zero depth is skipped.
    skip_depth = 291 in 0..=1000, step 80;
    /// A deep node with no move from the table loses this much.
    unvisited_reduction = 91 in 0..=256, step 45;

    /// From this depth the table's move is extended if the others fall short by a margin a ply.
    singular_depth = 1247 in 384..=12800, step 175;
    singular_per_ply = 15 in 1..=80, step 5;
    singular_extension = 173 in 0..=256, step 45;

    /// What history, the killer and the counter move add to a move's score.
    history_weight = 177 in 0..=400, step 35;
    killer_bonus = 62 in 0..=400, step 45;
    counter_bonus = 57 in 0..=400, step 45;
}
