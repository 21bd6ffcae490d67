//! A brain that answers at once and misbehaves on request, for testing managers.
//!
//! `mock-brain [BEHAVIOUR] [LOG]` plays the first empty cell in reading order, and appends all that
//! it is told to LOG. The behaviours are the names matched below.

use std::collections::HashSet;
use std::fs::File;
use std::io::{Write, stderr, stdin, stdout};
use std::thread::sleep;
use std::time::Duration;

struct Mock {
    behaviour: String,
    width: usize,
    taken: HashSet<String>,
    moves: usize,
    ballast: Vec<u8>,
}

fn hang() {
    sleep(Duration::from_secs(60));
    std::process::exit(0);
}

impl Mock {
    fn start(&mut self, size: &str) -> Option<String> {
        match self.behaviour.as_str() {
            "slow-start" => sleep(Duration::from_secs(3)),
            "banner" => println!("Mock 1.0"),
            "chatty" => println!("ERROR no book, playing without one"),
            "refuse" => {
                println!("ERROR unsupported size");
                std::process::exit(1);
            }
            _ => {}
        }
        self.width = size.split(',').next()?.parse().ok()?;
        (self.taken, self.moves) = (HashSet::new(), 0);
        Some("OK".to_owned())
    }

    fn play(&mut self) -> std::io::Result<String> {
        self.moves += 1;
        match (self.behaviour.as_str(), self.moves) {
            ("crash", 2) => {
                eprintln!("out of ideas");
                std::process::exit(3);
            }
            ("semicolon", 2) => return Ok("7;7".to_owned()),
            ("winning", _) => println!("MESSAGE eval +M9"),
            ("losing", _) => println!("MESSAGE eval -2000"),
            ("hang", 2) => hang(),
            ("occupied", 2) => return Ok(self.taken.iter().next().cloned().unwrap_or_default()),
            ("off-board", 2) => return Ok("-1,-1".to_owned()),
            ("hog", 2) => self.ballast = vec![1; 100 << 20],
            ("slow" | "stubborn", _) => sleep(Duration::from_millis(20)),
            ("chatty", 2) => {
                for noise in [
                    &b"MESSAGE eval 12\n"[..],
                    b"\xff\xfe\0 1,1\n",
                    b"ERROR not really\n",
                    b"OK\n",
                    b"x",
                ] {
                    let noise = noise.repeat((1 << 20) / noise.len().pow(2));
                    stdout().write_all(&noise)?;
                    stderr().write_all(&noise)?;
                }
                println!();
            }
            _ => {}
        }
        let cells = (0..).map(|index| format!("{},{}", index % self.width, index / self.width));
        let favourite = (self.behaviour == "centre").then(|| "7,7".to_owned());
        let cell = favourite
            .into_iter()
            .chain(cells)
            .find(|cell| !self.taken.contains(cell))
            .unwrap_or_default();
        self.taken.insert(cell.clone());
        Ok(if self.behaviour == "suggest" { format!("SUGGEST {cell}") } else { cell })
    }

    /// `swap`, `stay` and `defer` are the three choices of Swap2; `defer` swaps when it must choose.
    fn swap2(&self) -> &'static str {
        match (self.taken.len(), self.behaviour.as_str()) {
            (0, _) => "2,2 3,2 4,4",
            (3, "defer") => "1,3 1,4",
            (_, "stay") => "3,3",
            _ => "SWAP",
        }
    }
}

fn main() -> std::io::Result<()> {
    let mut arguments = std::env::args().skip(1);
    let behaviour = arguments.next().unwrap_or_default();
    let mut log = arguments
        .next()
        .map(|path| File::options().create(true).append(true).open(path))
        .transpose()?;
    let mut record = |line: &str| {
        log.iter_mut().try_for_each(|log| log.write_all(format!("{line}\n").as_bytes()))
    };
    record(&format!("PROCESS {}", std::process::id()))?;

    let mut mock =
        Mock { behaviour, width: 15, taken: HashSet::new(), moves: 0, ballast: Vec::new() };
    let mut in_swap2 = false;
    for line in stdin().lines() {
        let line = line?;
        record(&line)?;
        let (word, rest) = line.split_once(' ').unwrap_or((&line, ""));
        let reply = match word {
            "START" | "RECTSTART" => mock.start(rest),
            "ABOUT" if mock.behaviour == "polite" => Some(r#"name="mock""#.to_owned()),
            "BOARD" | "SWAP2BOARD" => {
                in_swap2 = word != "BOARD";
                mock.taken.clear();
                None
            }
            "DONE" if in_swap2 => Some(mock.swap2().to_owned()),
            "BEGIN" | "DONE" => Some(mock.play()?),
            "TURN" => {
                mock.taken.insert(rest.to_owned());
                Some(mock.play()?)
            }
            "END" => break,
            "PLAY" => Some(rest.to_owned()),
            "RESTART" if mock.behaviour == "keeps-stones" => Some("OK".to_owned()),
            "RESTART" if mock.behaviour != "no-restart" => mock.start(&mock.width.to_string()),
            "INFO" => (mock.behaviour == "pedant" && rest.starts_with("evaluate"))
                .then(|| "UNKNOWN key".to_owned()),
            stone if stone.contains(',') => {
                mock.taken.insert(stone.split(',').take(2).collect::<Vec<_>>().join(","));
                None
            }
            _ => Some("UNKNOWN command".to_owned()),
        };
        if let Some(reply) = reply {
            print!("{reply}{}", if mock.behaviour == "carriage-return" { '\r' } else { '\n' });
            stdout().flush()?;
        }
    }
    if mock.behaviour == "stubborn" {
        hang();
    }
    Ok(())
}
