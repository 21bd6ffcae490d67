//! Each reader on files as people have them.

use super::*;

#[test]
fn every_text_format_reads_as_people_save_it() {
    for text in [
        "h8 i9\nG7\n",
        "1. h8 i9 2. g7",
        "1.h8 2.i9 3.g7",
        "1) h8 i9\n2) g7 *",
        "h8-i9-g7",
        "h8_i9_g7",
        "\"h8\",\"i9\",\"g7\"",
        "[h8, i9!, g7?!]",
        "1,h8,i9\n2,g7,\n",
        "Moves: h8 i9 g7",
        "2024-01-05\nOpening D4\nh8 i9 g7",
        "B h8\nW i9\nB g7 white resigned",
        "黑H8 白I9 黑G7",
        "1. h8 i9 {better is\nj10 # or\nk11} 2. g7",
        "[our game](https://gomocalc.com/#/h8i9g7?x=1).",
        "Friday's game 1. h8 i9 2. g7",
        "Club match, round 3\n# from the newsletter\n1. h8 i9 # so far so good\n2. g7\n1-0\n",
        "h8 i9 g7\nResult: Black wins",
        "Piskvorky 15x15, 11:11, 0\n8,8,0\n9,9,120\n7,7,3\nA.zip\nB.zip\n-1\n1,2024\n",
        "PISKVORKY 15X15;0:0;1\n8, 8\n\"9\";\"9\" \n7\t7\t5\n-1",
        "(;FF[4]GM[4]SZ[15]C[a ) or \\] or ;B[aa\\]];B[hh]LB[aa:x][bb:y];W[ii](;B[gg])(;B[aa];W[bb]))",
        "(\n ;sz[ 15 ] ;b [HH] ;w[II]\n;B[gg]\n;)",
        "From: a friend (at home)\nSubject: our game\n\n(;B[hh]W[ii]B[gg];W[])",
        "(;B[hh];W[ii];B[gg];W[resign])",
        "(;B[hh];W[ii];B[gg];W[tt];B[aa])",
        "15\n15\n3\n7 7\n6 8\n8 6\n",
        "Cup, 2001=[Ann,Bob,+,889977,,R,a comment, with a comma]\n",
        "https://www.gomocalc.com/#/h8i9g7",
        "renjuportal.com/board?mvs=778668",
        "https://renju-note.com/#g:H8I9G7,c:3",
        "{[C5][a][b][][][];B(H,8);W(I,9);B(G,7)}",
        "one\ntwo\n7,7,0\n8,8,10\n6,6,20\n0\n",
        "ｈ８ ｉ９\nｇ７",
        "１．ｈ８\u{3000}ｉ９ ２．ｇ７ ½-½",
        "See https://v1.renjuportal.com/board/?mv=778668",
        "https://www.playok.com/p/?g=gm+h8i9g7#3",
    ] {
        let variants = [
            text.to_owned(),
            text.to_uppercase(),
            text.to_lowercase(),
            text.replace('\n', "\r"),
            format!("\u{feff}\r\n{}\r\n", text.replace('\n', " \r\n\r\n")),
        ];
        for variant in variants {
            let record = try_read(&variant).unwrap_or_else(|error| panic!("{variant:?}: {error}"));
            assert_eq!(Vec::from_iter(record.records.iter().map(moves)), ["h8i9g7"], "{variant:?}");
        }
        let utf16 = std::iter::once(0xfeff).chain(text.encode_utf16()).flat_map(u16::to_le_bytes);
        assert_eq!(moves(&one(Vec::from_iter(utf16))), "h8i9g7", "{text:?}");
    }
    assert_eq!(moves(&one("playok.com/p/?g=gm.MS4gaDggaTkgMi4gZzc=")), "h8i9g7");
}

