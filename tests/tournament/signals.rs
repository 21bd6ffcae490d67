//! Logging out, a cluster's signals and scripts, and processes that try to stay behind.

use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};

use super::*;

fn wait_until(condition: impl Fn() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < Duration::from_secs(60));
        std::thread::sleep(Duration::from_millis(5));
    }
}

fn under_nohup(folder: &Folder, arguments: &str) -> Child {
    let mut command = Command::new("nohup");
    command.current_dir(folder.path("")).arg(PROGRAM).args(arguments.split(' '));
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

#[test]
fn under_nohup_a_hang_up_ends_neither_a_tournament_nor_an_analysis() {
    let folder = Folder::with(&two_mocks("slow"));
    let mut run = under_nohup(&folder, PLAY);
    wait_until(|| folder.read("a.log").contains("TURN"));
    kill_process(Pid::from_child(&run), Signal::HUP).unwrap();
    assert!(run.wait().unwrap().success() && folder.games(&["game"]).len() == 2);

    let (started, mut analysis) =
        (Instant::now(), under_nohup(&folder, "analyze c4e5d7 --threads 1 --time 2s"));
    std::io::Read::read_exact(analysis.stderr.as_mut().unwrap(), &mut [0; 5]).unwrap();
    kill_process(Pid::from_child(&analysis), Signal::HUP).unwrap();
    assert!(analysis.wait().unwrap().success() && started.elapsed() > Duration::from_millis(1500));
}

#[test]
fn a_signal_that_reaches_an_engine_before_the_runner_is_no_crash() {
    let folder = Folder::with(&format!("turn = '1m'\n{}", two_mocks("hang")));
    let mut run = folder.command(PLAY).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    wait_until(|| folder.read("a.log").contains("TURN"));
    let engine = folder
        .read("a.log")
        .lines()
        .filter_map(|line| line.strip_prefix("PROCESS ")?.parse().ok())
        .next_back()
        .unwrap();
    kill_process(Pid::from_raw(engine).unwrap(), Signal::TERM).unwrap();
    std::thread::sleep(Duration::from_millis(100));
    kill_process(Pid::from_child(&run), Signal::TERM).unwrap();
    assert!(!run.wait().unwrap().success());
    assert_eq!(folder.read("out/games.jsonl"), "");
}

#[test]
fn a_child_that_leaves_the_engines_group_ends_with_the_run() {
    let folder = Folder::with(&format!(
        "[[engine]]\ncommand = 'sh'\nargs = ['a.sh']\n{}",
        mock("b", "plain")
    ));
    folder.write(
        "a.sh",
        &format!("(setsid sleep 100 & echo $! >>children)\nexec {:?}", mock_program()),
    );
    folder.play();
    let children = folder.read("children");
    assert_eq!(children.lines().count(), 3);
    assert!(children.lines().all(|child| !Path::new("/proc").join(child).exists()));
}

#[test]
fn a_shard_that_is_submitted_again_is_the_same_shard() {
    let folder = Folder::with(&format!("pairs = 6\n{}", two_mocks("plain")));
    for tasks in ["3", "1"] {
        let mut script = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tournaments/slurm.sh"));
        script.current_dir(folder.path("")).args(["t.toml", "out"]).env("FIVEFOLD", PROGRAM);
        script
            .env("SLURM_ARRAY_TASK_ID", "1")
            .env("SLURM_ARRAY_TASK_COUNT", tasks)
            .env("SLURM_ARRAY_TASK_MAX", tasks);
        assert!(script.output().unwrap().status.success());
        assert_eq!(folder.games_in("out/shard-1", &["game"]), ["1", "2", "7", "8"]);
    }
}
