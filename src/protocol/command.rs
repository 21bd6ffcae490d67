//! The manager's lines as types.

use std::io::BufRead;

use anyhow::{Context, Result, anyhow, bail, ensure};

use crate::game::Size;
use crate::text::{Line, excerpt, read_line};

/// Longer lines are refused, and skipped without being kept.
const MAX_LINE_BYTES: usize = 8192;
const MAX_INFO_BYTES: usize = 256;

/// Coordinates as sent, not yet checked against the board.
pub type Point = (i64, i64);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    Brain,
    Opponent,
    /// A dead stone of the continuous game.
    Nobody,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Command {
    Start(Size),
    Restart,
    /// The key is in lower case.
    Info {
        key: String,
        value: String,
    },
    Begin,
    Turn(Point),
    Board(Vec<(Point, Owner)>),
    Swap2(Vec<Point>),
    Takeback(Point),
    Play(Point),
    About,
    End,
    Yixin(Yixin),
    Unknown(String),
    /// A known command that is malformed, with the cause.
    Invalid(String),
}

/// Yixin-Board's additions.
#[derive(Debug, PartialEq, Eq)]
pub enum Yixin {
    ShowInfo,
    Board(Vec<(Point, Owner)>),
    Stop,
    ShowForbid,
    Best(usize),
    Defences,
    Balance {
        moves: usize,
        lead: i32,
    },
    Ban(Vec<Point>),
    Unban(Vec<Point>),
    UnbanAll,
    HashClear,
    HashUsage,
    OpenSwap2,
    /// Swap2's first or second choice.
    ChooseColour(usize),
    /// The window sends database commands unasked, so they get no reply at all.
    Database,
    Unsupported(String),
}

impl Command {
    pub fn asks_for_thought(&self) -> bool {
        use Yixin::{Balance, Best, ChooseColour, Defences, OpenSwap2};
        matches!(
            self,
            Command::Begin
                | Command::Turn(_)
                | Command::Board(_)
                | Command::Swap2(_)
                | Command::Yixin(Best(_) | Defences | Balance { .. } | OpenSwap2 | ChooseColour(_))
        )
    }

    /// Whether it ends the searches that were asked for before it.
    pub fn hurries(&self) -> bool {
        match self {
            Command::Info { key, value } => key == "timeout_turn" && value.parse() == Ok(0),
            command => *command == Command::Yixin(Yixin::Stop),
        }
    }
}

/// The first word in lower case, and the rest.
fn split_word(line: &str) -> (String, &str) {
    let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    (word.to_ascii_lowercase(), rest.trim())
}

fn integers<const N: usize>(text: &str, form: &str) -> Result<[i64; N]> {
    let fields =
        text.split(|c: char| c == ',' || c.is_whitespace()).filter(|field| !field.is_empty());
    let numbers: Option<Vec<i64>> = fields.map(|field| field.parse().ok()).collect();
    numbers
        .and_then(|numbers| numbers.try_into().ok())
        .with_context(|| format!("expected {form}, found {}", excerpt(text)))
}

fn point(text: &str) -> Result<Point> {
    integers(text, "x,y").map(Point::from)
}

fn stone(text: &str) -> Result<(Point, Owner)> {
    let [x, y, field] = integers(text, "x,y,field")?;
    match field {
        1 => Ok(((x, y), Owner::Brain)),
        2 => Ok(((x, y), Owner::Opponent)),
        3 => Ok(((x, y), Owner::Nobody)),
        _ => bail!("the field of {x},{y} must be 1, 2 or 3, not {field}"),
    }
}

fn rectangle(text: &str) -> Result<Size> {
    let [width, height] = integers(text, "width,height")?;
    Ok(Size::new(width, height)?)
}

fn board_size(text: &str) -> Result<Size> {
    match integers(text, "a board size") {
        Ok([side]) => Ok(Size::new(side, side)?),
        // Old versions of Yixin-Board send both sides.
        Err(_) if point(text).is_ok() => rectangle(text),
        Err(error) => Err(error),
    }
}

/// The commands in a stream of bytes. A read error counts as the end of input.
pub struct Commands<R> {
    input: R,
    /// `END` came inside a block, and follows that block's error.
    ended: bool,
}

impl<R: BufRead> Commands<R> {
    pub fn new(input: R) -> Commands<R> {
        Commands { input, ended: false }
    }

    /// The next line that is not blank.
    fn line(&mut self) -> Option<Line> {
        loop {
            let line = read_line(&mut self.input, MAX_LINE_BYTES).ok()??;
            if line.too_long || !line.text.is_empty() {
                log::info!("> {}", line.text);
                return Some(line);
            }
        }
    }

