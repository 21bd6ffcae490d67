//! Edits, deletions and merges.

use super::*;

fn label_cell(database: &mut Database, moves: &str, on: &str, text: &str) {
    database.set_board_text(&played(Rule::Renju, moves), cell(on), text).unwrap();
}

#[test]
fn a_board_text_is_on_every_cell_that_a_symmetry_makes_the_same() {
    let mut database = Database::new();
    label_cell(&mut database, "h8h9", "i9", "D4");
    assert_eq!(board_texts(&database, "h8g8"), ["g7 D4", "g9 D4"]);
}

#[test]
fn a_placeholder_that_gets_a_comment_becomes_a_record_that_rapfi_keeps() {
    let mut database = read(b"\x01\0\0\0\x05\0\x02\x0f\x0f\x07\x07\0\0").unwrap();
    comment(&mut database, "h8", "mine");
    assert_eq!(database.appraisal(&key("h8")), Some(Appraisal::UNDECIDED));
}

#[test]
fn two_writers_keep_each_others_work() {
    let mut first = Database::new();
    ["h8", "h8h9", "h8i9"].into_iter().for_each(|moves| comment(&mut first, moves, "old"));
    label_cell(&mut first, "a2", "c3", "old");
    let mut second = read(&file_of(&mut first)).unwrap();
    comment(&mut first, "h8", "first");
    comment(&mut first, "h8i9", "worked on");
    label_cell(&mut first, "a2", "d4", "new");
    comment(&mut second, "h8", "second");
    label_cell(&mut second, "a2", "c3", "");
    second.remove(key("h8h9")).unwrap();
    second.remove(key("h8i9")).unwrap();
    assert_eq!(second.rebase(read(&file_of(&mut first)).unwrap()).unwrap(), [Note::OtherWriter]);
    assert_eq!(comments(&second), ["", "second\n\nfirst", "worked on"]);
    assert_eq!(board_texts(&second, "a2"), ["d4 new"]);
}

#[test]
fn pruning_spares_what_another_position_leads_to() {
    let mut database = Database::new();
    for moves in ["a1", "a1c2", "a1c2e5", "a1c2f7", "e5", "e5c2"] {
        comment(&mut database, moves, moves);
    }
    assert_eq!(comments(&database.branch(key("e5")).unwrap()), ["e5", "e5c2", "a1c2e5"]);
    assert_eq!(database.prune(key("a1"), |_| true, false).unwrap(), 2);
    assert_eq!(comments(&database), ["a1", "e5", "e5c2", "a1c2e5"]);
}

#[test]
fn a_deleted_move_takes_its_board_text_along_by_every_order_of_moves() {
    let mut database = Database::new();
    label_cell(&mut database, "a2c3", "e5", "A");
    label_cell(&mut database, "e5c3", "a2", "B");
    for (on, text) in [("f7", "lost"), ("g9", "open"), ("k3", "bare")] {
        label_cell(&mut database, "a2c3", on, text);
    }
    appraise(&mut database, "a2c3e5", Appraisal::UNDECIDED);
    appraise(&mut database, "a2c3f7", labelled(Label::Lost));
    appraise(&mut database, "a2c3g9", Appraisal::UNDECIDED);

    database.remove(key("a2c3e5")).unwrap();
    assert_eq!(board_texts(&database, "e5c3"), [""; 0]);
    assert_eq!(database.prune(key("a2c3"), |known| known.label == Label::Lost, false).unwrap(), 1);
    assert_eq!(board_texts(&database, "a2c3"), ["g9 open", "k3 bare"]);
    assert_eq!(database.prune(key("a2c3"), |_| true, false).unwrap(), 1);
    assert!(database.children(&played(Rule::Renju, "a2c3")).unwrap().is_empty());
}

#[test]
fn what_deleting_a_move_returns_puts_it_all_back() {
    let mut rng = StdRng::seed_from_u64(4);
    for _ in 0..10 {
        let mut database = random_database(&mut rng);
        let (before, empty) = (sorted_entries(&database), played(Rule::Renju, ""));
        let old = database.delete_move(&empty, cell("g8")).unwrap();
        assert!(database.children(&empty).unwrap().iter().all(|child| child.cell != cell("g8")));
        assert!(!old.is_empty());
        old.into_iter().for_each(|(key, entry)| _ = database.replace(key, Some(entry)).unwrap());
        assert_eq!(sorted_entries(&database), before);
    }
}

#[test]
fn a_merge_keeps_each_comment_and_the_deeper_value_and_names_what_gave_way() {
    let (mut first, mut second) = (Database::new(), Database::new());
    comment(&mut first, "h8", "good");
    comment(&mut second, "h8", "not good");
    comment(&mut first, "h8h9", "same\n\nmore");
    comment(&mut second, "h8h9", "same\r\n");
    appraise(&mut first, "h8", valued(10, 5));
    appraise(&mut second, "h8", Appraisal { bound: Bound::Lower, ..valued(90, 30) });
    appraise(&mut first, "h8h9", labelled(Label::Won));
    appraise(&mut second, "h8h9", labelled(Label::Lost));
    label_cell(&mut first, "h8", "i9", "A");
    label_cell(&mut second, "h8", "g7", "B");

    let notes = first.absorb(&second).unwrap();
    assert_eq!(comments(&first), ["good\n\nnot good", "same\n\nmore"]);
    assert_eq!(first.appraisal(&key("h8")).unwrap().depth, 30);
    assert_eq!(
        worded(&notes),
        [
            "the labels disagree at 1 position (h8g8); a proof's is kept, or else the first",
            "the board texts on a cell disagree at 1 position (h8); the first is kept",
            "1 value is dropped for a proof, or for a search that is at least as deep",
        ]
    );
}
