//! The fast board against the referee, and against itself built from scratch.

use rand::prelude::*;

use super::*;
use crate::game::samples::{cell, cells_judged, crowd, set_up};
use crate::game::{Cell, Colour, Position, Rule, Verdict};
use crate::simd::{Backend, Scalar, Simd, with_simd};

fn arbitrary_tables(rule: Rule) -> TallyTables {
    TallyTables::new(rule, |_, shape| [shape as i16 % 97, -(shape as i16 % 89)])
}

fn cells(set: SquareSet) -> Vec<Cell> {
    set.iter().map(Square::cell).collect()
}

fn assert_same<R: Rules>(board: &Board<R, impl Simd>, position: &Position, tables: &TallyTables) {
    let fresh = Board::<R, _>::new(position, tables, Scalar);
    assert_eq!(
        (board.hash(), board.balance(), board.empty()),
        (fresh.hash(), fresh.balance(), fresh.empty())
    );
    for colour in Colour::BOTH {
        assert_eq!(board.threats(colour), fresh.threats(colour));
        for square in position.size().cells().map(Square::from_cell) {
            assert_eq!(board.shape(square, colour), fresh.shape(square, colour));
        }
        for threat in [Threat::ClosedThree, Threat::Three, Threat::Four, Threat::Five] {
            let expected: SquareSet = board
                .empty()
                .iter()
                .filter(|&square| board.shape(square, colour).at_least(threat))
                .collect();
            assert_eq!(board.squares(colour, threat), expected);
            assert_eq!(board.threats(colour).at_least(threat), expected.iter().next().is_some());
        }
    }
}

#[test]
fn make_and_undo_match_a_board_built_from_scratch() {
    let mut rng = StdRng::seed_from_u64(2);
    for rule in Rule::ALL {
        let tables = arbitrary_tables(rule);
        with_rules!(rule, R => with_simd!(Backend::fastest(), simd => for _ in 0..40 {
            let mut line = vec![crowd(&mut rng, rule, 22)];
            let mut board = Board::<R, _>::new(&line[0], &tables, simd);
            for _ in 0..40 {
                match board.near_stones().iter().choose(&mut rng) {
                    Some(square) if line.len() == 1 || rng.random_bool(0.7) => {
                        board.make(square);
                        line.push(line.last().unwrap().after(square.cell()));
                    }
                    _ => {
                        board.undo();
                        line.pop();
                    }
                }
                assert_same(&board, line.last().unwrap(), &tables);
            }
        }));
    }
}

#[test]
fn fives_and_forbidden_cells_match_the_referee() {
    let mut rng = StdRng::seed_from_u64(3);
    let (mut fives, mut forbidden) = (0, 0);
    for rule in Rule::ALL {
        let tables = arbitrary_tables(rule);
        with_rules!(rule, R => for _ in 0..if rule == Rule::Renju { 6000 } else { 1000 } {
            let position = crowd(&mut rng, rule, 22);
            let mut board = Board::<R, _>::new(&position, &tables, Scalar);
            for colour in Colour::BOTH {
                let expected = cells_judged(&position, colour, Verdict::Five);
                assert_eq!(cells(board.squares(colour, Threat::Five)), expected, "{position:?}");
                fives += expected.len();
            }
            let expected = cells_judged(&position, position.to_move, Verdict::Forbidden);
            let found: Vec<_> =
                position.empty_cells().filter(|&cell| board.is_forbidden(Square::from_cell(cell))).collect();
            assert_eq!(found, expected, "{position:?}");
            let empty = *board.empty();
            assert_eq!(cells(empty - board.allowed(empty)), expected, "{position:?}");
            forbidden += expected.len();
        });
    }
    assert!(fives > 1000 && forbidden > 1000, "only {fives} fives and {forbidden} forbidden cells");
}

#[test]
fn a_forbidden_cell_stays_so_after_any_black_stone_outside_its_pardons() {
    let mut rng = StdRng::seed_from_u64(4);
    let (mut checked, mut legalised) = (0, 0);
    while checked < 3000 {
        let mut position = crowd(&mut rng, Rule::Renju, 12);
        position.to_move = Colour::Black;
        let mut lines = Lines::<Renju>::new(&position);
        for foul in cells_judged(&position, Colour::Black, Verdict::Forbidden) {
            let square = Square::from_cell(foul);
            let cross = lines.cross(square, Colour::Black);
            let Some(legalising_cells) = lines.legalising_cells(square, &cross) else { continue };
            for other in position.empty_cells().filter(|&other| other != foul) {
                if position.after(other).verdict(foul, Colour::Black) != Verdict::Forbidden {
                    assert!(
                        legalising_cells.contains(Square::from_cell(other)),
                        "{other} {position:?}"
                    );
                    legalised += 1;
                }
            }
            checked += 1;
        }
    }
    assert!(legalised > 1000, "only {legalised} stones made a cell legal");
}

#[test]
fn caro_fours_have_the_answers_that_the_rule_gives_them() {
    for (white, class, answers) in
        [("", Class::OpenFour, ""), ("d8", Class::Four, "i8 j8"), ("c8", Class::Four, "i8")]
    {
        let lines = Lines::<Caro>::new(&set_up(Rule::Caro, "e8 f8 g8", white));
        let square = Square::from_cell(cell("h8"));
        let cross = lines.cross(square, Colour::Black);
        assert_eq!(cross.classes[0], class, "white on {white}");
        if class == Class::Four {
            let found = cells(square.along(0, lines.defence_cells(&cross, 0)).collect());
            assert_eq!(crate::game::format_cells(&found, " "), answers);
        }
    }
}
