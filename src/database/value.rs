//! A position's value as a file has it. That is Rapfi's scale, whatever the engine's own may be.

#[cfg(feature = "session")]
use crate::engine::Score;
#[cfg(feature = "session")]
use crate::game::Rule;

/// A five in so many plies has the value `MATE` less that number.
#[cfg(feature = "session")]
const MATE: i16 = 30_000;
#[cfg(feature = "session")]
const MAX_MATE_PLIES: i16 = 499;
#[cfg(feature = "session")]
const MAX_EVALUATION: i16 = 6000;
/// A lead of so many points stands for odds of e to 1, under every rule.
#[cfg(feature = "session")]
const POINTS_PER_LOGIT: f64 = 200.0;

/// A value for the side to move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Value(pub i16);

#[cfg(feature = "session")]
impl Value {
    #[cfg(feature = "tools")]
    pub fn of(score: Score, rule: Rule) -> Value {
        match score.plies_to_end() {
            Some(plies) => Value::mate(score.is_win(), plies.into()).unwrap_or_default(),
            None => Value::evaluation((score.logit(rule) * POINTS_PER_LOGIT).round() as i64),
        }
    }

    /// No evaluation may pass for a mate, so it is held to Rapfi's range.
    pub fn evaluation(points: i64) -> Value {
        Value(points.clamp((-MAX_EVALUATION).into(), MAX_EVALUATION.into()) as i16)
    }

    /// `None` if no game can end in so many plies.
    pub fn mate(is_win: bool, plies: i64) -> Option<Value> {
        let size = (0..=MAX_MATE_PLIES.into()).contains(&plies).then(|| MATE - plies as i16)?;
        Some(Value(if is_win { size } else { -size }))
    }

    /// The plies to the five, if this is a mate.
    pub fn plies_to_end(self) -> Option<i32> {
        let plies = i32::from(MATE) - i32::from(self.0).abs();
        (0..=MAX_MATE_PLIES.into()).contains(&plies).then_some(plies)
    }

    /// The engine's evaluation that has the same win chance. Even a mate gives no proven score.
    pub fn estimate(self, rule: Rule) -> Score {
        Score::from_logit(f64::from(Value::evaluation(self.0.into()).0) / POINTS_PER_LOGIT, rule)
    }

    /// Version 0.1.0 stored the engine's evaluations as they were. These were its scales.
    #[cfg(feature = "tools")]
    pub fn rescaled_from_0_1_0(self, rule: Rule) -> Value {
        let points_per_logit = match rule {
            Rule::Renju => 430.0,
            Rule::Standard => 400.0,
            _ => 300.0,
        };
        let points = f64::from(self.0) * POINTS_PER_LOGIT / points_per_logit;
        let is_mate = self.0.unsigned_abs() >= (MATE - MAX_MATE_PLIES - 1) as u16;
        if is_mate { self } else { Value::evaluation(points.round() as i64) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RULES: [Rule; 3] = [Rule::Freestyle, Rule::Standard, Rule::Renju];

    #[test]
    fn two_hundred_points_are_odds_of_e_to_one_under_every_rule() {
        for rule in RULES {
            for (points, chance) in [(0, 0.5), (200, 0.731), (-600, 0.047)] {
                assert!((Value(points).estimate(rule).win_chance(rule) - chance).abs() < 0.001);
            }
        }
    }

    #[test]
    fn a_value_comes_back_from_the_engines_scale_and_only_a_proof_is_a_mate() {
        for rule in RULES {
            for value in (-MAX_EVALUATION..=MAX_EVALUATION).step_by(7).map(Value) {
                assert_eq!(Value::of(value.estimate(rule), rule), value);
            }
            assert_eq!(Value::of(Score(-28_000), rule), Value(-6000));
            assert_eq!(Value::of(Score(-29_994), rule).plies_to_end(), Some(6));
            assert!(Value(i16::MIN).estimate(rule).points().is_some());
        }
    }
}