#[test]
fn what_cannot_be_read_names_its_place_and_cause() {
    for (text, cause) in [
        (" \n", "empty"),
        ("h8 i9 gg7", "move 3: expected a cell"),
        ("title\n\nh8 i9\ng7 j1O k3", "line 4: move 5"),
        ("h8 9", "the number 9"),
        ("h8 i9 {note\ng7 h9", "line 1: a comment's closing"),
        ("1. h8 i9\n4. g7", "line 2: move 3"),
        ("h8 p1", "move 2: p1 is off"),
        ("Dear Ann,\nhow are you?", "no moves"),
        ("Piskvorky 30x30, 1:1, 0", "unsupported board size"),
        ("Piskvorky 15x15, 1:1, 0\n8,8,0\n9.9,0\n7,7,0\n", "line 3"),
        ("(;SZ[15];B[hh]\n;W[pp])", "line 2: move 2: p16 is off"),
        ("(;SZ[15];B[hh];W[ii]", "cut short"),
        ("(;B[hh]C[no end", "cut short"),
        ("(;B[hh];SZ[9];W[aa])", "after the first stone"),
        ("15\n15\n3\n7 7\n", "promises 3 moves"),
        ("15\n15\n1\n7 15\n", "line 4"),
        (",=[,,,887,,,]", "line 1"),
        ("<database><games>\n<game><move>h8 99</move></game>", "line 2"),
        ("https://www.playok.com/p/?g=gm12345", "only a game's number"),
        ("https://example.com/h8i9", "only links to"),
    ] {
        let error = try_read(text).unwrap_err();
        assert!(error.contains(cause), "{text:?}: {error}");
    }
    assert!(try_read(library(b"\x70\x00")).unwrap_err().contains("byte 20: 0x70 is no cell"));
    assert!(try_read(&library(b"")[..15]).unwrap_err().contains("cut short"));
    assert!(try_read("(;".to_owned() + &"(".repeat(200_000)).unwrap_err().contains("limit"));
}

#[test]
fn what_is_odd_or_left_out_gets_a_note() {
    for (bytes, line, note) in [
        (&b"(;GM[1];B[hh])"[..], "h8", "calls itself Go"),
        (b"(;PL[X];B[hh])", "h8", "\"X\""),
        (b"(;RU[Japanese];B[hh])", "h8", "not known"),
        (b"(;B[hh]C[\xb5\xd8])", "h8", "not UTF-8"),
        (b"(;B[hh](;W[ii])\n(;W[zz]))", "h8i9", "line 2: move 2: z26 is off"),
        (b"(;B[hh])\n(;B[ii]", "h8", "1 game is damaged"),
        (b"(;B[hh]);W[ii])", "h8", "after the last game"),
        (b"(;B[hh]\n);W[ii])(;B[aa])", "h8", "from line 2 on; a stray )"),
        (b"h8 i9 #3 g7", "h8i9", "\"#3 g7\" is taken as"),
        (b"Piskvorky 15x15, 1:1, 0\n7,7,0\n8,8,0\n0,3,0\n", "g7h8", "count cells from 0"),
        (b"Piskvorky 15x15, 1:1, 0\n8,8,0\n7,x,0\n", "h8", "line 3"),
        (b"Piskvorky 15x15, 1:1, 0\n8,8,0\n2,x,0\nAnn\nBob\n-1", "h8", "line 3"),
        (b"D4\nh8 h9 i10", "d4h8h9i10", "looks like a label"),
        (b"h8 i9 (h9) g7", "h8i9h9g7", "in brackets"),
        (b"[GameType \"61,15\"]\n1. h8 i9", "h8i9", "cut short"),
        ("(;CA[GB2312];B[hh]C[黑胜];W[ii]C[])".as_bytes(), "h8i9", "valid UTF-8 too"),
        (b"D1,h8h9h10", "d1h8h9h10", "looks like a label"),
        (b"h8i9g7\nh7i8g6", "h8i9g7", "a game of its own"),
        (&library(b"\x78\x00\x68\x08no end"), "h8", "byte 22"),
        (&library(b"\x78\x00\x68\xc0"), "h8h9", "cut short"),
        (&library(b"\x78\x40\x68\x40"), "h8", "the tree has ended"),
    ] {
        let collection = read(bytes);
        assert!(has_note(&collection, note), "{note}: {:?}", collection.notes);
        assert_eq!(moves(&collection.records[0]), line);
    }
}

