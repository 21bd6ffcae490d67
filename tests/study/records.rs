//! Records through the commands, and what each command may write over.

use std::process::Stdio;

use super::*;

const TWO_GAMES: &str = "(;PB[Ann]RE[W+T];B[hh]C[the centre]LB[ii:a](;W[ii];B[gg])(;W[hi]C[solid]))\n\
                         (;PB[Bob]XX[kept];B[gh];W[aa];B[hh];W[ca];B[ih];W[ea];B[oo]C[oops])";

#[test]
fn show_lists_games_variations_and_comments() {
    let folder = Folder::new();
    folder.write("g.sgf", TWO_GAMES);
    let shown = folder.json("show g.sgf --move 1");
    assert_eq!(
        json!([
            shown["games"],
            shown["nodes"],
            shown["recorded_result"],
            shown["comment"],
            shown["variations"]
        ]),
        json!([2, 11, "white", "the centre", [
            { "move": "i9", "label": "a", "comment": null },
            { "move": "h9", "label": null, "comment": "solid" },
        ]])
    );
    assert_eq!(folder.json("show g.sgf --line h8h9")["comment"], "solid");
    assert_eq!(folder.json("show g.sgf --game 2")["players"], json!(["Bob", null]));
    let text = folder.text("show g.sgf --move 1");
    assert!(
        ["the centre", "solid", "Bob", "game 1 of 2"].iter().all(|part| text.contains(part)),
        "{text}"
    );
    folder.fail("show g.sgf --game 3", "there are 2");
    folder.fail("show g.sgf --line h8a1", "no a1 as move 2");
    folder.fail("show g.sgf --encoding klingon", "\"klingon\"");

    assert_eq!(folder.json("show 1. h8 h9 2. i8 i9")["moves"], "h8h9i8i9");
    let piped = folder.command("show - --json").stdin(folder.open("g.sgf")).output().unwrap();
    assert!(stdout_of(piped).contains("h8i9g7"));
}

#[test]
fn convert_goes_between_formats_and_keeps_names_and_picture() {
    let folder = Folder::new();
    folder.text("convert h8h9i8 h8i9 --out both.lib");
    folder.text("convert both.lib --out both.sgf");
    assert!(folder.read("both.sgf").contains(";B[hh](;W[hg];B[ih])"));
    for name in ["both.lib", "both.sgf"] {
        let shown = folder.json(&format!("show {name}"));
        assert_eq!(
            json!([shown["moves"], shown["nodes"], shown["games"]]),
            json!(["h8h9i8", 4, 1])
        );
        assert!(folder.text(&format!("show {name}")).contains("o\n15 ."));
    }
    let said = folder.command("convert both.sgf --out one.pos").output().unwrap().stderr;
    assert!(String::from_utf8(said).unwrap().contains("cannot hold variations"));
    assert_eq!(folder.json("show one.pos")["moves"], "h8h9i8");

    folder.write("g.sgf", TWO_GAMES);
    for (arguments, games, nodes) in
        [("g.sgf h8a1", 3, 13), ("g.sgf h8a1 --merge", 1, 12), ("g.sgf --game 2", 1, 7)]
    {
        folder.text(&format!("convert {arguments} --out all.sgf --force"));
        let shown = folder.json("show all.sgf");
        assert_eq!(json!([shown["games"], shown["nodes"]]), json!([games, nodes]), "{arguments}");
    }
    folder.fail("convert g.sgf --out g.doc", ".sgf, .lib");
}

#[test]
fn a_review_is_written_beside_what_the_record_held() {
    let folder = Folder::new();
    folder.write("g.sgf", TWO_GAMES);
    folder.text("review g.sgf --game 2 --nodes 1000 --out r.sgf");
    let last = folder.json("show r.sgf --game 2");
    assert!(
        last["comment"].as_str().unwrap().starts_with("oops\n\nfivefold: misses a forced win"),
        "{last}"
    );
    assert_eq!(last["moves"], folder.json("show g.sgf --game 2")["moves"]);
    assert_eq!(
        folder.json("show r.sgf --game 2 --move 6")["variations"].as_array().unwrap().len(),
        2
    );
    assert!(folder.read("r.sgf").contains("XX[kept]") && folder.read("r.sgf").contains("C[solid]"));
}

