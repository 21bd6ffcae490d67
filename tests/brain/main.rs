//! The brain as a whole program, over real pipes.

mod database;
mod faults;
mod limits;
mod managers;
mod protocol;
mod yixin;

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

const PROGRAM: &str = env!("CARGO_BIN_EXE_pbrain-fivefold");
/// Far longer than any reply should take, even on a loaded machine.
const PATIENCE: Duration = Duration::from_secs(60);

struct Brain {
    child: Child,
    stdin: Option<ChildStdin>,
    lines: Receiver<String>,
    /// The `MESSAGE` lines that came before the latest reply.
    messages: Vec<String>,
}

impl Brain {
    fn launch(program: impl AsRef<Path>, arguments: &[&str]) -> Brain {
        let mut command = Command::new(program.as_ref());
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let (sender, lines) = channel();
        let stdout = BufReader::new(child.stdout.take().unwrap());
        std::thread::spawn(move || stdout.lines().try_for_each(|line| sender.send(line.unwrap())));
        Brain { stdin: child.stdin.take(), child, lines, messages: Vec::new() }
    }

    fn new() -> Brain {
        Brain::launch(PROGRAM, &[])
    }

    /// On 15x15, with a node limit that makes play quick and repeatable.
    fn started(rule: u8) -> Brain {
        let mut brain = Brain::new();
        assert_eq!(brain.ask(&format!("START 15/INFO rule {rule}/INFO max_node 20000")), "OK");
        brain
    }

    /// Lines are separated by `/`.
    fn send(&mut self, lines: &str) {
        self.send_bytes((lines.replace('/', "\n") + "\n").as_bytes());
    }

    fn send_bytes(&mut self, bytes: &[u8]) {
        self.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    fn next_reply(&mut self) -> Option<String> {
        self.messages.clear();
        loop {
            match self.lines.recv_timeout(PATIENCE) {
                Ok(line) if line.starts_with("MESSAGE ") => self.messages.push(line),
                Ok(line) => return Some(line),
                Err(std::sync::mpsc::RecvTimeoutError::Disconnected) => return None,
                Err(timeout) => panic!("{timeout}"),
            }
        }
    }

    fn reply(&mut self) -> String {
        self.next_reply().expect("the brain ended")
    }

    fn ask(&mut self, lines: &str) -> String {
        self.send(lines);
        self.reply()
    }

    /// The move for a position, both in pos notation.
    fn best(&mut self, position: &str) -> String {
        let (x, y) = point(&self.ask(&board(position)));
        format!("{}{}", char::from(b'a' + x), y + 1)
    }

    /// A field of the latest progress line.
    fn progress(&self, field: &str) -> &str {
        self.messages.last().unwrap().split(' ').skip_while(|&word| word != field).nth(1).unwrap()
    }

    /// A figure of the process's status, in bytes.
    #[cfg(target_os = "linux")]
    fn memory(&self, field: &str) -> u64 {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.id())).unwrap();
        let line = status.lines().find_map(|line| line.strip_prefix(field)).unwrap();
        1024 * line.trim_end_matches("kB").trim().parse::<u64>().unwrap()
    }

    /// Closes the input, and returns the replies still to come. The exit must be clean and silent.
    fn finish(mut self) -> Vec<String> {
        self.stdin = None;
        let replies = std::iter::from_fn(|| self.next_reply()).collect();
        let mut stderr = String::new();
        self.child.stderr.take().unwrap().read_to_string(&mut stderr).unwrap();
        assert_eq!((self.child.wait().unwrap().code(), stderr.as_str()), (Some(0), ""));
        replies
    }
}

impl Drop for Brain {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn point(reply: &str) -> (u8, u8) {
    let (x, y) = reply.split_once(',').unwrap_or_else(|| panic!("{reply:?} is not a move"));
    (x.parse().unwrap(), y.parse().unwrap())
}

fn board(position: &str) -> String {
    let columns: Vec<u8> =
        position.bytes().filter(u8::is_ascii_lowercase).map(|letter| letter - b'a').collect();
    let rows =
        position.split(char::is_alphabetic).skip(1).map(|row| row.parse::<u8>().unwrap() - 1);
    let stone = |(index, (x, y))| format!("{x},{y},{}/", 1 + (columns.len() - index) % 2);
    format!("BOARD/{}DONE", columns.iter().zip(rows).enumerate().map(stone).collect::<String>())
}
