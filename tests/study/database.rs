//! `fivefold database`, and `convert` and `analyze` with a database.

use std::process::Stdio;
use std::time::Duration;

use super::*;

const TREE: &str = "(;RU[renju];B[hh]C[centre]LB[hi:D](;W[hi]C[直接];B[ii])(;W[ii]))";

fn records(folder: &Folder, name: &str) -> u64 {
    folder.json(&format!("database query {name}"))["records"].as_u64().unwrap()
}

fn with_sample(folder: &Folder, sample: &str, name: &str) {
    let samples = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples");
    std::fs::copy(samples.join(sample), folder.0.path().join(name)).unwrap();
}

#[test]
fn a_tree_goes_into_a_database_and_back_and_is_found_in_any_orientation() {
    let folder = Folder::new();
    folder.write("t.sgf", TREE);
    folder.text("convert t.sgf --out a.db");
    folder.text("convert a.db --out t.lib");
    folder.text("convert t.lib --rule renju --plain --out b.db");
    for name in ["a.db", "b.db"] {
        let found = folder.json(&format!("database query {name} h8"));
        assert_eq!(
            json!([found["records"], found["comment"], found["rule"]]),
            json!([4, "centre", "renju"])
        );
        let children = found["children"].as_array().unwrap();
        assert_eq!(
            (children.len(), children.iter().filter(|child| child["text"] == "D").count()),
            (8, 4)
        );
        assert_eq!(folder.json(&format!("database query {name} h8g8"))["comment"], "直接");
    }
    assert_eq!(folder.json("database query a.db h8 --rule standard")["found"], false);
    assert_eq!(folder.json("show a.db")["nodes"], 4);

    folder.text("convert a.db h8a1 --out both.db");
    assert_eq!(records(&folder, "both.db"), 6);
    folder.fail("convert a.db b.db --out a.db", "it is an input too");
    folder.fail("convert h8 --rule caro --out c.db", "not caro");
}

#[test]
fn a_damaged_file_is_refused_and_never_written() {
    let folder = Folder::new();
    folder.text("convert h8i9 --out a.db");
    let mut file = folder.bytes("a.db");
    file.pop();
    std::fs::write(folder.0.path().join("a.db"), &file).unwrap();
    folder.fail("database query a.db", "cut short");
    folder.fail("database grow a.db h8 --time 1s", "cut short");
    folder.fail("analyze h8 --nodes 9 --database a.db", "cut short");
    folder.fail("convert h8 --out a.db", "add --force");
    assert_eq!(folder.bytes("a.db"), file);
}

#[test]
fn analysis_is_kept_and_only_a_proof_is_labelled() {
    let folder = Folder::new();
    let lines = folder.json("analyze h8i9j6 --nodes 20000 --threads 1 --database a.db");
    let found = folder.json("database query a.db h8i9j6");
    let [value, chance] =
        [&found["value"], &lines["lines"][0]["win_chance"]].map(|number| number.as_f64().unwrap());
    assert!(
        (1.0 / (1.0 + (-value / 200.0).exp()) - chance).abs() < 0.002 && found["label"].is_null()
    );
    assert_eq!(found["children"].as_array().unwrap().len(), 3);
    folder.text("analyze g8a1h8c1i8e1 --nodes 20000 --lines 1 --database a.db");
    let won = folder.json("database query a.db g8a1h8c1i8e1");
    assert_eq!(
        json!([won["label"], won["children"][0]["label"], won["children"][0]["value"]]),
        json!(["l", "w", -29_998])
    );
}

#[test]
fn analysis_takes_the_rule_and_the_board_of_its_database() {
    let folder = Folder::new();
    folder.text("convert h8 --rule renju --size 17 --out a.db");
    folder.text("analyze h8i9g7 --nodes 200 --database a.db");
    let found = folder.json("database query a.db h8i9g7");
    assert_eq!(json!([found["rule"], found["width"], found["found"]]), json!(["renju", 17, true]));

    folder.text("convert h8 --out a.lib");
    folder.fail("analyze h8 --nodes 9 --database a.lib", "it is a RenLib library");
}

