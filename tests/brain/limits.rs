//! Time, nodes and memory.
//!
//! No test here bounds real time from above, except by `PATIENCE`, since that would depend on the load
//! of the machine. The library's `protocol/clock_tests.rs` checks the times against a clock of its own,
//! and `examples/reply-times.rs` measures real ones.

use std::time::Instant;

use super::*;

#[test]
fn a_move_takes_most_of_its_turn_by_the_real_clock() {
    let (asked, mut brain) = (Instant::now(), Brain::new());
    assert_eq!(brain.ask("START 15/INFO timeout_turn 400/BOARD/2,2,2/12,12,1/2,12,2/DONE"), "OK");
    point(&brain.reply());
    assert!(asked.elapsed() > Duration::from_millis(350));
}

#[test]
fn end_cuts_searches_short_and_prints_the_moves_that_were_asked_for() {
    let mut brain = Brain::started(0);
    brain.send("INFO max_node 0/INFO timeout_turn 600000/INFO thread_num 2/TURN 0,0/RESTART/BEGIN/TURN 14,14");
    brain.send("END/ABOUT");
    let replies = brain.finish();
    assert!(replies.len() == 4 && replies[1] == "OK" && replies[2] == "7,7", "{replies:?}");
}

#[test]
fn end_inside_a_block_still_ends() {
    let mut brain = Brain::started(0);
    assert_eq!(brain.ask("BOARD/1,1,1/END"), "ERROR END came before DONE");
    assert_eq!(brain.next_reply(), None);
}

#[test]
fn the_end_of_input_leaves_a_search_the_default_time() {
    let mut brain = Brain::new();
    let asked = Instant::now();
    brain.send("START 15/INFO timeout_turn 600000/TURN 0,0");
    assert_eq!(brain.finish().len(), 2);
    assert!(asked.elapsed() > Duration::from_secs(1));
}

#[test]
fn a_node_or_depth_limit_repeats_exactly_whatever_came_before() {
    let search = |brain: &mut Brain| {
        (brain.best("c4e5d7"), ["eval", "nodes"].map(|field| brain.progress(field).to_owned()))
    };
    for limit in ["INFO max_node 30000", "INFO max_node 0/INFO max_depth 8"] {
        let [mut fresh, mut used] = [Brain::started(0), Brain::started(0)];
        fresh.send(limit);
        used.send(limit);
        used.best("c4e5");
        assert_eq!(used.ask("RESTART"), "OK");
        let expected = search(&mut fresh);
        assert!(expected.1[1].parse::<u32>().unwrap() <= 30_000);
        assert_eq!([search(&mut used), search(&mut used)], [expected.clone(), expected]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn seventy_megabytes_hold_with_four_threads() {
    let mut brain = Brain::started(9);
    brain.send("INFO max_memory 70000000/INFO thread_num 4/INFO max_node 3000000");
    brain.best("c4e5d7");
    let bytes = brain.memory("VmHWM:");
    assert!((35_000_000..70_000_000).contains(&bytes), "{bytes}");
}

#[test]
fn a_huge_line_and_a_huge_block_are_refused_with_flat_memory() {
    let mut brain = Brain::started(0);
    (0..300).for_each(|_| brain.send_bytes(&[b'7'; 1 << 20]));
    assert_eq!(brain.ask(""), "ERROR the line is longer than 8192 bytes");
    let block = format!("BOARD/{}DONE", "1,1,1/".repeat(1_000_000));
    assert_eq!(brain.ask(&block), "ERROR more than 484 stones");
    #[cfg(target_os = "linux")]
    assert!(brain.memory("VmHWM:") < 20 << 20);
    assert_eq!(brain.ask("BEGIN"), "7,7");
}

#[test]
fn absurd_memory_and_threads_are_clamped() {
    for number in ["1", "9223372036854775807", "99999999999999999999999"] {
        let info =
            format!("INFO max_memory {number}/INFO thread_num {number}/INFO timeout_turn 200");
        let mut brain = Brain::new();
        assert_eq!(brain.ask(&format!("START 15/{info}/TURN 2,2")), "OK");
        point(&brain.reply());
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_table_that_cannot_be_had_becomes_a_smaller_one() {
    let mut brain = Brain::launch("sh", &["-c", r#"ulimit -v 400000 && exec "$0""#, PROGRAM]);
    assert_eq!(brain.ask("START 15/INFO max_memory 8000000000/INFO max_depth 30"), "OK");
    assert_eq!(brain.best("g8a1h8b1i9c1i10o15").len(), 2);
    assert!(brain.progress("eval").starts_with("+M"));
}

#[cfg(target_os = "linux")]
#[test]
fn many_games_do_not_make_the_process_grow() {
    let mut brain = Brain::started(4);
    let mut resident_after = |games: usize| {
        for game in 0..games {
            let limits =
                format!("INFO max_node {}/INFO thread_num {}", 100 + game % 7 * 100, 1 + game % 2);
            assert_eq!(brain.ask(&format!("START {}/{limits}", 5 + game % 18)), "OK");
            point(&brain.ask("TURN 2,2"));
        }
        brain.memory("VmRSS:")
    };
    let (early, late) = (resident_after(126), resident_after(630));
    assert!(late < early + (2 << 20), "{early} to {late}");
}

#[test]
fn a_level_limits_the_work() {
    let mut brain = Brain::started(0);
    point(&brain.ask(&format!("INFO level 5/{}", board("c4e5d7"))));
    assert!(brain.progress("nodes").parse::<u32>().unwrap() <= 200);
    point(&brain.ask(&format!("INFO level 1/{}", board("c4e5d7"))));
    assert_eq!(brain.messages, [""; 0]);
}
