//! Keys, the file's layout, and its encoding.

use encoding_rs::{BIG5, GBK};

use super::*;
use crate::game::{Symmetry, format_cells};

#[test]
fn a_key_is_the_least_image_and_the_same_for_every_order_and_symmetry() {
    assert_eq!(key("h8i9j6").0, [2, 15, 15, 5, 5, 7, 7, 6, 8]);
    for symmetry in Symmetry::of(Size::DEFAULT) {
        let moves = parse_cells("j6i9h8").unwrap();
        let turned = moves.into_iter().map(|cell| symmetry.apply(cell, Size::DEFAULT));
        assert_eq!(key(&format_cells(&Vec::from_iter(turned), "")), key("h8i9j6"));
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
    assert_eq!(entry.appraisal, Appraisal { label: Label::Won, ..valued(-29_995, 7) });
    assert_eq!(
        (entry.appraisal.shown(Rule::Renju).unwrap(), database.decode(&entry.comment)),
        ("w6".into(), "a\nb".into())
    );
    assert_eq!(file_of(&mut database), [b"\x02\0\0\0", &own[..], foreign].concat());
}

#[test]
fn a_file_that_is_cut_short_or_goes_on_or_is_too_large_is_refused() {
    for is_compressed in [false, true] {
        let mut database = random_database(&mut StdRng::seed_from_u64(2));
        database.is_compressed = is_compressed;
        let file = file_of(&mut database);
        assert_eq!(sorted_entries(&read(&file).unwrap()), sorted_entries(&database));
        for length in 0..file.len() {
            assert!(read(&file[..length]).is_err(), "{length} of {}", file.len());
        }
        assert!(read(&[&file[..], b"x"].concat()).is_err());
        assert!(Database::read(&file[..], None, 200).err().unwrap().is::<TooLarge>());
    }
}

#[test]
fn text_of_an_unknown_encoding_keeps_its_bytes_and_no_second_encoding_joins_it() {
    let (mut database, h8) = (read(&legacy_file(GBK_TEXT)).unwrap(), played(Rule::Renju, "h8"));
    assert_eq!(database.undecoded_note(), Some(Note::Undecoded { records: 1, encoding: "UTF-8" }));
    let shown = database.comment(&h8);
    assert_eq!(shown, "<0xD6><0xB1><0xBD><0xD3>");
    comment(&mut database, "h8", &format!("{shown} is best"));
    assert!(needs_encoding(database.set_comment(&played(Rule::Renju, "h8h9"), "斜")));
    assert!(needs_encoding(database.set_board_text(&h8, cell("h9"), "é")));
    assert_eq!(file_of(&mut database), legacy_file(&[GBK_TEXT, b" is best"].concat()));
}

#[test]
fn a_named_encoding_reads_and_writes_an_old_file_but_never_overrules_a_true_declaration() {
    let mut database = read(&legacy_file(GBK_TEXT)).unwrap();
    database.assume_encoding(GBK);
    assert_eq!((comments(&database), database.undecoded_note()), (vec!["直接".into()], None));
    comment(&mut database, "h8", "接");
    assert!(database.set_comment(&played(Rule::Renju, "h8"), "😀").is_err());
    assert_eq!(file_of(&mut database), legacy_file(&GBK_TEXT[2..]));

    let mut modern = Database::new();
    modern.absorb(&database).unwrap();
    let mut again = Database::read(&file_of(&mut modern)[..], Some(BIG5), MAX_BYTES).unwrap();
    again.assume_encoding(BIG5);
    assert_eq!(comments(&again), ["接"]);
}

#[test]
fn an_old_file_that_gets_its_first_utf8_text_declares_that() {
    let mut database = read(&legacy_file(b"plain")).unwrap();
    comment(&mut database, "h8h9", "ascii");
    assert!(!has_bytes(&file_of(&mut database), b"charset"));
    comment(&mut database, "h8h9", "斜");
    assert!(has_bytes(&file_of(&mut database), b"\0charset=\"UTF-8\""));
}

#[test]
fn a_merge_never_mixes_encodings() {
    let (legacy, mut plain, mut chinese) =
        (read(&legacy_file(GBK_TEXT)).unwrap(), Database::new(), Database::new());
    let other_legacy = read(&legacy_file(&BIG5.encode("連珠").0)).unwrap();
    comment(&mut plain, "h8h9", "ascii");
    comment(&mut chinese, "h8h9", "斜");
    for (mut into, other) in
        [(chinese.clone(), &legacy), (legacy.clone(), &chinese), (legacy.clone(), &other_legacy)]
    {
        let before = sorted_entries(&into);
        assert!(needs_encoding(into.absorb(other)));
        assert_eq!(sorted_entries(&into), before);
    }
    assert!(matches!(plain.absorb(&legacy).unwrap()[..], [Note::Undecoded { .. }]));
    plain.is_compressed = false;
    let file = file_of(&mut plain);
    assert!(has_bytes(&file, GBK_TEXT) && !has_bytes(&file, b"charset"));
}

#[test]
fn edits_follow_a_file_that_another_program_has_turned_into_utf8() {
    let mut ours = Database::read(&legacy_file(GBK_TEXT)[..], Some(GBK), MAX_BYTES).unwrap();
    let mut theirs = Database::new();
    theirs.absorb(&ours).unwrap();
    comment(&mut ours, "h8h9", "斜");
    ours.set_board_text(&played(Rule::Renju, "h8"), cell("h9"), "甲").unwrap();
    assert_eq!(ours.rebase(read(&file_of(&mut theirs)).unwrap()).unwrap(), [Note::OtherWriter]);
    let saved = read(&file_of(&mut ours)).unwrap();
    assert_eq!(
        (comments(&saved), saved.undecoded_note()),
        (vec!["直接".into(), "斜".into()], None)
    );
    assert!(board_texts(&saved, "h8").contains(&"h9 甲".to_owned()));
}
