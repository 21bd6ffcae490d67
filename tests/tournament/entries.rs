//! Entries as they arrive: zips, scripts and programs, of which some are broken.

use super::*;

fn submissions() -> Folder {
    let folder = Folder::with("");
    std::fs::create_dir(folder.path("in")).unwrap();
    folder
}

const PLAY_ENTRIES: &str = "tournament --entrants in --out out --turn 1m --draw-after 6";

#[cfg(unix)]
#[test]
fn entries_that_cannot_start_stop_nobody_and_play_their_games_once_they_are_mended() {
    let folder = submissions();
    let script = format!("import os\r\nos.execv({0:?}, [{0:?}])\r\n", mock_program());
    folder.link_mock("in/program");
    folder.zip_mocks("in/Zipped Entry.zip", &["pbrain-a.exe"]);
    folder.write("in/script.py", &script);
    folder.write("in/import.py", "import a_module_that_is_missing\n");
    folder.zip_mocks("in/nested.zip", &["bin/pbrain-a.exe"]);
    folder.zip_mocks("in/outside.zip", &["../pbrain-a.exe"]);
    folder.write("in/torn.zip", "PK");
    folder.write("in/notes.txt", "This is no entry.");

    assert_eq!(folder.command(PLAY_ENTRIES).output().unwrap().status.code(), Some(1));
    let report = folder.json("report out");
    assert_eq!(each(&report["standings"], "name"), ["Zipped Entry", "program", "script"]);
    assert_eq!(each(&report["standings"], "games"), ["4"; 3]);
    assert_eq!(each(&report["absent"], "name"), ["import", "nested", "outside", "torn"]);
    let causes =
        ["a_module_that_is_missing", "at the zip's root", "leads out", "cannot be unpacked"];
    for (cause, part) in each(&report["absent"], "cause").iter().zip(causes) {
        assert!(cause.contains(part) && folder.read("out/report.html").contains(part), "{cause}");
    }

    let played = folder.read("out/games.jsonl");
    folder.write("in/import.py", &script);
    folder.zip_mocks("in/nested.zip", &["pbrain-a.exe"]);
    for withdrawn in ["in/outside.zip", "in/torn.zip"] {
        std::fs::remove_file(folder.path(withdrawn)).unwrap();
    }
    folder.succeed(PLAY_ENTRIES);
    assert!(folder.read("out/games.jsonl").starts_with(&played));
    assert_eq!(each(&folder.json("report out")["standings"], "games"), ["8"; 5]);
    assert!(!folder.path("out/.unpacked").exists());
}

#[test]
fn a_zip_plays_with_the_program_that_the_judge_chooses_and_is_one_build() {
    let folder = submissions();
    let programs = ["helper--broken_64.exe", "pbrain--broken.exe", "pbrain--plain_64.exe"];
    folder.zip_mocks("in/a.zip", &programs);
    folder.zip_mocks("in/b.zip", &["pbrain--broken_64.exe", "pbrain--plain_freestyle.exe"]);
    folder.succeed(PLAY_ENTRIES);
    assert_eq!(folder.games(&["reason"]), ["limit"; 2]);

    folder.zip_mocks("in/a.zip", &["pbrain--broken.exe"]);
    folder.fail(&format!("{PLAY_ENTRIES} --replay a"), "cannot start");
    assert_eq!(folder.games(&["reason"]), ["limit"; 2]);

    folder.zip_mocks("in/a.zip", &["pbrain--crash.exe"]);
    folder.fail(PLAY_ENTRIES, "\"a\" has been rebuilt");
    folder.succeed(&format!("{PLAY_ENTRIES} --replay a"));
    assert_eq!(folder.games(&["reason"]), ["crash"; 2]);
    assert_eq!(folder.read("out/set-aside.jsonl").matches(r#""reason":"limit""#).count(), 2);
}

#[test]
fn a_listed_engine_that_is_missing_is_absent_and_one_that_names_an_entry_replaces_it() {
    let folder = submissions();
    folder.zip_mocks("in/a.zip", &["pbrain-a.exe"]);
    folder.zip_mocks("in/b.zip", &["pbrain-b.exe"]);
    let engines =
        "[[engine]]\nname = 'Alpha'\ncommand = 'in/a.zip'\n[[engine]]\ncommand = 'wrong/path'";
    folder.write("t.toml", &format!("entrants = 'in'\n{engines}"));
    folder.fail(PLAY, "path: \"wrong/path\" is missing");
    assert_eq!(folder.games(&["black", "white"]), ["Alpha b", "b Alpha"]);
}

/// The stand-in for Wine is the mock, with a copy of all that it is sent.
#[cfg(unix)]
#[test]
fn a_windows_program_runs_under_wine_and_its_lines_end_in_crlf() {
    use std::os::unix::fs::PermissionsExt;

    let folder = submissions();
    folder.write("in/a.exe", "MZ");
    folder.link_mock("in/b");
    folder.write("wineserver", "#!/bin/sh\n");
    let run_mock = format!("tee -a {:?} | {:?}", folder.path("heard"), mock_program());
    folder
        .write("wine", &format!("#!/bin/sh\nif [ \"$1\" = cmd ]; then exec cat; fi\n{run_mock}\n"));
    for script in ["wine", "wineserver"] {
        std::fs::set_permissions(folder.path(script), PermissionsExt::from_mode(0o755)).unwrap();
    }
    let path = format!("{}:{}", folder.path("").display(), std::env::var("PATH").unwrap());
    assert!(folder.command(PLAY_ENTRIES).env("PATH", path).output().unwrap().status.success());
    assert_eq!(folder.games(&["reason"]), ["limit"; 2]);
    let heard = folder.read("heard");
    assert!(
        heard.contains("DONE\r\n") && heard.matches('\n').count() == heard.matches("\r\n").count()
    );
}
