//! `fivefold tournament`, `report`, `check` and `tune`, mostly against `examples/mock-brain.rs`.

mod check;
mod daily;
mod entries;
#[cfg(target_os = "linux")]
mod fair_play;
mod faults;
mod field;
mod leagues;
mod playing;
mod results;
mod resuming;
#[cfg(target_os = "linux")]
mod signals;
mod tune;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;

const PROGRAM: &str = env!("CARGO_BIN_EXE_fivefold");

fn mock_program() -> PathBuf {
    let path = Path::new(PROGRAM)
        .with_file_name("examples")
        .join(format!("mock-brain{}", std::env::consts::EXE_SUFFIX));
    assert!(path.exists(), "run `cargo build --examples` first; a plain `cargo test` does");
    path
}

/// An `[[engine]]` table. The mock writes what it is told to `NAME.log`.
fn mock(name: &str, behaviour: &str) -> String {
    format!(
        "[[engine]]\nname = {name:?}\ncommand = {:?}\nargs = [{behaviour:?}, '{name}.log']\n",
        mock_program()
    )
}

fn two_mocks(first: &str) -> String {
    mock("a", first) + &mock("b", "plain")
}

struct Folder(tempfile::TempDir);

impl Folder {
    fn with(config: &str) -> Folder {
        let folder = Folder(tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap());
        folder.write("t.toml", config);
        folder.write("book.txt", "h8\r\n1,1, 2,2\r\n");
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        std::fs::write(self.path(name), text).unwrap();
    }

    /// Puts the mock there, to behave as its name says. A copy could still be open for writing in a child
    /// that another test is starting, and could then not be run, so this is a link.
    fn link_mock(&self, name: &str) {
        std::fs::hard_link(mock_program(), self.path(name)).unwrap();
    }

    /// A zip with a copy of the mock under each of these names.
    fn zip_mocks(&self, name: &str, programs: &[&str]) {
        let mut archive = zip::ZipWriter::new(std::fs::File::create(self.path(name)).unwrap());
        let stored = zip::write::SimpleFileOptions::default()
            .compression_method(zip::CompressionMethod::Stored);
        for &program in programs {
            archive.start_file(program, stored).unwrap();
            archive.write_all(&std::fs::read(mock_program()).unwrap()).unwrap();
        }
        archive.finish().unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(PROGRAM);
        command.current_dir(self.0.path()).args(arguments.split_whitespace());
        command
    }

    /// The stdout of a command that must succeed.
    fn succeed(&self, arguments: &str) -> String {
        let Output { status, stdout, stderr } = self.command(arguments).output().unwrap();
        assert!(status.success(), "{}", String::from_utf8_lossy(&stderr));
        String::from_utf8(stdout).unwrap()
    }

    fn fail(&self, arguments: &str, cause: &str) {
        let Output { status, stderr, .. } = self.command(arguments).output().unwrap();
        let stderr = String::from_utf8_lossy(&stderr);
        assert!(!status.success() && stderr.contains(cause), "expected {cause:?} in {stderr:?}");
    }

    fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.succeed(&format!("{arguments} --json"))).unwrap()
    }

    fn play(&self) -> String {
        self.succeed(PLAY)
    }

    /// The named fields of each game in a folder, in the order of the schedule.
    fn games_in(&self, folder: &str, fields: &[&str]) -> Vec<String> {
        let journal = self.read(&format!("{folder}/games.jsonl"));
        let mut games: Vec<Value> =
            journal.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        games.sort_by_key(|game| game["game"].as_u64());

        games
            .iter()
            .map(|game| fields.iter().map(|field| text(&game[field])).collect::<Vec<_>>().join(" "))
            .collect()
    }

    fn games(&self, fields: &[&str]) -> Vec<String> {
        self.games_in("out", fields)
    }
}

/// The text of one field in each element of a JSON array.
fn each(rows: &Value, field: &str) -> Vec<String> {
    rows.as_array().unwrap().iter().map(|row| text(&row[field])).collect()
}

fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

const PLAY: &str = "tournament t.toml --out out";

fn numbers(count: u64) -> Vec<String> {
    (1..=count).map(|number| number.to_string()).collect()
}
