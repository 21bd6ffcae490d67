//! Self-play, fitting, tuning and books, through the command line.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};

/// Stdout if the command succeeds, and stderr if it fails.
fn run(folder: &Path, arguments: &str) -> Result<String, String> {
    let output = Command::new(env!("CARGO_BIN_EXE_fivefold"))
        .current_dir(folder)
        .args(arguments.split(' '))
        .output()
        .unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

#[test]
fn resumed_or_sharded_self_play_teaches_the_same_as_one_run() {
    let folder = tempfile::tempdir().unwrap();
    let (run, path) =
        (|arguments: &str| run(folder.path(), arguments), |name: &str| folder.path().join(name));
    let play = |rest: &str| {
        run(&format!("train selfplay --rule renju --size 11 --nodes 200 --games 40 {rest}"))
    };
    assert_eq!(play("--out whole").unwrap(), "whole holds 40 games\n");
    let whole = std::fs::read(path("whole")).unwrap();
    std::fs::write(path("torn"), &whole[..whole.len() / 2]).unwrap();
    play("--out torn").unwrap();
    play("--out shards --shard 2/2").unwrap();
    play("--out shards --shard 1/2").unwrap();

    let fit = |games: &str| {
        run(&format!("train fit {games} --out fitted --force")).unwrap();
        std::fs::read(path("fitted")).unwrap()
    };
    assert!(fit("whole") == fit("torn") && fit("whole") == fit("shards"));
    play("--out next --weights fitted").unwrap();

    assert!(play("--out whole --seed 1").unwrap_err().contains("other settings"));
    assert!(play("--out fitted").unwrap_err().contains("not a fivefold self-play file"));
    assert!(
        play("--out x --weights whole")
            .unwrap_err()
            .contains("whole: it is not a fivefold weight file")
    );
    assert!(
        run("train selfplay --games 1 --weights fitted --out x")
            .unwrap_err()
            .contains("for renju, not freestyle")
    );
    let mut damaged = whole.clone();
    damaged[33] ^= 1;
    std::fs::write(path("damaged"), damaged).unwrap();
    assert!(
        run("train fit damaged --out x").unwrap_err().contains("the game at byte 32 is damaged")
    );
}

#[test]
fn fitting_lowers_the_held_out_loss_below_that_of_no_knowledge() {
    let folder = tempfile::tempdir().unwrap();
    run(folder.path(), "train selfplay --nodes 200 --games 200 --out games").unwrap();
    let table = run(folder.path(), "train fit games --epochs 30 --out weights").unwrap();
    let losses: Vec<f64> = table
        .lines()
        .last()
        .unwrap()
        .split_whitespace()
        .skip(1)
        .map(|loss| loss.parse().unwrap())
        .collect();
    // A coin costs ln 2, and a blind choice among these moves about 3.3.
    assert!(losses[0] < 0.68 && losses[1] < 2.5, "{table}");
}

#[test]
fn a_network_learned_from_nothing_predicts_better_than_its_tables() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| run(folder.path(), arguments).unwrap();
    run("train seed --out rough");
    run("train selfplay --nodes 60 --games 150 --out games");
    let table = run("train network games --start rough --epochs 8 --out weights");
    let [tables, start, floats, integers] = [2, 3, 4, 5].map(|row| {
        let losses = table.lines().nth(row).unwrap()[13..].split_whitespace();
        Vec::from_iter(losses.map(|loss| loss.parse::<f64>().unwrap()))
    });
    assert_eq!(tables, start);
    // Most of the value's loss is the labels' own uncertainty.
    assert!(floats[0] < tables[0] && floats[1] < 0.95 * tables[1], "{table}");
    assert!((0..2).all(|kind| (floats[kind] - integers[kind]).abs() < 0.01), "{table}");
    run("train seed --from weights --tables-alone --out stripped");
    let bytes = |name: &str| std::fs::read(folder.path().join(name)).unwrap();
    assert!(bytes("stripped") == bytes("rough"));
}

#[test]
fn rounds_keep_only_a_winner_and_resume_to_the_same_weights() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| run(folder.path(), arguments);
    let bytes = |name: &str| std::fs::read(folder.path().join(name)).unwrap();
    run("train seed --out round-0.winner").unwrap();
    let rounds = |rest: &str| {
        run(&format!("train rounds --weights round-0.winner --size 11 --games 40 --pairs 6 {rest}"))
    };
    let log = rounds("--nodes 20 --rounds 2 --out .").unwrap();
    let verdicts = Vec::from_iter(log.lines().filter(|line| line.contains("Elo in 12 games")));
    assert_eq!(verdicts.len(), 2, "{log}");
    for (before, verdict) in verdicts.into_iter().enumerate() {
        let round = before + 1;
        let winner = match verdict.ends_with("kept") {
            true => format!("round-{round}.weights"),
            false => format!("round-{before}.winner"),
        };
        assert!(bytes(&winner) == bytes(&format!("round-{round}.winner")), "{log}");
    }

    rounds("--nodes 20 --rounds 1 --out halves").unwrap();
    let rest = rounds("--nodes 20 --rounds 2 --out halves").unwrap();
    assert!(log.ends_with(rest.strip_prefix("round 1 is done\n").unwrap()), "{log}{rest}");
    rounds("--nodes 20 --rounds 1 --out halves").unwrap();
    assert!(bytes("halves/best.weights") == bytes("round-2.winner"));
    for changed in ["--nodes 30", "--nodes 20 --epochs 3"] {
        assert!(rounds(&format!("{changed} --out halves")).unwrap_err().contains("other settings"));
    }
    std::fs::write(folder.path().join("round-0.winner"), bytes("round-1.weights")).unwrap();
    assert!(rounds("--nodes 20 --out halves").unwrap_err().contains("from other weights"));
}

