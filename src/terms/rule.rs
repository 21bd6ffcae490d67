//! The five rules, by name and by protocol number.

use std::fmt;

/// What wins a game. It parses from its name in any letter case, or from its protocol number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rule {
    /// Five or more in a row wins.
    #[default]
    Freestyle,
    /// Exactly five wins.
    Standard,
    /// Black needs exactly five and has forbidden moves; White wins with five or more.
    Renju,
    /// Exactly five wins unless the opponent holds both ends.
    Caro,
    /// As caro, but six or more always wins.
    CaroOverline,
}

impl Rule {
    pub(crate) const ALL: [Rule; 5] =
        [Rule::Freestyle, Rule::Standard, Rule::Renju, Rule::Caro, Rule::CaroOverline];

    pub(crate) fn name(self) -> &'static str {
        ["freestyle", "standard", "renju", "caro", "caro-overline"][self as usize]
    }

    /// The value of `INFO rule`.
    pub(crate) fn number(self) -> u8 {
        [0, 1, 4, 9, 8][self as usize]
    }

    pub(crate) fn list() -> String {
        Rule::ALL.map(|rule| format!("{rule} ({})", rule.number())).join(", ")
    }

    pub(crate) fn from_number(number: u8) -> Option<Rule> {
        Rule::ALL.into_iter().find(|rule| rule.number() == number)
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
