//! Text in a code page is written back as it was, or the writing is refused.

use encoding_rs::{BIG5, GBK, SHIFT_JIS};

use super::*;

fn gbk_library() -> Vec<u8> {
    let sgf = read("(;RW[bottom];B[hh]C[花月\n黑胜 誠]LB[hg:甲][aa:乙];W[hg])");
    sgf.write(Format::RenLib, Some("gbk")).unwrap().bytes
}

fn needs_encoding<T>(result: Result<T, Error>) -> bool {
    result
        .is_err_and(|error| error.worded(|_| "NAME").contains("; NAME names another, such as gbk"))
}

#[test]
fn a_library_is_saved_in_the_encoding_that_it_was_read_in() {
    let (bytes, collection) = (gbk_library(), read_as(gbk_library(), "gbk"));
    for copy in [collection.merge().unwrap(), read(collection.records[0].snapshot()), collection] {
        let saved = copy.write(Format::RenLib, None).unwrap();
        assert_eq!((&saved.bytes, saved.notes), (&bytes, vec![]));
        let as_utf8 = copy.write(Format::RenLib, Some("utf-8")).unwrap();
        assert_eq!(as_utf8.typed_notes, [Note::Utf8Library]);
        assert_eq!(outline(&one(as_utf8.bytes)), "((h8:花月\n黑胜 誠(h9'甲)))");
    }
}

#[test]
fn text_in_an_unknown_encoding_keeps_its_bytes_or_is_refused() {
    let collection = read(gbk_library());
    assert_eq!(collection.typed_notes, [Note::Undecoded("UTF-8")]);
    assert_eq!(collection.typed_notes[0].setting(), Some(Setting::Encoding));
    let twice = Collection::new([&collection.records[..]; 2].concat());
    let snapshot = read(collection.records[0].snapshot());
    for copy in [&collection, &twice, &twice.merge().unwrap(), &snapshot] {
        assert_eq!(written(copy, Format::RenLib), gbk_library());
        assert!(needs_encoding(copy.write(Format::Sgf, None)));
        assert!(needs_encoding(copy.write(Format::RenLib, Some("big5"))));
        assert!(needs_encoding(copy.records[0].ensure_decoded()));
        assert_eq!(written(copy, Format::Pos)[0], 2);
    }

    let psq =
        [&b"Piskvorky 15x15, 11:11, 0\r\n8,8,0\r\n"[..], b"\xc4\xe3\r\nJos\xe9\r\n-1\r\n"].concat();
    assert_eq!(written(&read(&psq), Format::Psq), psq);
    assert!(needs_encoding(read(&psq).write(Format::Sgf, None)));
}

#[test]
fn one_file_never_gets_two_encodings() {
    let edited = |comment: &str| {
        let mut collection = read(gbk_library());
        collection.records[0].set_comment(NodeId::ROOT, comment);
        collection.write(Format::RenLib, None)
    };
    assert!(needs_encoding(edited("新")));
    assert!(
        outline(&read_as(edited("new").unwrap().bytes, "gbk").records[0])
            .starts_with("(:new(h8:花月")
    );
    let both = Collection::new(vec![one(gbk_library()), one("(;B[aa]C[新])")]);
    assert!(needs_encoding(both.write(Format::RenLib, None)));
    assert!(needs_encoding(both.merge().unwrap().write(Format::RenLib, None)));
}

#[test]
fn a_bad_byte_in_a_named_encoding_is_kept_or_spelt_out() {
    let bytes = library(&[&b"\x01\x48"[..], &GBK.encode("花").0, b"\xff\0"].concat());
    let collection = read_as(&bytes, "gbk");
    assert!(written(&collection, Format::RenLib).ends_with(&bytes[20..]));
    let sgf = collection.write(Format::Sgf, None).unwrap();
    assert_eq!(sgf.typed_notes, [Note::BytesSpeltOut("GBK")]);
    assert_eq!(outline(&one(sgf.bytes)), "((a15:花<0xFF>))");
}

#[test]
fn sgf_is_refused_where_an_undecoded_byte_may_hide_a_bracket() {
    for (encoding, text) in [
        (SHIFT_JIS, "(;B[hh]C[予想と図表];W[ii]C[x];B[gg])"),
        (BIG5, "(;GN[成功]SZ[9];B[aa];W[bb];B[cc])"),
        (GBK, "(;CA[UTF-8];B[hh]C[精誠];W[ii];B[gg])"),
        // The second byte of the character is `]`.
        (SHIFT_JIS, "(;B[hh](;W[ii]C[評価];B[gg])(;W[aa]))"),
    ] {
        let (bytes, _, _) = encoding.encode(text);
        assert!(needs_encoding(Collection::read(&bytes, &ReadOptions::new())), "{text}");
        assert_eq!(read_as(&bytes, encoding.name()).records[0].main_line().count(), 3);
    }
    assert_eq!(games(&read(GBK.encode("(;B[hh]C[花月];W[ii]C[a\\]])").0)), ["h8i9"]);
}

#[test]
fn utf8_that_declares_a_code_page_is_refused_where_that_would_hide_moves() {
    // The comment has an odd number of bytes, so GBK takes its closing bracket for half of a character.
    let sgf = "(;CA[GB2312];B[hh]C[黑必胜];W[ii]C[])";
    assert!(needs_encoding(Collection::read(sgf.as_bytes(), &ReadOptions::new())));
    assert_eq!(games(&read_as(sgf, "utf-8")), ["h8i9"]);
}

#[test]
fn a_note_says_that_sgf_takes_no_other_encoding() {
    let games = read("(;B[hh]C[花月])");
    let file = games.write(Format::Sgf, Some("gbk")).unwrap();
    assert_eq!(file.bytes, written(&games, Format::Sgf));
    assert_eq!(file.notes, ["SGF is always written in UTF-8, and not in GBK"]);
}

#[test]
fn libraries_that_may_differ_in_their_encodings_are_not_garbled_together() {
    let japanese =
        read("(;B[hh]C[浦月です])").write(Format::RenLib, Some("shift_jis")).unwrap().bytes;
    let both = Collection::new(vec![one(gbk_library()), one(japanese)]);
    assert!(needs_encoding(both.write(Format::RenLib, None)));
    assert!(needs_encoding(read(gbk_library()).write(Format::RenLib, Some("utf-8"))));

    let in_utf8 = written(&read("(;B[hh]C[黑必胜])"), Format::RenLib);
    let error = Collection::read(&in_utf8, &ReadOptions::new().with_encoding("gbk").unwrap());
    assert!(error.unwrap_err().to_string().starts_with("its text is valid UTF-8"));
}
