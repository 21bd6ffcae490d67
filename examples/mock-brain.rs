//! A brain that answers at once and misbehaves on request, for testing managers.
//!
//! `mock-brain [BEHAVIOUR] [LOG]` plays the first empty cell in reading order, and appends all that
//! it is told to LOG. After `BOARD` it makes five if it can. The behaviours are the names matched below.
//! Where it has no arguments, as in a zip, its behaviour is the part of its own name between `--` and any `_`.

use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{Result, Write, stderr, stdin, stdout};
use std::thread::sleep;
use std::time::{Duration, Instant};

const EMPTY: u8 = 0;
const OWN: u8 = 1;
const OTHER: u8 = 2;
/// `peak` plays best when `INFO x` has this value.
const BEST_X: f64 = 60.0;

#[derive(Default)]
struct Mock {
    behaviour: String,
    width: usize,
    cells: Vec<u8>,
    moves: usize,
    ballast: Vec<u8>,
    /// The contents of the file that `INFO weights` names. They make it play all over the board.
    weights: Option<Vec<u8>>,
    x: f64,
}

fn hang() {
    sleep(Duration::from_secs(60));
    std::process::exit(0);
}

fn crash() {
    eprintln!("out of ideas");
    std::process::exit(3);
}

fn chatter() -> Result<()> {
    for noise in
        [&b"MESSAGE eval 12\n"[..], b"\xff\xfe\0 1,1\n", b"ERROR not really\n", b"OK\n", b"x"]
    {
        let noise = noise.repeat((1 << 20) / noise.len().pow(2));
        stdout().write_all(&noise)?;
        stderr().write_all(&noise)?;
    }
    stdout().write_all(b"\n")
}

fn numbers(text: &str) -> Vec<usize> {
    text.split(',').filter_map(|number| number.parse().ok()).collect()
}

impl Mock {
    fn start(&mut self, size: &str) -> Option<String> {
        match self.behaviour.as_str() {
            "slow-start" => sleep(Duration::from_secs(3)),
            "long-start" => {
                sleep(Duration::from_secs(9));
                let began = Instant::now();
                while began.elapsed() < Duration::from_secs(3) {
                    std::hint::spin_loop();
                }
            }
            "banner" => println!("Mock 1.0"),
            "chatty" => println!("ERROR no book, playing without one"),
            "only-15" if size != "15" => return Some("ERROR unsupported size".to_owned()),
            "refuse" => {
                println!("ERROR unsupported size");
                std::process::exit(1);
            }
            "broken" => crash(),
            "ponder" => (0..2).for_each(|_| {
                std::thread::spawn(|| {
                    loop {
                        std::hint::spin_loop()
                    }
                });
            }),
            _ => {}
        }
        let sides = numbers(size);
        self.width = *sides.first()?;
        self.cells = vec![EMPTY; self.width * sides.last()?];
        self.restart()
    }

    fn restart(&mut self) -> Option<String> {
        self.cells.fill(EMPTY);
        self.moves = 0;
        Some("OK".to_owned())
    }

    fn info(&mut self, key: &str, value: &str) -> Result<Option<String>> {
        match (self.behaviour.as_str(), key) {
            ("pedant", "evaluate") => return Ok(Some("UNKNOWN key".to_owned())),
            ("no-renju", "rule") if value == "4" => return Ok(Some("ERROR no renju".to_owned())),
            ("hoarder", "folder") => File::create(format!("{value}/hoard"))?.set_len(100 << 20)?,
            (_, "weights") => self.weights = Some(std::fs::read(value)?),
            (_, "x") => self.x = value.parse().unwrap_or(0.0),
            _ => {}
        }
        Ok(None)
    }

    fn place(&mut self, stone: &str) {
        if let [x, y, ref owner @ ..] = numbers(stone)[..] {
            self.cells[y * self.width + x] = if owner == [1] { OWN } else { OTHER };
        }
    }

    fn name(&self, cell: usize) -> String {
        format!("{},{}", cell % self.width, cell / self.width)
    }

