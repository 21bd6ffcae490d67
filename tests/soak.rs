//! Games of the real brain against itself, over every rule and a spread of sizes and threads.
//! `SOAK_GAMES` asks for more than the usual few, and `SOAK_PROGRAM` names another build.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

const RULES: [&str; 5] = ["freestyle", "standard", "renju", "caro", "caro-overline"];
const BOARDS: [(&str, u8); 5] = [("5", 2), ("9x7", 8), ("15", 1), ("20", 3), ("22x13", 1)];
const DRAW_AFTER: usize = 150;

fn run(folder: &Path, arguments: &str) {
    let program = std::env::var("SOAK_PROGRAM").unwrap_or(env!("CARGO_BIN_EXE_fivefold").into());
    let output =
        Command::new(program).current_dir(folder).args(arguments.split(' ')).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

/// Whether a win was announced.
fn check(game: &Value) -> bool {
    assert!(
        ["five", "full", "limit"].contains(&game["reason"].as_str().unwrap()) || is_cornered(game),
        "{game}"
    );
    let opening = game["opening"].as_str().unwrap().matches(char::is_alphabetic).count();
    let announced = (opening..).zip(game["evals"].as_array().unwrap()).filter(|(stones, eval)| {
        let plies = eval.as_str().and_then(|eval| eval.strip_prefix("+M"));
        plies.is_some_and(|plies| stones + plies.parse::<usize>().unwrap() <= DRAW_AFTER)
    });
    announced
        .inspect(|(stones, _)| assert_eq!(game["result"], ["black", "white"][stones % 2], "{game}"))
        .count()
        > 0
}

/// Black lost by a forbidden move when no other cell was left.
fn is_cornered(game: &Value) -> bool {
    let (moves, size) =
        (game["moves"].as_str().unwrap(), game["tournament"]["size"].as_str().unwrap());
    let before = (moves.matches(char::is_alphabetic).count() - 1).to_string();
    let mut show = Command::new(env!("CARGO_BIN_EXE_fivefold"));
    show.args(["show", moves, "--rule", "renju", "--size", size, "--move", &before]);
    game["reason"] == "forbidden"
        && !String::from_utf8(show.output().unwrap().stdout)
            .unwrap()
            .split("\n\n")
            .next()
            .unwrap()
            .contains('.')
}

#[test]
fn no_game_is_forfeited_and_every_announced_win_is_won() {
    let games: usize = std::env::var("SOAK_GAMES").map_or(1, |games| games.parse().unwrap());
    let pairs = games.div_ceil(2 * RULES.len() * BOARDS.len());
    let (mut played, mut announced) = (0, 0);
    for (seed, (rule, (size, threads))) in
        RULES.iter().flat_map(|rule| BOARDS.map(|board| (rule, board))).enumerate()
    {
        let folder = tempfile::tempdir().unwrap();
        let (folder, board) = (folder.path(), format!("--rule {rule} --size {size}"));
        run(
            folder,
            &format!(
                "book {board} --count {pairs} --nodes 100 --margin 400 --seed {seed} --out book.txt"
            ),
        );
        let engines = format!(
            "[[engine]]\nargs = ['--log', 'log']\n[[engine]]\nargs = ['--log', 'log']\ninfo = {{ thread_num = {threads} }}"
        );
        std::fs::write(folder.join("t.toml"), engines).unwrap();
        run(
            folder,
            &format!(
                "tournament t.toml {board} --nodes 2000 --openings book.txt --draw-after {DRAW_AFTER} --reuse --concurrency 2"
            ),
        );

        // A panic still gets a move, so only the log would tell of it.
        let log = std::fs::read_to_string(folder.join("log")).unwrap();
        assert_eq!(log.lines().find(|line| line.contains("ERROR")), None);
        for line in std::fs::read_to_string(folder.join("results/games.jsonl")).unwrap().lines() {
            played += 1;
            announced += usize::from(check(&serde_json::from_str(line).unwrap()));
        }
    }
    println!("{played} games, {announced} with an announced win");
    assert!(played >= games && announced >= played / 5);
}
