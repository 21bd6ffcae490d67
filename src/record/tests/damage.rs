//! One bad game or variation costs only itself.

use super::*;

fn damage(collection: &Collection) -> (usize, usize) {
    match collection.typed_notes[..] {
        [Note::Damaged { games, variations, .. }, ..] if !collection.is_whole => {
            (games, variations)
        }
        _ => panic!("{:?}", collection.notes),
    }
}

fn rif(second: &str) -> String {
    format!(
        "<database><games><game><move>h8 h9 i9</move></game>\n{second}\n\
         <game black=\"1\"><move>h8 i9 j10</move></game></games>\
         <players><player id=\"1\" name=\"Ann\"/></players></database>"
    )
}

#[test]
fn a_bad_game_is_left_out_and_the_others_keep_their_numbers() {
    let sgf =
        |second: &str| format!("(;GM[4];B[hh];W[hi];B[ii])\n{second}\n(;GM[4];B[hh];W[ii];B[jj])");
    let texts = [
        rif("<game><move>h8 q3</move></game>"),
        rif("<game><move>h8 ??</move></game>"),
        rif("<game><move>h8</mvoe></game>"),
        rif("<game><move>h8</move>"),
        rif("<game id=\"2><move>h8</move></game>"),
        sgf("(;GM[4];B[hh];W[zz](;B[aa]C[)])(;B[bb]))"),
        sgf("(;GM[4]SZ[99];B[hh])"),
        sgf("(;GM[4];B[hh] ? ;W[ii])"),
        sgf("(;GM[4];B[hh];W[ii]"),
        sgf("(;GM[4];B[hh;W[ii]"),
        "h8 h9 i9\nh8 q3 g7\nh8 i9 j10".to_owned(),
        "h8h9i9\nh8 i9 gg7 j8\nh8i9j10".to_owned(),
        "h8 h9 i9\nh8 g7 f8 {open\nh8 i9 j10".to_owned(),
        "1. h8 h9 2. i9 1-0\n1. h8 i9 7. g7\n8. a1 0-1\n1. h8 i9 2. j10".to_owned(),
        "a=[,,,888999,,,]\nb=[,,,88x,,,]\nc=[,,,8899AA,,,]".to_owned(),
        "gomocalc.com/#/h8h9i9\ngomocalc.com/#/h8z99\ngomocalc.com/#/h8i9j10".to_owned(),
        "{[C5];B(H,8);W(H,9);B(I,9)}\n{[C5];B(H,80)}\n{[C5];B(H,8);W(I,9);B(J,10)}".to_owned(),
    ];
    for text in texts {
        let collection = read(&text);
        assert_eq!(games(&collection), ["h8h9i9", "h8i9j10"], "{text}");
        assert_eq!(damage(&collection), (1, 0), "{text}");
        assert!(collection.notes[0].contains("game 2: "), "{:?}", collection.notes);
        assert_eq!((collection.index_of(3), collection.number_of(1)), (Ok(1), 3));
        assert!(collection.index_of(2).unwrap_err().to_string().contains("damaged"));
        assert!(collection.index_of(4).unwrap_err().to_string().contains("there are 3"));
    }
    assert_eq!(read(rif("<game><move>0</move></game>")).records[1].player(Colour::Black), "Ann");
}

#[test]
fn stray_characters_in_xml_text_cost_nothing() {
    let collection = read(rif("<game><move>a1</move><info>A & B&nbsp;</info></game>"));
    assert_eq!(
        (outline(&collection.records[1]).as_str(), collection.notes),
        ("(:A & B&nbsp;(a1))", vec![])
    );
}

#[test]
fn a_bad_variation_is_cut_at_its_bad_move() {
    let sgf = read(
        "(;B[hh](;W[aa];B[q]LB[ab:x](;W[bb])(;W[cc]))(;W[?]C[(])(;W[dd] oops;B[ee])(;W[ii];B[jj]))(;B[gg])",
    );
    assert_eq!(Vec::from_iter(sgf.records.iter().map(outline)), ["((h8(a1)(i9(j10))))", "((g7))"]);
    assert_eq!(damage(&sgf), (0, 3));
    assert!(
        sgf.notes[0].starts_with(
            "3 variations are damaged and left out; the first: game 1: line 1: move 3"
        )
    );

    let library = read(library(b"\x78\x00\x68\xc0\x70\x80\x11\xc0\x12\x40\x69\x40"));
    assert_eq!(
        (outline(&library.records[0]).as_str(), damage(&library)),
        ("((h8(h9)(i9)))", (0, 1))
    );
}

#[test]
fn damage_in_every_part_is_counted_and_not_read_twice() {
    for (bad, good, games) in [
        ("(;GM[4];B[hh]\n", "(;GM[4];B[aa])", 20_000),
        ("<game><move>h8\n", "<game><move>a1</move></game></database>", 20_000),
        ("h8i9g7 {\n", "a1 *", 20_000),
    ] {
        let start = if bad.starts_with('<') { "<database>" } else { "" };
        let collection = read(format!("{start}{}{good}", bad.repeat(games)));
        assert_eq!(
            (damage(&collection), collection.index_of(games + 1)),
            ((games, 0), Ok(0)),
            "{bad}"
        );
    }
    assert_eq!(damage(&read(format!("(;B[hh]{}(;W[ii]))", "(;W[z])".repeat(50_000)))), (0, 50_000));
}

#[test]
fn a_list_in_which_most_games_leave_the_board_asks_for_its_size() {
    let list = b"k10l11t2\nh8i9g7\nk10s19j9";
    let error = Collection::read(list, &ReadOptions::new()).unwrap_err();
    assert_eq!(error.setting(), Some(Setting::Size));
    let alone = Collection::read(b"k10l11t2", &ReadOptions::new()).unwrap_err();
    assert_eq!(alone.setting(), Some(Setting::Size));
    let larger = ReadOptions::new().with_size(Size::new(20, 20).unwrap());
    assert_eq!(Collection::read(list, &larger).unwrap().records.len(), 3);
}

#[test]
fn a_board_that_a_variation_states_never_spoils_the_saved_file() {
    let collection = read("(;B[hh](;SZ[11]RW[bottom]W[ii])(;W[zz]))");
    assert!(has_note(&collection, "its own SZ") && has_note(&collection, "its own RW"));
    assert_eq!(games(&through_sgf(&collection)), ["h8i9"]);
}
