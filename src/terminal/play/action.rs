//! What a player can ask for. Keys and buttons stand for these same words.

use std::path::PathBuf;
use std::str::FromStr;

use anyhow::{Context, Error, Result, ensure};

use crate::engine::Level;
use crate::game::{Cell, Colour};
use crate::text::excerpt;

pub const HELP: &str = "Type a cell such as h8, or: undo, hint, go (move now), new, swap (sides), \
                        level 1 to 10, save FILE, load FILE, flip, quit.";

#[derive(Debug, PartialEq, Eq)]
pub enum Action {
    Play(Cell),
    /// Swap2: take this colour.
    Choose(Colour),
    /// Swap2: add two stones, and leave the choice to the opener.
    AddTwo,
    Undo,
    Hint,
    MoveNow,
    New,
    SwapSides,
    Level(Level),
    Save(PathBuf),
    Load(PathBuf),
    Flip,
    Help,
    Quit,
}

impl FromStr for Action {
    type Err = Error;

    fn from_str(line: &str) -> Result<Action> {
        let line = line.trim();
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let path = || {
            let name = rest.trim().trim_matches(['"', '\'']);
            ensure!(!name.is_empty(), "{word} needs a file's name, such as game.sgf");
            Ok(PathBuf::from(name))
        };
        Ok(match word.to_ascii_lowercase().as_str() {
            "black" | "white" => Action::Choose(word.parse()?),
            "two" => Action::AddTwo,
            "undo" => Action::Undo,
            "hint" => Action::Hint,
            "go" | "now" | "move" => Action::MoveNow,
            "new" => Action::New,
            "swap" => Action::SwapSides,
            "level" => Action::Level(rest.parse()?),
            "save" => Action::Save(path()?),
            "load" => Action::Load(path()?),
            "flip" => Action::Flip,
            "help" | "?" => Action::Help,
            "quit" | "exit" | "q" => Action::Quit,
            _ => Action::Play(line.parse().ok().with_context(|| {
                format!("{} is no cell or command; try h8, or help", excerpt(line))
            })?),
        })
    }
}