#[test]
fn growth_saves_as_it_goes_beside_another_writer_and_goes_on_after_a_kill() {
    let folder = Folder::new();
    let grow = |game: &str| {
        let mut command =
            folder.command(&format!("database grow a.db {game} --time 60s --nodes 500"));
        command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
    };
    let mut growers = [grow("h8i9j6"), grow("c3d4f3")];
    let has_children =
        |game: &str| folder.json(&format!("database query a.db {game}"))["children"][0].is_object();
    let both_have_saved = (0..500).any(|_| {
        std::thread::sleep(Duration::from_millis(100));
        folder.0.path().join("a.db").exists() && has_children("h8i9j6") && has_children("c3d4f3")
    });
    for grower in &mut growers {
        grower.kill().unwrap();
        grower.wait().unwrap();
    }
    assert!(both_have_saved);
    let before = records(&folder, "a.db");
    folder.text("database grow a.db h8i9j6 --time 1s --nodes 500");
    assert!(records(&folder, "a.db") > before && has_children("c3d4f3"));
}

#[cfg(unix)]
#[test]
fn a_save_that_fails_leaves_the_old_file() {
    let folder = Folder::new();
    folder.text("convert h8i9 --out a.db");
    let (old, script) = (
        folder.bytes("a.db"),
        "trap '' XFSZ; ulimit -f 0; exec \"$0\" analyze h8 --nodes 99 --database a.db",
    );
    let output = Command::new("sh")
        .args(["-c", script, PROGRAM])
        .current_dir(folder.0.path())
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write a.db"));
    assert_eq!(folder.bytes("a.db"), old);
}

#[test]
fn letters_become_results_only_from_a_library_or_on_request_and_a_note_counts_them() {
    let folder = Folder::new();
    folder.write("t.sgf", "(;RU[renju];B[hh]LB[bb:a][hi:c](;W[hi])(;W[bb]))");
    folder.text("convert t.sgf --out t.lib");
    for (input, label, told) in [
        ("t.sgf", json!(null), "2 labels such as a, c or W21 are kept as text"),
        ("t.sgf --labels results", json!("w"), "2 labels such as a, c or W21 are read as a result"),
        ("t.lib", json!("w"), "--labels texts"),
        ("t.lib --labels texts", json!(null), "--labels results"),
    ] {
        assert!(
            folder.notes(&format!("convert {input} --out t.db --force")).contains(told),
            "{input}"
        );
        assert_eq!(folder.json("database query t.db h8b2")["label"], label);
    }
    folder.fail("convert t.sgf --labels results --out u.lib", "for writing a .db file");
}

#[test]
fn a_rule_or_a_board_picks_records_from_a_database_or_is_refused() {
    let folder = Folder::new();
    folder.write("t.sgf", "(;RU[renju];B[hh];W[hi];B[ii])(;RU[0];B[hh];W[hi])(;RU[0]SZ[20];B[jj])");
    folder.text("convert t.sgf --out all.db");
    for (flags, kept) in
        [("--rule renju", 3), ("--rule freestyle --size 20", 1), ("--size 15", 5), ("--game 2", 2)]
    {
        let told = folder.notes(&format!("convert all.db {flags} --out part.db --force"));
        assert!(
            told.contains(&format!("{} record", 6 - kept)) && records(&folder, "part.db") == kept,
            "{told}"
        );
    }
    for out in ["none.db", "none.sgf"] {
        folder
            .fail(&format!("convert all.db --rule standard --out {out}"), "no record of that rule");
        assert!(!folder.0.path().join(out).exists());
    }
    assert!(
        folder.notes("convert all.db --out all.lib").contains("3 records of other rules or boards")
    );
}

#[test]
fn a_code_page_is_written_on_request_and_never_garbled_on_the_way_back() {
    let folder = Folder::new();
    folder.write("t.sgf", TREE);
    folder.text("convert t.sgf --out old.db --out-encoding gbk --plain");
    folder.text("convert t.sgf --out new.db");
    assert!(folder.notes("convert old.db --out copy.db --plain").contains("--encoding"));
    assert_eq!(folder.bytes("copy.db"), folder.bytes("old.db"));
    folder.fail("convert old.db --out old.sgf", "--encoding");
    folder.fail("convert old.db new.db --out both.db", "--encoding");
    folder.text("convert old.db new.db --encoding gbk --out both.db");
    assert_eq!(folder.json("database query both.db h8h9")["comment"], "直接");
}

