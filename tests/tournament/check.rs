//! `fivefold check`.

use super::*;

/// The checks that failed, each with its detail. The exit status must agree.
fn failures(folder: &Folder, program: &Path, arguments: &str) -> Vec<(String, String)> {
    let output = folder
        .command("check")
        .arg(program)
        .args(arguments.split_whitespace())
        .arg("--json")
        .output()
        .unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    let failed =
        report["checks"].as_array().unwrap().iter().filter(|check| check["passed"] == false);
    let failed =
        Vec::from_iter(failed.map(|check| {
            ["name", "detail"].map(|key| check[key].as_str().unwrap().to_owned()).into()
        }));
    assert_eq!(output.status.success(), failed.is_empty());
    failed
}

#[test]
fn our_brain_passes_in_every_rule() {
    let brain = Path::new(env!("CARGO_BIN_EXE_pbrain-fivefold"));
    assert_eq!(failures(&Folder::with(""), brain, "--rule freestyle,standard,renju,caro"), []);
}

#[test]
fn one_fault_fails_its_own_check_with_the_dialogue_and_what_is_optional_fails_none() {
    for (behaviour, expected) in [
        ("no-restart", None),
        ("refuse", Some(("start-up", "< ERROR unsupported size"))),
        ("keeps-stones", Some(("RESTART", "> RESTART"))),
        ("banner", Some(("stray output", "< Mock 1.0"))),
        ("suggest", Some(("stray output", "only Piskvork"))),
        ("pedant", Some(("unknown INFO keys", "> INFO evaluate 3,4"))),
        ("carriage-return", Some(("its own line ends", "CR alone"))),
        ("stubborn", Some(("END", "still running"))),
        ("blind", Some(("a five", "another move won at once"))),
        ("hoarder", Some(("files written", "it wrote 100 MB"))),
    ] {
        let failed = failures(&Folder::with(""), &mock_program(), behaviour);
        let names = Vec::from_iter(failed.iter().map(|(name, _)| name.as_str()));
        assert_eq!(names, Vec::from_iter(expected.map(|(name, _)| name)), "{failed:?}");
        assert!(expected.is_none_or(|(_, part)| failed[0].1.contains(part)), "{failed:?}");
    }
}

#[test]
fn a_brain_that_hangs_or_ignores_the_rule_fails_and_leaves_no_process() {
    let folder = Folder::with("");
    let failed = failures(&folder, &mock_program(), "hang a.log");
    assert!(
        failed
            .iter()
            .any(|(name, detail)| name == "short turn" && detail.contains("due within 1200 ms"))
    );
    let log = folder.read("a.log");
    let mut processes = log.lines().filter_map(|line| line.strip_prefix("PROCESS "));
    assert!(processes.all(|process| !Path::new("/proc").join(process).exists()));

    let failed = failures(&folder, &mock_program(), "centre --rule renju");
    assert!(
        failed
            .iter()
            .any(|(name, detail)| name == "rule renju" && detail.contains("h8 is forbidden")),
        "{failed:?}"
    );
}

#[test]
fn a_zip_is_checked_for_its_name_and_layout_and_its_brain_is_run() {
    let folder = Folder::with("");
    for (inside, expected) in [
        ("pbrain-mock.exe", &["start-up"][..]),
        ("mock/pbrain-mock.exe", &["zip layout", "start-up"]),
        ("mock.exe", &["program name", "start-up"]),
    ] {
        folder.zip_mocks("a.zip", &[inside]);
        let failed = failures(&folder, Path::new("a.zip"), "refuse");
        let mut names = Vec::from_iter(failed.iter().map(|(name, _)| name));
        assert_eq!(
            names.extract_if(.., |name| *name == "platform").count(),
            usize::from(!cfg!(windows))
        );
        assert_eq!(names, expected);
    }
}

#[test]
fn each_program_of_a_zip_that_the_judge_would_choose_is_checked() {
    let folder = Folder::with("");
    let programs = ["pbrain--refuse.exe", "pbrain--broken_64.exe", "pbrain--refuse_renju.exe"];
    folder.zip_mocks("a.zip", &programs);
    for (flags, expected) in [
        ("", &["exit status 3", "unsupported size"][..]),
        ("--rule standard", &["exit status 3"]),
        ("--rule renju", &["unsupported size"]),
    ] {
        let mut failed = failures(&folder, Path::new("a.zip"), flags);
        failed.retain(|(name, _)| name == "start-up");
        assert_eq!(failed.len(), expected.len(), "{failed:?}");
        assert!(
            failed.iter().zip(expected).all(|((_, detail), part)| detail.contains(part)),
            "{failed:?}"
        );
    }
}

#[cfg(unix)]
#[test]
fn without_wine_a_windows_program_fails_because_nothing_was_run() {
    let folder = Folder::with("");
    let mut archive = zip::ZipWriter::new(std::fs::File::create(folder.path("a.zip")).unwrap());
    archive.start_file("pbrain-a.exe", zip::write::SimpleFileOptions::default()).unwrap();
    archive.write_all(b"MZ").unwrap();
    archive.finish().unwrap();
    let output = folder.command("check a.zip").env("PATH", "").output().unwrap();
    let stdout = String::from_utf8(output.stdout).unwrap();
    assert!(!output.status.success() && !stdout.contains("all that is required"));
    assert!(
        stdout.contains("nothing was run") && stdout.contains("Wine is not installed"),
        "{stdout}"
    );
}

#[cfg(unix)]
#[test]
fn a_folder_gets_one_line_for_each_entry() {
    let folder = Folder::with("");
    folder.link_mock("a--plain");
    folder.link_mock("b--refuse");
    folder.write("c.zip", "not a zip");
    folder.zip_mocks("d.zip", &["main"]);
    folder.zip_mocks("e.zip", &["team/main--refuse"]);
    folder.link_mock("f--broken");
    let output = folder.command("check .").output().unwrap();
    let stdout = String::from_utf8(output.stdout).unwrap();
    let verdicts = Vec::from_iter(
        stdout.lines().map(|line| Vec::from_iter(line.split(": ").take(2)).join(": ")),
    );
    assert_eq!(
        verdicts,
        [
            "ok        a--plain",
            "FAILED    b--refuse: start-up",
            "FAILED    c: zip format",
            "ok        d",
            "FAILED    e: zip layout",
            "FAILED    f--broken: start-up"
        ]
    );
    assert!(
        stdout.contains("must be at the zip's root") && stdout.contains("out of ideas"),
        "{stdout}"
    );
    assert!(!output.status.success());
}

#[test]
fn a_brain_that_never_moves_is_spared_the_other_checks() {
    let failed = failures(&Folder::with(""), &mock_program(), "unwilling");
    let names = Vec::from_iter(failed.iter().map(|(name, _)| name));
    assert_eq!(names, ["BEGIN and TURN", "LF line ends", "BOARD"]);
}
