//! What a player can ask for. Keys and buttons stand for these same words.

use std::path::PathBuf;
use std::str::FromStr;

use anyhow::{Context, Error, Result, bail, ensure};
use clap::Parser;

use crate::game::Choice;
use crate::io::text::excerpt;
use crate::session::Edit;
use crate::terminal::open::Choices;

pub const HELP: &str = "Type a cell such as h8, or: undo, redo, hint, go (move now), pass, draw, new, \
                        swap (sides), level 1 to 10, save FILE, load FILE, flip, quit";

pub enum Action {
    Edit(Edit),
    /// The opening's swap where one is due, and otherwise a change of sides.
    Swap,
    Hint,
    MoveNow,
    New,
    Save(PathBuf),
    Load(String, Choices),
    Flip,
    Help,
    Quit,
}

/// `load` takes the flags that the other commands take with a GAME.
fn split_flags(text: &str) -> Result<(&str, Choices)> {
    #[derive(Parser)]
    #[command(no_binary_name = true, disable_help_flag = true)]
    struct Flags {
        #[command(flatten)]
        choices: Choices,
    }

    let is_flag = |&at: &usize| text[at + 3..].starts_with(char::is_alphabetic);
    let (game, flags) = text
        .split_at(text.match_indices(" --").map(|(at, _)| at).find(is_flag).unwrap_or(text.len()));
    match Flags::try_parse_from(flags.split_whitespace()) {
        Ok(flags) => Ok((game, flags.choices)),
        Err(error) => bail!(
            "{}",
            error.to_string().lines().next().unwrap_or_default().trim_start_matches("error: ")
        ),
    }
}

impl FromStr for Action {
    type Err = Error;

    fn from_str(line: &str) -> Result<Action> {
        let line = line.trim();
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let name = |text: &str| {
            let name = text.trim().trim_matches(['"', '\'']);
            ensure!(!name.is_empty(), "{word} needs a file's name, such as game.sgf");
            Ok(name.to_owned())
        };
        Ok(match word.to_ascii_lowercase().as_str() {
            "black" | "white" => Action::Edit(Edit::Take(word.parse()?)),
            "stay" | "two" | "declare" | "offer" | "keep" => {
                Action::Edit(Edit::Choose(line.parse()?))
            }
            _ if line.parse::<u8>().is_ok() => {
                Action::Edit(Edit::Choose(Choice::Declare(line.parse()?)))
            }
            "undo" => Action::Edit(Edit::TakeBack),
            "redo" => Action::Edit(Edit::Redo),
            "pass" => Action::Edit(Edit::Pass),
            "draw" => Action::Edit(Edit::OfferDraw),
            "sides" => Action::Edit(Edit::ChangeSides),
            "level" => Action::Edit(Edit::Level(rest.parse()?)),
            "hint" => Action::Hint,
            "go" | "now" | "move" => Action::MoveNow,
            "new" => Action::New,
            "swap" => Action::Swap,
            "save" => Action::Save(name(rest)?.into()),
            "load" => {
                let (game, flags) = split_flags(rest)?;
                Action::Load(name(game)?, flags)
            }
            "flip" => Action::Flip,
            "help" | "?" => Action::Help,
            "quit" | "exit" | "q" => Action::Quit,
            _ => Action::Edit(Edit::Point(line.parse().ok().with_context(|| {
                format!("{} is no cell or command; try h8, or help", excerpt(line))
            })?)),
        })
    }
}
