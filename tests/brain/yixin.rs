//! Yixin-Board's dialogue.

use super::*;

pub fn window(rule: u8) -> Brain {
    let mut brain = Brain::new();
    assert_eq!(brain.ask("yxshowinfo/START 15"), "OK");
    assert!(brain.messages[0].starts_with("MESSAGE INFO MAX_THREAD_NUM "));
    assert_eq!(brain.messages[1], "MESSAGE INFO MAX_HASH_SIZE 24");
    brain.send(&format!(
        "INFO max_node 20000/INFO timeout_turn 2000000/INFO max_depth 225/INFO rule {rule}"
    ));
    brain
}

fn yxboard(position: &str) -> String {
    format!("yx{}", board(position))
}

/// The messages that `lines` bring, which must be all that they bring.
pub fn messages(brain: &mut Brain, lines: &str) -> Vec<String> {
    assert!(brain.ask(&format!("{lines}/ABOUT")).starts_with("name="));
    brain.messages.clone()
}

const DOUBLE_THREE: &str = "g8a1i8a3h7a5h9a7";

#[test]
fn rule_two_is_renju_only_in_its_window() {
    let mut brain = window(2);
    assert_eq!(brain.ask(&format!("{}/yxshowforbid", yxboard(DOUBLE_THREE))), "FORBID 0707.");
    assert_eq!(brain.ask("INFO rule 0/yxshowforbid"), "FORBID .");
    assert_eq!(
        brain.ask(&format!("INFO rule 2/{}/yxshowforbid", yxboard("g8a1i8a3h7a5h9"))),
        "FORBID ."
    );
    let mut other = Brain::started(2);
    other.send("YXSTOP/INFO show_detail 3");
    assert_eq!(other.best("g8a1i8c15h7o5h9o12"), "h8");
}

#[test]
fn a_turn_after_yxboard_is_the_move_of_the_side_that_was_to_move() {
    let mut brain = window(2);
    assert_eq!(
        brain.ask(&format!("{}/turn 4,0", yxboard(&format!("{DOUBLE_THREE}b1o15c1m15d1k15")))),
        "5,0"
    );
    assert_eq!(brain.ask("yxshowforbid"), "FORBID 0707.");
}

#[test]
fn several_lines_come_with_win_rates_only_on_request() {
    let mut brain = window(0);
    let request = format!("{}/yxnbest 2", yxboard("h8a1i8a2j8a3k8a4"));
    assert_eq!(brain.ask(&request), "6,7");
    // On its screen, the first number is the row from the top, and rows count from the bottom.
    assert!(brain.messages[1].starts_with("MESSAGE line 2 ") && brain.progress("pv") == "h4");

    brain.send(&format!("info show_detail 3/{request}"));
    let lines: Vec<String> = (0..15).map(|_| brain.reply()).collect();
    let expected = "INFO PV 1|INFO NUMPV 2|INFO DEPTH 1|INFO EVAL +M1|INFO WINRATE 1.00|INFO BESTLINE 11,7|INFO PV DONE|6,7";
    assert_eq!(lines[7..].join("|"), expected);
}

#[test]
fn a_search_of_the_defences_ends_with_the_first_that_loses() {
    let mut brain = window(0);
    let reply = brain.ask(&format!("INFO max_depth 3/{}/yxsearchdefend", yxboard("g8a1h8c15i8")));
    assert!(["5,7", "9,7"].contains(&reply.as_str()));
    assert!(
        brain.progress("eval").starts_with("-M")
            && brain.progress("line").parse::<u8>().unwrap() <= 5
    );
}

#[test]
fn bans_outlast_the_board_until_they_are_lifted() {
    let mut brain = window(0);
    let four = "h8a1i8a3j8a5k8a7";
    assert_eq!(brain.ask("yxblock/6,7/done/start 15"), "OK");
    assert_eq!(brain.best(four), "l8");
    brain.send("yxblock/11,7/done/yxblockundo/6,7/done");
    assert_eq!(brain.best(four), "g8");
    brain.send("yxblock/6,7/done");
    assert!(!["g8", "l8"].contains(&brain.best(four).as_str()));
    brain.send("yxblockreset");
    assert_eq!(brain.best(four), "g8");
}

#[test]
fn stop_brings_one_move_and_is_silent_when_idle() {
    let mut brain = window(0);
    point(&brain.ask("yxstop/INFO max_node -1/INFO hash_size 4096/turn 0,0/yxquerydatabaseallt/0,0/done/yxstop/yxstop"));
    let usage = messages(&mut brain, "yxshowhashusage/yxhashclear/yxshowhashusage");
    assert_eq!(usage[1], "MESSAGE the table of 4096 KiB is 0% full");
}

#[test]
fn new_game_ends_a_search_at_once_with_its_one_move() {
    let mut brain = window(0);
    point(&brain.ask("INFO max_node -1/turn 0,0/start 15"));
    assert_eq!(brain.reply(), "OK");
    // With a database, the window first says nothing but this.
    point(&brain.ask("turn 0,0/yxquerydatabaseallt/done"));
}

