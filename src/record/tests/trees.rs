//! Trees of any shape, and editing them.

use rand::prelude::*;

use super::*;
use crate::game::samples::cell;

fn random_tree(rng: &mut StdRng) -> Record {
    let mut record = Record { rows: Rows::Bottom, ..Record::new(Size::DEFAULT) };
    let text = |rng: &mut StdRng| -> String {
        let parts = ["a", "]", "\\", ":", "(", ";", "\n", " ", "表", "ö", "CA[gbk]"];
        (0..rng.random_range(0..5)).map(|_| *parts.choose(rng).unwrap()).collect()
    };
    let mut nodes = vec![record.root()];
    for _ in 0..rng.random_range(0..60) {
        // So few cells that siblings often repeat one.
        let cell = Cell { x: 7 * rng.random_range(0..3), y: 7 * rng.random_range(0..3) };
        let parent = *nodes.choose(rng).unwrap();
        nodes.push(record.push_in_turn(parent, rng.random_bool(0.9).then_some(cell)));
    }
    for node in nodes {
        record.set_comment(node, &text(rng));
        record.set_label(node, &text(rng));
        record.set_highlighted(node, rng.random_bool(0.2));
    }
    record
}

#[test]
fn a_random_tree_survives_a_library_then_sgf_then_a_library() {
    let mut rng = StdRng::seed_from_u64(17);
    for _ in 0..300 {
        let tree = random_tree(&mut rng);
        let mut collection = Collection::new(vec![tree.clone()]);
        let files = [Format::RenLib, Format::Sgf, Format::RenLib].map(|format| {
            let bytes = collection.write(format, None).unwrap().bytes;
            collection = read(&bytes);
            assert_eq!(
                (outline(&collection.records[0]), &collection.notes),
                (outline(&tree), &vec![])
            );
            bytes
        });
        assert_eq!(files[0], files[2]);
    }
}

#[test]
fn a_line_of_any_length_needs_no_stack() {
    let work = || {
        let sgf = format!("(;{}{}", "(;B[];W[]".repeat(50_000), ")".repeat(50_001));
        let library = read(sgf).write(Format::RenLib, None).unwrap().bytes;
        read(read(library).write(Format::Sgf, None).unwrap().bytes).records[0].move_count()
    };
    let thread = std::thread::Builder::new().stack_size(256 << 10).spawn(work).unwrap();
    assert_eq!(thread.join().unwrap(), 100_000);
}

#[test]
fn a_tree_is_edited_in_place() {
    let mut record = one("(;B[hh](;W[aa])(;W[bb];B[cc])(;W[dd]))");
    let first = record.main_line().next().unwrap();
    let [a, b, d] = Vec::from_iter(record.children(first)).try_into().unwrap();
    assert_eq!(record.play(first, Move::Stone(Colour::White, cell("b2"))), Ok(b));
    record.promote(d);
    record.remove(b);
    record.play(first, Move::Pass(Colour::White)).unwrap();
    record.promote(a);
    assert_eq!((outline(&record).as_str(), record.move_count()), ("((h8(a1)(d4)(pass)))", 4));
    assert!(record.play(a, Move::Stone(Colour::Black, cell("p1"))).is_err());

    let game = replay(&one("(;RU[renju]AB[aa][bb];B[hh];W[ii])")).game;
    assert_eq!(replay(&Record::of_game(&game)).game, game);
}
