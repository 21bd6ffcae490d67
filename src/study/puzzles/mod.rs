//! Puzzles: where they come from, and the judge of their answers. No verdict rests on a score.

#[cfg(feature = "tools")]
mod compose;
mod find;
mod hint;
mod judge;
mod record;
#[cfg(test)]
mod tests;

pub use hint::Hint;
pub use judge::{Judgement, Refutation};
use serde::{Deserialize, Serialize};

use crate::game::{Cell, Position, Rule};
use crate::record::{Collection, ReadOptions, Rows};

/// The most points that each grade but the last allows. See `grade_of`.
const GRADE_LIMITS: [usize; 4] = [3, 5, 8, 12];

/// A position with a task for the side to move.
///
/// ```
/// use fivefold::{Judgement, Puzzle, Rule};
///
/// let puzzle = &Puzzle::shipped(Rule::Renju)[0];
/// let judgement = puzzle.judge(&puzzle.position, puzzle.answer[0], &|| false)?;
/// assert!(matches!(judgement, Judgement::Right { .. }));
/// # Ok::<(), fivefold::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Puzzle {
    /// Where it begins.
    pub position: Position,
    /// What is asked.
    pub task: Task,
    /// One right line, which a file may leave empty. The judge never looks at it.
    pub answer: Vec<Cell>,
    /// From 1, the easiest, to 5. `None` if there is no answer to grade.
    pub grade: Option<u8>,
    /// Where it comes from, such as a game's players and the number of the move.
    pub source: String,
    /// Which way up its source draws it.
    pub rows: Rows,
}

/// What a [`Puzzle`] asks of the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Task {
    /// To win by force.
    Win,
    /// To leave the opponent no win by threats.
    Defend,
}

impl Puzzle {
    /// Our own wins to find on 15x15, the easiest first. They are under renju for that rule, and
    /// under freestyle for every other.
    pub fn shipped(rule: Rule) -> Vec<Puzzle> {
        let sgf = if rule == Rule::Renju {
            include_str!("renju.sgf")
        } else {
            include_str!("gomoku.sgf")
        };
        let set =
            Collection::read(sgf.as_bytes(), &ReadOptions::new()).expect("the sets are tested");
        set.records.iter().filter_map(Puzzle::of_record).collect()
    }
}

/// For each of the winner's moves in `line`, whether it makes a four or a five.
fn forcing_moves(position: &Position, line: &[Cell]) -> Vec<bool> {
    let (winner, mut next) = (position.to_move, position.clone());
    let is_forcing = |&cell: &Cell| {
        next.play(cell).ok()?;
        Some(next.makes_five(cell, winner) || !next.fives_through(cell, winner).is_empty())
    };
    line.iter().map_while(is_forcing).step_by(2).collect()
}

/// Grades a winning line by its points: one for a four or a five, and three for any quieter move.
fn grade_of(position: &Position, line: &[Cell]) -> u8 {
    let points =
        forcing_moves(position, line).into_iter().map(|is_four| if is_four { 1 } else { 3 });
    let points: usize = points.sum();
    1 + GRADE_LIMITS.partition_point(|&limit| limit < points) as u8
}
