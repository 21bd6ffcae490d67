//! `explore`, `review --all` and `puzzles`, on a folder of games.

use super::*;

/// Ann leaves an open three unused at move 7, and Bo then ignores it.
const MISSED: &str = "(;RU[0]PB[Ann]PW[</script><b>Bo]DT[2020-01-02]EV[Club]RE[W+]\
    ;B[hh];W[aa];B[ih];W[ac];B[jh];W[ae];B[oo];W[ad];B[om];W[ab])";

fn club() -> Folder {
    let folder = Folder::new();
    std::fs::create_dir_all(folder.0.path().join("games/old")).unwrap();
    folder.write("games/a.sgf", &format!("{MISSED}(;RU[0];B[hh];W[hh])"));
    folder.write("games/old/copy.sgf", MISSED);
    folder.write("games/b.sgf", "(;RU[0]PB[Cy]PW[Ann]DT[2023]RE[0];B[hh];W[hi];B[ii])(;RU[0]RE[B+];B[hh];W[gh];B[gg];W[aa])");
    folder.write("games/renju.sgf", "(;RU[Renju]PB[Cy]PW[Di];B[hh];W[ii])");
    folder.write("games/broken.psq", "Piskvorky");
    folder.write("games/photo.jpg", "h8");
    folder
}

#[test]
fn explore_counts_each_game_once_and_says_what_it_leaves_out() {
    let folder = club();
    let all = folder.json("explore games");
    assert_eq!(
        json!([
            all["games"],
            all["duplicates"],
            all["damaged"],
            all["unreadable_files"],
            all["other_boards"]
        ]),
        json!([3, 1, 1, 1, [{ "rule": "renju", "size": "15x15", "games": 1 }]])
    );
    assert_eq!(
        folder.json("explore games --line h8h9")["moves"],
        json!([{ "move": "i9", "twins": ["g9"], "games": 2, "black": 1, "white": 0, "draws": 1 }])
    );
    for (flags, games) in [
        ("--player ANN", 2),
        ("--player ann --colour white", 1),
        ("--player bo", 1),
        ("--since 2021", 1),
        ("--until 2020", 1),
        ("--opening kagetsu", 2),
        ("--rule renju", 1),
        ("--line i9h9h8", 2),
    ] {
        assert_eq!(folder.json(&format!("explore games {flags}"))["games"], games, "{flags}");
    }
    let listed = &folder.json("explore games --until 2020")["list"][0];
    assert_eq!(
        json!([listed["date"], listed["event"], listed["result"]]),
        json!(["2020-01-02", "Club", "white"])
    );
    let said = String::from_utf8(folder.command("explore games").output().unwrap().stderr).unwrap();
    assert!(
        said.contains("leaves out 1 game of renju 15x15") && said.contains("1 other file"),
        "{said}"
    );

    folder.write("mine.sgf", "(;B[hh];W[hi];B[hj])");
    let left = &folder.json("explore games --library mine.sgf --player cy --rule freestyle")["library"]
        ["departures"][0];
    assert_eq!(
        json!([left["line"], left["move"], left["expected"], left["own"]]),
        json!(["h8h9", "i9", ["h10"], true])
    );

    folder.fail("explore games/broken.psq", "cannot read games/broken.psq");
    folder.fail("explore games --line h8h8", "h8 is occupied");
    folder.fail("explore games --opening D14", "such as D4");
}

