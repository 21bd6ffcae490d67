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
        ["deleted 1 records", "REFRESH", children[3], "DONE"]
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
        assert_eq!(study.with_file(command, name), [format!("wrote {}", study.path(name))]);
    }
    assert_eq!(std::fs::read_to_string(study.path("all.csv")).unwrap().lines().count(), 1 + 4);
    study.with_file("yxsetdatabase", "b.db");
    assert!(study.with_file("yxdbmerge", "part.db")[0].starts_with("2 new records"));
    assert!(study.with_file("yxlibtodb", "all.lib")[0].starts_with("2 new records"));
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
        brain.messages.len() == 1 && brain.messages[0].ends_with("is from the database"),
        "{:?}",
        brain.messages
    );
    assert_ne!(brain.best(double_three), "h8");
    assert!(["f8", "j8"].contains(&brain.best(open_three).as_str()));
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
