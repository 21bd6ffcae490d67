//! The position database: Yixin-Board's commands, and the book.

use super::yixin::{messages, stones, window};
use super::*;

struct Study {
    brain: Brain,
    folder: tempfile::TempDir,
}

impl Study {
    fn new(rule: u8) -> Study {
        let mut study = Study { brain: window(rule), folder: tempfile::tempdir().unwrap() };
        assert_eq!(study.with_file("yxsetdatabase", "a.db"), [""; 0]);
        study
    }

    fn path(&self, name: &str) -> String {
        self.folder.path().join(name).to_str().unwrap().to_owned()
    }

    fn said(&mut self, lines: &str) -> Vec<String> {
        let said = messages(&mut self.brain, lines);
        said.iter()
            .map(|line| line.replace("MESSAGE ", "").replace("DATABASE ", "").trim_end().to_owned())
            .collect()
    }

    fn at(&mut self, command: &str, position: &str) -> Vec<String> {
        self.said(&format!("{command}/{}", stones(position)))
    }

    fn with_file(&mut self, command: &str, name: &str) -> Vec<String> {
        self.brain.send_bytes(format!("{command}\n{}\n", self.path(name)).as_bytes());
        self.said("INFO evaluate 0,0")
    }

    fn bytes(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    /// The reply to a comment on the position h8.
    fn comment(&mut self, text: &[u8]) -> String {
        self.brain.send_bytes(&[b"yxedittextdatabase \"", text, b"\"7,7\ndone\n"].concat());
        let reply = self.brain.ask("RESTART");
        assert!(reply == "OK" || self.brain.reply() == "OK");
        reply
    }

    /// A brain in a tournament, with what was studied as its book.
    fn player(&mut self, rule: u8) -> Brain {
        self.said("yxsavedatabase");
        let mut brain = Brain::launch(PROGRAM, &["--database", &self.path("a.db")]);
        assert_eq!(brain.ask(&format!("START 15/INFO rule {rule}/INFO max_node 20000")), "OK");
        brain
    }
}

#[test]
fn with_no_database_a_query_gets_no_reply_and_an_edit_an_error() {
    let mut brain = window(0);
    assert_eq!(
        messages(&mut brain, "info usedatabase 1/yxquerydatabaseallt/7,7/done/yxsavedatabase"),
        [""; 0]
    );
    assert!(
        brain.ask("yxedittextdatabase \"a note\"7,7/done").starts_with("ERROR no database is open")
    );
}

#[test]
fn edits_show_in_queries_and_outlast_the_brain() {
    let mut study = Study::new(2);
    assert_eq!(study.at("yxquerydatabaseone", "a1"), ["ONE 0 0 0 0"]);
    assert_eq!(study.at("yxedittvddatabase 7 119 -29996 9", "a1c2"), ["ONE 119 -29996 9 3 w5"]);
    study.at("yxeditlabeldatabase 3,3 A", "a1");
    study.brain.send_bytes(b"yxedittextdatabase \"say \\\"done\\\"\n\n  done\"0,0\ndone\n");
    let children =
        ["REFRESH", "2 1 30517 -29996 9 3 0", "1 2 30517 -29996 9 3 0", "3 3 -1 0 0 0 0 A", "DONE"];
    assert_eq!(study.at("yxquerydatabaseall", "a1"), children);
    study.brain.send("info database_readonly 1");
    assert_eq!(study.brain.ask("yxdeletedatabaseone/0,0/done"), "ERROR the database is read-only");
    std::mem::replace(&mut study.brain, window(2)).finish();

    let opened = study.with_file("yxsetdatabase", "a.db");
    assert_eq!(opened, [format!("LOAD START {}", study.path("a.db")), "LOAD DONE".to_owned()]);
    assert_eq!(study.brain.ask("yxquerydatabasetext/14,14/done"), "");
    assert_eq!(
        (study.brain.messages.concat(), study.brain.reply()),
        ("MESSAGE DATABASE TEXT \"say \\\"done\\\"".into(), "  done\"".into())
    );
    assert_eq!(
        study.at("yxdeletedatabaseall w", "a1"),
        ["deleted 1 record", "REFRESH", children[3], "DONE"]
    );
    assert_eq!(study.said("yxsavedatabase").last().unwrap(), "SAVE DONE");
    assert_eq!(study.said("yxsavedatabase"), [""; 0]);
}

#[test]
fn a_search_is_kept_and_files_go_out_and_come_in() {
    let mut study = Study::new(0);
    point(&study.brain.ask(&board("h8i9j6")));
    assert_eq!(study.at("yxquerydatabaseall", "h8i9j6").len(), 3);
    for (command, name) in
        [("yxdbsplit", "part.db"), ("yxdbtolib", "all.lib"), ("yxdbtotxtall", "all.csv")]
    {
        assert_eq!(
            study.with_file(command, name).pop(),
            Some(format!("wrote {}", study.path(name)))
        );
    }
    assert_eq!(std::fs::read_to_string(study.path("all.csv")).unwrap().lines().count(), 1 + 4);
    study.with_file("yxsetdatabase", "b.db");
    assert!(study.with_file("yxdbmerge", "part.db")[0].starts_with("2 new records"));
    assert!(study.with_file("yxlibtodb", "all.lib").last().unwrap().starts_with("2 new records"));
}

#[test]
fn the_book_is_followed_but_never_into_a_foul_a_proven_loss_or_a_false_claim() {
    let (mut study, double_three, open_three) = (Study::new(2), "g8a1i8a3h7a5h9a7", "g8a1h8c1i8");
    study.at("yxsetbestmovedatabase", "h8i9a1");
    study.at("yxedittvddatabase 7 119 -29990 9", "h8h9c2");
    study.at("yxsetbestmovedatabase", &format!("{double_three}h8"));
    study.at("yxedittvddatabase 7 119 -29990 9", &format!("{open_three}o15"));
    for defence in ["f8", "j8"] {
        study.at("yxedittvddatabase 1 108 0 0", &format!("{open_three}{defence}"));
    }
    let mut brain = study.player(4);
    assert_eq!(brain.best("h8i9"), "a1");
    assert!(["c2", "m2"].contains(&brain.best("h8h9").as_str()));
    assert!(
        matches!(&brain.messages[..], [doubt, source] if doubt.ends_with("the label stays") && source.ends_with("is from the database")),
        "{:?}",
        brain.messages
    );
    assert_ne!(brain.best(double_three), "h8");
    assert!(["f8", "j8"].contains(&brain.best(open_three).as_str()));
    let note =
        format!("{open_three}o15 is labelled a win for White, but a search proves a win for Black");
    assert!(brain.messages[0].contains(&note), "{:?}", brain.messages);
}

#[test]
fn a_database_that_is_damaged_or_too_large_costs_no_move() {
    let mut study = Study::new(0);
    study.at("yxsetbestmovedatabase", "a1");
    let mut cramped = study.player(0);
    assert_eq!(cramped.ask("INFO max_memory 90/BEGIN"), "7,7");
    assert!(cramped.messages[0].contains("playing without the database"), "{:?}", cramped.messages);
    std::fs::write(study.path("a.db"), b"\x09\0\0\0").unwrap();
    let mut brain = study.player(0);
    assert_eq!(brain.ask("BEGIN"), "7,7");
    assert!(brain.messages[0].contains("damaged at record 1 of 9"), "{:?}", brain.messages);
}

#[test]
fn values_are_on_rapfis_scale_and_its_labels_in_lower_case() {
    let mut study = Study::new(2);
    assert_eq!(study.at("yxedittvddatabase 6 0 200 9", "h8"), ["ONE -1 200 9 3 27%"]);
    for letter in ['W', 'L', 'D', 'X'] {
        let reply = study.at(&format!("yxedittvddatabase 1 {} 0 0", letter as u8), "h8h9");
        assert!(reply[0].starts_with(&format!("ONE {} ", letter.to_ascii_lowercase() as u8)));
    }

    point(&study.brain.ask(&format!("INFO max_node 0/INFO max_depth 3/{}", board("h8a1"))));
    let eval: f64 = study.brain.progress("eval").parse().unwrap();
    let stored: f64 =
        study.at("yxquerydatabaseone", "h8a1")[0].split(' ').nth(2).unwrap().parse().unwrap();
    // A lead counts for less on the engine's own scale.
    assert!(stored > 100.0 && stored < 0.9 * eval, "{stored} for {eval}");
}

#[test]
fn deleting_a_move_deletes_its_board_text() {
    let mut study = Study::new(0);
    for label in ["3,3 A", "4,4 B", "5,5 C"] {
        study.at(&format!("yxeditlabeldatabase {label}"), "a1");
    }
    study.at("yxdeletedatabaseone", "a1d4");
    assert_eq!(
        study.at("yxquerydatabaseall", "a1"),
        ["REFRESH", "4 4 -1 0 0 0 0 B", "5 5 -1 0 0 0 0 C", "DONE"]
    );
    assert_eq!(study.at("yxdeletedatabaseall", "a1"), ["deleted 2 records", "REFRESH", "DONE"]);
}

#[test]
fn a_search_that_contradicts_a_label_says_so_with_the_cells_of_the_screen() {
    let mut study = Study::new(0);
    for (is_read_only, fate) in [(1, "stays"), (0, "is replaced")] {
        study.brain.send("info database_readonly 0");
        study.at("yxedittvddatabase 1 119 0 0", "g8a1h8c1i8e1");
        point(
            &study
                .brain
                .ask(&format!("info database_readonly {is_read_only}/{}", board("g8a1h8c1i8e1"))),
        );
        let note = "MESSAGE h9a15h8a13h7a11 is labelled a win for White, but a search proves a win for Black";
        assert_eq!(study.brain.messages.last(), Some(&format!("{note}; the label {fate}")));
    }
}

#[test]
fn an_export_goes_beside_a_file_that_is_there_and_says_where() {
    let mut study = Study::new(2);
    study.at("yxeditlabeldatabase 7,8 D", "h8");
    study.said("yxsavedatabase");
    let own = study.bytes("a.db");
    for (command, name, beside) in [
        ("yxdbtolib", "mine.lib", "mine-2.lib"),
        ("yxdbtolib", "mine.lib", "mine-3.lib"),
        ("yxdbtotxt", "mine.csv", "mine-2.csv"),
        ("yxdbsplit", "mine.db", "mine-2.db"),
    ] {
        std::fs::write(study.path(name), "years of work").unwrap();
        let said = study.with_file(command, name).pop().unwrap();
        assert!(said.ends_with(&format!("wrote {}", study.path(beside))), "{said}");
        assert!(study.bytes(name) == b"years of work" && !study.bytes(beside).is_empty());
    }
    assert!(study.with_file("yxdbsplit", "a.db")[0].ends_with("a-2.db"));
    assert_eq!(study.bytes("a.db"), own);
    assert!(study.with_file("yxdbsplit", "a-2.db")[0].starts_with("added 2 records to "));
}

#[test]
fn an_old_file_keeps_its_bytes_until_its_encoding_is_named() {
    let legacy = |text: &[u8]| {
        [
            b"\x01\0\0\0\x05\0\x02\x0f\x0f\x07\x07",
            &[5 + text.len() as u8, 0][..],
            b"\xff\0\0\0\0",
            text,
        ]
        .concat()
    };
    // These are 連珠 and 黑 in Big5.
    let (renju, black) = (&b"\xb3\x73\xaf\x5d"[..], &b"\xb6\xc2"[..]);
    let mut study = Study::new(2);
    std::fs::write(study.path("old.db"), legacy(renju)).unwrap();
    assert!(study.with_file("yxsetdatabase", "old.db")[2].contains("`encoding`"));
    assert_eq!(study.at("yxquerydatabasetext", "h8"), ["TEXT \"<0xB3>s<0xAF>]\""]);
    assert!(study.comment("黑".as_bytes()).contains("`encoding`"));
    assert!(study.comment(black).starts_with("ERROR the text is not stored"));
    assert_eq!(study.comment(b"<0xB3>s<0xAF>]!"), "OK");
    study.said("yxsavedatabase");
    assert_eq!(study.bytes("old.db"), legacy(&[renju, b"!"].concat()));

    assert_eq!(study.at("INFO encoding big5/yxquerydatabasetext", "h8"), ["TEXT \"連珠!\""]);
    assert_eq!(study.comment("連珠黑".as_bytes()), "OK");
    study.said("yxsavedatabase");
    assert_eq!(study.bytes("old.db"), legacy(&[renju, black].concat()));

    study.with_file("yxdbtolib", "old.lib");
    study.brain = window(2);
    study.with_file("yxsetdatabase", "new.db");
    study.brain.send_bytes(format!("yxlibtodb\n{}\n", study.path("old.lib")).as_bytes());
    assert!(study.brain.reply().contains("`encoding`"));
    study.brain.send("INFO encoding big5");
    study.with_file("yxlibtodb", "old.lib");
    assert_eq!(study.at("yxquerydatabasetext", "h8"), ["TEXT \"連珠黑\""]);
}

#[cfg(unix)]
#[test]
fn a_signal_saves_the_edits_whether_the_brain_is_idle_or_searching() {
    use rustix::process::{Pid, Signal, kill_process};
    for (signal, is_searching) in
        [(Signal::TERM, false), (Signal::INT, true), (Signal::HUP, false), (Signal::TERM, true)]
    {
        let mut study = Study::new(0);
        assert_eq!(study.comment(b"unsaved"), "OK");
        if is_searching {
            study.brain.send("INFO max_node -1/TURN 2,2");
            study.brain.lines.recv_timeout(PATIENCE).unwrap();
        }
        kill_process(Pid::from_child(&study.brain.child), signal).unwrap();
        assert_eq!(
            std::iter::from_fn(|| study.brain.next_reply()).count(),
            usize::from(is_searching)
        );
        assert!(study.brain.child.wait().unwrap().success());

        study.brain = window(0);
        study.with_file("yxsetdatabase", "a.db");
        assert_eq!(study.at("yxquerydatabasetext", "h8"), ["TEXT \"unsaved\""]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_default_memory_limit_covers_a_large_database_and_the_table_together() {
    // These take 180 MB.
    const RECORDS: u32 = 3000;
    let record = |number: u32| {
        let key =
            [0, 15, 15, (number % 15) as u8, (number / 15 % 15) as u8, (number / 225) as u8, 0];
        [&[7, 0][..], &key, &60_000u16.to_le_bytes(), &[b'x'; 60_000]].concat()
    };
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("large.db");
    let records = Vec::from_iter((0..RECORDS).map(record)).concat();
    std::fs::write(&path, [&RECORDS.to_le_bytes()[..], &records].concat()).unwrap();

    let mut brain = Brain::launch(PROGRAM, &["--database", path.to_str().unwrap()]);
    // There is a five to take, so the search ends at once, with a table for all this time.
    assert_eq!(brain.ask("START 15/INFO timeout_turn 600000"), "OK");
    brain.best("h8a1i8a2j8a3k8a4");
    assert!(!brain.messages.concat().contains("without the database"));
    let usage = messages(&mut brain, "yxshowhashusage").concat();
    let table: u64 = usage.split(' ').nth(4).unwrap().parse().unwrap();
    let all = brain.memory("VmRSS:") + 1024 * table;
    assert!((300_000_000..350_000_000).contains(&all), "{all}");
}