#[test]
fn several_pasted_games_are_told_apart() {
    for text in [
        "Game 1: h8 i9 g7\nGame 2: h8 h9 j10",
        "Ann - Bob\nh8 i9 g7\nCy - Di\nh8 h9 j10",
        "1. h8i9g7\n2. h8h9j10",
        "1. h8 i9 2. g7 1-0 1. h8 h9 2. j10",
        "gomocalc.com/#/h8i9g7\ngomocalc.com/#/h8h9j10",
    ] {
        let games = read(text).records;
        assert_eq!(
            Vec::from_iter(games.iter().map(outline)),
            ["((h8(i9(g7))))", "((h8(h9(j10))))"],
            "{text}"
        );
    }
}

#[test]
fn sgf_is_decoded_once_and_before_it_is_parsed() {
    let (japanese, _, _) =
        encoding_rs::SHIFT_JIS.encode("(;CA[Shift_JIS];B[hh]C[表];W[ii]C[能];B[gg];W[gi])");
    assert_eq!(outline(&one(japanese)), "((h8:表(i9:能(g7(g9)))))");
    let (chinese, _, _) = encoding_rs::BIG5.encode("(;PB[許]CA[Big5]SZ[13];B[hh])");
    let record = one(chinese);
    assert_eq!((record.player(Colour::Black), record.size().width()), ("許", 13));

    let (mislabelled, _, _) = encoding_rs::GBK.encode("(;CA[UTF-8];B[hh]C[花月])");
    let options = ReadOptions::new().with_encoding("gbk").unwrap();
    let collection = Collection::read(&mislabelled, &options).unwrap();
    assert_eq!(
        (outline(&collection.records[0]).as_str(), collection.notes),
        ("((h8:花月))", vec![])
    );
}

#[test]
fn sgf_states_its_size_rule_and_result_and_may_set_stones_up() {
    let record = one("(;GaMe[4]SiZe[13];Black[gg];White[hh])");
    assert_eq!((moves(&record).as_str(), record.size().width()), ("g7h8", 13));
    for name in ["Soosyrv-8", "RIF", "Yamaguchi", "renju", "4"] {
        assert_eq!(one(format!("(;RU[{name}])")).rule(), Some(Rule::Renju), "{name}");
    }
    for (words, result) in [
        ("W+T", WHITE_WON),
        ("b+", BLACK_WON),
        ("0", Some(Outcome::Draw)),
        ("Black wins", BLACK_WON),
        ("Void", None),
    ] {
        assert_eq!(one(format!("(;RE[{words}])")).result(), result);
    }
    let record = one("(;SZ[20:16]PB[a\\]b]AB[aa:ab][tp]AW[cc]PL[W];W[dd];AE[aa];W[ee])");
    let position = replay(&record).game.position().clone();
    assert_eq!(format_cells(&position.cells_of(Colour::Black), ""), "a1a2t16");
    assert_eq!((position.to_move, record.player(Colour::Black)), (Colour::Black, "a]b"));
    let later = record.game_at(record.main_line().last().unwrap(), Rule::Freestyle).unwrap();
    assert_eq!(format_cells(&later.position().cells_of(Colour::Black), ""), "a2t16");
}

#[test]
fn sgf_keeps_what_we_do_not_use() {
    let sgf = "(;FF[4]GM[4]CA[UTF-8]RU[Soosyrv-8]SZ[15]PB[a]RE[W+T]LB[hh:x][aa:a\\]b]AP[One:1][Two]C[top]\n\
               ;B[hh]TR[aa][bb]BL[12.5]XY[\\]](;W[ii]HO[1])\n(;AE[hh]AW[cc]PL[B];B[]PB[other])\n)\n";
    let written = read(sgf).write(Format::Sgf, None).unwrap();
    assert_eq!((String::from_utf8(written.bytes).unwrap().as_str(), written.notes), (sgf, vec![]));
}

