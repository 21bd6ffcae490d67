//! The 26 openings of renju.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result};
use crate::game::symmetry::Symmetry;
use crate::terms::{Cell, Size};

type Offset = (i64, i64);

/// Move 3 from the centre, and the name, after move 2 at (0, 1).
const DIRECT: [(Offset, &str); 13] = [
    ((0, 2), "Kansei"),
    ((1, 2), "Keigetsu"),
    ((2, 2), "Sosei"),
    ((1, 1), "Kagetsu"),
    ((2, 1), "Zangetsu"),
    ((1, 0), "Ugetsu"),
    ((2, 0), "Kinsei"),
    ((0, -1), "Shogetsu"),
    ((1, -1), "Kyugetsu"),
    ((2, -1), "Shingetsu"),
    ((0, -2), "Zuisei"),
    ((1, -2), "Sangetsu"),
    ((2, -2), "Yusei"),
];
/// The same after move 2 at (1, 1).
const INDIRECT: [(Offset, &str); 13] = [
    ((2, 2), "Chosei"),
    ((2, 1), "Kyogetsu"),
    ((2, 0), "Kosei"),
    ((2, -1), "Suigetsu"),
    ((2, -2), "Ryusei"),
    ((1, 0), "Ungetsu"),
    ((1, -1), "Hogetsu"),
    ((1, -2), "Rangetsu"),
    ((0, -1), "Gingetsu"),
    ((0, -2), "Myojo"),
    ((-1, -1), "Shagetsu"),
    ((-1, -2), "Meigetsu"),
    ((-2, -2), "Suisei"),
];

/// One of the 26 openings. It prints as its number among the direct or the indirect ones, and
/// parses from that or from its name.
///
/// ```
/// use fivefold::{NamedOpening, Size, parse_cells};
///
/// let opening = NamedOpening::of(&parse_cells("h8g8g7j9")?, Size::DEFAULT).unwrap();
/// assert_eq!((opening.to_string().as_str(), opening.name()), ("D4", "Kagetsu"));
/// # Ok::<(), fivefold::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NamedOpening {
    is_direct: bool,
    index: usize,
}

impl NamedOpening {
    /// What the first three `moves` make, in any orientation. The first must be in the very centre.
    pub fn of(moves: &[Cell], size: Size) -> Option<NamedOpening> {
        let (&[first, second, third], centre) = (moves.first_chunk()?, size.centre());
        (first == centre && size.area() % 2 == 1).then_some(())?;
        let offset = |cell: Cell| {
            (i64::from(cell.x) - i64::from(centre.x), i64::from(cell.y) - i64::from(centre.y))
        };
        Symmetry::of(Size::DEFAULT).find_map(|symmetry| {
            let (is_direct, table) = match symmetry.turn(offset(second)) {
                (0, 1) => (true, &DIRECT),
                (1, 1) => (false, &INDIRECT),
                _ => return None,
            };
            let index = table.iter().position(|entry| entry.0 == symmetry.turn(offset(third)))?;
            Some(NamedOpening { is_direct, index })
        })
    }

    /// From D1 to I13.
    pub(crate) fn all() -> impl Iterator<Item = NamedOpening> {
        let of_kind =
            |is_direct| (0..DIRECT.len()).map(move |index| NamedOpening { is_direct, index });
        [true, false].into_iter().flat_map(of_kind)
    }

    /// Its Japanese name, in Latin letters.
    pub fn name(self) -> &'static str {
        (if self.is_direct { DIRECT } else { INDIRECT })[self.index].1
    }
}

impl FromStr for NamedOpening {
    type Err = Error;

    fn from_str(text: &str) -> Result<NamedOpening> {
        let is_called = |opening: &NamedOpening| {
            [opening.name(), &opening.to_string()]
                .iter()
                .any(|name| name.eq_ignore_ascii_case(text.trim()))
        };
        let found = NamedOpening::all().find(is_called);
        found.ok_or_else(|| Error::syntax("an opening such as D4, I7 or Kagetsu", text))
    }
}

impl fmt::Display for NamedOpening {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if self.is_direct { 'D' } else { 'I' }, self.index + 1)
    }
}
