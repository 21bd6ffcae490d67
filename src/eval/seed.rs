//! The weights that learning starts from.

use super::features::{self, DENIES, ENEMY_CELL, MAKES, OWN_CELL};
use super::weights::Weights;
use crate::board::{Class, Shape, Threat};
use crate::game::Rule;

impl Weights {
    /// A rough guess that is good enough to start learning from: longer and freer lines are better.
    pub fn seed(rule: Rule) -> Weights {
        let mut side = [0; features::COUNT];
        for (shape, classes) in Shape::all_classes().enumerate() {
            let line_worth = |class: Class| (class as i16 - Class::WidestOne as i16).max(0);
            let worth =
                classes.map(line_worth).iter().sum::<i16>() + Threat::of(classes, false) as i16;
            side[OWN_CELL.at(shape, 0)] = worth * worth / 2 + worth;
            side[ENEMY_CELL.at(shape, 0)] = -(worth * worth / 3 + worth);
            side[MAKES.at(shape, 0)] = 24 * worth;
            side[DENIES.at(shape, 0)] = 18 * worth;
        }
        Weights::from_fn(rule, |_, feature| side[feature])
    }
}