#[test]
fn a_managers_record_is_judged_as_the_manager_did() {
    let psq = |moves: &str| format!("Piskvorky 6x5, 1:1, 0\n{}", moves.replace(' ', "\n"));
    let outcome = |moves: &str| replay(&one(psq(moves))).outcome();
    let (winner, why) = outcome("1,1 2,2 1,1 3,3").unwrap();
    assert!(winner == Some(Colour::White) && why.contains("move 3") && why.contains("a1"), "{why}");
    assert_eq!(outcome("1,1 7,1").unwrap().0, Some(Colour::Black));
    assert_eq!(outcome("1,1 2,1 3,1 4,1 5,1").unwrap().0, None);
    assert_eq!(outcome("1,1 2,1 3,1 4,1"), None);
    assert_eq!(outcome("1,1 2,1 1,2 2,2 1,3 2,3 1,4 2,4 1,5 2,5").unwrap().0, Some(Colour::Black));
    let sgf = read(psq("1,1 2,2 1,1 3,3")).write(Format::Sgf, None).unwrap();
    assert_eq!((moves(&one(sgf.bytes)).as_str(), sgf.notes.len()), ("a1b2", 1));

    // The Judge's 1 is whoever moved first after the opening.
    for (rest, rule, result) in [
        ("1,1,0 2,2,9 A B -1 1,Standard1", Rule::Standard, WHITE_WON),
        ("1,1,0 2,2,9 A B -1 2,Renju", Rule::Renju, BLACK_WON),
        ("1,1,0 2,2,0 3,3,9 A B -1 1,Caro", Rule::Caro, BLACK_WON),
        ("1,1,0 0,Fastgame", Rule::Freestyle, Some(Outcome::Draw)),
    ] {
        let record = one(psq(rest));
        assert_eq!((record.rule(), record.result()), (Some(rule), result), "{rest}");
    }
}

#[test]
fn no_name_in_a_psq_file_reads_as_a_move() {
    for name in ["7 7", "7,7", "7;7;0", "\"7\" 7", "a\n7,7", "x,7", ",,"] {
        for colour in Colour::BOTH {
            let mut record = one("h8");
            record.set_player(colour, name);
            let again = read(Collection::new(vec![record]).write(Format::Psq, None).unwrap().bytes);
            assert_eq!(
                (moves(&again.records[0]).as_str(), again.notes),
                ("h8", vec![]),
                "{name:?}"
            );
        }
    }
}

#[test]
fn playoks_tags_and_score_are_of_the_seats() {
    for (start, stones, first_is_black) in [
        ("1. h8 i9 2. j8 white 3. -- h12", "h8i9j8h12", true),
        ("1. h8 i9 2. j8 black 3. i7 i8 4. --", "h8i9j8i7i8", false),
        ("1. h8 i9 2. j8 i7 3. g8 -- 4. black j9", "h8i9j8i7g8j9", true),
        ("1. h8 i9 2. j8 i7 3. g8 -- 4. white -- 5.\nj9", "h8i9j8i7g8j9", false),
        (
            "1. h8 -- 2. h9 -- 3. h10 white 4. -- i9 5. g9 -- 6. i8 i8 7. -- j7",
            "h8h9h10i9i8j7",
            true,
        ),
    ] {
        let game = format!(
            "[Black \"one\"]\n[White \"two\"]\n[Result \"1-0\"]\n[GameType \"61,15\"]\n\n{start} 1-0\n\n"
        );
        let collection = read(game.repeat(2));
        assert_eq!((collection.records.len(), collection.notes), (2, vec![]));
        let record = &collection.records[1];
        assert_eq!(record.move_count(), stones.matches(char::is_alphabetic).count());
        let expected = if first_is_black { ("one", BLACK_WON) } else { ("two", WHITE_WON) };
        assert_eq!((record.player(Colour::Black), record.result()), expected, "{start}");
        assert_eq!((moves(record).as_str(), record.rows()), (stones, Rows::Bottom));
    }
}

#[test]
fn a_renjunet_database_follows_its_references_in_any_order() {
    let collection = read(include_bytes!("../../../tests/samples/records/made-up.rif"));
    let [first, second, third] = &collection.records[..] else { panic!("{collection:?}") };
    assert_eq!(Colour::BOTH.map(|colour| first.player(colour)), ["First Player", "Second & Co"]);
    assert_eq!(
        (moves(first).as_str(), first.result(), first.rule()),
        ("h8h9h10i9g9", WHITE_WON, Some(Rule::Renju))
    );
    assert_eq!(
        first.comment(first.root()),
        "Lost on time <sic>\n\nSwaps: R--\n\nFifth moves also offered: i8"
    );
    assert_eq!((second.rule(), second.result()), (Some(Rule::Standard), Some(Outcome::Draw)));
    assert_eq!((third.move_count(), third.result(), third.player(Colour::Black)), (0, None, ""));
}

