//! What is known of a position's result: a label, a value, and how that was found.

use crate::engine::Score;
use crate::game::Rule;

/// Beyond this, a value is a win or a loss in so many plies short of `MATE`.
const LEAST_MATE: u16 = 29_501;
pub const MATE: i32 = 30_000;
/// No other value may look like a proof to the engine.
const MOST_POINTS: i32 = 20_000;

/// A letter, for the side that has just moved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label(pub i8);

impl Label {
    /// The format's word for "no record".
    pub const NONE: Label = Label(0);
    pub const UNDECIDED: Label = Label(-1);
    pub const WON: Label = Label(b'w' as i8);
    pub const LOST: Label = Label(b'l' as i8);
    pub const ALWAYS: Label = Label(b'!' as i8);
    pub const NEVER: Label = Label(b'x' as i8);

    /// In lower case, since files have both.
    pub fn letter(self) -> Option<char> {
        let letter = char::from(self.0 as u8).to_ascii_lowercase();
        letter.is_ascii_graphic().then_some(letter)
    }

    pub fn is(self, other: Label) -> bool {
        self.letter() == other.letter()
    }

    /// A person's wish, which no search overrules.
    fn is_order(self) -> bool {
        self.is(Label::ALWAYS) || self.is(Label::NEVER)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Bound {
    None,
    Upper,
    Lower,
    Exact,
}

impl Bound {
    pub fn from_bits(bits: i16) -> Bound {
        [Bound::None, Bound::Upper, Bound::Lower, Bound::Exact][(bits & 3) as usize]
    }

    pub fn name(self) -> &'static str {
        ["none", "upper", "lower", "exact"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Appraisal {
    pub label: Label,
    /// For the side to move.
    pub value: i16,
    pub depth: i16,
    pub bound: Bound,
}

impl Appraisal {
    /// The depth shares two bytes with the bound.
    pub const MAX_DEPTH: i16 = i16::MAX / 4;
    pub const UNDECIDED: Appraisal =
        Appraisal { label: Label::UNDECIDED, value: 0, depth: 0, bound: Bound::None };

    /// `score` is for the side to move. Only a proof gets a label.
    pub fn searched(score: Score, depth: u32) -> Appraisal {
        let label = match () {
            _ if score.is_win() => Label::LOST,
            _ if score.is_loss() => Label::WON,
            _ => Label::UNDECIDED,
        };
        let depth = depth.min(Appraisal::MAX_DEPTH as u32) as i16;
        Appraisal { label, value: score.0 as i16, depth, bound: Bound::Exact }
    }

    pub fn is_decided(self) -> bool {
        self.label.is(Label::WON) || self.label.is(Label::LOST)
    }

    /// The plies to the five, if the value gives them.
    pub fn plies_to_end(self) -> Option<i32> {
        let size = self.value.unsigned_abs();
        (LEAST_MATE..=MATE as u16).contains(&size).then(|| MATE - i32::from(size))
    }

    /// A search's proof has its length as well as its label. A label alone is somebody's word.
    pub fn is_proof(self) -> bool {
        let label = if self.value > 0 { Label::LOST } else { Label::WON };
        self.plies_to_end().is_some() && (self.label.is(label) || self.label.is_order())
    }

    /// For the side to move, if there is an exact one.
    pub fn score(self) -> Option<Score> {
        let points = || Score(i32::from(self.value).clamp(-MOST_POINTS, MOST_POINTS));
        let proven = self.is_proof().then_some(Score(self.value.into()));
        proven.or((self.bound == Bound::Exact).then(points))
    }

    /// Greater if the move that led here is better.
    pub fn appeal(self) -> (i8, Option<Score>) {
        let order = [(Label::ALWAYS, 2), (Label::WON, 1), (Label::LOST, -1), (Label::NEVER, -2)];
        let rank =
            order.into_iter().find(|&(label, _)| self.label.is(label)).map_or(0, |(_, rank)| rank);
        (rank, self.score().map(Score::before_move))
    }

    /// As a board shows the move that led here: `w5`, `l*`, another label, or the mover's chance.
    pub fn shown(self, rule: Rule) -> Option<String> {
        match (self.label.letter(), self.plies_to_end()) {
            (Some(letter), Some(plies)) if self.is_decided() => {
                Some(format!("{letter}{}", plies + 1))
            }
            (Some(letter), None) if self.is_decided() => Some(format!("{letter}*")),
            (Some(letter), _) => Some(letter.to_string()),
            (None, _) => {
                Some(format!("{:.0}%", 100.0 * self.score()?.before_move().win_chance(rule)))
            }
        }
    }

    /// `self` with the numbers of `newer`. A label stays, unless it is no order and a proof refutes it.
    pub fn replaced_by(self, newer: Appraisal) -> Appraisal {
        let keeps_label = self.label.is_order()
            || self.label.letter().is_some() && !newer.is_proof()
            || newer.label == Label::NONE;
        Appraisal { label: if keeps_label { self.label } else { newer.label }, ..newer }
    }

    /// The better known of two: a proof, then a shorter one, then an exact value, then a deeper one.
    pub fn merged(self, other: Appraisal) -> Appraisal {
        let rank = |one: Appraisal| {
            let proof = one.is_proof().then_some(one.value.unsigned_abs());
            (proof, one.bound == Bound::Exact, one.bound != Bound::None, one.depth)
        };
        let takes_label = other.label.letter().is_some() && self.label.letter().is_none()
            || other.label.is_order() && !self.label.is_order();
        let own = Appraisal { label: if takes_label { other.label } else { self.label }, ..self };
        if rank(other) > rank(self) { own.replaced_by(other) } else { own }
    }

    pub fn contradicts(self, other: Appraisal) -> bool {
        let are_labelled = self.label.letter().is_some() && other.label.letter().is_some();
        are_labelled && !self.label.is(other.label)
    }
}