/// A command that may never end. It is killed when this is dropped.
struct Running(Child);

impl Running {
    fn start(folder: &Path, arguments: &str) -> Running {
        let mut command = Command::new(env!("CARGO_BIN_EXE_fivefold"));
        command.current_dir(folder).args(arguments.split(' ')).stdout(Stdio::piped());
        Running(command.spawn().unwrap())
    }

    /// What it prints before the line `last`.
    fn log_until(&mut self, last: &str) -> Vec<String> {
        let mut log = Vec::new();
        for line in BufReader::new(self.0.stdout.as_mut().unwrap()).lines().map(Result::unwrap) {
            if line == last {
                return log;
            }
            log.push(line);
        }
        panic!("it ended before {last:?}: {log:?}");
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }
}

#[test]
fn an_endless_run_slows_down_after_a_loss_forgets_old_rounds_and_resumes() {
    let folder = tempfile::tempdir().unwrap();
    // So high a rate ruins the embedded weights, so the first challenger is sure to be dropped.
    let command =
        "train rounds --size 11 --games 40 --pairs 6 --nodes 20 --rate 100 --forever --out run";
    let log = Running::start(folder.path(), command).log_until("round 6");
    let first_loss = log.iter().position(|line| line.ends_with("dropped")).unwrap();
    assert!(log[first_loss + 1].contains("deeper games"), "{log:?}");

    let exists = |name: &str| folder.path().join("run").join(name).exists();
    assert!(!exists("round-2.games") && !exists("round-2.winner") && exists("round-5.games"));
    let stage = std::fs::read_to_string(folder.path().join("run/round-5.stage")).unwrap();
    let stage: usize = stage.trim().parse().unwrap();
    assert_eq!(stage, log.iter().filter(|line| line.ends_with("dropped")).count().min(3));

    let resumed = Running::start(folder.path(), command).log_until("round 8");
    assert!(resumed[0].ends_with("is done"), "{resumed:?}");
    let games = std::fs::read(folder.path().join("run/round-7.games")).unwrap();
    let games = fivefold::SelfPlay::read(&games).unwrap();
    assert!(games.positions().all(|position| position.game < 40_u64.div_ceil(stage as u64 + 1)));
    let counted = command.replace("--forever", "--rounds 9");
    assert!(run(folder.path(), &counted).unwrap_err().contains("other settings"));
}

#[test]
fn rounds_end_in_the_same_weights_with_a_helper_with_a_broken_one_and_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    run(folder.path(), "train seed --out seed").unwrap();
    let command = |rest: &str| {
        format!(
            "train rounds --weights seed --size 11 --games 40 --pairs 2 --nodes 20 --rounds 1 {rest}"
        )
    };
    run(folder.path(), &command("--out alone")).unwrap();
    std::fs::create_dir(path("shared")).unwrap();
    for name in ["settings.txt", "start.weights"] {
        std::fs::copy(path("alone").join(name), path("shared").join(name)).unwrap();
    }
    std::fs::write(path("shared/round-1.share-3"), "not games").unwrap();

    let mut helper = Running::start(folder.path(), &command("--shard 2/3 --out shared"));
    helper.log_until("round 1: played 13 games for shard 1");
    run(folder.path(), &command("--shard 1/3 --out shared")).unwrap();
    assert!(helper.0.wait().unwrap().success());
    let bytes = |name: &str| std::fs::read(path(name)).unwrap();
    assert!(bytes("alone/round-1.weights") == bytes("shared/round-1.weights"));
    assert_eq!(bytes("alone/round-1.games").len(), bytes("shared/round-1.games").len());
}

#[test]
fn tuning_moves_only_the_tunables_that_it_is_given() {
    let output = run(Path::new("."), "train tune move_count_base --pairs 4 --nodes 100").unwrap();
    assert!(output.starts_with("move_count_base = ") && output.lines().count() == 1, "{output}");
    let still = run(
        Path::new("."),
        "train tune move_count_base --set move_count_base=9 --rate 0 --pairs 1 --nodes 100",
    );
    assert_eq!(still.unwrap(), "move_count_base = 9  # was 9\n");
    assert!(run(Path::new("."), "train tune luck --pairs 1").unwrap_err().contains("\"luck\""));
}

