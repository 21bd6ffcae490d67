//! Healthy engines: the schedule, the dialogue and the results.

use super::*;

#[test]
fn every_pairing_gets_every_opening_with_both_colours() {
    let engines = two_mocks("plain") + &mock("c", "plain");
    for (format, pairings) in
        [("round-robin", &["a b", "a c", "b c"][..]), ("gauntlet", &["a b", "a c"])]
    {
        let folder = Folder::with(&format!(
            "format = '{format}'\nopenings = 'book.txt'\nconcurrency = 3\n{engines}"
        ));
        folder.play();
        let both = |pairing: &&str| [pairing.to_string(), pairing.chars().rev().collect()];
        let expected = ["h8", "i9j10"].map(|opening| {
            pairings
                .iter()
                .flat_map(both)
                .map(|sides| format!("{sides} {opening}"))
                .collect::<Vec<_>>()
        });
        let [mut played, mut expected] =
            [folder.games(&["black", "white", "opening"]), expected.concat()];
        played.sort();
        expected.sort();
        assert_eq!(played, expected);
    }
}

#[test]
fn each_engine_hears_its_own_limits_and_the_board_from_its_own_side() {
    let config = "rule = 'caro'\nturn = '300ms'\nmatch = '3m'\nmemory = '70MB'\nopenings = 'book.txt'\npairs = 1\n";
    let folder = Folder::with(&format!(
        "{config}{}turn = '2s'\nnodes = 50\ninfo = {{ thread_num = 2 }}\n",
        two_mocks("plain")
    ));
    folder.play();
    let heard = |log| {
        folder
            .read(log)
            .lines()
            .skip_while(|line| *line != "END")
            .skip(2)
            .filter(|line| !line.starts_with("INFO folder "))
            .collect::<Vec<_>>()
            .join("/")
    };
    let shared = "INFO timeout_match 180000/INFO max_memory 73400320/INFO game_type 3/INFO rule 9";
    let white = format!(
        "START 15/INFO timeout_turn 2000/{shared}/INFO max_node 50/INFO thread_num 2/INFO time_left 180000/BOARD/7,7,2/DONE/"
    );
    let black = format!(
        "START 15/INFO timeout_turn 300/{shared}/INFO time_left 180000/BOARD/7,7,1/0,0,2/DONE/"
    );
    assert!(heard("b.log").starts_with(&white), "{}", heard("b.log"));
    assert!(
        heard("a.log").starts_with(&black) && heard("a.log").contains("/TURN 2,0/"),
        "{}",
        heard("a.log")
    );
    assert_eq!(heard("a.log").matches("END").count(), 2);
}

#[test]
fn processes_are_new_for_each_game_unless_reused() {
    for (reuse, behaviour, processes, restarts) in
        [(false, "plain", 6, 0), (true, "plain", 1, 5), (true, "no-restart", 6, 5)]
    {
        let folder = Folder::with(&format!(
            "pairs = 3\nreuse = {reuse}\nlog = true\n{}",
            two_mocks(behaviour)
        ));
        folder.play();
        let log = folder.read("a.log").split_once("END").expect("the roll call ends").1.to_owned();
        assert_eq!(
            (log.matches("PROCESS").count(), log.matches("INFO rule 0").count()),
            (processes, 6)
        );
        assert_eq!(log.matches("RESTART").count(), restarts);
        assert!(folder.read("out/logs/game-000001-engine-1.log").contains("< 0,0"));
    }
}

#[test]
fn games_end_by_five_foul_full_board_or_limit() {
    for (config, opening, expected) in [
        // The mock plays d1: an overline in the row, and a five in the column.
        ("rule = 'renju'", "a1o15b1o13c1o11e1o9f1m15d2m13d3m11d4m9d5k15", "black five"),
        ("rule = 4", "b1o15c1o13d1o11a2o9a3m15a4m13", "white forbidden"),
        ("size = '6x5'", "a1b1d1c1e1f1b2a2c2d2f2e2a3b3d3c3e3f3b4a4c4d4f4e4", "draw full"),
        ("draw_after = 7", "h8", "draw limit"),
    ] {
        let folder =
            Folder::with(&format!("{config}\nopenings = 'book.txt'\n{}", two_mocks("plain")));
        folder.write("book.txt", opening);
        folder.play();
        assert_eq!(folder.games(&["result", "reason"]), [expected; 2], "{config}");
    }
}

#[test]
fn swap2_gives_the_colours_that_the_engines_choose() {
    for (a, b, expected) in [
        ("stay", "swap", ["b c3d3e5", "b c3d3e5d4"]),
        ("stay", "defer", ["b c3d3e5b4b5d4", "b c3d3e5d4"]),
        ("swap", "defer", ["a c3d3e5b4b5", "a c3d3e5"]),
    ] {
        let folder = Folder::with(&format!("swap2 = true\n{}{}", mock("a", a), mock("b", b)));
        folder.play();
        assert_eq!(folder.games(&["black", "opening"]), expected);
    }
}