#[test]
fn no_command_replaces_an_input_or_anyones_work() {
    let folder = Folder::new();
    let psq = "Piskvorky 15x15, 1:1, 0\n8,8\n";
    let files = [
        ("keep.psq", psq),
        ("psq.sgf", psq),
        ("g.sgf", TWO_GAMES),
        ("mine.html", "<!DOCTYPE html>"),
        ("notes.txt", "Try this\nh8 i9 g7"),
    ];
    files.iter().for_each(|(name, text)| folder.write(name, text));
    std::fs::create_dir(folder.0.path().join("mine")).unwrap();
    folder.write("mine/games.sgf", TWO_GAMES);
    std::fs::hard_link(folder.0.path().join("g.sgf"), folder.0.path().join("link.sgf")).unwrap();
    folder.text("train selfplay --games 2 --nodes 10 --out a.games");
    folder.text("train seed --out w");
    for (arguments, cause) in [
        ("train fit a.games --out mine/../a.games", "an input too"),
        ("train network a.games --start w --out ./w", "an input too"),
        ("train seed --from w --out w", "an input too"),
        ("train seed --out a.games", "add --force"),
        ("convert g.sgf --out link.sgf", "an input too"),
        ("review g.sgf --out g.sgf --force", "an input too"),
        ("train seed --out w", "add --force"),
        ("convert h8 --out g.sgf", "add --force"),
        ("review h8i9g7 --out g.sgf", "add --force"),
        ("convert h8 --out psq.sgf", "add --force"),
        ("convert h8 --out notes.txt", "add --force"),
        ("review h8i9g7 --html keep.psq", "add --force"),
        ("review h8i9g7 --html mine.html", "add --force"),
        ("solve h8i9g7 --proof keep.psq", "add --force"),
        ("book --count 1 --out keep.psq", "add --force"),
        ("book --count 1 --out mine", "a folder"),
        (
            "tournament --engine fivefold --engine fivefold --nodes 1 --out mine",
            "games.sgf is not from",
        ),
        // Each of these would take minutes if the work came first.
        ("book --count 100000 --out no/book.txt", "no folder no"),
        ("review h8i9g7 --time 10m --out no/g.sgf", "no folder no"),
        ("train fit missing.games --out no/w", "no folder no"),
    ] {
        folder.fail(arguments, cause);
    }
    files.iter().for_each(|(name, text)| assert_eq!(folder.read(name), *text));
    assert_eq!(std::fs::read_dir(folder.0.path().join("mine")).unwrap().count(), 1);

    (0..2).for_each(|_| drop(folder.text("review h8 --nodes 9 --html r.html")));
    for arguments in [
        "train seed --out v",
        "convert h8 --out mine.lib",
        "convert h8 --out mine.db",
        "review h8 --nodes 9 --out r.sgf",
        "book --count 1 --nodes 9 --margin 999 --out b",
        &format!("solve {THREES} --proof p"),
    ] {
        folder.text(arguments);
        folder.fail(arguments, "add --force");
        folder.text(&format!("{arguments} --force"));
    }
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_leaves_the_old_file_and_nothing_else() {
    let folder = Folder::new();
    folder.text("train seed --out w");
    let bytes = || std::fs::read(folder.0.path().join("w")).unwrap();
    let (old, mut shell) = (bytes(), Command::new("sh"));
    shell.args([
        "-c",
        "trap '' XFSZ; ulimit -f 8; exec \"$0\" train seed --rule renju --out w --force",
        PROGRAM,
    ]);
    let said = shell.current_dir(folder.0.path()).output().unwrap().stderr;
    assert!(String::from_utf8_lossy(&said).contains("cannot write w: File too large"));
    assert!(bytes() == old && std::fs::read_dir(folder.0.path()).unwrap().count() == 1);
}

#[test]
fn a_proof_is_written_even_if_nobody_reads_the_rest() {
    let folder = Folder::new();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut solve = folder.command(&format!("solve {THREES} --proof p.json"));
    assert!(solve.stdout(Stdio::from(writer)).status().unwrap().success());
    folder.text("solve --check p.json");
}

#[test]
fn an_escape_character_never_reaches_the_terminal() {
    let folder = Folder::new();
    folder.write("g.sgf", "(;PB[\x1b]RU[\x1b]LB[hh:\x1b]C[\x1b\u{9b}];B[hh]C[\x1b])(;PW[\x1b])");
    for arguments in
        ["show g.sgf --move 0", "show \x1b[2J.sgf", "show h8 --size \x1b[2J", "\x1b[2J"]
    {
        let output = folder.command(arguments).output().unwrap();
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(!said.is_empty() && !said.contains(['\x1b', '\u{9b}']), "{said:?}");
    }
}
