use rand::prelude::*;

use super::*;
use crate::engine::Score;
use crate::game::samples::{cell, played};
use crate::game::{Game, Symmetry, parse_cells};
use crate::record::{Collection, Format, ReadOptions};

fn key(moves: &str) -> Key {
    Key::of(&played(Rule::Renju, moves)).unwrap()
}

fn file_of(database: &mut Database) -> Vec<u8> {
    let mut file = Vec::new();
    database.write(|write| Ok(write(&mut file)?)).unwrap();
    file
}

fn read(file: &[u8]) -> Result<Database> {
    Database::read(file, None, MAX_BYTES)
}

fn comment(database: &mut Database, moves: &str, text: &str) {
    database.update(key(moves), |entry| entry.comment = text.into()).unwrap();
}

fn comments(database: &Database) -> Vec<String> {
    database.entries().map(|(_, entry)| database.decode(&entry.comment)).collect()
}

/// Short games near the centre, so that many positions are mirror images or transpositions.
fn random_database(rng: &mut StdRng) -> Database {
    let mut database = Database::new();
    let cells = Vec::from_iter(Size::DEFAULT.cells().filter(|one| one.distance(cell("h8")) <= 1));
    for _ in 0..40 {
        let count = rng.random_range(0..6);
        let moves = Vec::from_iter(cells.sample(rng, count + 1).copied());
        let game = Game::from_moves(Rule::Renju, Size::DEFAULT, &moves[1..]).unwrap();
        if rng.random_bool(0.8) {
            database.learn_path(&game).unwrap();
        }
        let found = Appraisal::searched(
            Score(*[-29_990, 29_991, 37, 0].choose(rng).unwrap()),
            rng.random_range(0..9),
        );
        let label = *[found.label, Label::ALWAYS, Label::WON].choose(rng).unwrap();
        let text = *["", "two\nlines", "花月]", "@BTXT@77"].choose(rng).unwrap();
        let edit = |entry: &mut Entry| {
            (entry.appraisal, entry.comment) = (Appraisal { label, ..found }, text.into())
        };
        database.update(Key::of(game.position()).unwrap(), edit).unwrap();
        database
            .set_board_text(game.position(), moves[0], ["", "5A", "W9"].choose(rng).unwrap())
            .unwrap();
    }
    database
}

#[test]
fn a_key_is_the_least_image_and_the_same_for_every_order_and_symmetry() {
    assert_eq!(key("h8i9j6").0, [2, 15, 15, 5, 5, 7, 7, 6, 8]);
    for symmetry in Symmetry::of(Size::DEFAULT) {
        let moves = parse_cells("j6i9h8")
            .unwrap()
            .into_iter()
            .map(|cell| symmetry.apply(cell, Size::DEFAULT));
        assert_eq!(key(&crate::format_cells(&Vec::from_iter(moves), "")), key("h8i9j6"));
    }
    assert_ne!(key("h8i9j6"), key("i9h8j6"));
}

#[test]
fn a_file_has_the_layout_of_the_format_and_keeps_what_we_do_not_play() {
    let own = b"\x05\x00\x02\x0f\x0f\x07\x07\x11\x00W\xd5\x8a\x1f\x00@BTXT@77\x08a\x08b";
    let foreign = b"\x03\x00\x07\x28\x28\x01\x00!";
    let file = [b"\x03\0\0\0", &foreign[..], b"\0\0", own].concat();
    let mut database = read(&file).unwrap();
    let entry = database.get(&key("h8")).unwrap();
    assert_eq!(
        entry.appraisal,
        Appraisal { label: Label(b'W' as i8), value: -29_995, depth: 7, bound: Bound::Exact }
    );
    assert_eq!(
        (entry.appraisal.shown(Rule::Renju).unwrap(), database.decode(&entry.comment)),
        ("w6".into(), "a\nb".into())
    );
    assert_eq!(file_of(&mut database), [b"\x02\0\0\0", &own[..], foreign].concat());
}

