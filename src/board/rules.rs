//! The rule as a type parameter. It holds only what changes the search's control flow; every other
//! difference between the rules is in the pattern tables.

pub trait Rules: Clone + Send + 'static {
    /// How many steps along a line a stone has an effect. It is five where the cell beyond a five
    /// matters, as for an overline, and four otherwise.
    const REACH: usize = 5;
    /// Black has forbidden moves, so it needs pattern tables of its own.
    const RENJU: bool = false;
    /// A five can be stopped from outside, so a four may have more than one answer.
    const CARO: bool = false;
}

#[derive(Clone)]
pub struct Freestyle;
#[derive(Clone)]
pub struct Standard;
#[derive(Clone)]
pub struct Renju;
#[derive(Clone)]
pub struct Caro;

impl Rules for Freestyle {
    const REACH: usize = 4;
}

impl Rules for Standard {}

impl Rules for Renju {
    const RENJU: bool = true;
}

impl Rules for Caro {
    const CARO: bool = true;
}

/// Evaluates `$body` with `$R` naming the type that serves `$rule`.
macro_rules! with_rules {
    ($rule:expr, $R:ident => $body:expr) => {
        match $rule {
            $crate::game::Rule::Freestyle => {
                type $R = $crate::board::Freestyle;
                $body
            }
            $crate::game::Rule::Standard => {
                type $R = $crate::board::Standard;
                $body
            }
            $crate::game::Rule::Renju => {
                type $R = $crate::board::Renju;
                $body
            }
            $crate::game::Rule::Caro | $crate::game::Rule::CaroOverline => {
                type $R = $crate::board::Caro;
                $body
            }
        }
    };
}
pub(crate) use with_rules;