    fn empty_cells(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.cells.len()).filter(|&cell| self.cells[cell] == EMPTY)
    }

    fn stones(&self) -> usize {
        self.cells.len() - self.empty_cells().count()
    }

    fn makes_five(&self, cell: usize) -> bool {
        let width = self.width as isize;
        let is_own = |x: isize, y: isize| {
            (0..width).contains(&x) && self.cells.get((y * width + x) as usize) == Some(&OWN)
        };
        let (x, y) = (cell as isize % width, cell as isize / width);
        let run =
            |dx: isize, dy: isize| (1..).take_while(|n| is_own(x + n * dx, y + n * dy)).count();
        [(1, 0), (0, 1), (1, 1), (1, -1)]
            .into_iter()
            .any(|(dx, dy)| run(dx, dy) + run(-dx, -dy) == 4)
    }

    /// A number that looks random, but is the same whenever the position and the settings are.
    fn roll(&self) -> usize {
        let mut hasher = DefaultHasher::new();
        (&self.cells, &self.weights, self.x.to_bits()).hash(&mut hasher);
        hasher.finish() as usize
    }

    fn any_cell(&self) -> Option<usize> {
        self.empty_cells().nth(self.roll() % self.empty_cells().count().max(1))
    }

    /// Black fills the first row and White the last. The further `x` is from its best, the more moves are wasted.
    fn race(&self) -> Option<usize> {
        if ((self.roll() % 100) as f64) < (self.x - BEST_X).abs() {
            return self.any_cell();
        }
        let mut empty = self.empty_cells();
        if self.stones().is_multiple_of(2) { empty.next() } else { empty.next_back() }
    }

    fn play(&mut self, sees_five: bool) -> Result<String> {
        self.moves += 1;
        match (self.behaviour.as_str(), self.moves) {
            ("crash", 2) => crash(),
            ("fragile", 1) if self.stones() == 2 => crash(),
            ("unwilling", _) => return Ok("ERROR no weights for this rule".to_owned()),
            ("semicolon", 2) => return Ok("7;7".to_owned()),
            ("brackets", _) => return Ok("(12, 2)".to_owned()),
            ("winning", _) => println!("MESSAGE eval +M9"),
            ("losing", _) => println!("MESSAGE eval -2000"),
            ("hang", 2) => hang(),
            ("occupied", 2) => return Ok("0,0".to_owned()),
            ("off-board", 2) => return Ok("-1,-1".to_owned()),
            ("hog", 2) => self.ballast = vec![1; 100 << 20],
            ("slow" | "stubborn" | "slow-deaf", _) => sleep(Duration::from_millis(20)),
            ("chatty", 2) => chatter()?,
            _ => {}
        }
        let favourite = match self.behaviour.as_str() {
            "centre" => self.empty_cells().find(|&cell| cell == 7 * self.width + 7),
            "peak" => self.race(),
            "blind" => self.empty_cells().next_back(),
            _ if self.weights.is_some() => self.any_cell(),
            _ => self.empty_cells().take_while(|_| sees_five).find(|&cell| self.makes_five(cell)),
        };
        let Some(cell) = favourite.or(self.empty_cells().next()) else {
            return Ok("-1,-1".to_owned());
        };
        self.cells[cell] = OWN;
        let prefix = if self.behaviour == "suggest" { "SUGGEST " } else { "" };
        Ok(prefix.to_owned() + &self.name(cell))
    }

    /// `swap`, `stay` and `defer` are the three choices of Swap2; `defer` swaps when it must choose.
    fn swap2(&self) -> &'static str {
        match (self.stones(), self.behaviour.as_str()) {
            (0, _) => "2,2 3,2 4,4",
            (3, "defer") => "1,3 1,4",
            (_, "stay") => "3,3",
            _ => "SWAP",
        }
    }
}

fn main() -> Result<()> {
    let mut arguments = std::env::args();
    let program = std::path::PathBuf::from(arguments.next().unwrap_or_default());
    let own_name = program.file_stem().unwrap_or_default().to_string_lossy();
    let named = own_name.split('_').next().and_then(|name| name.split_once("--"));
    let behaviour = arguments.next().unwrap_or(named.unwrap_or_default().1.to_owned());
    let mut log = arguments
        .next()
        .map(|path| File::options().create(true).append(true).open(path))
        .transpose()?;
    let mut record = |line: &str| {
        log.iter_mut().try_for_each(|log| log.write_all(format!("{line}\n").as_bytes()))
    };
    record(&format!("PROCESS {}", std::process::id()))?;

    let mut mock = Mock { behaviour, ..Mock::default() };
    let (mut in_swap2, mut answered) = (false, Instant::now());
    for line in stdin().lines() {
        let line = line?;
        record(&line)?;
        let (word, rest) = line.split_once(' ').unwrap_or((&line, ""));
        let is_deaf = || mock.behaviour.ends_with("deaf") && answered.elapsed().as_millis() < 10;
        let reply = match word {
            "START" | "RECTSTART" => mock.start(rest),
            "ABOUT" if mock.behaviour == "polite" => Some(r#"name="mock""#.to_owned()),
            "BOARD" | "SWAP2BOARD" => {
                in_swap2 = word != "BOARD";
                mock.cells.fill(EMPTY);
                None
            }
            "DONE" if in_swap2 => Some(mock.swap2().to_owned()),
            "BEGIN" | "DONE" => Some(mock.play(true)?),
            "TURN" if is_deaf() => None,
            "TURN" => {
                mock.place(rest);
                Some(mock.play(false)?)
            }
            "END" => break,
            "PLAY" => Some(rest.to_owned()),
            "RESTART" if mock.behaviour == "keeps-stones" => Some("OK".to_owned()),
            "RESTART" if mock.behaviour != "no-restart" => mock.restart(),
            "INFO" => {
                rest.split_once(' ').map_or(Ok(None), |(key, value)| mock.info(key, value))?
            }
            stone if stone.contains(',') => {
                mock.place(stone);
                None
            }
            _ => Some("UNKNOWN command".to_owned()),
        };
        if let Some(reply) = reply {
            let end = if mock.behaviour == "carriage-return" { "\r" } else { "\n" };
            answered = Instant::now();
            stdout().write_all((reply + end).as_bytes())?;
            stdout().flush()?;
        }
    }
    if mock.behaviour == "stubborn" {
        hang();
    }
    Ok(())
}
