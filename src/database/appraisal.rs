//! What is known of a position's result: a label, a value, and how that was found.

use super::label::Label;
use super::value::Value;
#[cfg(feature = "session")]
use crate::engine::Score;
#[cfg(feature = "session")]
use crate::game::Rule;

/// A search contradicts a label if it gives the labelled winner no better chance than this.
#[cfg(feature = "tools")]
const CONTRADICTING_CHANCE: f64 = 0.25;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(not(feature = "session"), expect(dead_code, reason = "no file is read without it"))]
pub enum Bound {
    /// The record has no value.
    None,
    Upper,
    Lower,
    Exact,
}

#[cfg(feature = "session")]
impl Bound {
    pub fn from_bits(bits: i16) -> Bound {
        [Bound::None, Bound::Upper, Bound::Lower, Bound::Exact][(bits & 3) as usize]
    }

    #[cfg(feature = "tools")]
    pub fn name(self) -> &'static str {
        ["none", "upper", "lower", "exact"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Appraisal {
    pub label: Label,
    pub value: Value,
    pub depth: i16,
    pub bound: Bound,
}

impl Appraisal {
    /// The depth shares two bytes with the bound.
    pub const MAX_DEPTH: i16 = i16::MAX / 4;
    #[cfg(feature = "session")]
    pub const UNDECIDED: Appraisal =
        Appraisal { label: Label::Undecided, value: Value(0), depth: 0, bound: Bound::None };

    /// `score` is for the side to move. Only a proof gets a label.
    #[cfg(feature = "tools")]
    pub fn searched(score: Score, depth: u32, rule: Rule) -> Appraisal {
        let label = match () {
            _ if score.is_win() => Label::Lost,
            _ if score.is_loss() => Label::Won,
            _ => Label::Undecided,
        };
        let depth = depth.min(Appraisal::MAX_DEPTH as u32) as i16;
        Appraisal { label, value: Value::of(score, rule), depth, bound: Bound::Exact }
    }

    #[cfg(feature = "session")]
    pub fn has_value(self) -> bool {
        self.bound != Bound::None || self.is_proof()
    }

    /// A search's proof has its length as well as its label. A label alone is only a claim.
    #[cfg(feature = "session")]
    pub fn is_proof(self) -> bool {
        let label = if self.value.0 > 0 { Label::Lost } else { Label::Won };
        self.value.plies_to_end().is_some() && (self.label == label || self.label.is_order())
    }

    /// The value on the engine's scale, for the side to move, even if it is only a bound.
    #[cfg(feature = "session")]
    pub fn estimate(self, rule: Rule) -> Option<Score> {
        let proven = self.is_proof().then_some(Score(self.value.0.into()));
        proven.or_else(|| self.has_value().then(|| self.value.estimate(rule)))
    }

    /// As `estimate`, but only if the value is exact or proven.
    #[cfg(feature = "session")]
    pub fn score(self, rule: Rule) -> Option<Score> {
        self.estimate(rule).filter(|_| self.bound == Bound::Exact || self.is_proof())
    }

    /// A key for sorting, which is greater if the move that led here is better.
    #[cfg(feature = "session")]
    pub fn move_rank(self, rule: Rule) -> (i8, Option<Score>) {
        let by_label = match self.label {
            Label::Always => 2,
            Label::Won => 1,
            Label::Lost => -1,
            Label::Never => -2,
            _ => 0,
        };
        (by_label, self.score(rule).map(Score::before_move))
    }

    /// As a board shows the move that led here: `w5`, `l*`, another label, or the mover's chance.
    #[cfg(feature = "session")]
    pub fn shown(self, rule: Rule) -> Option<String> {
        let is_decided = self.label.is_win_or_loss();
        Some(match (self.label.letter(), self.value.plies_to_end()) {
            (Some(letter), Some(plies)) if is_decided => format!("{letter}{}", plies + 1),
            (Some(letter), None) if is_decided => format!("{letter}*"),
            (Some(letter), _) => letter.to_string(),
            (None, _) => {
                format!("{:.0}%", 100.0 * self.score(rule)?.before_move().win_chance(rule))
            }
        })
    }

    /// Whether a search's `score`, for the side to move, speaks against the label.
    #[cfg(feature = "tools")]
    pub fn is_contradicted_by(self, score: Score, rule: Rule) -> bool {
        match self.label {
            Label::Won => 1.0 - score.win_chance(rule) <= CONTRADICTING_CHANCE,
            Label::Lost => score.win_chance(rule) <= CONTRADICTING_CHANCE,
            Label::Drawn => score.is_proven(),
            Label::Always => score.is_win(),
            _ => false,
        }
    }

    /// Takes the numbers of `newer`. An order stays, and any other label gives way only to a proof.
    #[cfg(feature = "session")]
    pub fn replaced_by(self, newer: Appraisal) -> Appraisal {
        let keeps_label = self.label.is_order()
            || self.label.letter().is_some() && !newer.is_proof()
            || newer.label == Label::Null;
        Appraisal { label: if keeps_label { self.label } else { newer.label }, ..newer }
    }

    /// Of two values a proof is the more reliable, then the shorter proof, then the deeper search, and
    /// then the exact value.
    #[cfg(feature = "session")]
    pub fn reliability(self) -> impl Ord {
        let proof = self.is_proof().then_some(self.value.0.unsigned_abs());
        // A person may have typed a value without a depth.
        let is_typed = self.bound == Bound::None && self.value != Value(0);
        (proof, self.has_value(), self.depth, self.bound == Bound::Exact, is_typed)
    }

    /// The more reliable of two values, with a label if either has one.
    #[cfg(feature = "session")]
    pub fn merged(self, other: Appraisal) -> Appraisal {
        let takes_label = other.label.letter().is_some() && self.label.letter().is_none()
            || other.label.is_order() && !self.label.is_order()
            || self.label == Label::Null;
        let own = Appraisal { label: if takes_label { other.label } else { self.label }, ..self };
        if other.reliability() > self.reliability() { own.replaced_by(other) } else { own }
    }

    #[cfg(feature = "session")]
    pub fn has_other_label_than(self, other: Appraisal) -> bool {
        self.label.letter().is_some() && other.label.letter().is_some() && self.label != other.label
    }
}
