//! An event of several leagues.

use super::*;

const LEAGUES: &str = "
[[league]]
name = 'big'
size = 20
[[league]]
name = 'renju'
title = 'Renju <15>'
rule = 'renju'
[[league]]
name = 'quick'
turn = '10s'
";

fn event(engines: &str) -> Folder {
    Folder::with(&format!("title = 'Club & cup'\nturn = '1m'\ndraw_after = 6\n{engines}{LEAGUES}"))
}

#[test]
fn an_engine_that_plays_only_some_leagues_is_left_out_of_the_others() {
    let engines = [
        mock("all", "plain"),
        mock("small", "only-15"),
        mock("free", "no-renju"),
        mock("listed", "plain") + "leagues = ['big']\n",
        "[[engine]]\ncommand = 'zipped.zip'\n".to_owned(),
    ];
    let folder = event(&engines.concat());
    folder.zip_mocks("zipped.zip", &["pbrain-a_renju.exe"]);
    folder.play();
    for (league, names) in [
        ("big", ["all", "free", "listed"]),
        ("renju", ["all", "small", "zipped"]),
        ("quick", ["all", "free", "small"]),
    ] {
        let standings = &folder.json(&format!("report out/{league}"))["standings"];
        assert_eq!(each(standings, "name"), names);
        assert_eq!(
            (each(standings, "games"), each(standings, "rank")),
            (vec!["4".to_owned(); 3], vec!["1".to_owned(); 3])
        );
        assert!(folder.read("out/report.html").contains(&format!("href=\"{league}/report.html\"")));
    }
    let page = folder.read("out/report.html");
    assert!(page.contains("<h1>Club &amp; cup</h1>") && page.contains("Renju &lt;15&gt;"));
    assert!(page.contains("Shared by all, free, listed"));
    assert_eq!(folder.read("out/standings.csv").lines().count(), 1 + 9);
    let report = folder.json("report out");
    assert_eq!(each(&report["leagues"], "name"), ["big", "renju", "quick"]);
    assert_eq!([text(&report["games"]), text(&report["finished"])], ["18", "true"]);
}

#[test]
fn an_engine_that_starts_in_no_league_is_named_once() {
    let folder = event(&(two_mocks("plain") + &mock("c", "broken")));
    folder.fail(PLAY, "out of ideas");
    for text in [folder.read("out/report.html"), folder.succeed("report out")] {
        assert_eq!(text.matches("c cannot start").count(), 1);
    }
}

#[test]
fn the_games_and_their_longest_time_are_announced_and_leagues_can_be_played_apart() {
    let folder = event(&two_mocks("plain"));
    let announced = |flags: &str| {
        String::from_utf8(folder.command(&format!("{PLAY} {flags}")).output().unwrap().stderr)
            .unwrap()
    };
    // Each of two games has 10 s to start, and six moves of 10 s and 1 s of tolerance: 152 s in all.
    let first = announced("--league quick");
    assert!(first.contains("quick: 2 games to play, which will take at most 3 minutes"), "{first}");
    assert!(!folder.path("out/big").exists());
    // The other four have 61 s for each move.
    let second = announced("");
    assert!(
        second.contains("in all, 4 games to play, which will take at most 26 minutes"),
        "{second}"
    );
    assert_eq!(folder.games_in("out/quick", &["game"]), numbers(2));
}

#[test]
fn the_shards_of_an_event_merge_league_by_league() {
    let folder = event(&two_mocks("plain"));
    for shard in 1..=2 {
        folder.succeed(&format!("tournament t.toml --pairs 2 --out s{shard} --shard {shard}/2"));
    }
    assert_eq!(each(&folder.json("report s1 s2 --out all")["standings"], "games"), ["4"; 6]);
    assert!(folder.read("all/report.html").contains("Club &amp; cup"));
}