#[test]
fn each_command_that_searches_names_a_label_that_it_contradicts() {
    let folder = Folder::new();
    folder.write("t.sgf", "(;RU[0];B[hh]LB[aa:a];W[aa])");
    for command in ["database grow a.db h8a1 --time 1s", "analyze h8a1 --database a.db"] {
        folder.text("convert t.sgf --labels results --out a.db --force");
        for command in [&format!("{command} --nodes 500"), "database query a.db h8a1"] {
            let told = folder.notes(command);
            assert!(
                told.contains("note: h8a1 is labelled a win for White, but a search "),
                "{told}"
            );
        }
    }
}

#[test]
fn a_database_of_the_first_release_opens_whole_and_its_values_are_upgraded() {
    let folder = Folder::new();
    with_sample(&folder, "database/version-0.1.0.db", "old.db");
    with_sample(&folder, "records/database-tree-0.1.0.sgf", "old.sgf");
    folder.text("convert old.db --out a.sgf");
    folder.text("convert old.sgf --out from-sgf.db");
    folder.text("convert from-sgf.db --out b.sgf");
    assert_eq!((records(&folder, "old.db"), folder.read("a.sgf")), (21, folder.read("b.sgf")));

    assert!(folder.text("database upgrade old.db --out new.db").contains("21 records"));
    with_sample(&folder, "records/database-tree-0.2.0.sgf", "new.sgf");
    folder.text("convert new.sgf --out again.db");
    folder.text("convert again.db --out c.sgf");
    folder.text("convert new.db --out d.sgf");
    assert_eq!((records(&folder, "new.db"), folder.read("c.sgf")), (21, folder.read("d.sgf")));
    folder.fail("database upgrade new.db --out twice.db", "upgraded already");
    // These are the chances that version 0.1.0 showed.
    for (place, percent) in [
        ("h8i9j6 --rule renju", 46.0),
        ("h8a1 --rule freestyle", 94.0),
        ("h8h9 --rule standard", 79.0),
    ] {
        let chance = folder.json(&format!("database query new.db {place}"))["win_chance"].as_f64();
        assert_eq!((100.0 * chance.unwrap()).round(), percent);
    }
    assert_eq!(folder.json("database query new.db g8a1h8c1i8e1")["value"], 29_997);
    assert_eq!(folder.json("database query new.db h8")["comment"], "花月\nsecond line");
    folder.fail("database upgrade old.db --out old.db --force", "it is an input too");
}

#[test]
fn a_proof_is_found_with_no_flags_and_survives_sgf_but_a_false_label_fails_its_check() {
    let folder = Folder::new();
    let proved = folder.json("database prove p.db h8a1i9o15");
    assert_eq!(json!([proved["result"], proved["open"]]), json!(["black", 0]));
    folder.text("convert p.db --out p.sgf");
    folder.text("convert p.sgf --out again.db");
    folder.text("convert p.db --out p.lib");
    for file in ["again.db", "p.sgf", "p.lib --rule freestyle"] {
        let checked = folder.json(&format!("database check {file} h8a1i9o15"));
        assert_eq!(json!([checked["proven"], checked["gaps"]]), json!([true, []]));
    }

    // Black's last move is labelled as a win, but leaves White's four alone.
    folder.write("false.sgf", "(;B[aa];W[hh];B[ca];W[ih];B[oo];W[jh];B[om];W[kh]LB[ao:W];B[ao])");
    folder.text("convert false.sgf --labels results --out false.db");
    let check = "database check false.db false.sgf";
    folder.fail(check, "does not prove a win for Black");
    let listed = String::from_utf8(folder.command(check).output().unwrap().stdout).unwrap();
    assert!(listed.contains("it is labelled as won by Black, but White wins"), "{listed}");

    folder.fail("database prove caro.db h8 --rule caro", "not caro");
    assert!(!folder.0.path().join("caro.db").exists());
}
