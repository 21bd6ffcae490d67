//! Interruptions, shards and merging.

use super::*;

#[cfg(target_os = "linux")]
#[test]
fn after_ctrl_c_or_a_kill_no_engine_is_left_and_no_game_is_lost_or_doubled() {
    use std::time::{Duration, Instant};

    let wait_until = |condition: &dyn Fn() -> bool| {
        let started = Instant::now();
        while !condition() {
            assert!(started.elapsed() < Duration::from_secs(30));
            std::thread::sleep(Duration::from_millis(5));
        }
    };
    let folder = Folder::with(&format!(
        "pairs = 10\ndraw_after = 6\nconcurrency = 2\n{}",
        two_mocks("stubborn")
    ));
    for (signal, games) in [(rustix::process::Signal::INT, 2), (rustix::process::Signal::KILL, 7)] {
        let mut run = folder.command(PLAY).stdout(std::process::Stdio::null()).spawn().unwrap();
        wait_until(&|| folder.read("out/games.jsonl").lines().count() >= games);
        folder.fail(PLAY, "another run is writing");
        rustix::process::kill_process(rustix::process::Pid::from_child(&run), signal).unwrap();
        assert!(!run.wait().unwrap().success());
        assert!(folder.path("out/report.html").exists());
        for process in folder.read("a.log").lines().filter_map(|line| line.strip_prefix("PROCESS "))
        {
            wait_until(&|| std::fs::read_link(format!("/proc/{process}/exe")).is_err());
        }
    }
    let kept = folder.read("out/games.jsonl");
    folder.succeed(&format!("{PLAY} --concurrency 6"));
    assert!(folder.read("out/games.jsonl").starts_with(&kept));
    assert_eq!(
        folder.games(&["game", "reason"]),
        numbers(20).iter().map(|game| format!("{game} limit")).collect::<Vec<_>>()
    );
}

#[test]
fn a_torn_last_line_is_played_again_and_damage_elsewhere_is_refused() {
    let folder = Folder::with(&format!("pairs = 2\n{}", two_mocks("plain")));
    folder.play();
    let whole = folder.read("out/games.jsonl");
    for (journal, replayed) in [
        (whole[..whole.len() - 40].to_owned(), 1),
        (whole.trim_end().to_owned(), 0),
        (format!("\u{feff}{}", whole.replace('\n', "\r\n")), 0),
    ] {
        folder.write("out/games.jsonl", &journal);
        folder.write("a.log", "");
        folder.succeed(&format!("{PLAY} --pairs 3"));
        assert_eq!(folder.read("a.log").matches("BOARD").count(), 2 + replayed);
        folder.write(
            "out/games.jsonl",
            folder.read("out/games.jsonl").trim_start_matches('\u{feff}'),
        );
        assert_eq!(folder.games(&["game"]), numbers(6));
    }
    for (journal, cause) in [
        (whole[9..].to_owned(), "line 1 is not a game"),
        (whole.replace('\n', "\r"), "line 1 is not a game"),
        (whole.replace("\"version\":2", "\"version\":3"), "format version 3"),
        (whole.repeat(2), "game 1 is in the journal twice"),
    ] {
        folder.write("out/games.jsonl", &journal);
        folder.fail(PLAY, cause);
        assert_eq!(folder.read("out/games.jsonl"), journal);
    }
}

#[test]
fn resuming_with_other_games_is_refused_with_the_cause() {
    let config = format!("turn = '5s'\nopenings = 'book.txt'\n{}", two_mocks("plain"));
    let folder = Folder::with(&config);
    folder.play();
    folder.write("other.txt", "h8\nh9");
    folder.write("longer.txt", "h8\ni9j10\nh9");
    folder.fail(&format!("{PLAY} --rule renju"), r#"rule was "freestyle", not "renju""#);
    folder.fail(&format!("{PLAY} --turn 6s"), r#"for "a": turn was "5s", not "6s""#);
    folder.fail(&format!("{PLAY} --openings other.txt"), "the folder has games from \"i9j10\"");
    folder.write("t.toml", &config.replacen("plain", "slow", 1));
    folder.fail(PLAY, "args was");
    assert_eq!(folder.games(&["game"]), numbers(4));

    folder.write("t.toml", &config);
    folder.succeed(&format!("{PLAY} --openings longer.txt --concurrency 2 --reuse"));
    assert_eq!(folder.games(&["game"]), numbers(6));
}

#[test]
fn shards_merge_into_the_whole_tournament() {
    let folder = Folder::with(&format!(
        "pairs = 3\nopenings = 'book.txt'\n{}{}",
        two_mocks("plain"),
        mock("c", "crash")
    ));
    let whole = folder.play();
    for shard in 1..=4 {
        folder.succeed(&format!("tournament t.toml --out s{shard} --shard {shard}/4"));
    }
    let merged = folder.succeed("report s4 s3 s2 s1 s1 --out all");
    assert_eq!(merged.split("Build").next(), whole.split("Build").next());
    let games = |name| {
        let mut games = folder.games_in(name, &["black", "white", "repeat", "moves"]);
        games.sort();
        games
    };
    assert_eq!(games("all"), games("out"));
    assert_eq!(folder.path("all/psq").read_dir().unwrap().count(), 18);

    let gathered = games("s1").len() + games("s2").len();
    assert!(folder.succeed("report s1 s2 --out s1").contains(&format!("{gathered} of 18 games")));
    folder.succeed("tournament t.toml --out s1");
    assert_eq!(games("s1"), games("out"));

    folder.write("other.txt", "a9");
    for (out, flag, cause) in [
        ("x", "--size 20", "size was"),
        ("y", "--nodes 9", "nodes was"),
        ("z", "--openings other.txt", "openings differ"),
    ] {
        folder.succeed(&format!("tournament t.toml --out {out} --pairs 1 {flag}"));
        folder.fail(&format!("report s1 {out} --out mixed"), cause);
    }
    assert!(!folder.path("mixed").exists());
}

#[test]
fn a_run_that_began_with_the_first_edition_of_our_book_goes_on_with_it() {
    let first = include_str!("../../tournaments/books/first/freestyle15.txt");
    let folder = Folder::with(&format!("openings = 'book.txt'\n{}", two_mocks("plain")));
    folder.write("book.txt", first);
    folder.succeed(&format!("{PLAY} --pairs 1"));
    // A folder of 0.1.0 has no copy of its book.
    std::fs::remove_file(folder.path("out/book-copy.txt")).unwrap();
    folder.write("book.txt", "h8\n");
    folder.fail(&format!("{PLAY} --pairs 2"), "the openings differ");
    folder.write("book.txt", include_str!("../../tournaments/books/freestyle15.txt"));
    folder.succeed(&format!("{PLAY} --pairs 2"));
    let expected = first.lines().take(2).flat_map(|opening| [opening; 2]);
    assert_eq!(folder.games(&["opening"]), Vec::from_iter(expected));
}

#[test]
fn a_folder_goes_on_with_its_own_copy_of_a_book_that_is_reordered_cut_or_gone() {
    for book in [Some("h10\nh9\nh8\n"), Some("h8\n"), None] {
        let folder = Folder::with(&format!("openings = 'book.txt'\n{}", two_mocks("plain")));
        folder.write("book.txt", "h8\nh9\nh10\n");
        folder.succeed(&format!("{PLAY} --pairs 1"));
        match book {
            Some(book) => folder.write("book.txt", book),
            None => std::fs::remove_file(folder.path("book.txt")).unwrap(),
        }
        folder.play();
        assert_eq!(folder.games(&["opening"]), ["h8", "h8", "h9", "h9", "h10", "h10"]);
    }
}
