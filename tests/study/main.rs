//! `show`, `analyze`, `review`, `solve` and `play`, as whole programs.

mod database;
mod games;
mod openings;
mod play;
mod reading;
mod records;
mod serve;
#[cfg(target_os = "linux")]
mod terminal;

use std::process::{Command, Output};

use serde_json::{Value, json};

const PROGRAM: &str = env!("CARGO_BIN_EXE_fivefold");
/// Black wins by threes from i8, and has no win by fours.
const THREES: &str = "g8a1h8b1i9c1i10o15";

struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Folder {
        Folder(tempfile::tempdir().unwrap())
    }

    fn write(&self, name: &str, text: &str) {
        std::fs::write(self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn open(&self, name: &str) -> std::fs::File {
        std::fs::File::open(self.0.path().join(name)).unwrap()
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(PROGRAM);
        command.current_dir(self.0.path()).args(arguments.split_whitespace());
        command
    }

    fn text(&self, arguments: &str) -> String {
        stdout_of(self.command(arguments).output().unwrap())
    }

    fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.text(&format!("{arguments} --json"))).unwrap()
    }

    fn fail(&self, arguments: &str, cause: &str) {
        let output = self.command(arguments).output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(!output.status.success() && said.contains(cause), "{arguments}: {said}");
    }
}

fn stdout_of(output: Output) -> String {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn show_takes_a_position_a_file_or_a_set_up() {
    let folder = Folder::new();
    folder.write("g.sgf", "\u{feff}(;SZ[20:16]RU[4];B[aa];W[ao];B[ba];W[co];B[ca];W[eo];B[ea];W[go];B[fa];W[io];B[da])");
    for (arguments, width, moves, result) in [
        ("H8, i9 g7", 15, "h8i9g7", "unfinished"),
        ("g.sgf", 20, "a1a15b1c15c1e15e1g15f1i15d1", "white"),
        ("g.sgf --rule freestyle", 20, "a1a15b1c15c1e15e1g15f1i15d1", "black"),
        ("g.sgf --move 2", 20, "a1a15", "unfinished"),
        ("--black h8,g7 --white i9 --size 9", 9, "h8i9g7", "unfinished"),
        ("--white a1a2a3a4a5 --to-move black", 15, "", "white"),
    ] {
        let shown = folder.json(&format!("show {arguments}"));
        assert_eq!(
            json!([shown["width"], shown["moves"], shown["result"]]),
            json!([width, moves, result])
        );
    }
    assert!(folder.text("show b1 --size 5 --flip").contains(" 2 . . . . .\n 1 .(X). . .\n"));
}

#[test]
fn bad_input_names_its_cause() {
    let folder = Folder::new();
    folder.write("g.psq", "Piskvorky 20x20, 1:1, 0\n1,1\n");
    for (arguments, cause) in [
        ("show h8i9h8", "move 3: h8 is occupied"),
        ("analyze h8z9", "move 2: z9 is off"),
        ("show h8 --move 2", "the game has 1"),
        ("show missing.psq", "cannot read missing.psq"),
        ("show g.psq --size 15", "20x20"),
        ("show --black h8i9", "who is to move"),
        ("solve --black h8 --white h8", "h8 is occupied"),
        ("solve a1b1a2b2a3b3a4b4a5", "--move"),
        ("analyze h8 --exclude p1", "p1 is off"),
        ("review g.psq --html g.psq", "an input too"),
        ("review g.psq --html no/such.html", "cannot write"),
        ("play --level 11", "1 to 10"),
    ] {
        folder.fail(arguments, cause);
    }
}

#[test]
fn analyze_gives_several_lines_and_leaves_moves_out() {
    let folder = Folder::new();
    let lines =
        &folder.json("analyze h8a1i8a3j8a5k8a7 --lines 2 --exclude G8 --nodes 5000")["lines"];
    assert_eq!(
        json!([lines[0]["eval"], lines[0]["pv"], lines[0]["win_chance"]]),
        json!(["+M1", "l8", 1.0])
    );
    assert_eq!(lines[1]["eval"], "+M3");
    let lines = &folder.json("analyze c4e5d7 --time 50ms")["lines"];
    assert!(lines[2]["eval"].is_i64() && lines[3].is_null(), "{lines}");
    assert!(lines[0]["pv"].as_str().unwrap().len() >= "a1a2a3a4a5".len(), "{lines}");
}

#[cfg(unix)]
#[test]
fn ctrl_c_makes_analyze_print_what_it_has() {
    use std::io::{BufRead, BufReader};
    use std::process::Stdio;

    use rustix::process::{Pid, Signal, kill_process};

    let folder = Folder::new();
    let mut command = folder.command("analyze c4e5d7 --time 60s --json");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    let analysis: Value =
        serde_json::from_str(&stdout_of(child.wait_with_output().unwrap())).unwrap();
    assert!(analysis["lines"][0]["pv"].is_string() && analysis["time"].as_u64().unwrap() < 30_000);
}

#[test]
fn review_finds_the_missed_win_and_keeps_names_as_text() {
    let folder = Folder::new();
    folder.write(
        "g.sgf",
        "(;PB[</script><b>];B[hh];W[aa];B[ih];W[ac];B[jh];W[ae];B[oo];W[ad];B[om];W[ab])",
    );
    let review = folder.json("review g.sgf --nodes 3000 --html page.html");
    let moves = &review["moves"];
    assert_eq!(
        json!([moves[6]["verdict"], moves[9]["verdict"], moves[9]["win_chance"]]),
        json!(["misses a forced win", null, 1.0])
    );
    let best = moves[6]["best"].as_str().unwrap();
    assert_eq!(folder.json(&format!("show h8a1i8a3j8a5{best}"))["result"], "black");
    let page = folder.read("page.html");
    assert!(
        page.contains("&lt;/script&gt;&lt;b&gt;")
            && !page.contains("<b>")
            && !page.contains("src=")
    );
}

#[test]
fn solve_answers_win_none_or_unknown_and_its_proof_checks() {
    let folder = Folder::new();
    assert_eq!(folder.json(&format!("solve {THREES} --vcf"))["result"], "none");
    assert_eq!(folder.json("solve h8i9")["result"], "none");
    assert_eq!(folder.json("solve h8g8i7g9h7h9 --time 0s")["result"], "unknown");
    let solved = folder.json(&format!("solve {THREES} --proof p.json"));
    assert_eq!(
        folder.json(&format!("show {THREES}{}", solved["line"].as_str().unwrap()))["result"],
        "black"
    );

    assert!(folder.text("solve --check p.json").starts_with("valid: Black wins"));
    assert_eq!(folder.json(&format!("solve {THREES} --check p.json"))["valid"], true);
    folder.fail("solve h8 --check p.json", "another position");
    let proof = folder.read("p.json");
    for (from, to, cause) in [
        ("c1", "c1d1", "the proof fails after"),
        (":1,", ":2,", "format version 2"),
        ("]}", "", "EOF"),
    ] {
        folder.write("p.json", &proof.replacen(from, to, 1));
        folder.fail("solve --check p.json", cause);
    }
}
