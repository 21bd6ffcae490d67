//! Engines that misbehave, and engines that only seem to.

use super::*;

#[test]
fn a_fault_costs_its_engine_one_game_with_the_reason() {
    let mut cases = vec![
        ("crash", "", "crash"),
        ("occupied", "", "illegal"),
        ("off-board", "", "illegal"),
        ("hang", "turn = '100ms'\ntolerance = '50ms'", "timeout"),
        ("slow", "match = '100ms'\ntolerance = '0s'", "timeout"),
    ];
    if cfg!(target_os = "linux") {
        cases.push(("hog", "memory = '50MB'", "memory"));
    }
    for (behaviour, limits, reason) in cases {
        // Only the faulty engine has the tight clock, so that a busy machine cannot fail the other.
        let folder = Folder::with(&format!(
            "pairs = 2\nreuse = true\n{limits}\n{}turn = '20s'\nmatch = '1m'",
            two_mocks(behaviour)
        ));
        let summary = folder.play();
        let expected = [format!("a white {reason}"), format!("b black {reason}")];
        assert_eq!(
            folder.games(&["black", "result", "reason"]),
            [expected.clone(), expected].concat(),
            "{behaviour}"
        );
        assert!(summary.contains(&format!("4 {reason}")), "{summary}");
        let log = folder.read("a.log");
        assert_eq!(log.matches("PROCESS").count(), 4);
        assert_eq!(log.matches("INFO rule 0").count(), 4);
    }
}

#[test]
fn chatter_and_a_slow_start_are_no_offence() {
    for (behaviour, turn) in
        [("chatty", "20s"), ("slow-start", "500ms"), ("suggest", "20s"), ("carriage-return", "20s")]
    {
        let folder =
            Folder::with(&format!("turn = '{turn}'\nconcurrency = 2\n{}", two_mocks(behaviour)));
        folder.play();
        assert_eq!(folder.games(&["result", "reason"]), ["black five"; 2], "{behaviour}");
    }
}

#[cfg(unix)]
#[test]
fn an_engine_that_dies_behind_a_child_holding_its_pipes_has_crashed() {
    let engine = "[[engine]]\nname = 'a'\ncommand = 'sh'\nargs = ['-c', 'echo OK; sleep 60 &']\n";
    let folder = Folder::with(&format!("turn = '1m'\n{engine}{}", mock("b", "plain")));
    folder.play();
    assert_eq!(folder.games(&["reason"]), ["crash"; 2]);
}

#[test]
fn an_engine_that_never_gets_as_far_as_ok_stops_the_run_unscored() {
    let folder = Folder::with(&format!("pairs = 3\n{}", two_mocks("refuse")));
    folder.fail(
        PLAY,
        "cannot start: it ended while OK was due, after saying \"ERROR unsupported size\"",
    );
    assert_eq!(folder.read("out/games.jsonl"), "");
}

#[test]
fn the_detail_says_how_an_engine_ended_or_what_it_said() {
    let signal =
        "[[engine]]\nname = 'a'\ncommand = 'sh'\nargs = ['-c', 'echo OK; read x; kill -SEGV $$']\n";
    let mut cases = vec![
        (mock("a", "crash"), r#" 3; its last lines on stderr were "out of ideas""#),
        (mock("a", "semicolon") + "turn = '1s'\n", r#"after saying "7;7""#),
    ];
    cases.extend(cfg!(unix).then(|| (signal.to_owned(), "signal 11 (SIGSEGV)")));
    for (engine, part) in cases {
        let folder =
            Folder::with(&format!("turn = '20s'\nconcurrency = 2\n{engine}{}", mock("b", "plain")));
        folder.play();
        assert!(
            folder.games(&["detail"]).iter().all(|detail| detail.contains(part)),
            "{:?}",
            folder.games(&["detail"])
        );
    }
}

#[cfg(unix)]
#[test]
fn on_resuming_a_changed_engine_is_named_and_a_broken_one_stops_the_run_unscored() {
    let engine = "[[engine]]\nname = 'a'\ncommand = 'sh'\nargs = ['a.sh', '--weights=w']\n";
    let folder = Folder::with(&format!("{engine}{}", mock("b", "plain")));
    folder.write("a.sh", &format!("exec {:?}", mock_program()));
    // Like a weight file, each ends in its own checksum.
    let weights = |text: &str| {
        let sealed = [text.as_bytes(), &crc32fast::hash(text.as_bytes()).to_le_bytes()].concat();
        std::fs::write(folder.path("w"), sealed).unwrap();
    };
    weights("old");
    folder.play();
    weights("new");
    let resumed = folder.command(&format!("{PLAY} --pairs 2")).output().unwrap();
    let [stdout, stderr] =
        [resumed.stdout, resumed.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(
        stderr.contains("\"a\" has been rebuilt") && !stderr.contains("\"b\" has been"),
        "{stderr}"
    );
    assert!(stdout.contains("the games of a are from 2 different builds"), "{stdout}");
    let builds = folder.games(&["builds"]);
    assert_ne!(builds[0], builds[2]);

    for first in ["", "echo OK; read line;"] {
        folder.write("a.sh", &format!("{first} echo 'no such library' >&2; exit 127"));
        folder.fail(&format!("{PLAY} --pairs 3"), "no such library");
        assert_eq!(folder.games(&["game"]), numbers(4));
    }
}