#[test]
fn a_book_is_seeded_and_varied() {
    let book = |seed| {
        run(Path::new("."), &format!("book --rule caro --count 8 --nodes 1000 --seed {seed}"))
            .unwrap()
    };
    assert_eq!(book(1).lines().collect::<std::collections::HashSet<_>>().len(), 8);
    assert_eq!(book(1), book(1));
    assert_ne!(book(1), book(2));
}

#[test]
fn a_sharp_book_is_part_of_a_longer_one() {
    let book = |rest: &str| {
        run(Path::new("."), &format!("book --size 9 --max-stones 4 --nodes 200 {rest}"))
    };
    let [long, sharp] = ["--count 4", "--count 2 --sharpest-of 4"].map(|rest| book(rest).unwrap());
    let kept = long.lines().filter(|line| sharp.lines().any(|kept| kept == *line));
    assert_eq!((Vec::from_iter(kept), sharp.lines().count()), (sharp.lines().collect(), 2));
    assert!(book("--count 5 --sharpest-of 4").unwrap_err().contains("more than --sharpest-of"));
}

#[test]
fn a_match_is_level_between_equals_and_lost_by_worse_weights_or_tunables() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| run(folder.path(), arguments);
    run("book --size 11 --count 16 --nodes 200 --margin 150 --out book").unwrap();
    run("train seed --out rough").unwrap();
    let play = |rest: &str| {
        run(format!("train match --size 11 --openings book --nodes 100 {rest}").trim())
    };
    let elo = |rest: &str| play(rest).unwrap().split(' ').next().unwrap().parse::<i32>().unwrap();
    assert_eq!(elo(""), 0);
    assert!(elo("--weights rough") < -50);
    assert_eq!(elo("--against rough"), -elo("--weights rough"));
    assert_ne!(play("--set move_count_base=0,four_cost=300").unwrap(), play("").unwrap());
    assert!(play("--set luck=1").unwrap_err().contains("\"luck\""));
    assert!(play("--pairs 17").unwrap_err().contains("only 16 openings"));
}

#[test]
fn a_clock_of_nodes_repeats_its_games_and_punishes_haste() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| run(folder.path(), arguments);
    run("book --count 12 --nodes 500 --out book").unwrap();
    let play =
        |rest: &str| run(format!("train match --openings book --game-nodes 12000 {rest}").trim());
    assert!(play("").unwrap().starts_with("+0 "));
    let hasty = play("--set clock_base=-512").unwrap();
    assert!(hasty.split(' ').next().unwrap().parse::<i32>().unwrap() < -50, "{hasty}");
    assert!(play("--nodes 100").unwrap_err().contains("cannot be used with"));
    let tuned = run("train tune --game-nodes 500 --pairs 1").unwrap();
    assert!(
        tuned.lines().count() > 1 && tuned.lines().all(|line| line.starts_with("clock_")),
        "{tuned}"
    );
}

#[test]
fn deep_labels_rank_weights_as_games_do_and_resume() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| run(folder.path(), arguments);
    let label = |rest: &str| run(&format!("train label --nodes 1000 {rest}")).unwrap();
    label("--positions 20 --out resumed");
    assert_eq!(label("--positions 60 --out resumed"), "resumed holds 60 positions\n");
    label("--positions 60 --out whole");

    run("train seed --out rough").unwrap();
    let report = run("train measure whole rough").unwrap();
    assert_eq!(run("train measure resumed rough").unwrap(), report);
    let value_error = |name: &str| -> f64 {
        let row = report.lines().find(|line| line.starts_with(name)).unwrap();
        row.split_whitespace().nth(1).unwrap().parse().unwrap()
    };
    assert!(value_error("rough") > 1.5 * value_error("embedded"), "{report}");

    run("train seed --rule renju --out renju").unwrap();
    assert!(run("train measure whole renju").unwrap_err().contains("for renju, not freestyle"));
}

#[test]
fn an_outlook_is_fitted_to_a_network_that_has_none() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| run(folder.path(), arguments);
    let sample =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples/weights/version-3.weights");
    std::fs::copy(sample, folder.path().join("sample")).unwrap();
    run("train seed --from sample --out old").unwrap();
    run("train selfplay --size 11 --nodes 100 --games 400 --out games").unwrap();
    let losses = |start: &str, out: &str| {
        let report = run(&format!("train outlook games --start {start} --out {out}")).unwrap();
        let total = |line: &str| {
            line.split_whitespace().skip(1).map(|loss| loss.parse::<f32>().unwrap()).sum()
        };
        Vec::<f32>::from_iter(report.lines().skip(1).take(2).map(total))
    };
    let first = losses("old", "new");
    assert!(first[1] < first[0] - 0.05, "{first:?}");
    assert_eq!(
        losses("new", "again"),
        [first[1]; 2],
        "the file holds it, and the values are as they were"
    );

    run("train seed --out rough").unwrap();
    assert!(
        run("train outlook games --start rough --out none")
            .unwrap_err()
            .contains("holds no network")
    );
}