#[test]
fn a_library_keeps_its_names_and_its_picture() {
    let nodes =
        b"\x78\x08Title\x08Body\r\nmore\0\0\x68\x91\0\x01A\0\x66\x40\x69\x20{l\xe4\0\x00\x40";
    let collection = read(library(nodes));
    let expected = "((h8:Title\nBody\nmore(h9!'A(f9))(i9:äld(pass))))";
    assert_eq!((outline(&collection.records[0]).as_str(), &collection.notes), (expected, &vec![]));
    let sgf = String::from_utf8(collection.write(Format::Sgf, None).unwrap().bytes).unwrap();
    assert!(
        sgf.contains("RW[bottom]") && sgf.contains(";B[hh]LB[hg:A]") && sgf.contains(";W[hg]"),
        "{sgf}"
    );
    assert_eq!(outline(&one(&sgf)), expected);

    let headerless = ReadOptions::new().with_name("OLD.LIB".as_ref());
    assert_eq!(outline(&Collection::read(nodes, &headerless).unwrap().records[0]), expected);
    assert_eq!(moves(&one("(;B[hh];W[hg])")), "h8h7");
    let from_bottom = ReadOptions::new().with_sgf_rows(Rows::Bottom);
    assert_eq!(
        moves(&Collection::read(b"(;B[hh];W[hg])", &from_bottom).unwrap().records[0]),
        "h8h9"
    );

    let written = |text: &str, format| read(text).write(format, None).unwrap().bytes;
    assert_eq!(written("h8 h9 pass a15", Format::Pos), [4, 112, 97, 0xf0, 0]);
    assert_eq!(outline(&one([4, 112, 97, 0xf0, 0])), "((h8(h9(pass(a15)))))");
    assert_eq!(
        written("h8h9", Format::RenLib)[8..],
        written("(;B[hh];W[hg])", Format::RenLib)[8..]
    );
    assert_eq!(written("h8h9", Format::RenLib)[8..10], [3, 0]);
}

#[test]
fn a_rec_file_counts_from_0_on_piskvorks_board() {
    for text in ["Ann\nBob\n0,1,70\n19,18,3\n4,4,9\n0\n", "Ann\r\nBob\r\n0, 1\r\n19, 18\r\n4, 4"] {
        let record = one(text);
        assert_eq!((moves(&record).as_str(), record.size().width()), ("a2t19e5", 20));
        assert_eq!(Colour::BOTH.map(|colour| record.player(colour)), ["Ann", "Bob"]);
    }
    assert_eq!(moves(&one("\n\n7,7,0\n-2\n")), "h8");
    assert_eq!(one("\nBob\n7,7,0\n").player(Colour::White), "Bob");
    let small = ReadOptions::new().with_size(Size::DEFAULT);
    let error = Collection::read(b"Ann\nBob\n7,7,0\n15,0,0", &small).unwrap_err();
    assert!(error.to_string().contains("line 4: 15,0 is off"), "{error}");
    assert!(try_read("Ann\nBob\n7,7,0\n8,8,0\n9,x,0\n6,6,0").unwrap_err().contains("line 5"));
}

