//! The lazy, incremental sums against sums from scratch, on weights that are pure noise.

use rand::prelude::*;

use super::*;
use crate::board::{Board, Rules, Square, TallyTables, with_rules};
use crate::game::{Cell, Position, Size, Stone};
use crate::simd::{Backend, Scalar, Simd, with_simd};

fn noise(rng: &mut StdRng) -> Side {
    (0..layout::ALL_VECTORS).map(|_| from_fn(|_| rng.random_range(-400..470))).collect()
}

fn tallies(rule: Rule) -> TallyTables {
    TallyTables::new(rule, |_, shape| [shape as i16 % 31, -(shape as i16 % 23)])
}

fn read<R: Rules, S: Simd>(
    accumulator: &mut Accumulator<R, S>,
    board: &Board<R, S>,
    cells: &[Cell],
) -> (i32, Vec<i32>, Outlook) {
    let (value, outlook) = accumulator.read(board);
    let scorer = accumulator.move_scorer(board);
    let scores = cells
        .chunks(BATCH)
        .flat_map(|cells| scorer.scores(cells.iter().map(|&cell| Square::from_cell(cell))));
    (value, scores.take(cells.len()).collect(), outlook)
}

fn from_scratch(
    network: &Network,
    position: &Position,
    cells: &[Cell],
) -> (i32, Vec<i32>, Outlook) {
    let tables = tallies(position.rule);
    with_rules!(position.rule, R => {
        let board = Board::<R, _>::new(position, &tables, Scalar);
        read(&mut Accumulator::new(network, position, Scalar), &board, cells)
    })
}

#[test]
fn catching_up_on_the_fastest_path_gives_the_bits_of_a_scalar_start() {
    let mut rng = StdRng::seed_from_u64(3);
    for (rule, (width, height)) in
        Rule::ALL.into_iter().zip([(15, 15), (22, 22), (9, 13), (20, 6), (7, 7)])
    {
        let network = Network::new(rule, [&noise(&mut rng), &noise(&mut rng)]);
        let tables = tallies(rule);
        let mut position = Position::new(rule, Size::new(width, height).unwrap());
        position.place(Cell { x: 3, y: 3 }, Stone::Dead).unwrap();
        position.play(Cell { x: 4, y: 3 }).unwrap();
        let mut values = std::collections::HashSet::new();
        with_rules!(rule, R => with_simd!(Backend::fastest(), simd => {
            let mut board = Board::<R, _>::new(&position, &tables, simd);
            let mut accumulator = Accumulator::new(&network, &position, simd);
            for _ in 0..150 {
                if board.ply() > 40 || board.ply() > 0 && rng.random_bool(0.35) {
                    board.undo();
                    position.take_back();
                } else {
                    let cell = position.empty_cells().choose(&mut rng).unwrap();
                    board.make(Square::from_cell(cell));
                    position.play(cell).unwrap();
                }
                if rng.random_bool(0.3) {
                    let cells = Vec::from_iter(position.empty_cells());
                    let found = read(&mut accumulator, &board, &cells);
                    assert_eq!(found, from_scratch(&network, &position, &cells), "{position:?}");
                    values.insert(found.0);
                }
            }
        }));
        assert!(values.len() > 10, "{rule}: {values:?}");
    }
}

#[test]
fn a_mirrored_or_turned_board_with_the_colours_swapped_reads_the_same() {
    let mut rng = StdRng::seed_from_u64(4);
    let (side, size) = (noise(&mut rng), Size::new(9, 9).unwrap());
    let network = Network::new(Rule::Caro, [&side, &side]);
    let mut cells = Vec::from_iter(size.cells());
    cells.shuffle(&mut rng);
    let image = |first: Colour, transform: fn(&Cell) -> Cell| {
        let cells = Vec::from_iter(cells.iter().map(transform));
        let mut position = Position::new(Rule::Caro, size);
        position.to_move = first;
        cells[..21].iter().for_each(|&cell| position.play(cell).unwrap());
        from_scratch(&network, &position, &cells[21..])
    };
    let original = image(Colour::Black, |&cell| cell);
    assert_eq!(original, image(Colour::Black, |&Cell { x, y }| Cell { x: 8 - x, y }));
    assert_eq!(original, image(Colour::White, |&Cell { x, y }| Cell { x: y, y: 8 - x }));
}

#[test]
fn the_wildest_weights_give_bounded_corrections() {
    let mut rng = StdRng::seed_from_u64(5);
    let side: Side = (0..layout::ALL_VECTORS).map(|_| rng.random()).collect();
    let network = Network::new(Rule::Freestyle, [&side, &side]);
    for _ in 0..10 {
        let position = crate::game::samples::crowd(&mut rng, Rule::Freestyle, 22);
        let (value, scores, outlook) =
            from_scratch(&network, &position, &Vec::from_iter(position.empty_cells()));
        assert!(scores.into_iter().chain([value]).all(|residual| residual.abs() <= 4000));
        assert!(
            [outlook.downside, outlook.upside, outlook.life].iter().all(|part| part.abs() <= 96)
        );
    }
}
