//! The two seats' clocks of one game. The caller supplies the time, in milliseconds.

use serde::{Deserialize, Serialize};

/// A front end reports time about once a second. A much longer stretch means that its machine slept.
const LONGEST_STRETCH: u64 = 5000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TimeControl {
    /// What each seat has for the whole game.
    pub millis: u64,
    /// What a seat gains with each turn that it ends.
    pub increment: u64,
}

/// It never runs by itself. It is told of each stretch of time in which a move could be made.
#[derive(Clone, Debug)]
pub struct GameClock {
    pub control: TimeControl,
    pub left: [u64; 2],
    charged_until: u64,
}

impl GameClock {
    pub fn new(control: TimeControl) -> GameClock {
        GameClock { control, left: [control.millis; 2], charged_until: 0 }
    }

    /// Takes the stretch from `seat`'s time. Where two stretches overlap, the overlap counts once.
    pub fn charge(&mut self, seat: usize, from: u64, to: u64) {
        let was_set_back = self.charged_until > to.saturating_add(LONGEST_STRETCH);
        let start = if was_set_back { from } else { from.max(self.charged_until) };
        self.charged_until = start.max(to);
        if to.saturating_sub(from) <= LONGEST_STRETCH {
            self.left[seat] = self.left[seat].saturating_sub(to.saturating_sub(start));
        }
    }

    pub fn end_turn(&mut self, seat: usize) {
        self.left[seat] = self.left[seat].saturating_add(self.control.increment);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn time_is_charged_once_and_only_while_somebody_watches() {
        let mut clock = GameClock::new(TimeControl { millis: 10_000, increment: 500 });
        for (from, to, left) in [
            (100_000, 101_000, 9000),
            // A second tab reports a stretch that overlaps the first, and then one inside it.
            (100_400, 101_400, 8600),
            (100_500, 101_000, 8600),
            // Nobody reported the gap before this one.
            (200_000, 200_600, 8000),
            // The machine slept, and then its time was set back.
            (200_600, 900_000, 8000),
            (50_000, 51_000, 7000),
        ] {
            clock.charge(1, from, to);
            assert_eq!(clock.left, [10_000, left]);
        }
        clock.end_turn(1);
        assert_eq!(clock.left, [10_000, 7500]);
    }
}
