//! Order, errors, endings and settings.

use super::*;

#[test]
fn a_bad_command_gets_one_reply_with_the_cause_and_changes_nothing() {
    let mut brain = Brain::new();
    assert!(brain.ask("BEGIN").contains("send START first"));
    assert_eq!(brain.ask("START 15/INFO max_node 2000"), "OK");
    assert_eq!(brain.best("a1o15a2m13a3c9a4"), "a5");
    let long_line = format!("TURN {}", "1".repeat(100_000));
    let long_board = format!("BOARD/{}DONE", "1,1,1/".repeat(10_000));
    for (command, reply) in [
        ("START 4", "ERROR unsupported board size 4x4"),
        ("START 23", "ERROR unsupported board size 23x23"),
        ("START big", "ERROR expected a board size"),
        ("RECTSTART 15", "ERROR expected width,height"),
        ("TURN 0,4", "ERROR 0,4 is occupied"),
        ("TURN 15,0", "ERROR 15,0 is off the 15x15 board"),
        ("TURN -1,-1", "ERROR -1,-1 is off"),
        ("TURN 99999999999999999999,1", "ERROR expected x,y"),
        ("PLAY 0,0", "ERROR 0,0 is occupied"),
        ("TAKEBACK 7,7", "ERROR there is no stone on 7,7"),
        ("BOARD/1,1,1/oops/2,2,7/DONE", "ERROR expected x,y,field"),
        ("BOARD/1,1,1/1,1,2/DONE", "ERROR 1,1 is occupied"),
        ("BOARD/2,2,7/DONE", "ERROR the field of 2,2"),
        ("DONE", "UNKNOWN command \"DONE\""),
        (&long_line, "ERROR the line is longer"),
        (&long_board, "ERROR more than 484 stones"),
    ] {
        let found = brain.ask(command);
        assert!(found.starts_with(reply), "{found}");
    }
    brain.send("INFO/INFO rule 99/INFO timeout_turn soon/INFO thread_num -3/INFO max_memory/  ");
    assert_eq!(brain.ask("TAKEBACK 0,4"), "OK");
    assert_eq!(brain.ask("TAKEBACK 2,8"), "OK");
    assert_eq!(brain.ask("TURN 9,9"), "0,4");
    assert_eq!(brain.finish(), [""; 0]);
}

#[test]
fn input_may_have_a_byte_order_mark_any_case_and_bytes_that_are_not_text() {
    let mut brain = Brain::new();
    brain.send_bytes(
        b"\xef\xbb\xbfstart 15\r\n\r\nInfo MAX_NODE 99\n\x80\x81\n board \n 7 , 7 , 2 \ndone",
    );
    let replies = brain.finish();
    assert!(
        replies.len() == 3 && replies[0] == "OK" && replies[1].starts_with("UNKNOWN "),
        "{replies:?}"
    );
    point(&replies[2]);
}

#[test]
fn the_last_empty_cell_is_played_and_a_full_board_is_an_error() {
    let stones = |count| {
        (0..count).map(|i| format!("{},{},{}/", i % 5, i / 5, 1 + i % 3)).collect::<String>()
    };
    let mut brain = Brain::new();
    assert_eq!(brain.ask("START 5"), "OK");
    assert_eq!(brain.ask(&format!("BOARD/{}DONE", stones(25))), "ERROR the board is full");
    assert_eq!(brain.ask(&format!("BOARD/{}DONE", stones(24))), "4,4");
}

#[test]
fn black_moves_even_when_every_empty_cell_is_forbidden() {
    let field = |x: u8, y: u8| if y == 0 && x < 6 { 1 } else { 3 };
    let cells = (0..49).map(|i| (i % 7, i / 7)).filter(|&cell| cell != (2, 0));
    let stones: String = cells.map(|(x, y)| format!("{x},{y},{}/", field(x, y))).collect();
    let mut brain = Brain::new();
    assert_eq!(brain.ask("START 7/INFO rule 6"), "OK");
    assert_eq!(brain.ask(&format!("BOARD/{stones}DONE")), "2,0");
}

#[test]
fn dead_stones_neither_count_nor_block() {
    let mut brain = Brain::started(11);
    assert_eq!(brain.ask("BOARD/1,7,3/2,7,1/3,7,1/4,7,1/5,7,1/7,7,2/DONE"), "6,7");
    assert_eq!(brain.progress("eval"), "+M1");
    // Three stones so far ahead do win in the end, but not by fours.
    brain.ask("INFO max_depth 2/BOARD/2,7,3/3,7,1/4,7,1/5,7,1/7,7,2/0,0,2/DONE");
    assert!(!brain.progress("eval").contains('M'));
}

#[test]
fn the_progress_line_has_its_fields_in_order() {
    let mut brain = Brain::started(0);
    let best = brain.best("h8i9");
    for (depth, message) in (1..).zip(&brain.messages) {
        let words: Vec<&str> = message.split(' ').collect();
        assert_eq!(
            [words[1], words[3], words[5], words[7], words[9]],
            ["depth", "eval", "nodes", "time", "pv"]
        );
        assert_eq!(words[2], depth.to_string());
    }
    assert!(brain.messages.len() > 3 && best != "h8");
}

#[test]
fn a_closed_stdout_ends_the_brain_quietly() {
    let mut command = Command::new(PROGRAM);
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdout = None;
    let mut stdin = child.stdin.take().unwrap();
    stdin.write_all(b"START 15\n").unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn fivefold_brain_is_the_same_brain() {
    let dialogue = |mut brain: Brain| {
        brain.send("START 15/INFO max_node 5000/TURN 3,3/TURN 12,12");
        brain.finish()
    };
    assert_eq!(
        dialogue(Brain::launch(env!("CARGO_BIN_EXE_fivefold"), &["brain"])),
        dialogue(Brain::new())
    );
}

#[test]
fn the_settings_file_beside_the_executable_is_read_as_info() {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let program = folder.path().join(Path::new(PROGRAM).file_name().unwrap());
    std::fs::hard_link(PROGRAM, &program).unwrap();
    let settings = "\u{feff}# mine\r\nMAX_DEPTH = 2\r\n\r\nlog my log.txt\r\nthread_num many\r\n";
    std::fs::write(folder.path().join("pbrain-fivefold.cfg"), settings).unwrap();

    let mut brain = Brain::launch(program, &[]);
    assert_eq!(brain.ask("START 15/INFO rule 77"), "OK");
    assert!(
        brain.messages[0].contains("line 5: \"thread_num\" is ignored"),
        "{:?}",
        brain.messages
    );
    brain.ask("BEGIN");
    assert_eq!(brain.progress("depth"), "2");
    brain.finish();
    let log = std::fs::read_to_string(folder.path().join("my log.txt")).unwrap();
    assert!(
        log.contains("> BEGIN") && log.contains("< 7,7") && log.contains("INFO rule is ignored"),
        "{log}"
    );
}

#[test]
fn a_log_that_cannot_be_written_is_named_and_play_goes_on() {
    let mut brain = Brain::launch(PROGRAM, &["--force-utf8", "--log", "no/such/folder.log"]);
    assert_eq!(brain.ask("START 15"), "OK");
    assert!(brain.messages[0].contains("no/such/folder.log"));
}
