//! The weight files that are built into the program, and which of them serves a board.

use super::weights::Weights;
use crate::game::{Rule, Size};

/// Freestyle is trained on 15x15 and on 20x20. A board whose sides are both at least this long gets
/// the weights for 20x20.
const LARGE_SIDE: usize = 18;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Embedded {
    Rule(Rule),
    /// With room on every side, games are hardly ever drawn, and a lead counts for more.
    LargeFreestyle,
}

impl Embedded {
    pub fn serving(rule: Rule, size: Size) -> Embedded {
        match rule {
            Rule::Freestyle if size.width().min(size.height()) >= LARGE_SIDE => {
                Embedded::LargeFreestyle
            }
            _ => Embedded::Rule(rule),
        }
    }

    pub fn weights(self) -> Weights {
        let bytes: &[u8] = match self {
            Embedded::LargeFreestyle => include_bytes!("../../weights/freestyle20.weights"),
            Embedded::Rule(Rule::Freestyle) => include_bytes!("../../weights/freestyle.weights"),
            Embedded::Rule(Rule::Standard) => include_bytes!("../../weights/standard.weights"),
            Embedded::Rule(Rule::Renju) => include_bytes!("../../weights/renju.weights"),
            Embedded::Rule(Rule::Caro) => include_bytes!("../../weights/caro.weights"),
            Embedded::Rule(Rule::CaroOverline) => {
                return Embedded::Rule(Rule::Caro).weights().carried_to(Rule::CaroOverline);
            }
        };
        Weights::from_bytes(bytes).expect("the embedded weights are tested")
    }
}

#[cfg(any(feature = "tools", test))]
impl Weights {
    pub fn embedded(rule: Rule, size: Size) -> Weights {
        Embedded::serving(rule, size).weights()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_embedded_file_is_for_its_rule_and_round_trips() {
        for rule in Rule::ALL {
            for size in [Size::DEFAULT, Size::new(20, 20).unwrap()] {
                let weights = Weights::embedded(rule, size);
                assert_eq!(weights.rule(), rule);
                assert!(Weights::from_bytes(&weights.to_bytes()).unwrap() == weights);
            }
        }
    }

    #[test]
    fn only_freestyle_on_a_board_that_is_large_both_ways_has_a_second_file() {
        let is_large = |rule, (width, height)| {
            Embedded::serving(rule, Size::new(width, height).unwrap()) == Embedded::LargeFreestyle
        };
        let sizes = [(15, 15), (17, 17), (22, 17), (17, 22), (18, 18), (20, 20), (22, 22)];
        assert_eq!(
            sizes.map(|size| is_large(Rule::Freestyle, size)),
            [false, false, false, false, true, true, true]
        );
        assert!(!is_large(Rule::Standard, (20, 20)));
    }
}
