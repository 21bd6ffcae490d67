//! One file may hold several rules and boards. This picks some of them.

use crate::game::{Rule, Size};

/// `None` takes any.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BoardFilter {
    pub rule: Option<Rule>,
    pub size: Option<Size>,
}

impl BoardFilter {
    pub const ALL: BoardFilter = BoardFilter { rule: None, size: None };

    #[cfg(feature = "tools")]
    pub fn only((rule, size): (Rule, Size)) -> BoardFilter {
        BoardFilter { rule: Some(rule), size: Some(size) }
    }

    pub fn takes(self, (rule, size): (Rule, Size)) -> bool {
        self.rule.unwrap_or(rule) == rule && self.size.unwrap_or(size) == size
    }
}