#[test]
fn all_that_it_holds_comes_back_from_its_file_and_from_sgf() {
    let mut rng = StdRng::seed_from_u64(1);
    let sorted = |database: &Database| {
        let mut entries = Vec::from_iter(database.entries());
        entries.iter_mut().for_each(|(_, entry)| entry.board_texts.sort());
        entries
    };
    for round in 0..20 {
        let mut database = Database { is_compressed: round % 2 == 0, ..random_database(&mut rng) };
        assert_eq!(sorted(&read(&file_of(&mut database)).unwrap()), sorted(&database));

        let tree = database.tree(Rule::Renju, Size::DEFAULT).unwrap().0;
        let sgf = Collection::new(vec![tree]).write(Format::Sgf, None).unwrap().bytes;
        let (trees, mut again) =
            (Collection::read(&sgf, &ReadOptions::new()).unwrap(), Database::new());
        assert_eq!(again.absorb_trees(&trees.records, Rule::Freestyle).unwrap(), [""; 0]);
        assert_eq!(sorted(&again), sorted(&database), "{}", String::from_utf8_lossy(&sgf));
    }
}

#[test]
fn a_file_that_is_cut_short_or_goes_on_or_is_too_large_is_refused() {
    for is_compressed in [false, true] {
        let file = file_of(&mut Database {
            is_compressed,
            ..random_database(&mut StdRng::seed_from_u64(2))
        });
        for length in 0..file.len() {
            assert!(read(&file[..length]).is_err(), "{length} of {}", file.len());
        }
        assert!(read(&[&file[..], b"x"].concat()).is_err());
        assert!(Database::read(&file[..], None, 200).err().unwrap().is::<TooLarge>());
    }
}

#[test]
fn a_board_text_is_on_every_cell_that_a_symmetry_makes_the_same() {
    let mut database = Database::new();
    database.set_board_text(&played(Rule::Renju, "h8h9"), cell("i9"), "D4").unwrap();
    let children = database.children(&played(Rule::Renju, "h8g8")).unwrap();
    let texts =
        Vec::from_iter(children.iter().map(|child| format!("{} {}", child.cell, child.board_text)));
    assert_eq!(texts, ["g7 D4", "g9 D4"]);
}

#[test]
fn two_writers_keep_each_others_work() {
    let mut first = Database::new();
    ["h8", "h8h9", "h8i9"].into_iter().for_each(|moves| comment(&mut first, moves, "old"));
    let mut second = read(&file_of(&mut first)).unwrap();
    comment(&mut first, "h8", "first");
    comment(&mut first, "h8i9", "worked on");
    comment(&mut second, "h8", "second");
    second.remove(key("h8h9"));
    second.remove(key("h8i9"));
    assert!(second.rebase(read(&file_of(&mut first)).unwrap()).unwrap());
    assert_eq!(comments(&second), ["second\n\nfirst", "worked on"]);
}

#[test]
fn pruning_spares_what_another_position_leads_to() {
    let mut database = Database::new();
    for moves in ["a1", "a1c2", "a1c2e5", "a1c2f7", "e5", "e5c2"] {
        comment(&mut database, moves, moves);
    }
    assert_eq!(comments(&database.branch(key("e5")).unwrap()), ["e5", "e5c2", "a1c2e5"]);
    assert_eq!(database.prune(key("a1"), |_| true, false), 2);
    assert_eq!(comments(&database), ["a1", "e5", "e5c2", "a1c2e5"]);
}

#[test]
fn growth_backs_values_up_and_labels_only_proofs() {
    let grown = |moves: &str, rounds: usize, database: &mut Database| {
        let game =
            Game::from_moves(Rule::Renju, Size::DEFAULT, &parse_cells(moves).unwrap()).unwrap();
        let mut growth = Growth::new(&game, 2000).unwrap();
        (0..rounds).take_while(|_| growth.round(database, &|| false).unwrap()).count();
        database.get(&key(moves)).unwrap().appraisal
    };
    let mut database = Database::new();
    grown("h8i9j6", 3, &mut database);
    let (before, root) = (database.len(), grown("h8i9j6", 2, &mut database));
    let children = database.children(&played(Rule::Renju, "h8i9j6")).unwrap();
    let best =
        children.iter().filter_map(|child| child.entry.as_ref()?.appraisal.score()).min().unwrap();
    assert!(database.len() > before && !root.is_decided());
    assert_eq!(root.score(), Some(best.before_move()));

    // Black has an open three, which White's last move left alone.
    let won = grown("g8a1h8a3i8a5", 50, &mut database);
    assert!(won.label.is(Label::LOST) && won.is_proof());
    assert!(
        database
            .entries()
            .all(|(_, entry)| entry.appraisal.is_decided() == entry.appraisal.is_proof())
    );
}
