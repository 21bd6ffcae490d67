//! What the standings say, in the terminal and in the exports.

use super::*;

#[test]
fn two_engines_have_one_figure_between_them() {
    let folder = Folder::with(&format!("pairs = 30\nreuse = true\n{}", two_mocks("plain")));
    folder.play();
    // These results make it 45 to 15, which is 191 Elo.
    let with_result = |(line, index): (&str, usize)| {
        let mut game: Value = serde_json::from_str(line).unwrap();
        let black_wins = (game["black"] == "a") == (index % 4 > 0);
        game["result"] = if black_wins { "black" } else { "white" }.into();
        format!("{game}\n")
    };
    folder.write(
        "out/games.jsonl",
        &String::from_iter(folder.read("out/games.jsonl").lines().zip(0..).map(with_result)),
    );
    let summary = folder.succeed("report out");
    assert!(
        summary.contains("+191 [") && summary.contains("0 (baseline)") && !summary.contains("-191"),
        "{summary}"
    );
    assert_eq!(each(&folder.json("report out")["standings"], "elo"), ["190.8", "0.0"]);
}

#[test]
fn two_engines_that_split_every_pair_have_one_interval() {
    let summary = Folder::with(&format!("pairs = 16\n{}", two_mocks("plain"))).play();
    assert_eq!(summary.matches("+0 [-164, +164]").count(), 2, "{summary}");
    assert!(summary.contains("It is not certain that a is stronger than b"));
}

#[test]
fn a_gauntlet_says_whether_its_lead_is_certain() {
    let engines = mock("a", "plain") + &mock("b", "off-board") + &mock("c", "off-board");
    for (pairs, sentence) in
        [(1, "It is not certain that a is stronger than b"), (8, "a is stronger than b, with 95%")]
    {
        let summary =
            Folder::with(&format!("format = 'gauntlet'\npairs = {pairs}\n{engines}")).play();
        assert!(summary.contains(sentence), "{summary}");
    }
}

#[test]
fn twelve_engines_get_their_standings_first_and_plain_words_for_a_short_sweep() {
    let behaviour = |number| if number == 0 { "off-board" } else { "plain" };
    let engines =
        String::from_iter((0..12).map(|number| mock(&format!("e{number}"), behaviour(number))));
    let folder = Folder::with(&format!("reuse = true\ndraw_after = 6\n{engines}"));
    let (summary, page) = (folder.play(), folder.read("out/report.html"));
    assert!(
        summary.lines().nth(3).unwrap().starts_with(" 1  e1 ") && !summary.contains("Against"),
        "{summary}"
    );
    assert!(summary.contains("lost every game") && !summary.contains("below "), "{summary}");
    assert!(page.find("Standings").unwrap() < page.find("<details>").unwrap());
    let pairings = page.split_once("<details>").unwrap().1;
    assert!(pairings.matches("too few games").count() >= 11 && !pairings.contains(">below "));
}

#[test]
fn a_name_never_becomes_a_formula() {
    let names = ["=1+1", "+x", "-y", " @SUM(A1)", "a,\"b\""];
    let table = |name| format!("[[engine]]\nname = {name:?}\ncommand = {:?}\n", mock_program());
    let folder = Folder::with(&format!("draw_after = 4\n{}", names.map(table).concat()));
    folder.play();
    let mut table = csv::Reader::from_path(folder.path("out/standings.csv")).unwrap();
    let cells = Vec::from_iter(table.records().map(|row| row.unwrap()[1].to_owned()));
    assert_eq!(cells, ["' @SUM(A1)", "'+x", "'-y", "'=1+1", "a,\"b\""]);
}

#[test]
fn a_given_rating_anchors_the_others_and_so_do_our_levels_by_default() {
    let folder = Folder::with(&format!("pairs = 4\n{}rating = 1234", two_mocks("plain")));
    folder.play();
    assert_eq!(each(&folder.json("report out")["standings"], "elo"), ["1234.0"; 2]);

    for (setting, is_anchor) in [("", "true"), ("nodes = 5", "false")] {
        let level = format!("[[engine]]\ninfo.level = 5\n{setting}\n");
        let folder =
            Folder::with(&format!("draw_after = 4\nturn = '1m'\n{level}{}", mock("m", "plain")));
        folder.play();
        let standings = &folder.json("report out")["standings"];
        assert_eq!(each(standings, "anchor")[0], is_anchor);
        assert_eq!(each(standings, "elo"), [if is_anchor == "true" { "1500.0" } else { "0.0" }; 2]);
    }
}

#[test]
fn the_report_names_an_engine_that_ponders_or_thinks_on_several_processors() {
    for (cpu, reason, expected) in [
        ([2000, 1500], "limit", [true, true]),
        ([1000, 20], "limit", [false, false]),
        // The time of the turn that was forfeited is not known.
        ([2000, 1500], "timeout", [false, false]),
    ] {
        let folder = Folder::with(&format!("draw_after = 2\n{}", two_mocks("plain")));
        folder.play();
        let mut game: Value =
            serde_json::from_str(folder.read("out/games.jsonl").lines().next().unwrap()).unwrap();
        (game["times"], game["reason"]) = (serde_json::json!([1000, 1000]), reason.into());
        game["cpu"] = serde_json::json!([{ "own_turn": cpu[0], "opponents_turn": cpu[1] }, { "own_turn": 0, "opponents_turn": 0 }]);
        folder.write("out/games.jsonl", &game.to_string());
        let summary = folder.succeed("report out");
        let remarks = ["a used 2.0 processors", "a thought on its opponents' time, for 1.5 s"];
        assert_eq!(remarks.map(|remark| summary.contains(remark)), expected, "{summary}");
    }
}
