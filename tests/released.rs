//! Files that a release wrote or read must work in every later one. Those with a fuzzer are also
//! opened by its test, in `src/fuzz/`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

const PROGRAM: &str = env!("CARGO_BIN_EXE_fivefold");

fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples").join(name)
}

fn copy_of(folder: &str) -> TempDir {
    let copy = tempfile::tempdir().unwrap();
    copy_files(&sample(folder), copy.path());
    copy
}

fn copy_files(from: &Path, to: &Path) {
    std::fs::create_dir_all(to).unwrap();
    for file in std::fs::read_dir(from).unwrap().map(Result::unwrap) {
        match file.path().is_dir() {
            true => copy_files(&file.path(), &to.join(file.file_name())),
            false => drop(std::fs::copy(file.path(), to.join(file.file_name())).unwrap()),
        }
    }
}

/// Each engine's name and number of games in a tournament's folder, in the order of the names.
fn games_by_engine(folder: &Path, name: &str) -> Vec<String> {
    let report: Value =
        serde_json::from_str(&run(folder, &format!("report {name} --json"))).unwrap();
    let row = |row: &Value| format!("{} {}", row["name"].as_str().unwrap(), row["games"]);
    let mut rows = Vec::from_iter(report["standings"].as_array().unwrap().iter().map(row));
    rows.sort();
    rows
}

fn run(folder: &Path, arguments: &str) -> String {
    let output = Command::new(PROGRAM).current_dir(folder).args(arguments.split(' ')).output();
    let output = output.unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn has_grown_from(file: &Path, name: &str) -> bool {
    let [now, released] = [file, &sample(name)].map(|path| std::fs::read(path).unwrap());
    now.len() > released.len() && now.starts_with(&released)
}

#[test]
fn a_tournament_file_with_every_key_resumes_its_journal() {
    let folder = copy_of("tournaments");
    assert_eq!(games_by_engine(folder.path(), "."), ["first 2", "second 2"]);
    run(folder.path(), "tournament tournament.toml --out .");
    let journal = folder.path().join("games.jsonl");
    assert!(has_grown_from(&journal, "tournaments/games.jsonl"));
    assert_eq!(std::fs::read_to_string(journal).unwrap().lines().count(), 4);
}

/// 0.1.0 played two rounds of `a` and `b`, and was stopped while `c`, which it then added, caught up.
/// Under Swap2 only a game's number told who had opened it.
#[cfg(unix)]
#[test]
fn a_folder_with_builds_and_an_added_engine_resumes_with_a_changed_field() {
    for (out, flags) in [("book", "--openings book.txt"), ("swap2", "--swap2")] {
        let copy = copy_of("folders");
        let folder = copy.path();
        assert_eq!(games_by_engine(folder, out), ["a 6", "b 5", "c 3"]);
        let play = |engines: [&str; 3]| {
            let engines =
                engines.map(|with| format!("--engine ./brain.sh --with name={with}")).join(" ");
            run(
                folder,
                &format!(
                    "tournament --size 9 --draw-after 8 --turn 1m --pairs 2 --out {out} {flags} {engines}"
                ),
            );
        };
        play(["c", "b", "a"]);
        assert!(has_grown_from(
            &folder.join(out).join("games.jsonl"),
            &format!("folders/{out}/games.jsonl")
        ));
        play(["b", "z,was=a", "c"]);
        assert_eq!(games_by_engine(folder, out), ["b 8", "c 8", "z 8"]);
        let journal = std::fs::read_to_string(folder.join(out).join("games.jsonl")).unwrap();
        assert_eq!(journal.matches(r#""black":"z""#).count(), 4);
    }
}

#[cfg(unix)]
#[test]
fn an_event_and_a_tuning_resume() {
    let copy = copy_of("folders");
    let folder = copy.path();
    assert_eq!(games_by_engine(folder, "event"), ["a 2", "b 2"]);
    run(folder, "tournament event.toml --out event --pairs 2");
    assert!(has_grown_from(
        &folder.join("event/small/games.jsonl"),
        "folders/event/small/games.jsonl"
    ));
    assert_eq!(games_by_engine(folder, "event"), ["a 4", "b 4"]);

    run(
        folder,
        "tune --engine ./brain.sh --parameter x=5:0:10 --size 9 --draw-after 8 --turn 1m --pairs 3 --out tuning",
    );
    assert!(has_grown_from(&folder.join("tuning/tuning.jsonl"), "folders/tuning/tuning.jsonl"));
}

#[test]
fn a_tournaments_psq_and_sgf_hold_the_games_of_its_journal() {
    let journal = std::fs::read_to_string(sample("tournaments/games.jsonl")).unwrap();
    assert_eq!(journal.lines().count(), 2);
    for (name, line) in ["tournament.sgf", "tournament.psq"].into_iter().zip(journal.lines()) {
        let shown = run(&sample("records"), &format!("show {name} --rule renju --json"));
        let [shown, game] = [&shown, line].map(|json| serde_json::from_str::<Value>(json).unwrap());
        assert_eq!(shown["moves"], game["moves"]);
    }
}

#[test]
fn a_training_folder_goes_on_from_the_middle_of_a_round() {
    let folder = copy_of("rounds");
    let log = run(
        folder.path(),
        "train rounds --size 11 --games 34 --pairs 2 --nodes 20 --rounds 2 --out .",
    );
    assert!(
        log.starts_with("round 1 is done\nround 2\n") && log.contains("Elo in 4 games"),
        "{log}"
    );
    assert!(has_grown_from(&folder.path().join("round-2.games"), "rounds/round-2.games"));
}

#[test]
fn every_version_of_a_checkpoint_is_resumed() {
    let folder = copy_of("rounds");
    let train = |epochs: u32, version: u32| {
        let released = sample(&format!("checkpoints/version-{version}.checkpoint"));
        std::fs::copy(released, folder.path().join("out.checkpoint")).unwrap();
        let arguments = format!(
            "train network round-1.games --start start.weights --epochs {epochs} --out out --force"
        );
        let output = Command::new(PROGRAM).current_dir(&folder).args(arguments.split(' ')).output();
        output.unwrap().status.success().then(|| std::fs::read(folder.path().join("out")).unwrap())
    };
    // The first two hold different weights, so each must have been read.
    assert!(train(6, 1).unwrap() != train(6, 2).unwrap());
    assert!(train(6, 3).is_some());
    // A checkpoint names its run, so one that is read refuses other settings.
    assert!(train(7, 2).is_none() && train(7, 3).is_none());
}

#[test]
fn a_settings_file_is_obeyed_without_complaint() {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let program = folder.path().join(Path::new(PROGRAM).file_name().unwrap());
    // A copy could still be open for writing in a child that another test is starting.
    std::fs::hard_link(PROGRAM, &program).unwrap();
    let settings = "pbrain-fivefold.cfg";
    std::fs::copy(sample("settings").join(settings), folder.path().join(settings)).unwrap();

    let mut command = Command::new(program);
    let mut brain =
        command.arg("brain").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    brain.stdin.take().unwrap().write_all(b"START 15\nTURN 7,7\n").unwrap();
    let said = String::from_utf8(brain.wait_with_output().unwrap().stdout).unwrap();
    assert!(said.starts_with("OK\nMESSAGE depth 1 "), "{said}");
    assert!(said.contains("depth 2 ") && !said.contains("depth 3 "), "{said}");
    assert!(folder.path().join("fivefold.log").exists());
}
