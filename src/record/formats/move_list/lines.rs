//! Decides whether lines of moves without numbers are a game each, or the rows of one game.
//!
//! They are rows only if they look like a game that was wrapped: no cell comes twice, the rows are
//! of one length, and each goes on near the stones before it.

use std::collections::HashSet;

use crate::game::Cell;

/// People write a move or a pair of moves on a line, and never a game that short.
const PAIR: usize = 2;
/// Text that is wrapped by its width has at least so many moves in a row.
const WRAPPED_MOVES: usize = 8;
/// Such rows differ in width by less than a move and its separator.
const WRAPPED_SLACK: usize = 5;
/// A row goes on with a game if one of its first few moves is near an earlier stone.
const FIRST_FEW: usize = 3;
const NEAR: u8 = 2;

/// What matters about a line that holds only moves.
pub struct Shape {
    /// `None` is a pass.
    pub moves: Vec<Option<Cell>>,
    /// In bytes.
    pub width: usize,
    /// It is one run such as `h8i9g7`, which is how a whole position is written.
    pub is_run: bool,
    /// A blank line or a title comes before it.
    pub follows_gap: bool,
}

impl Shape {
    fn cells(&self) -> impl Iterator<Item = Cell> {
        self.moves.iter().copied().flatten()
    }
}

/// For each of `lines`, whether it begins a game.
pub fn beginnings(lines: &[Shape]) -> Vec<bool> {
    let Some(first) = lines.first() else { return Vec::new() };
    let has_run = lines.iter().any(|line| line.is_run);
    let each_a_game = vec![true; lines.len()];
    // A lone cell may be the name of an opening, which gets a note of its own.
    let has_label = first.moves.len() == 1 && lines.len() > 1;
    if has_run {
        return each_a_game;
    } else if is_one_game(&lines[usize::from(has_label)..]) {
        return Vec::from_iter((0..lines.len()).map(|index| index == 0));
    }

    // Several games may each have several rows. A game then begins after a gap or, without
    // gaps, where the first move comes again.
    let is_double_spaced = lines[1..].iter().all(|line| line.follows_gap);
    let has_gaps = !is_double_spaced && lines[1..].iter().any(|line| line.follows_gap);
    let begins = |line: &Shape| match has_gaps {
        true => line.follows_gap,
        false => line.moves[0] == first.moves[0],
    };
    let is_game = |rows: &[Shape]| {
        let is_listed_or_wrapped = !(PAIR + 1..WRAPPED_MOVES).contains(&rows[0].moves.len());
        rows.len() == 1 || (has_gaps || is_listed_or_wrapped) && is_one_game(rows)
    };
    if lines.chunk_by(|_, next| !begins(next)).all(is_game) {
        Vec::from_iter(lines.iter().enumerate().map(|(index, line)| index == 0 || begins(line)))
    } else {
        each_a_game
    }
}

fn is_one_game(rows: &[Shape]) -> bool {
    let Some((last, full)) = rows.split_last() else { return true };
    if rows.iter().all(|row| row.moves.len() <= PAIR) {
        // Another repeated cell is a typing error, which the referee will name.
        let begins_again =
            |row: &Shape| row.moves.len() == PAIR && row.moves[0] == rows[0].moves[0];
        return !rows[1..].iter().any(begins_again);
    }
    let Some(first) = full.first() else { return true };
    let count = first.moves.len();
    let is_counted = (count % 2 == 0 || count >= WRAPPED_MOVES || full.len() > 2)
        && full.iter().all(|row| row.moves.len() == count)
        && last.moves.len() <= count;
    let widest = rows.iter().map(|row| row.width).max().unwrap_or(0);
    let is_wrapped =
        count >= WRAPPED_MOVES && full.iter().all(|row| row.width + WRAPPED_SLACK >= widest);
    // A last move or two on a line of their own are no game.
    let is_finished = full.len() == 1 && last.moves.len() <= PAIR;
    (is_counted || is_wrapped || is_finished) && goes_on_without_repeats(rows)
}

fn goes_on_without_repeats(rows: &[Shape]) -> bool {
    let mut stones: HashSet<Cell> = HashSet::new();
    rows.iter().all(|row| {
        let is_near = |cell: Cell| stones.iter().any(|&stone| stone.distance(cell) <= NEAR);
        let goes_on = stones.is_empty()
            || row.moves.len() <= PAIR
            || row.cells().take(FIRST_FEW).any(is_near);
        goes_on && row.cells().all(|cell| stones.insert(cell))
    })
}
