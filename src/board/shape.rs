//! What a stone would make on all four lines together.

use super::class::Class;

/// Weakest first, so that most tests are one comparison. "Plus" means support: a closed three or
/// an open two on another line. A threat belongs to an empty cell, so a side *has* a four when it
/// owns a `Five` cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Threat {
    Quiet,
    ClosedTwo,
    OpenTwo,
    TwoTwos,
    ClosedThree,
    ClosedThreePlus,
    Three,
    ThreePlus,
    TwoThrees,
    Four,
    FourPlus,
    FourThree,
    /// Or two fours.
    OpenFour,
    Five,
}

impl Threat {
    /// Where `fouls` apply, a cell that may be forbidden never ranks as a win.
    pub fn of(classes: [Class; 4], fouls: bool) -> Threat {
        let count =
            |test: fn(Class) -> bool| classes.into_iter().filter(|&class| test(class)).count();
        let fours = count(|class| class >= Class::Four);
        let threes = count(Class::is_open_three);
        let closed_threes = count(|class| class == Class::ClosedThree);
        let twos = count(Class::is_open_two);
        let support = closed_threes + twos;

        if classes.contains(&Class::Five) {
            return Threat::Five;
        }
        match (foul_risk(classes), fours) {
            // One white stone can turn two fours into a legal one.
            (FoulRisk::Certain, _) if fouls => return Threat::Four,
            (FoulRisk::TwoThrees, 0) if fouls => return Threat::ThreePlus,
            (FoulRisk::TwoThrees, _) if fouls => return Threat::FourPlus,
            _ => {}
        }
        match (fours, threes, closed_threes, twos) {
            (2.., ..) => Threat::OpenFour,
            (1, ..) if classes.contains(&Class::OpenFour) => Threat::OpenFour,
            (1, 1.., ..) => Threat::FourThree,
            (1, ..) if support > 0 => Threat::FourPlus,
            (1, ..) => Threat::Four,
            (_, 2.., ..) => Threat::TwoThrees,
            (_, 1, ..) if support > 0 => Threat::ThreePlus,
            (_, 1, ..) => Threat::Three,
            (_, _, 1.., _) if support > 1 => Threat::ClosedThreePlus,
            (_, _, 1.., _) => Threat::ClosedThree,
            (.., 2..) => Threat::TwoTwos,
            (.., 1) => Threat::OpenTwo,
            _ if classes.contains(&Class::ClosedTwo) => Threat::ClosedTwo,
            _ => Threat::Quiet,
        }
    }
}

/// What the four classes alone say about a move of renju's Black.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FoulRisk {
    None,
    /// Forbidden if two of the threes are real.
    TwoThrees,
    Certain,
}

#[inline(always)]
pub fn foul_risk(classes: [Class; 4]) -> FoulRisk {
    let (mut threes, mut fours, mut fives, mut fouls) = (0, 0, 0, 0);
    for class in classes {
        threes += u8::from(class.is_open_three());
        fours += u8::from(class >= Class::Four);
        fives += u8::from(class == Class::Five);
        fouls += u8::from(class == Class::Foul);
    }
    match (fives, fouls, fours, threes) {
        (0, 1.., _, _) | (0, _, 2.., _) => FoulRisk::Certain,
        (0, _, _, 2..) => FoulRisk::TwoThrees,
        _ => FoulRisk::None,
    }
}

/// The top four bits hold the threat. The other twelve number the set of four classes, whatever
/// their order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Shape(pub(super) u16);

impl Shape {
    /// Room for the 3876 multisets of four classes out of sixteen; `index` is always below it.
    pub const SLOTS: usize = 1 << Shape::INDEX_BITS;
    pub(super) const INDEX_BITS: u32 = 12;

    /// The classes of every shape, weakest first within each, in order of `index`.
    pub fn all_classes() -> impl Iterator<Item = [Class; 4]> {
        (0..16).flat_map(|d| {
            (0..=d).flat_map(move |c| {
                (0..=c).flat_map(move |b| (0..=b).map(move |a| [a, b, c, d].map(|i| Class::ALL[i])))
            })
        })
    }

    /// The `index` of these class numbers, by the combinatorial number system.
    pub(super) fn index_of(mut classes: [usize; 4]) -> usize {
        classes.sort_unstable();
        let [a, b, c, d] = classes;
        a + b * (b + 1) / 2 + c * (c + 1) * (c + 2) / 6 + d * (d + 1) * (d + 2) * (d + 3) / 24
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        usize::from(self.0) % Shape::SLOTS
    }

    /// The shape's `Threat`, as a number.
    #[inline(always)]
    pub fn rank(self) -> usize {
        usize::from(self.0 >> Shape::INDEX_BITS)
    }

    #[inline(always)]
    pub fn at_least(self, threat: Threat) -> bool {
        self.rank() >= threat as usize
    }
}
