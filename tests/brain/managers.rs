//! Each manager's own dialogue.

use super::*;

fn crlf(lines: &str) -> Vec<u8> {
    (lines.replace('/', "\r\n") + "\r\n").into_bytes()
}

fn assert_moves(replies: &[String], count: usize) {
    assert_eq!(replies.len(), count, "{replies:?}");
    replies.iter().for_each(|reply| assert!(point(reply).0 < 20));
}

#[test]
fn piskvork_plays_undoes_hurries_and_restarts() {
    let mut brain = Brain::new();
    let mut ask = |lines: &str| {
        brain.send_bytes(&crlf(lines));
        brain.reply()
    };
    assert_eq!(ask("START 20"), "OK");
    let info = "INFO max_memory 367001600/INFO timeout_match 0/INFO timeout_turn 50/INFO game_type 0/INFO rule 0";
    let first = ask(&format!("{info}/INFO time_left 2147483647/INFO folder C:\\my brains/BEGIN"));
    assert_eq!(first, "10,10");
    let second = ask("INFO evaluate 3,3/TURN 0,0");
    assert_eq!(ask(&format!("TAKEBACK {second}")), "OK");
    assert_eq!(ask("TAKEBACK 0,0"), "OK");
    point(&ask("INFO timeout_turn 3000000/TURN 0,0/INFO timeout_turn 0"));
    assert_eq!(ask("RESTART"), "OK");
    assert_eq!(ask(&format!("{info}/PLAY 10,10")), "10,10");
    assert_eq!(ask("RECTSTART 22,5"), "OK");
    assert_eq!(ask("BEGIN"), "11,2");
    brain.send_bytes(b"END\r\n");
    assert_moves(&brain.finish(), 0);
}

#[test]
fn the_judge_does_not_wait_for_ok() {
    let mut brain = Brain::new();
    brain.send_bytes(&crlf(
        "START 15/INFO timeout_turn 50/INFO timeout_match 180000/INFO max_memory 367001600/INFO game_type 3/\
         INFO rule 4/INFO folder x/INFO time_left 180000/BOARD/7,7,2/8,7,1/9,9,2/DONE/INFO time_left 171300/TURN 0,14",
    ));
    assert_eq!(brain.reply(), "OK");
    assert_moves(&brain.finish(), 2);
}

#[test]
fn the_judges_acceptance_positions() {
    for (rule, position, accepted) in [
        (0, "h8h9i8i9j8j9k8k9", &["g8", "l8"][..]),
        (1, "h8h9i8h10g8h11j13h12g14h14i15", &["f8", "j8"]),
        (8, "h8f8g8f9i8f7j8l8", &["f5", "f6", "f10", "f11"]),
    ] {
        let best = Brain::started(rule).best(position);
        assert!(accepted.contains(&best.as_str()), "{best} under rule {rule}");
    }
    assert_ne!(Brain::started(4).best("h8h9i7i9h10i6i11i12"), "g9");
}

#[test]
fn c_gomoku_cli_plays_many_games_in_one_process() {
    let mut brain = Brain::new();
    assert!(brain.ask("ABOUT").starts_with(r#"name="fivefold", version=""#));
    for size in [15, 20, 5] {
        assert_eq!(brain.ask(&format!("START {size}")), "OK");
        let info = "INFO rule 1/INFO timeout_match 0/INFO max_depth 4/INFO max_memory 8589934592/INFO thread_num 2";
        assert!(
            point(
                &brain.ask(&format!(
                    "{info}/INFO custom 1/INFO time_left 2147483647/BOARD/2,2,2/DONE"
                ))
            )
            .0 < size
        );
        assert_eq!(brain.progress("depth"), "4");
    }
}

#[test]
fn qpiskvork_sends_a_turn_in_a_finished_game_with_end_behind_it() {
    let mut brain = Brain::new();
    brain.send("START 15/ABOUT/INFO timeout_turn 900000/BOARD/0,0,2/1,0,2/2,0,2/3,0,2/4,0,2/DONE/TURN 14,14/END");
    assert_eq!(brain.reply(), "OK");
    assert!(brain.reply().starts_with("name="));
    assert_moves(&brain.finish(), 2);
}

#[test]
fn yixin_board_starts_before_every_position_and_adds_an_argument() {
    let mut brain = Brain::launch(PROGRAM, &["--force-utf8"]);
    assert_eq!(brain.ask("info show_detail 3/START 15 15"), "OK");
    brain.send("INFO max_node -1/INFO timeout_match 100000000/INFO timeout_turn 2000000/INFO max_depth 3/INFO hash_size 1024");
    assert_eq!(brain.ask("INFO time_left 100000000/start 15"), "OK");
    point(&brain.ask("board/7,7,2/done"));
    assert_eq!(brain.progress("depth"), "3");
}

#[test]
fn swap2_opens_level_and_takes_the_better_colour() {
    let mut brain = Brain::started(1);
    let opening = brain.ask("INFO max_node 600000/SWAP2BOARD/DONE");
    let stones: Vec<String> = opening
        .split(' ')
        .zip([2, 1, 2])
        .map(|(stone, field)| format!("{stone},{field}/"))
        .collect();
    point(&brain.ask(&format!("INFO max_node 20000/BOARD/{}DONE", stones.concat())));
    assert!(
        stones.len() == 3 && brain.progress("eval").parse::<i32>().unwrap().abs() < 120,
        "{opening}"
    );

    assert_eq!(brain.ask("SWAP2BOARD/7,7/0,0/8,7/DONE"), "SWAP");
    point(&brain.ask("SWAP2BOARD/0,0/7,7/14,14/DONE"));
    assert_eq!(brain.ask("SWAP2BOARD/7,7/0,0/8,7/14,0/8,8/DONE"), "SWAP");
    point(&brain.ask("SWAP2BOARD/0,0/7,7/14,14/8,7/0,14/DONE"));
    assert!(brain.ask("SWAP2BOARD/7,7/DONE").starts_with("ERROR SWAP2BOARD takes 0, 3 or 5"));
}
