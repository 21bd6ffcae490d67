//! Chooses testing openings by play. One that a colour always wins, or that is always drawn, costs
//! time and says nothing of which engine is the stronger.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::game_pair::{Allowance, play_pair};
use crate::engine::Engine;
use crate::game::{Cell, Game, Rule, Size};
use crate::job::progress::progress_bar;

/// The stronger side's nodes, as a multiple of the weaker side's.
const ODDS: u64 = 4;
/// The weaker side's nodes in each pair. They differ, or the games would be the same.
const NODES: [u64; 4] = [700, 900, 1100, 1300];

/// The `count` openings from which a longer search beats a shorter one by most, in their order.
pub fn sharpest(book: Vec<Vec<Cell>>, rule: Rule, size: Size, count: usize) -> Vec<Vec<Cell>> {
    let bar = progress_bar(0, book.len() as u64);
    let judge = |engines: &mut [Engine; 2], moves: &Vec<Cell>| {
        let opening = Game::from_opening(rule, size, moves).expect("the book's openings are legal");
        bar.inc(1);
        stronger_score(engines, &opening)
    };
    let scores: Vec<_> = book.par_iter().map_init(Default::default, judge).collect();
    bar.finish_and_clear();
    let mut ranked = Vec::from_iter(book.into_iter().enumerate());
    ranked.sort_by_key(|&(index, _)| Reverse(scores[index]));
    ranked.truncate(count);
    ranked.sort_by_key(|&(index, _)| index);
    ranked.into_iter().map(|(_, moves)| moves).collect()
}

/// In half points.
fn stronger_score(engines: &mut [Engine; 2], opening: &Game) -> usize {
    let pair = |nodes| play_pair(engines, opening, [ODDS * nodes, nodes].map(Allowance::Move));
    NODES.into_iter().flat_map(pair).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::parse_cells;

    #[test]
    fn openings_that_one_colour_always_wins_are_dropped() {
        let [won, level, lost] = ["h8a1i8o1h9a15", "c4e5d7f3", "a1h8o1i8a15h9o15"];
        let book = [won, level, lost].map(|moves| parse_cells(moves).unwrap());
        assert_eq!(sharpest(book.to_vec(), Rule::Freestyle, Size::DEFAULT, 1), [book[1].clone()]);
    }
}
