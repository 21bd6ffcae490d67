//! Faults that users have met in other brains.

use super::*;

#[test]
fn a_forbidden_block_is_not_played() {
    let position = "f8l12g8k11h6j10h7i9m13a1";
    let best = Brain::started(4).best(position);
    assert!(
        !["h8", "f8", "l12", "g8", "k11", "h6", "j10", "h7", "i9", "m13", "a1"]
            .contains(&best.as_str()),
        "{best}"
    );
}

#[test]
fn a_four_is_blocked_and_a_five_is_taken_under_every_rule_and_limit() {
    for rule in [0, 1, 4, 8, 9] {
        for limit in ["max_node 20000", "max_node 1", "timeout_turn 0"] {
            let mut brain = Brain::started(rule);
            brain.send(&format!("INFO {limit}"));
            assert_eq!(brain.best("a1o15a2m13a3c9a4"), "a5");
            assert!(["g8", "l8"].contains(&brain.best("h8a1i8a2j8a3k8a4").as_str()));
            assert_eq!(brain.progress("eval"), "+M1");
        }
    }
}

#[test]
fn an_open_four_is_still_blocked_at_one_end() {
    assert!(["g8", "l8"].contains(&Brain::started(0).best("h8a1i8a3j8a5k8").as_str()));
}

#[test]
fn no_rule_leaks_into_another_whether_it_comes_before_start_or_after() {
    let position = "a1a15b1c15c1e15e1g15f1i15";
    let mut brain = Brain::started(0);
    for order in ["INFO rule #/START 15", "START 15/INFO rule #"] {
        for (rule, overline_wins) in
            [(0, true), (1, false), (8, true), (4, false), (2, true), (9, false)]
        {
            assert_eq!(brain.ask(&order.replace('#', &rule.to_string())), "OK");
            let best = brain.best(position);
            assert_eq!(
                (best == "d1", brain.progress("eval") == "+M1"),
                (overline_wins, overline_wins),
                "rule {rule}"
            );
        }
    }
}

#[test]
fn a_double_three_is_not_believed_against_fours() {
    assert_ne!(Brain::started(0).best("f8c3g8d3h6f3h7a15"), "h8");
}

#[test]
fn a_corner_opening_gets_a_move() {
    for corner in ["0,0", "1,1", "14,14"] {
        let mut brain = Brain::new();
        brain.send(&format!("START 15/INFO timeout_turn 50/TURN {corner}"));
        assert_eq!(brain.reply(), "OK");
        assert_ne!(point(&brain.reply()), point(corner));
    }
}

#[test]
fn no_command_is_dropped_however_soon_it_follows_a_move() {
    let mut brain = Brain::started(0);
    brain.send("INFO max_node 20");
    for _ in 0..2000 {
        point(&brain.ask("TURN 3,3"));
        assert_eq!(brain.ask("RESTART"), "OK");
    }
}

#[test]
fn a_missing_weight_file_is_named() {
    let output = Command::new(PROGRAM).args(["--weights", "no-such.weights"]).output().unwrap();
    assert!(!output.status.success());
    assert!(String::from_utf8_lossy(&output.stderr).contains("no-such.weights"));
}

#[test]
fn weights_for_another_rule_get_one_message() {
    let mut brain = Brain::launch(
        PROGRAM,
        &["--weights", concat!(env!("CARGO_MANIFEST_DIR"), "/weights/renju.weights")],
    );
    assert_eq!(brain.ask("START 15/INFO max_node 100"), "OK");
    let mut is_mentioned = |lines| {
        brain.ask(lines);
        brain.messages.iter().any(|message| message.contains("not in use"))
    };
    assert_eq!(
        ["INFO rule 4/BEGIN", "INFO rule 0/TURN 0,0", "TURN 1,1"].map(&mut is_mentioned),
        [false, true, false]
    );
}

/// No thread with a stack so large can start.
#[cfg(target_os = "linux")]
#[test]
fn it_plays_when_the_system_refuses_threads() {
    let script =
        format!("ulimit -v 200000; RUST_MIN_STACK=9000000000 exec '{PROGRAM}' --threads 8");
    let mut brain = Brain::launch("sh", &["-c", &script]);
    assert_eq!(brain.ask("START 15/INFO max_node 5000/INFO pondering 1"), "OK");
    point(&brain.ask("TURN 0,0"));
    assert_eq!(brain.finish(), [""; 0]);
}
