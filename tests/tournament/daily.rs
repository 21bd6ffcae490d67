//! What an engine's author does every day.

use super::*;

#[test]
fn each_with_belongs_to_the_engine_before_it_and_the_increment_shows_in_time_left() {
    let (folder, mock) = (Folder::with(""), mock_program());
    let mut command =
        folder.command("tournament --out out --match 100s --increment 1000s --engine");
    command.arg(&mock).args([
        "--with",
        "name=x,turn=4s,arg=plain,arg=x.log",
        "--with",
        "info.thread_num=2,nodes=7",
    ]);
    assert!(
        command
            .arg("--engine")
            .arg(&mock)
            .args(["--with", "name=y"])
            .output()
            .unwrap()
            .status
            .success()
    );
    assert_eq!(folder.games(&["black"]), ["x", "y"]);
    let log = folder.read("x.log");
    assert!(
        ["timeout_turn 4000\n", "max_node 7\nINFO thread_num 2\n"]
            .iter()
            .all(|line| log.contains(line)),
        "{log}"
    );
    let clocks = log.lines().filter_map(|line| line.strip_prefix("INFO time_left "));
    let earned = clocks.map(|left| left.parse::<u64>().unwrap() / 1_000_000).take(3);
    assert_eq!(Vec::from_iter(earned), [0, 1, 2]);

    folder.fail(
        "tournament --engine fivefold --engine fivefold --with info.level=0.5",
        "from 1 to 10",
    );
    folder.fail("tournament t.toml --with name=x", "must follow an --engine");
    folder.fail("tournament --engine fivefold --with speed=3", "unknown key \"speed\"");
}

#[test]
fn a_game_is_adjudicated_only_when_that_is_asked_for_and_both_engines_agree() {
    let asked = "adjudicate = { win = '95%', moves = 2 }";
    for (setting, second, expected) in [
        (asked, "losing", ["a black adjudicated", "b white adjudicated"]),
        (asked, "winning", ["a black five", "b black five"]),
        (asked, "plain", ["a black five", "b black five"]),
        ("", "losing", ["a black five", "b black five"]),
    ] {
        let folder =
            Folder::with(&format!("{setting}\n{}{}", mock("a", "winning"), mock("b", second)));
        folder.play();
        assert_eq!(folder.games(&["black", "result", "reason"]), expected);
    }
}

#[test]
fn an_engine_that_is_added_plays_only_its_own_games() {
    for (format, pairings) in [("round-robin", [3, 6]), ("gauntlet", [2, 3])] {
        let mut config =
            format!("format = '{format}'\nopenings = 'book.txt'\n{}", two_mocks("plain"));
        let folder = Folder::with(&config);
        folder.play();
        for (name, pairings) in ["c", "d"].into_iter().zip(pairings) {
            let before = folder.read("out/games.jsonl");
            config += &mock(name, "plain");
            folder.write("t.toml", &config);
            folder.play();
            let after = folder.read("out/games.jsonl");
            let is_its_own = |line: &str| {
                ["black", "white"]
                    .iter()
                    .any(|side| line.contains(&format!(r#""{side}":"{name}""#)))
            };
            assert!(after.strip_prefix(&before).unwrap().lines().all(is_its_own));
            let games =
                std::collections::BTreeSet::from_iter(folder.games(&["black", "white", "opening"]));
            assert_eq!(
                (games.len() as u64, folder.games(&["game"])),
                (4 * pairings, numbers(4 * pairings))
            );
        }
        let tables = |text: String| text.split("Report:").next().unwrap().to_owned();
        assert_eq!(
            tables(folder.succeed(&format!("{PLAY} --pairs 3"))),
            tables(folder.succeed("report out --out copy"))
        );
        assert_eq!(folder.games(&["game"]), numbers(6 * pairings[1]));
    }
}

#[test]
fn shards_still_merge_after_more_pairs_and_another_engine() {
    let folder = Folder::with("");
    for (pairs, third) in [(4, String::new()), (5, String::new()), (5, mock("c", "plain"))] {
        folder.write("t.toml", &format!("pairs = {pairs}\n{third}{}", two_mocks("plain")));
        (1..=2).for_each(|shard| {
            drop(folder.succeed(&format!("tournament t.toml --out s{shard} --shard {shard}/2")))
        });
    }
    folder.succeed("report s1 s2 --out out");
    let games = std::collections::BTreeSet::from_iter(folder.games(&["black", "white", "repeat"]));
    let played = ["s1", "s2", "out"].map(|name| folder.games_in(name, &["game"]).len());
    assert_eq!((games.len(), played[0] + played[1], played[2]), (30, 30, 30));
}

#[test]
fn one_command_tests_a_build_on_the_built_in_book_to_a_verdict() {
    let folder = Folder::with("");
    let engines = "--engine fivefold --with name=new,nodes=300 --engine fivefold --with name=old,info.level=1";
    let Output { stdout, stderr, .. } =
        folder.command(&format!("tournament --sprt 0,100 {engines}")).output().unwrap();
    let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(
        stdout.contains("H1 accepted") && stdout.contains("new is stronger than old"),
        "{stdout}{stderr}"
    );
    assert!(
        stderr
            .lines()
            .any(|line| [" left ", "LLR", "new +"].iter().all(|part| line.contains(part))),
        "{stderr}"
    );
    let mut openings = folder.games_in("results", &["opening"]);
    openings.dedup();
    assert!(openings.len() >= 12);
}
