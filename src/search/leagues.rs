//! Where the tunables of a league differ from the usual ones.

use super::Params;
use crate::eval::Embedded;
use crate::game::{Rule, Size};

impl Params {
    /// The tunables were fitted together with the embedded weights, so a board that has weights of
    /// its own may have values of its own.
    pub(super) fn of_league(rule: Rule, size: Size) -> Params {
        let usual = Params::USUAL;
        match Embedded::serving(rule, size) {
            // Hardly any game is drawn, so the outlook's life is only noise.
            Embedded::LargeFreestyle => Params { life_share: 0, ..usual },
            Embedded::Rule(_) => usual,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::Overrides;
    use super::*;

    #[test]
    fn an_override_holds_in_every_league_and_leaves_the_rest_of_its_values() {
        let (mut overrides, large) = (Overrides::default(), Size::new(20, 20).unwrap());
        overrides.set("aspiration", 7).unwrap();
        let [usual, on_large] =
            [Size::DEFAULT, large].map(|size| overrides.params(Rule::Freestyle, size));
        assert_eq!((usual.aspiration, on_large.aspiration), (7, 7));
        assert_eq!((usual.life_share, on_large.life_share), (Params::USUAL.life_share, 0));
        overrides.set("life_share", 30).unwrap();
        assert_eq!(overrides.params(Rule::Freestyle, large).life_share, 30);
    }
}
