//! The evaluator's numbers.

use std::array::from_fn;

use super::features;
use super::network;
use crate::game::{Colour, Rule};

/// Every weight that one side uses when it is to move, laid out as in `features`.
pub type Side = [i16; features::COUNT];

#[derive(Clone, PartialEq, Eq)]
pub struct Weights {
    rule: Rule,
    /// Black's, then White's where the rule treats the colours differently.
    sides: Vec<Side>,
    /// One for each side, as for the tables.
    network: Option<Vec<network::Side>>,
}

impl Weights {
    pub fn side_count(rule: Rule) -> usize {
        if rule == Rule::Renju { 2 } else { 1 }
    }

    /// Tables alone. `weight` is given the side and the feature.
    pub fn from_fn(rule: Rule, weight: impl Fn(usize, usize) -> i16) -> Weights {
        let side = |side| from_fn(|feature| weight(side, feature));
        Weights { rule, sides: (0..Weights::side_count(rule)).map(side).collect(), network: None }
    }

    /// `weight` is given the side, the vector and the lane.
    pub fn with_network(&self, weight: impl Fn(usize, usize, usize) -> i16) -> Weights {
        let side = |side| {
            (0..network::layout::ALL_VECTORS)
                .map(|vector| from_fn(|lane| weight(side, vector, lane)))
                .collect()
        };
        Weights { network: Some((0..self.sides.len()).map(side).collect()), ..self.clone() }
    }

    /// These tables, under the network of weights for any rule.
    pub fn with_network_of(&self, donor: &Weights) -> Weights {
        let network = donor
            .network()
            .map(|sides| sides.iter().cycle().take(self.sides.len()).cloned().collect());
        Weights { network, ..self.clone() }
    }

    #[cfg(feature = "tools")]
    pub fn tables_alone(&self) -> Weights {
        Weights { network: None, ..self.clone() }
    }

    pub fn network(&self) -> Option<&[network::Side]> {
        self.network.as_deref()
    }

    /// The same numbers, as a starting point for another rule.
    pub fn carried_to(&self, rule: Rule) -> Weights {
        Weights::from_fn(rule, |side, feature| self.side(Colour::BOTH[side])[feature])
            .with_network_of(self)
    }

    #[cfg(feature = "tools")]
    pub fn sides(&self) -> &[Side] {
        &self.sides
    }

    pub fn rule(&self) -> Rule {
        self.rule
    }

    #[inline(always)]
    pub fn side(&self, colour: Colour) -> &Side {
        &self.sides[colour.index() & (self.sides.len() - 1)]
    }
}
