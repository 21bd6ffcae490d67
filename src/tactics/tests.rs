//! Every claim of this module against a brute-force search that knows only the referee.

use rand::prelude::*;

use super::*;
use crate::board::{Board, Renju, Square, TallyTables, with_rules};
use crate::game::samples::{cell, cells_judged, crowd, played, wins_by_fours};
use crate::game::{Colour, Position, Rule, Verdict};
use crate::simd::Scalar;

/// Runs `$check` on random positions that the side to move cannot win at once, until `$count` of
/// them return true, under every rule.
macro_rules! for_positions {
    ($count:expr, |$position:ident, $board:ident| $check:expr) => {
        let mut rng = StdRng::seed_from_u64(line!().into());
        for rule in Rule::ALL {
            let tables = TallyTables::new(rule, |_, _| [0, 0]);
            let checked = with_rules!(rule, R => (0..200_000).filter(|_| {
                let $position = &crowd(&mut rng, rule, 10);
                let $board = &mut Board::<R, _>::new($position, &tables, Scalar);
                !$board.threats($position.to_move).has(Threat::Five) && $check
            }).take($count).count());
            assert_eq!(checked, $count, "too few cases under {rule}");
        }
    };
}

fn has_four(position: &Position, colour: Colour) -> bool {
    !cells_judged(position, colour, Verdict::Five).is_empty()
}

#[test]
fn the_answers_to_a_four_are_exactly_the_moves_that_stop_it() {
    for_positions!(300, |position, board| {
        let enemy = !position.to_move;
        has_four(position, enemy) && {
            let expected =
                position.empty_cells().filter(|&cell| !has_four(&position.after(cell), enemy));
            assert_eq!(
                answers_to_four(board),
                expected.map(Square::from_cell).collect(),
                "{position:?}"
            );
            true
        }
    });
}

#[test]
fn every_win_by_fours_is_real() {
    for_positions!(150, |position, board| {
        let win = (!has_four(position, !position.to_move))
            .then(|| Vcf::new().find_win(board, 9, Effort::Thorough))
            .flatten();
        win.is_some_and(|(_, plies)| {
            assert!(wins_by_fours(position, plies), "{position:?}");
            plies > 3
        })
    });
}

#[test]
fn a_threat_to_force_a_forbidden_block_has_few_defences() {
    // White threatens i9, since the block at h8 would be a double three. That is no longer so
    // after e8, which makes one of the threes a four.
    let tables = TallyTables::new(Rule::Renju, |_, _| [0, 0]);
    let position = played(Rule::Renju, "f8e5g8f6h6g7h7a15d4o15");
    let mut board = Board::<Renju, _>::new(&position, &tables, Scalar);
    let found = defences(&mut board, &mut Vcf::new()).unwrap();
    assert!(found.plies == 4 && found.squares.len() < 40);
    assert!(["i9", "e8"].iter().all(|name| found.squares.contains(Square::from_cell(cell(name)))));
}

#[test]
fn every_move_left_out_of_the_defences_loses() {
    for lengths in [4..=4, 6..=6, 8..=10] {
        for_positions!(25, |position, board| {
            let found = (!has_four(position, !position.to_move))
                .then(|| defences(board, &mut Vcf::new()))
                .flatten();
            found.filter(|found| lengths.contains(&found.plies)).is_some_and(|found| {
                for cell in cells_judged(position, position.to_move, Verdict::Ordinary) {
                    let kept = found.squares.contains(Square::from_cell(cell));
                    assert!(
                        kept || wins_by_fours(&position.after(cell), found.plies - 1),
                        "{cell} {position:?}"
                    );
                }
                true
            })
        });
    }
}

#[test]
fn two_threes_win_when_the_opponent_has_no_four_to_make() {
    for_positions!(15, |position, board| {
        let colour = position.to_move;
        evident_win(board.threats(colour), board.threats(!colour)) == Some(5) && {
            let wins = |next: Position| {
                let replies = cells_judged(&next, !colour, Verdict::Ordinary);
                replies.into_iter().all(|reply| wins_by_fours(&next.after(reply), 3))
            };
            let moves = cells_judged(position, colour, Verdict::Ordinary);
            assert!(moves.into_iter().any(|cell| wins(position.after(cell))), "{position:?}");
            true
        }
    });
}