#[test]
fn a_quick_match_needs_no_file_and_sprt_stops_it() {
    let folder = Folder::with("");
    std::fs::create_dir(folder.path("Engine 1")).unwrap();
    let program = Path::new("Engine 1").join(mock_program().file_name().unwrap());
    folder.link_mock(program.to_str().unwrap());
    for _ in 0..2 {
        let mut command = folder.command(
            "tournament --out out --nodes 300 --pairs 500 --sprt 0,100 --engine fivefold --engine",
        );
        let stdout = String::from_utf8(command.arg(&program).output().unwrap().stdout).unwrap();
        assert!(stdout.contains("H1 accepted") && stdout.contains("above +"), "{stdout}");
        assert!(!stdout.contains("inf") && !stdout.contains("NaN"), "{stdout}");
        // Each won pair adds ln(0.64 / 0.5) to a ratio that must reach ln 19.
        assert_eq!(folder.games(&["reason"]), ["five"; 24]);
    }
    assert!(folder.games(&["evals"])[0].contains("+M1"));
}

#[test]
fn a_name_stays_text_in_every_output() {
    let name = r#"</script><img src=x>../"]"#;
    let folder =
        Folder::with(&two_mocks("plain").replace("name = \"a\"", &format!("name = {name:?}")));
    folder.play();
    assert_eq!(folder.games(&["black"]), [name, "b"]);
    let html = folder.read("out/report.html");
    assert!(!html.contains("<img") && html.contains("&lt;/script&gt;&lt;img src=x&gt;"));
    assert!(folder.read("out/psq/000001.psq").ends_with(&format!("{name}\r\nb\r\n-1\r\n")));
    assert_eq!(
        (
            folder.read("out/games.sgf").matches("GM[4]").count(),
            folder.read("out/games.pgn").matches("[Result ").count()
        ),
        (2, 2)
    );
}

#[test]
fn a_bad_file_is_refused_with_the_cause_before_any_game() {
    let engines = two_mocks("plain");
    for (config, cause) in [
        (format!("colour = 1\n{engines}"), "unknown field `colour`"),
        (format!("{engines}speed = 1"), "unknown field `speed`"),
        (format!("turn = 200\n{engines}"), "with its unit"),
        (format!("rule = 'go'\n{engines}"), "unknown rule \"go\""),
        (format!("increment = '1s'\n{engines}"), "give match too"),
        (format!("adjudicate = {{ win = '40%', moves = 2 }}\n{engines}"), "over 50%"),
        (
            format!("size = 13\nsprt = {{ elo0 = 0, elo1 = 9 }}\n{engines}"),
            "give --openings a file",
        ),
        (format!("pairs = 0\n{engines}"), "pairs must be"),
        (format!("openings = 'none.txt'\n{engines}"), "none.txt"),
        (format!("size = 7\nopenings = 'book.txt'\n{engines}"), "line 1: move 1: h8 is off"),
        (format!("{engines}info = {{ a = \"1\\nEND\" }}"), "on one line"),
        (format!("{engines}{}", mock("a", "plain")), "two engines are called \"a\""),
        (format!("{engines}[[league]]\nname = '../up'"), "a name that a folder can have"),
        (
            format!("{engines}[[league]]\nname = 'x'\n[[league]]\nname = 'X'"),
            "two leagues are called",
        ),
        (format!("{engines}leagues = ['y']\n[[league]]\nname = 'x'"), "`leagues` has \"y\""),
        (format!("{engines}rating = nan"), "the rating of \"b\""),
        ("entrants = 'nowhere'".to_owned(), "cannot read the entrants"),
        (mock("a", "plain"), "from 2 to"),
    ] {
        let folder = Folder::with(&config);
        folder.fail(PLAY, cause);
        assert!(!folder.path("out").exists() && !folder.path("a.log").exists());
    }
}

#[test]
fn every_ready_made_tournament_plays() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tournaments"))
        .unwrap()
        .map(|file| file.unwrap().path());
    let files: Vec<_> = files
        .filter(|path| path.extension().is_some_and(|extension| extension == "toml"))
        .collect();
    assert!(files.len() >= 8);
    for file in files {
        let folder = Folder::with("");
        let mut command = folder.command(
            "tournament --out out --engine fivefold --engine fivefold --nodes 100 --pairs 1",
        );
        assert!(command.arg(&file).output().unwrap().status.success(), "{file:?}");
        let standings = &folder.json("report out")["standings"];
        let leagues = if file.ends_with("gomocup.toml") { 6 } else { 1 };
        assert_eq!(each(standings, "games"), vec!["2"; 2 * leagues], "{file:?}");
        assert_eq!(each(standings, "forfeits"), vec!["0"; 2 * leagues], "{file:?}");
    }
}