    /// Reads up to `DONE` whatever goes wrong, so that a bad block gets one error.
    fn block<T>(&mut self, parse: fn(&str) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Ok(Vec::new());
        loop {
            let line = self.line().context("the input ended before DONE")?;
            if line.text.eq_ignore_ascii_case("done") {
                return items;
            }
            self.ended = line.text.eq_ignore_ascii_case("end");
            ensure!(!self.ended, "END came before DONE");
            items = items.and_then(|mut items| {
                ensure!(!line.too_long, "a line is longer than {MAX_LINE_BYTES} bytes");
                ensure!(items.len() < Size::MAX_AREA, "more than {} stones", Size::MAX_AREA);
                items.push(parse(&line.text)?);
                Ok(items)
            });
        }
    }

    /// `name` is the command without its `yx`. `None` if there is no such command.
    fn yixin(&mut self, name: &str, rest: &str) -> Result<Option<Yixin>> {
        let number = |least: i64, most: i64| {
            integers(rest, "a number").map(|[number]| number.clamp(least, most))
        };
        let unsupported = || Yixin::Unsupported(format!("yx{name}"));
        let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| name.starts_with(prefix));
        Ok(Some(match name {
            "showinfo" => Yixin::ShowInfo,
            "board" => Yixin::Board(self.block(stone)?),
            "stop" => Yixin::Stop,
            "showforbid" => Yixin::ShowForbid,
            "nbest" => Yixin::Best(number(1, Size::MAX_AREA as i64)? as usize),
            "searchdefend" => Yixin::Defences,
            "balanceone" | "balancetwo" => Yixin::Balance {
                moves: if name == "balanceone" { 1 } else { 2 },
                lead: if rest.is_empty() { 0 } else { number(-10_000, 10_000)? as i32 },
            },
            "block" => Yixin::Ban(self.block(point)?),
            "blockundo" => Yixin::Unban(self.block(point)?),
            "blockreset" => Yixin::UnbanAll,
            "hashclear" => Yixin::HashClear,
            "showhashusage" => Yixin::HashUsage,
            "swap2step1" => Yixin::OpenSwap2,
            "swap2step2" => Yixin::ChooseColour(1),
            "swap2step3" => Yixin::ChooseColour(2),
            "savedatabase" | "dbcheck" | "dbfix" | "blockpathreset" => Yixin::Database,
            "draw" | "resign" | "forbid" | "printfeature" | "soosorvstep1" => unsupported(),
            // These come with a line that holds a path.
            "hashdump" | "hashload" => {
                self.line();
                unsupported()
            }
            _ if starts(&["setdatabase", "libtodb", "txttodb", "dbto", "dbmerge", "dbsplit"]) => {
                self.line();
                Yixin::Database
            }
            _ if name.contains("database") => self.block(|_| Ok(())).map(|_| Yixin::Database)?,
            _ if starts(&["blockpath", "soosorvstep"]) => {
                self.block(|_| Ok(())).map(|_| unsupported())?
            }
            _ => return Ok(None),
        }))
    }
}

impl<R: BufRead> Iterator for Commands<R> {
    type Item = Command;

    fn next(&mut self) -> Option<Command> {
        if self.ended {
            return Some(Command::End);
        }
        let line = self.line()?;
        let (word, rest) = split_word(&line.text);
        let unknown = || Command::Unknown(format!("command {}", excerpt(&line.text)));
        let command = match word.as_str() {
            // Any reply to INFO forfeits, so even an overlong one gets none.
            "info" => {
                let (key, value) = split_word(rest);
                // No setting that we act on is this long, and a backlog must stay small.
                let is_short = !line.too_long && value.len() <= MAX_INFO_BYTES;
                Ok(Command::Info {
                    key: key.chars().take(MAX_INFO_BYTES).collect(),
                    value: if is_short { value.to_owned() } else { String::new() },
                })
            }
            _ if line.too_long => Err(anyhow!("the line is longer than {MAX_LINE_BYTES} bytes")),
            "start" => board_size(rest).map(Command::Start),
            "rectstart" => rectangle(rest).map(Command::Start),
            "restart" => Ok(Command::Restart),
            "begin" => Ok(Command::Begin),
            "turn" => point(rest).map(Command::Turn),
            "board" => self.block(stone).map(Command::Board),
            "swap2board" => self.block(point).map(Command::Swap2),
            "takeback" => point(rest).map(Command::Takeback),
            "play" => point(rest).map(Command::Play),
            "about" => Ok(Command::About),
            "end" => Ok(Command::End),
            _ => match word.strip_prefix("yx") {
                Some(name) => {
                    self.yixin(name, rest).map(|known| known.map_or_else(unknown, Command::Yixin))
                }
                None => Ok(unknown()),
            },
        };
        Some(command.unwrap_or_else(|error| Command::Invalid(error.to_string())))
    }
}
