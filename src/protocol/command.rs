//! The manager's lines as types.

use std::io::{BufRead, Read};

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::yixin::{AtPosition, Yixin};
use crate::game::Size;
use crate::io::text::{Line, decode, excerpt, read_line};

/// Longer lines are refused, and skipped without being kept.
const MAX_LINE_BYTES: usize = 8192;
const MAX_INFO_BYTES: usize = 256;
const MAX_QUOTED_BYTES: usize = 1 << 16;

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
    /// `START width height`, from old versions of Yixin-Board.
    StartBothSides(Size),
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

impl Command {
    pub fn asks_for_thought(&self) -> bool {
        use Yixin::{Balance, Best, Defences, Soosorv, Swap2};
        matches!(
            self,
            Command::Begin
                | Command::Turn(_)
                | Command::Board(_)
                | Command::Swap2(_)
                | Command::Yixin(Best(_) | Defences | Balance { .. } | Swap2(_) | Soosorv { .. })
        )
    }

    /// Whether only Yixin-Board sends it. c-gomoku-cli sends `yxstop` too.
    pub fn reveals_yixin(&self) -> bool {
        matches!(self, Command::Yixin(command) if *command != Yixin::Stop)
    }

    pub fn is_opening_step(&self) -> bool {
        matches!(self, Command::Yixin(Yixin::Swap2(_) | Yixin::Soosorv { .. }))
    }

    /// Whether it ends the searches that were asked for before it. Yixin-Board's New Game shows as a
    /// query of the empty board, or as `start`, which also comes unmeant behind a step of an opening.
    pub fn hurries(&self, start_is_new_game: bool) -> bool {
        match self {
            Command::Info { key, value } => key == "timeout_turn" && value.parse() == Ok(0),
            Command::Start(_) | Command::StartBothSides(_) => start_is_new_game,
            Command::Yixin(Yixin::AtPosition(AtPosition::Query { .. }, moves)) => moves.is_empty(),
            Command::Yixin(Yixin::Stop | Yixin::Swap2(1) | Yixin::Soosorv { step: 1, .. }) => true,
            _ => false,
        }
    }
}

/// The first word in lower case, and the rest.
pub fn split_word(line: &str) -> (String, &str) {
    let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    (word.to_ascii_lowercase(), rest.trim())
}

pub fn integers<const N: usize>(text: &str, form: &str) -> Result<[i64; N]> {
    let fields =
        text.split(|c: char| c == ',' || c.is_whitespace()).filter(|field| !field.is_empty());
    let numbers: Option<Vec<i64>> = fields.map(|field| field.parse().ok()).collect();
    numbers
        .and_then(|numbers| numbers.try_into().ok())
        .with_context(|| format!("expected {form}, found {}", excerpt(text)))
}

pub fn point(text: &str) -> Result<Point> {
    integers(text, "x,y").map(Point::from)
}

pub fn stone(text: &str) -> Result<(Point, Owner)> {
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

fn start(text: &str) -> Result<Command> {
    match integers(text, "a board size") {
        Ok([side]) => Ok(Command::Start(Size::new(side, side)?)),
        Err(_) if point(text).is_ok() => rectangle(text).map(Command::StartBothSides),
        Err(error) => Err(error),
    }
}

/// The commands in a stream of bytes. A read error counts as the end of input.
pub struct Commands<R> {
    input: R,
    /// `END` came inside a block, and follows that block's error.
    ended: bool,
    /// What followed a quoted text on its line.
    unread: Option<Line>,
}

impl<R: BufRead> Commands<R> {
    pub fn new(input: R) -> Commands<R> {
        Commands { input, ended: false, unread: None }
    }

    /// The next line that is not blank.
    pub fn line(&mut self) -> Option<Line> {
        if let Some(line) = self.unread.take() {
            return Some(line);
        }
        loop {
            let line = read_line(&mut self.input, MAX_LINE_BYTES).ok()??;
            if line.too_long || !line.text.is_empty() {
                log::info!("> {}", line.text);
                return Some(line);
            }
        }
    }

    /// Reads up to `DONE` whatever goes wrong, so that a bad block gets one error.
    pub fn block<T>(&mut self, parse: fn(&str) -> Result<T>) -> Result<Vec<T>> {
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

    /// A text in quotes, which begins in `rest` and may go on over several lines.
    pub fn quoted(&mut self, rest: &str) -> Result<String> {
        let first = rest.strip_prefix('"').context("expected a text in quotes")?;
        let (mut text, mut line) = (String::new(), format!("{first}\n"));
        while !line.is_empty() && text.len() <= MAX_QUOTED_BYTES {
            let mut characters = line.chars();
            while let Some(character) = characters.next() {
                match character {
                    '\\' => text.extend(characters.next()),
                    '"' => {
                        let after = characters.as_str().trim().to_owned();
                        self.unread =
                            (!after.is_empty()).then_some(Line { text: after, too_long: false });
                        return Ok(text);
                    }
                    _ => text.push(character),
                }
            }
            let mut bytes = Vec::new();
            (&mut self.input).take(MAX_QUOTED_BYTES as u64).read_until(b'\n', &mut bytes)?;
            line = decode(&bytes);
        }
        bail!("no closing quote came within {MAX_QUOTED_BYTES} bytes")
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
            _ if line.too_long => {
                // The position after a long comment must not be taken for commands.
                if word == "yxedittextdatabase" {
                    let _ = self.block(|_| Ok(()));
                }
                Err(anyhow!("the line is longer than {MAX_LINE_BYTES} bytes"))
            }
            "start" => start(rest),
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
