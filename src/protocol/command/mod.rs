//! The manager's commands as types.

mod input;
mod yixin;

use std::io::BufRead;

use anyhow::{Result, anyhow};

use self::input::{Input, MAX_LINE_BYTES, integers, point, split_word, stone};
pub use self::input::{Owner, Point};
pub use self::yixin::Yixin;
#[cfg(feature = "tools")]
pub use self::yixin::{AtPosition, WithFile};
use crate::game::Size;
use crate::io::text::excerpt;

const MAX_INFO_BYTES: usize = 256;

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

#[cfg(feature = "tools")]
impl Command {
    pub fn starts_search(&self) -> bool {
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
    pub fn is_from_yixin(&self) -> bool {
        matches!(self, Command::Yixin(command) if *command != Yixin::Stop)
    }

    pub fn is_opening_step(&self) -> bool {
        matches!(self, Command::Yixin(Yixin::Swap2(_) | Yixin::Soosorv { .. }))
    }

    /// Whether it ends the searches that were asked for before it. Yixin-Board's New Game shows as a
    /// query of the empty board, or as `start`. The window also sends `start` right after it asks for a
    /// step of an opening, and that one must not count.
    pub fn stops_searches(&self, start_is_new_game: bool) -> bool {
        match self {
            Command::Info { key, value } => key == "timeout_turn" && value.parse() == Ok(0),
            Command::Start(_) | Command::StartBothSides(_) => start_is_new_game,
            Command::Yixin(Yixin::AtPosition(AtPosition::Query { .. }, moves)) => moves.is_empty(),
            Command::Yixin(Yixin::Stop | Yixin::Swap2(1) | Yixin::Soosorv { step: 1, .. }) => true,
            _ => false,
        }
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
pub struct Commands<R>(Input<R>);

impl<R: BufRead> Commands<R> {
    pub fn new(input: R) -> Commands<R> {
        Commands(Input::new(input))
    }
}

impl<R: BufRead> Iterator for Commands<R> {
    type Item = Command;

    fn next(&mut self) -> Option<Command> {
        let input = &mut self.0;
        if input.ended {
            return Some(Command::End);
        }
        let line = input.line()?;
        let (word, rest) = split_word(&line.text);
        let unknown = || Command::Unknown(format!("command {}", excerpt(&line.text)));
        let command = match word.as_str() {
            // Managers take any reply to INFO for a forfeit, so even an overlong one gets none.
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
                    let _ = input.block(|_| Ok(()));
                }
                Err(anyhow!("the line is longer than {MAX_LINE_BYTES} bytes"))
            }
            "start" => start(rest),
            "rectstart" => rectangle(rest).map(Command::Start),
            "restart" => Ok(Command::Restart),
            "begin" => Ok(Command::Begin),
            "turn" => point(rest).map(Command::Turn),
            "board" => input.block(stone).map(Command::Board),
            "swap2board" => input.block(point).map(Command::Swap2),
            "takeback" => point(rest).map(Command::Takeback),
            "play" => point(rest).map(Command::Play),
            "about" => Ok(Command::About),
            "end" => Ok(Command::End),
            _ => match word.strip_prefix("yx") {
                Some(name) => {
                    input.yixin(name, rest).map(|known| known.map_or_else(unknown, Command::Yixin))
                }
                None => Ok(unknown()),
            },
        };
        Some(command.unwrap_or_else(|error| Command::Invalid(error.to_string())))
    }
}