#[test]
fn a_contests_record_has_its_teams_result_and_marks() {
    let text = "{[C5][东队][西;队][后手胜][2023.08.01 9:00 甲地][某杯];B(H,8)MARK[-1];W（Ｊ，１０）;\n b(g, 7);}\n\
                {[C5][a][b][平局];B(A,1)}";
    let (gbk, _, _) = encoding_rs::GBK.encode(text);
    for collection in [read(text), read_as(&gbk, "gbk")] {
        assert_eq!(
            (games(&collection), &collection.notes),
            (vec!["h8j10g7".into(), "a1".into()], &vec![])
        );
        let [first, second] = &collection.records[..] else { panic!() };
        assert_eq!(outline(first), "((h8:-1(j10(g7))))");
        assert_eq!((first.player(Colour::White), first.result()), ("西;队", WHITE_WON));
        assert_eq!((first.rule(), first.rows()), (Some(Rule::Renju), Rows::Bottom));
        assert_eq!(first.property(first.root(), "EV").as_deref(), Some("某杯"));
        assert_eq!(second.result(), Some(Outcome::Draw));
    }
    let (gbk, _, _) = encoding_rs::GBK.encode("{[C5][东队][西队][先手胜];B(H,8);W(I,9)}");
    assert_eq!(games(&read(gbk)), ["h8i9"]);
}

#[test]
fn a_link_to_renju_note_has_moves_free_stones_and_markers() {
    let record = one("https://renju-note.com/#c:2,g:H8J10,o:l,b:B2C3,w:N14,p:A1A2");
    let position = replay(&record).game.position().clone();
    assert_eq!(
        Colour::BOTH.map(|colour| format_cells(&position.cells_of(colour), "")),
        ["b2c3h8", "n14j10"]
    );
    assert_eq!((record.rule(), moves(&record).as_str()), (Some(Rule::Renju), "h8j10"));
    let marks = record.marks(record.main_line().last().unwrap());
    assert_eq!(marks[1], ("a2".parse().unwrap(), Mark::Text("B".into())));
    let inverted = replay(&one("renju-note.com/#g%3AH8%2Co%3Ai"));
    assert_eq!(inverted.game.position().colour_at("h8".parse().unwrap()), Some(Colour::White));
    assert!(has_note(&read("renju-note.com/#g:H8I9,c:1"), "at move 1 of 2"));
    assert!(try_read("https://renju-note.com/#gid:7").unwrap_err().contains("no moves"));
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let (mut packed, level) = (Vec::new(), flate2::Compression::fast());
    std::io::copy(&mut flate2::read::GzEncoder::new(bytes, level), &mut packed).unwrap();
    packed
}

#[test]
fn a_file_may_be_compressed_with_gzip_within_the_size_limit() {
    let packed = gzip(include_bytes!("../../../tests/samples/records/made-up.rif"));
    assert_eq!((read(&packed).format, read(&packed).records.len()), (Format::Rif, 3));
    let named = ReadOptions::new().with_name("old.lib.gz".as_ref());
    assert_eq!(games(&Collection::read(&gzip(b"\x78\x00\x68\x40"), &named).unwrap()), ["h8h9"]);
    assert!(try_read(&packed[..packed.len() - 9]).unwrap_err().contains("cut short"));
    let too_large = gzip(&vec![b' '; 1 << 20]).repeat(1 + (MAX_FILE_BYTES >> 20) as usize);
    assert!(try_read(too_large).unwrap_err().contains("the limit"));
    assert_eq!(try_read(b"PK\x03\x04\xff\xfe").unwrap_err(), "it is an archive; unpack it first");
}

#[test]
fn a_library_node_that_is_no_move_is_a_label_on_its_cell() {
    let labels = |record: &Record| {
        Vec::from_iter(record.all_nodes().flat_map(|node| record.marks(node).to_vec()))
    };
    let label = |cell: &str, text: &str| (cell.parse().unwrap(), Mark::Text(text.to_owned()));
    let record = one(library(b"\x78\x00\x01\xcb\0\x01why\0x\0\x68\x00\xef\x03\0\x01y\0\x69\x40"));
    assert_eq!(outline(&record), "((h8:why(h9(i9))))");
    assert_eq!(labels(&record), [label("a15", "x"), label("o1", "y")]);

    let sgf = read("(;RW[bottom]LB[aa:top];B[hh]LB[bb:p][hg:q][cc:r];W[hg]LB[dd:end])");
    let library = sgf.write(Format::RenLib, None).unwrap();
    let again = one(library.bytes);
    assert_eq!(
        (outline(&again).as_str(), library.typed_notes),
        ("((h8(h9'q)))", vec![Note::RuleImplied(Format::RenLib, Rule::Renju)])
    );
    assert_eq!(labels(&again), labels(&sgf.records[0]));
}
