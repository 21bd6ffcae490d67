//! Levels of strength. They limit work, not time, so each plays alike on any machine.

use std::fmt;
use std::str::FromStr;

use rand::prelude::*;

use crate::error::{Error, Result};

/// A strength from 1, which a beginner can beat, to 10, in steps of a quarter. It parses from its
/// number. Below 10, play varies with [the engine's seed](crate::Engine::set_seed).
///
/// ```
/// let mut engine = fivefold::Engine::new();
/// engine.set_level("3.5".parse()?);
/// # Ok::<(), fivefold::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Level {
    steps: u8,
}

const STEPS_A_LEVEL: u8 = 4;
/// The nodes a move for levels 3 to 9. The last entry is the end point for the quarter steps above
/// 9.
const NODES: [f64; 8] = [8.0, 40.0, 200.0, 800.0, 3000.0, 12_000.0, 50_000.0, 4_000_000.0];

/// How one move is chosen.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    /// The greatest own threat, blind to all of the opponent's but a four.
    Careless,
    /// The greatest threat of either side.
    Threats,
    /// The learned move scores.
    Policy,
    Nodes(u64),
    Full,
}

impl Level {
    /// Level 10, which only the limits of a search hold back.
    pub const FULL: Level = Level { steps: 10 * STEPS_A_LEVEL };

    /// Every step, from the weakest.
    pub fn all() -> impl Iterator<Item = Level> {
        (STEPS_A_LEVEL..=Level::FULL.steps).map(|steps| Level { steps })
    }

    pub(crate) fn number(self) -> f64 {
        f64::from(self.steps) / f64::from(STEPS_A_LEVEL)
    }

    /// Its number and the most nodes that it searches for a move, if it is one of the levels 1 to 9.
    #[cfg(feature = "tools")]
    pub(crate) fn whole_with_nodes(self) -> Option<(usize, u64)> {
        let whole = usize::from(self.steps / STEPS_A_LEVEL);
        let nodes = whole.checked_sub(3).map_or(0, |index| NODES[index] as u64);
        (self.steps.is_multiple_of(STEPS_A_LEVEL) && self != Level::FULL).then_some((whole, nodes))
    }

    /// Whether every move has a search behind it.
    #[cfg(feature = "session")]
    pub(crate) fn searches(self) -> bool {
        self.number() >= 3.0
    }

    /// The lowest levels do not search. A quarter step between two of them picks one of the two at
    /// random for each move.
    pub(super) fn effort(self, rng: &mut StdRng) -> Effort {
        let (whole, beyond) = (usize::from(self.steps / STEPS_A_LEVEL), self.steps % STEPS_A_LEVEL);
        let rises = rng.random_range(0..STEPS_A_LEVEL) < beyond;
        match (whole, rises) {
            (1, false) if rng.random() => Effort::Careless,
            (1, false) => Effort::Threats,
            (1, true) | (2, false) => Effort::Policy,
            (2, true) => Effort::Nodes(NODES[0] as u64),
            (10, _) => Effort::Full,
            _ => {
                // Square roots are used since `powf` may round differently from one machine to
                // another.
                let factor = (NODES[whole - 2] / NODES[whole - 3]).sqrt().sqrt();
                Effort::Nodes((0..beyond).fold(NODES[whole - 3], |nodes, _| nodes * factor) as u64)
            }
        }
    }
}

impl Default for Level {
    fn default() -> Level {
        Level::FULL
    }
}

impl FromStr for Level {
    type Err = Error;

    fn from_str(text: &str) -> Result<Level> {
        let level = Level::all().find(|level| text.trim().parse() == Ok(level.number()));
        level.ok_or_else(|| Error::syntax("a level from 1 to 10, in steps of 0.25", text))
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.number().fmt(f)
    }
}
