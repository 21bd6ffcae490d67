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
        // The roll call has a process too.
        assert_eq!((log.matches("PROCESS").count(), log.matches("INFO rule 0").count()), (5, 5));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn an_engine_that_starts_above_its_memory_limit_is_absent_however_quick_it_is() {
    let folder = Folder::with(&format!("{}memory = '1MB'", two_mocks("plain")));
    assert!(!folder.command(PLAY).output().unwrap().status.success());
    let report = folder.json("report out");
    assert_eq!(each(&report["absent"], "name"), ["b"]);
    assert!(each(&report["absent"], "cause")[0].contains("MB of 1MB"));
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

/// With an hour for each move, a runner that waited for the clock would never end.
#[cfg(target_os = "linux")]
#[test]
fn a_move_in_the_wrong_form_is_named_without_the_wait() {
    let folder = Folder::with(&format!("turn = '1h'\n{}", two_mocks("brackets")));
    folder.play();
    let expected = r#"illegal a move was due as x,y, and it fell silent after saying "(12, 2)""#;
    assert_eq!(folder.games(&["reason", "detail"]), [expected; 2]);
}

#[cfg(target_os = "linux")]
#[test]
fn an_error_in_place_of_ok_or_of_any_move_is_the_cause_of_an_absence() {
    for (behaviour, cause) in [
        ("refuse", "it ended while OK was due after saying \"ERROR unsupported size\""),
        ("only-15", "OK was due, and it fell silent after saying \"ERROR unsupported size\""),
        ("unwilling", "after saying \"ERROR no weights for this rule\""),
    ] {
        let folder = Folder::with(&format!("size = 20\nturn = '1h'\n{}", two_mocks(behaviour)));
        folder.fail(PLAY, cause);
        assert_eq!(folder.read("out/games.jsonl"), "");
    }
}

#[test]
fn an_engine_that_drops_a_command_which_comes_at_once_loses_no_game_by_it() {
    for behaviour in ["deaf", "slow-deaf"] {
        let folder = Folder::with(&format!("pairs = 3\ndraw_after = 12\n{}", two_mocks(behaviour)));
        folder.play();
        assert_eq!(folder.games(&["reason"]), ["limit"; 6], "{behaviour}");
        // One game shows that an engine which answers at once needs the pause. One that thinks always gets it.
        let games_begun = folder.read("a.log").matches("BOARD").count();
        assert!(games_begun <= 6 + usize::from(behaviour == "deaf"), "{games_begun}");
    }
}

#[test]
fn a_crash_in_one_opening_is_a_loss_even_as_the_first_game_of_a_resumed_run() {
    let folder = Folder::with(&format!("openings = 'book.txt'\n{}", two_mocks("fragile")));
    folder.write("book.txt", "h8i9j10\nh8i9\n");
    folder.succeed(&format!("{PLAY} --pairs 1"));
    folder.play();
    assert_eq!(folder.games(&["black", "reason"])[2], "a crash");
}

#[test]
fn the_detail_says_how_an_engine_ended_or_what_it_said() {
    let signal =
        "[[engine]]\nname = 'a'\ncommand = 'sh'\nargs = ['-c', 'echo OK; read x; kill -SEGV $$']\n";
    let mut cases = vec![
        (mock("a", "crash"), r#" 3; its last lines on stderr were "out of ideas""#),
        (mock("a", "semicolon") + "turn = '2s'\n", r#"after saying "7;7""#),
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
fn on_resuming_a_changed_engine_needs_pool_and_a_broken_one_is_absent() {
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
    folder.fail(&format!("{PLAY} --pairs 2"), "\"a\" has been rebuilt");
    let stdout = folder.succeed(&format!("{PLAY} --pairs 2 --pool"));
    assert!(stdout.contains("the games of a are from 2 different builds"), "{stdout}");
    let builds = folder.games(&["builds"]);
    assert_ne!(builds[0], builds[2]);

    for first in ["", "echo OK; read line;"] {
        folder.write("a.sh", &format!("{first} echo 'no such library' >&2; exit 127"));
        folder.fail(&format!("{PLAY} --pairs 3 --pool"), "no such library");
        assert_eq!(folder.games(&["game"]), numbers(4));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_start_that_is_still_at_work_after_ten_seconds_goes_on_on_the_clock() {
    let folder =
        Folder::with(&format!("match = '100s'\nconcurrency = 2\n{}", two_mocks("long-start")));
    folder.play();
    assert_eq!(folder.games(&["reason"]), ["five"; 2]);
    let log = folder.read("a.log");
    let mut clocks = log.lines().filter_map(|line| line.strip_prefix("INFO time_left "));
    assert!(clocks.all(|left| left.parse::<u64>().unwrap() < 100_000), "{log}");
}
