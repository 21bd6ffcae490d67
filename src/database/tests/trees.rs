//! Conversions to and from game trees.

use super::note::Field;
use super::*;
use crate::record::{Collection, Content, Format, ReadOptions};

fn import(bytes: &[u8], labels: Option<Labels>) -> (Database, Vec<Note>) {
    let (trees, mut database) =
        (Collection::read(bytes, &ReadOptions::new()).unwrap(), Database::new());
    let labels = labels.unwrap_or(Labels::usual_for(trees.format));
    let notes = database.absorb_trees(&trees.records, Rule::Renju, labels).unwrap();
    (database, notes)
}

fn export(database: &Database, format: Format) -> (Vec<u8>, Vec<Note>) {
    let (trees, notes) = database.trees(BoardFilter::ALL, format).unwrap();
    (trees.write(format, None).unwrap().bytes, notes)
}

#[test]
fn all_that_it_holds_comes_back_from_sgf() {
    let mut rng = StdRng::seed_from_u64(1);
    for round in 0..30 {
        let database = random_database(&mut rng);
        let (sgf, export_notes) = export(&database, Format::Sgf);
        let (again, import_notes) = import(&sgf, (round % 2 == 0).then_some(Labels::Results));
        assert!(
            export_notes.iter().chain(&import_notes).all(|note| !note.is_loss()),
            "{import_notes:?}"
        );
        assert_eq!(
            sorted_entries(&again),
            sorted_entries(&database),
            "{}",
            String::from_utf8_lossy(&sgf)
        );
    }
}

#[test]
fn a_library_gives_back_all_text_and_each_field_that_no_note_counts() {
    let mut rng = StdRng::seed_from_u64(5);
    for _ in 0..30 {
        let database = random_database(&mut rng);
        let (library, notes) = export(&database, Format::RenLib);
        let again = import(&library, None).0;
        let (mut labels, mut values) = (0, 0);
        for (key, old) in sorted_entries(&database) {
            let mut new = again.get(&key).unwrap_or_default();
            new.board_texts.sort();
            assert_eq!((&new.comment, &new.board_texts), (&old.comment, &old.board_texts));
            let (new, old) = (new.appraisal, old.appraisal);
            assert!([old.label, Label::Undecided].contains(&new.label));
            labels += usize::from(new.label != old.label);
            values += usize::from(new.value != old.value || new.has_value() != old.has_value());
        }
        for (field, records) in [(Field::Label, labels), (Field::Value, values)] {
            assert!(
                records == 0 || notes.contains(&Note::NotInLabels { field, records }),
                "{records} {notes:?}"
            );
        }
    }
}

#[test]
fn letters_are_results_only_in_a_library_or_on_request() {
    let sgf =
        b"(;RU[renju];B[hh]C[Try c, and not a.]LB[ob:a][ii:c][hj:W7](;W[ii])(;W[ob])(;W[hj]))";
    let labels = |database: &Database| {
        ["h8o2", "h8i9", "h8h10"].map(|moves| database.appraisal(&key(moves)).unwrap().label)
    };
    let (as_texts, notes) = import(sgf, None);
    assert_eq!(
        (labels(&as_texts), notes),
        ([Label::Undecided; 3], vec![Note::LabelsAsTexts { count: 3 }])
    );
    assert!(as_texts.advice(&played(Rule::Renju, "h8"), &[]).is_empty());
    assert!(board_texts(&as_texts, "h8").contains(&"o2 a".to_owned()));

    let library = Collection::read(sgf, &ReadOptions::new())
        .unwrap()
        .write(Format::RenLib, None)
        .unwrap()
        .bytes;
    for (as_results, notes) in [import(sgf, Some(Labels::Results)), import(&library, None)] {
        assert_eq!(labels(&as_results), [Label::Won, Label::Lost, Label::Won]);
        assert_eq!(
            (board_texts(&as_results, "h8"), notes),
            (vec![], vec![Note::LabelsAsResults { count: 3 }])
        );
    }
    assert_eq!(labels(&import(&library, Some(Labels::Texts)).0), [Label::Undecided; 3]);
}

#[test]
fn all_that_a_database_cannot_hold_is_named() {
    let sgf = "(;RU[renju]PB[Ann]RE[B+R]EV[club];B[hh]CR[aa]LB[hi:A][ih:B](;W[];B[ii]C[after a pass])(;W[hi]))\
               (;RU[renju]AB[aa][bb][cc]C[uneven])";
    let (database, notes) = import(sgf.as_bytes(), None);
    let contents = vec![Content::Marks, Content::Players, Content::Result, Content::Properties];
    assert_eq!(notes[..2], [Note::NotInDatabase(contents), Note::OutOfTurn { positions: 3 }]);
    assert!(
        matches!(&notes[2..], [Note::BoardTextsDisagree(places)] if places.named == [[cell("h8")]])
    );
    assert_eq!(database.len(), 2);
}

#[test]
fn comments_that_outgrow_a_record_are_cut_with_a_note() {
    let many = String::from_iter(
        (0..3000).map(|game| format!("(;RU[renju];B[hh]C[This is remark {game} of the club.])")),
    );
    let long = format!("(;RU[renju];B[hh]C[{}])", "花".repeat(30_000));
    for sgf in [many, long] {
        let (database, notes) = import(sgf.as_bytes(), None);
        assert!(matches!(&notes[..], [Note::TextCut(places)] if places.count == 1), "{notes:?}");
        assert!(comments(&database)[0].len() > 65_000 && database.undecoded_note().is_none());
    }
}

#[test]
fn text_that_did_not_decode_keeps_its_bytes_or_is_refused() {
    let (trees, _) =
        read(&legacy_file(GBK_TEXT)).unwrap().trees(BoardFilter::ALL, Format::Sgf).unwrap();
    assert!(trees.write(Format::Sgf, None).is_err());
    let (library, _) = export(&read(&legacy_file(GBK_TEXT)).unwrap(), Format::RenLib);
    assert!(has_bytes(&library, GBK_TEXT));
    let unnamed = Collection::read(&library, &ReadOptions::new()).unwrap();
    assert!(Database::new().absorb_trees(&unnamed.records, Rule::Renju, Labels::Results).is_err());
}

#[cfg(feature = "tools")]
#[test]
fn a_table_has_every_text_and_no_formula() {
    let mut database = Database::new();
    comment(&mut database, "h8", "=1+1, \"so\"");
    appraise(&mut database, "h8", valued(-40, 9));
    database.set_board_text(&played(Rule::Renju, "h8"), cell("h9"), "D").unwrap();
    let table = String::from_utf8(database.table(BoardFilter::ALL).unwrap().0).unwrap();
    assert_eq!(
        table.lines().nth(1),
        Some("renju,15x15,h8,,,-40,9,exact,\"'=1+1, \"\"so\"\"\",h9:D")
    );
}