#[test]
fn the_start_that_the_window_sends_behind_an_opening_step_does_not_cut_it_short() {
    let mut brain = window(2);
    assert_eq!(brain.ask(&format!("yxsoosorvstep5 3/{}/start 15", stones("h8h9i8i9"))), "OK");
    assert!(brain.messages.iter().any(|line| line.starts_with("MESSAGE line 3 depth 7 ")));
}

#[test]
fn the_old_window_sends_its_width_first_and_its_rows_first() {
    for start in ["yxshowinfo/start 20 15", "start 20 15/yxshowinfo"] {
        let mut brain = Brain::new();
        assert_eq!(brain.ask(start), "OK");
        point(&brain.ask("INFO max_node 100/turn 14,19"));
        assert!(brain.ask("turn 15,0").contains("is off the"));
    }
}

/// The stones as the window lists them: row and column, in the order played.
pub fn stones(position: &str) -> String {
    let cells = fivefold::parse_cells(position).unwrap();
    cells.iter().map(|cell| format!("{},{}/", cell.x, cell.y)).collect::<String>() + "done"
}

#[test]
fn soosorv_is_answered_from_both_seats() {
    let mut brain = window(2);
    let mut step = |lines: &str| {
        let said = messages(&mut brain, &format!("yxsoosorvstep{lines}"));
        Vec::from_iter(
            said.iter().filter_map(|line| line.strip_prefix("MESSAGE SOOSORV ")).map(str::to_owned),
        )
    };
    let opening = step("1");
    assert!(
        opening.len() == 3 && opening[0] == "MOVE1 7 7" && opening[2].starts_with("MOVE3 "),
        "{opening:?}"
    );
    assert_eq!(step(&format!("4 2/{}", stones("h8h9i9a1"))), ["SWAP2 NO"]);
    assert_eq!(step(&format!("4 8/{}", stones("h8i9f6i8"))), ["SWAP2 YES"]);
    let offers = step(&format!("5 3/{}", stones("h8h9i8i9")));
    assert_eq!(
        (offers.len(), offers[0].as_str(), offers[4].as_str()),
        (5, "MOVE5 REFRESH", "MOVE5 DONE")
    );

    assert!(
        ["SWAP1 YES", "SWAP1 NO"].contains(&step(&format!("2/{}", stones("h8h9i9")))[0].as_str())
    );
    let fourth = step(&format!("3/{}", stones("h8h9i9"))).concat();
    let fields = Vec::from_iter(fourth.split(' '));
    assert!(fields[0] == "MOVE4" && (1..=8).contains(&fields[3].parse().unwrap()), "{fourth}");
    // The window does not refuse j8, which is g8's mirror image.
    assert_eq!(step(&format!("6/{}", stones("h8h9i8i9g8j8a1"))), ["MOVE5C 0 0"]);
    assert_eq!(brain.ask("yxsoosorvstep3/7,7/done"), "ERROR this step needs 3 stones");
}

#[test]
fn swap2_opens_and_chooses() {
    let mut brain = window(1);
    let opening = messages(&mut brain, "yxswap2step1");
    assert!(opening.len() == 3 && opening[2].starts_with("MESSAGE SWAP2 MOVE3 "), "{opening:?}");
    for (position, step, answer) in [("h8a1i8", 2, "SWAP1 YES"), ("a1h8o15i8a15", 3, "SWAP2 NO")] {
        let said = messages(&mut brain, &format!("{}/yxswap2step{step}", yxboard(position)));
        assert_eq!(said.last().unwrap(), &format!("MESSAGE SWAP2 {answer}"));
    }
}

#[test]
fn balancing_moves_come_near_the_wanted_score() {
    let mut brain = window(0);
    for (command, wanted) in
        [("yxbalanceone 0", 0), ("yxbalanceone -300", 300), ("yxbalancetwo 0", 0)]
    {
        brain
            .ask(&format!("INFO max_node 1000000/{}/{command}", yxboard("c3d4")))
            .split(' ')
            .for_each(|cell| _ = point(cell));
        point(&brain.ask("INFO max_node 10000/yxnbest 1"));
        let score: i32 = brain.progress("eval").parse().unwrap();
        assert!((score - wanted).abs() < 150, "{command}: {score}");
    }
}

#[test]
fn pondering_is_silent_and_fills_the_table() {
    let mut brain = Brain::started(0);
    point(&brain.ask("INFO hash_size 256/INFO max_node 10/TURN 2,2"));
    brain.send("INFO max_node 0/INFO timeout_turn 600000/INFO pondering 1");
    let has_filled = |_| {
        std::thread::sleep(Duration::from_millis(50));
        let [usage] = &messages(&mut brain, "yxshowhashusage")[..] else {
            panic!("it was not silent")
        };
        usage.split([' ', '%']).nth(7).unwrap().parse::<u8>().unwrap() > 30
    };
    assert!((0..200).any(has_filled));
    assert_eq!(brain.finish(), [""; 0]);
}
