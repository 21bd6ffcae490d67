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
    aspiration = 30 in 5..=200, step 8;

    /// A node this far above beta, plus so much a ply, is not searched.
    standing_margin = 0 in -200..=400, step 25;
    standing_per_ply = 70 in 10..=400, step 15;
    /// Added when the opponent could make a supported four.
    standing_risk = 40 in 0..=400, step 25;
    /// A node this far below alpha, plus so much a ply, only looks for a win by fours.
    razor_margin = 120 in 0..=800, step 40;
    razor_per_ply = 130 in 10..=800, step 25;
    /// A move that makes no threat is skipped this far below alpha, plus so much a ply.
    futility_margin = 80 in 0..=800, step 30;
    futility_per_ply = 80 in 10..=800, step 20;

    /// Below this depth only cells with an open two or better are candidates.
    narrow_depth = 640 in 0..=2560, step 128;
    /// Quarter moves tried at a node: a base, and so many a ply.
    count_base = 12 in 0..=100, step 4;
    count_per_ply = 8 in 1..=60, step 2;
    /// A move more surprising than this, plus so much a ply, is skipped.
    surprise_base = 260 in 0..=1200, step 40;
    surprise_per_ply = 45 in 0..=300, step 10;

    /// What a four and its forced answer cost together.
    four_cost = 128 in 32..=320, step 20;
    /// What the answer to an open three, or to a threatened win by fours, costs.
    checked_cost = 80 in 0..=192, step 20;
    menaced_cost = 110 in 0..=192, step 20;

    /// Reduction by the logarithms of depth and move number.
    late_reduction = 24 in 0..=128, step 6;
    /// Reduction for each bit of surprise, beyond a free allowance.
    surprise_reduction = 40 in 0..=200, step 8;
    surprise_allowance = 100 in 0..=500, step 30;
    cut_reduction = 90 in 0..=400, step 30;
    pv_relief = 90 in 0..=400, step 30;
    /// Less reduction for a three or four.
    attack_relief = 0 in -200..=300, step 30;
    /// More for a four that merely puts off answering a threat.
    delay_reduction = 128 in 0..=600, step 40;
    /// A deep node with no move from the table loses this much.
    unvisited_reduction = 64 in 0..=256, step 25;

    /// From this depth the table's move is extended if the others fall short by a margin a ply.
    singular_depth = 768 in 384..=12800, step 100;
    singular_per_ply = 10 in 1..=80, step 3;
    singular_extension = 128 in 0..=256, step 25;

    /// What history, the killer and the counter move add to a move's score.
    history_weight = 64 in 0..=400, step 20;
    killer_bonus = 64 in 0..=400, step 25;
    counter_bonus = 64 in 0..=400, step 25;
}
