//! Ends a search as soon as it has found a win, of whatever length.

use crate::engine::{SearchInfo, SearchListener};

pub struct UntilWon<'a> {
    should_stop: &'a dyn Fn() -> bool,
    is_won: bool,
}

impl<'a> UntilWon<'a> {
    pub fn new(should_stop: &'a dyn Fn() -> bool) -> UntilWon<'a> {
        UntilWon { should_stop, is_won: false }
    }
}

impl SearchListener for UntilWon<'_> {
    fn progress(&mut self, lines: &[SearchInfo]) {
        self.is_won = lines[0].score.is_win();
    }

    fn should_stop(&mut self) -> bool {
        self.is_won || (self.should_stop)()
    }
}
