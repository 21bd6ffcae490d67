//! `fivefold database`, and `convert` and `analyze` with a database.

use std::process::Stdio;
use std::time::Duration;

use super::*;

const TREE: &str = "(;RU[renju];B[hh]C[centre]LB[hi:D](;W[hi]C[直接];B[ii])(;W[ii]))";

fn bytes(folder: &Folder, name: &str) -> Vec<u8> {
    std::fs::read(folder.0.path().join(name)).unwrap()
}

fn records(folder: &Folder, name: &str) -> u64 {
    folder.json(&format!("database query {name}"))["records"].as_u64().unwrap()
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
    let mut file = bytes(&folder, "a.db");
    file.pop();
    std::fs::write(folder.0.path().join("a.db"), &file).unwrap();
    folder.fail("database query a.db", "cut short");
    folder.fail("database grow a.db h8 --time 1s", "cut short");
    folder.fail("analyze h8 --nodes 9 --database a.db", "cut short");
    folder.fail("convert h8 --out a.db", "add --force");
    assert_eq!(bytes(&folder, "a.db"), file);
}

#[test]
fn analysis_is_kept_and_only_a_proof_is_labelled() {
    let folder = Folder::new();
    let lines = folder.json("analyze h8i9j6 --nodes 20000 --threads 1 --database a.db");
    let found = folder.json("database query a.db h8i9j6");
    assert_eq!(json!([found["value"], found["label"]]), json!([lines["lines"][0]["eval"], null]));
    assert_eq!(found["children"].as_array().unwrap().len(), 3);
    folder.text("analyze g8a1h8c1i8e1 --nodes 20000 --lines 1 --database a.db");
    let won = folder.json("database query a.db g8a1h8c1i8e1");
    assert_eq!(
        json!([won["label"], won["children"][0]["label"], won["children"][0]["value"]]),
        json!(["l", "w", -29_998])
    );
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
        bytes(&folder, "a.db"),
        "trap '' XFSZ; ulimit -f 0; exec \"$0\" analyze h8 --nodes 99 --database a.db",
    );
    let output = Command::new("sh")
        .args(["-c", script, PROGRAM])
        .current_dir(folder.0.path())
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write a.db"));
    assert_eq!(bytes(&folder, "a.db"), old);
}