#[test]
fn a_review_of_all_games_sums_up_each_player_and_resumes() {
    let folder = club();
    let review = folder.json("review games --all --nodes 2000 --html all.html");
    let players = review["players"].as_array().unwrap();
    let ann = players.iter().find(|player| player["name"] == "Ann").unwrap();
    assert_eq!(
        json!([review["games"], ann["games"], ann["losses"], ann["draws"]]),
        json!([4, 2, 1, 1])
    );
    assert!(
        ann["mistakes"]["missed_win"].as_u64() > Some(0) && ann["accuracy"].as_f64() < Some(80.0),
        "{ann}"
    );
    assert_eq!(review["reviews"][0]["moves"][6]["kind"], "missed_win");
    let page = folder.read("all.html");
    assert!(
        page.contains("&lt;/script&gt;&lt;b&gt;")
            && !page.contains("<b>")
            && !page.contains("src=")
    );

    // A kill has cut the last line short, and the other reviews are not made again.
    let journal = folder.read("fivefold-reviews.jsonl");
    folder.write("fivefold-reviews.jsonl", &journal[..journal.len() - 30]);
    assert_eq!(folder.json("review games --all --nodes 2000 --html all.html"), review);
    assert_eq!(folder.read("fivefold-reviews.jsonl").lines().count(), journal.lines().count() + 1);

    let own = folder.json("review games --all --nodes 2000 --player ann");
    assert_eq!(json!([own["games"], own["players"]]), json!([2, [ann]]));
    folder.fail("review games --all --player nobody", "their players include");
    folder.fail("review games --all --journal games/a.sgf", "not a journal");
    folder.fail("review games --all --html games/a.sgf --force", "an input too");
    folder.fail("review games/a.sgf --player ann", "need --all");
}

#[test]
fn a_stored_journal_is_used() {
    let folder = Folder::new();
    let sample = include_str!("../samples/reviews/version-1.jsonl")
        .replace("0.2.0", env!("CARGO_PKG_VERSION"));
    folder.write("kept.jsonl", &sample);
    folder.write("g.sgf", MISSED);
    assert_eq!(folder.json("review g.sgf --all --journal kept.jsonl")["games"], 1);
    assert_eq!(folder.read("kept.jsonl"), sample);
}

#[cfg(unix)]
#[test]
fn ctrl_c_keeps_the_finished_reviews() {
    use rustix::process::{Pid, Signal, kill_process};

    let folder = Folder::new();
    let games = (1..=15).flat_map(|a| (1..=15).map(move |b| format!("h8 b{a} c{b} h9 *\n")));
    folder.write("many.txt", &String::from_iter(games));
    let mut command = folder.command("review many.txt --all --time 50ms --json");
    let child = command
        .stdout(std::process::Stdio::piped())
        .stderr(std::process::Stdio::null())
        .spawn()
        .unwrap();
    let kept = || {
        std::fs::read_to_string(folder.0.path().join("fivefold-reviews.jsonl"))
            .map_or(0, |it| it.lines().count())
    };
    while kept() < 2 {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    let output = child.wait_with_output().unwrap();
    let review: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(!output.status.success() && review["left"].as_u64() > Some(0));
    assert_eq!(review["games"], kept() - 1);
}

#[test]
fn puzzles_are_set_up_positions_with_a_winning_main_line() {
    let folder = club();
    let made = folder.json("puzzles games --nodes 2000 --player ann --out p.sgf");
    assert_eq!(json!([made["puzzles"], made["list"][0]["task"]]), json!([1, "win"]));
    assert_eq!(folder.json("show p.sgf")["result"], "black");
    assert_eq!(folder.json("solve p.sgf --move 0")["result"], "win");
    folder.fail("puzzles games --out p.sgf", "--force");
    let both = folder.json("puzzles games --nodes 2000 --defences --out p.sgf --force");
    assert!(both["list"].as_array().unwrap().iter().any(|puzzle| puzzle["task"] == "defend"));
    assert_eq!(folder.json("puzzles games --nodes 2000 --player di --out none.sgf")["puzzles"], 0);

    assert_eq!(folder.json("puzzles --self-play 2 --rule renju --out own.sgf")["puzzles"], 2);
    assert_eq!(folder.json("solve own.sgf --game 2 --move 0")["result"], "win");
}

#[test]
fn a_proof_is_saved_as_sgf_with_its_line_first() {
    let folder = Folder::new();
    let line = folder.json(&format!("solve {THREES} --proof p.sgf"))["line"].clone();
    let shown = folder.json("show p.sgf");
    assert!(shown["moves"].as_str().unwrap().ends_with(line.as_str().unwrap()), "{shown}");
    assert_eq!(shown["result"], "black");
    assert!(folder.read("p.sgf").contains("W[]C[Any other move loses to this threat.]"));
    folder.fail("solve --check p.sgf", "in JSON");
}
