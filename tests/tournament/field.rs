//! A field that changes between the runs of one folder.

use std::collections::{BTreeMap, BTreeSet};

use rand::prelude::*;

use super::*;

#[derive(Clone)]
struct Entrant {
    name: String,
    was: Option<String>,
    /// The file that decides its moves.
    weights: String,
    is_broken: bool,
}

fn file_of(field: &[Entrant], format: &str) -> String {
    let table = |Entrant { name, was, weights, is_broken }: &Entrant| {
        let was = was.as_ref().map_or_else(String::new, |was| format!("was = '{was}'\n"));
        let command = if *is_broken { "missing".into() } else { mock_program() };
        format!(
            "[[engine]]\nname = '{name}'\n{was}command = {command:?}\ninfo.weights = '{weights}'\nargs = ['plain', 'all.log']\n"
        )
    };
    // The book has one line twice, and the pairs go past its end, so openings come again.
    let settings =
        "size = 7\nturn = '1m'\nopenings = 'book.txt'\npairs = 4\nreuse = true\nconcurrency = 2";
    format!("{settings}\nformat = '{format}'\n{}", String::from_iter(field.iter().map(table)))
}

/// The pairs of engines, by their files, whose games the folder must hold.
type Met = BTreeSet<[String; 2]>;

struct Organiser {
    folder: Folder,
    rng: StdRng,
    field: Vec<Entrant>,
    withdrawn: Vec<Entrant>,
    met: Met,
    names_given: usize,
}

impl Organiser {
    fn new_name(&mut self) -> String {
        self.names_given += 1;
        format!("{}{}", self.rng.random_range('a'..='z'), self.names_given)
    }

    fn add(&mut self, is_broken: bool) {
        let name = self.new_name();
        let weights = format!("{name}.weights");
        self.folder.write(&weights, &name);
        let place = self.rng.random_range(0..=self.field.len());
        self.field.insert(place, Entrant { name, was: None, weights, is_broken });
    }

    /// Makes one change, and returns the flags that it needs.
    fn change(&mut self) -> String {
        let place = self.rng.random_range(0..self.field.len());
        match self.rng.random_range(0..8) {
            kind @ 0..=1 if self.field.len() < 5 => self.add(kind == 1),
            2 if self.field.len() > 2 => self.withdrawn.push(self.field.remove(place)),
            3 => self.field.extend(self.withdrawn.pop()),
            4 => {
                let name = self.new_name();
                let entrant = &mut self.field[place];
                entrant.was = Some(std::mem::replace(&mut entrant.name, name));
            }
            5 => self.field.iter_mut().for_each(|entrant| entrant.is_broken = false),
            6 if !self.field[place].is_broken => {
                let (contents, Entrant { name, weights, .. }) =
                    (self.new_name(), &self.field[place]);
                self.folder.write(weights, &contents);
                self.met.retain(|pairing| !pairing.contains(weights));
                return format!("--replay {name}");
            }
            _ => self.field.shuffle(&mut self.rng),
        }
        String::new()
    }

    /// Notes the pairings of the field, and returns how many of them are new.
    fn meet(&mut self, format: &str) -> usize {
        let (before, count) = (self.met.len(), self.field.len());
        let firsts = if format == "gauntlet" { 1 } else { count };
        for (a, b) in (0..firsts).flat_map(|a| (a + 1..count).map(move |b| (a, b))) {
            if !self.field[a].is_broken && !self.field[b].is_broken {
                let mut pairing = [a, b].map(|place| self.field[place].weights.clone());
                pairing.sort();
                self.met.insert(pairing);
            }
        }
        self.met.len() - before
    }

    /// Returns the standings, and how many games were played for them.
    fn run(&self, out: &str, flags: &str) -> (BTreeMap<String, Value>, usize) {
        self.folder.write("all.log", "");
        let command = format!("tournament t.toml --out {out} {flags}");
        let Output { status, stderr, .. } = self.folder.command(&command).output().unwrap();
        let is_complete = self.field.iter().all(|entrant| !entrant.is_broken);
        assert_eq!(status.success(), is_complete, "{}", String::from_utf8_lossy(&stderr));
        let report = self.folder.json(&format!("report {out}"));
        let rows = report["standings"].as_array().unwrap().iter();
        let standings = rows.map(|row| (text(&row["name"]), row.clone())).collect();
        (standings, self.folder.read("all.log").matches("BOARD").count() / 2)
    }
}

#[test]
fn after_any_changes_the_standings_are_those_of_a_fresh_run_and_no_game_is_played_twice() {
    for (seed, format) in [(1, "round-robin"), (2, "round-robin"), (3, "gauntlet")] {
        let mut organiser = Organiser {
            folder: Folder::with(""),
            rng: StdRng::seed_from_u64(seed),
            field: Vec::new(),
            withdrawn: Vec::new(),
            met: Met::new(),
            names_given: 0,
        };
        organiser.folder.write("book.txt", "d4\nc3e5\nd4\n");
        (0..3).for_each(|_| organiser.add(false));
        for step in 0..14 {
            let flags = if step == 0 { String::new() } else { organiser.change() };
            let file = file_of(&organiser.field, format);
            organiser.folder.write("t.toml", &file);
            let (standings, games) = organiser.run("out", &flags);
            let context = format!("seed {seed}, step {step}, {flags}\n{file}");
            assert_eq!(games, 8 * organiser.meet(format), "{context}");
            assert_eq!(standings, organiser.run(&format!("fresh-{step}"), "").0, "{context}");
        }
    }
}

#[cfg(unix)]
#[test]
fn a_finished_test_is_refused_for_a_rebuilt_engine() {
    let folder = Folder::with("");
    folder.write("weights", "old");
    let engines = mock("new", "occupied") + "info.weights = 'weights'\n" + &mock("old", "plain");
    folder.write("t.toml", &format!("pairs = 50\nsprt = {{ elo0 = 0, elo1 = 200 }}\n{engines}"));
    assert!(folder.play().contains("H0 accepted"));
    assert_eq!(folder.json("report out")["sprt"]["verdict"], "H0");
    folder.write("weights", "new");
    folder.fail(PLAY, "\"new\" has been rebuilt");
    assert!(folder.succeed(&format!("{PLAY} --pool")).contains("H0 accepted"));
}

#[test]
fn a_renaming_that_would_pool_two_engines_is_refused() {
    let folder = Folder::with(&(two_mocks("plain") + &mock("c", "plain")));
    folder.play();
    let journal = folder.read("out/games.jsonl");
    folder.write("t.toml", &(two_mocks("plain") + "was = 'c'"));
    folder.fail(PLAY, "\"c\" cannot be renamed \"b\"");
    folder
        .fail(&format!("{PLAY} --replay d --engine fivefold --engine fivefold"), "no engine \"d\"");
    assert_eq!(folder.read("out/games.jsonl"), journal);
}

#[test]
fn in_a_journal_without_builds_another_program_of_the_same_name_is_refused() {
    let folder = Folder::with(&two_mocks("plain"));
    folder.play();
    let without_builds = |line: &str| {
        let mut game: Value = serde_json::from_str(line).unwrap();
        game.as_object_mut().unwrap().remove("builds");
        format!("{game}\n")
    };
    folder.write(
        "out/games.jsonl",
        &String::from_iter(folder.read("out/games.jsonl").lines().map(without_builds)),
    );
    folder.play();
    folder.link_mock("other.exe");
    folder.write(
        "t.toml",
        &two_mocks("plain").replace(&format!("{:?}", mock_program()), "'other.exe'"),
    );
    folder.fail(PLAY, "command was");
}
