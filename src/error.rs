//! Everything that the library can refuse.

use crate::terms::{Cell, Ending, Rule, Size};

/// Why the library refused. The message names the cause, and is fit to show to a person.
///
/// ```
/// use fivefold::{Error, Game, Rule, Size};
///
/// let mut game = Game::new(Rule::Renju, Size::DEFAULT);
/// game.play("h8".parse()?)?;
/// assert!(matches!(game.play("h8".parse()?), Err(Error::Occupied(_))));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Text does not name a cell, a size, a colour, a level, an opening rule or a choice.
    #[error("expected {expected}, found {found:?}")]
    Syntax {
        /// What would have been understood.
        expected: &'static str,
        /// The start of the text.
        found: String,
    },
    /// No rule has this name or number.
    #[error("unknown rule {0:?}: use one of {known}", known = Rule::list())]
    UnknownRule(String),
    /// A side of the board is too short or too long.
    #[error(
        "unsupported board size {width}x{height}: each side must be from {min} to {max}",
        min = Size::MIN_SIDE,
        max = Size::MAX_SIDE
    )]
    BoardSize {
        /// As it was asked for.
        width: i64,
        /// As it was asked for.
        height: i64,
    },
    /// The cell is not on a board of this size.
    #[error("{0} is off the {1} board")]
    OffBoard(Cell, Size),
    /// The cell holds a stone already.
    #[error("{0} is occupied")]
    Occupied(Cell),
    /// This move was played in a game that had ended.
    #[error("{0} comes after the end of the game")]
    AfterEnd(Cell),
    /// A position that must still be open has ended in this way.
    #[error("{}", .0.as_obstacle())]
    GameOver(Ending),
    /// One move of a list is at fault.
    #[error("move {number}: {cause}")]
    AtMove {
        /// Counted from 1.
        number: usize,
        /// What is wrong with that move.
        cause: Box<Error>,
    },
    /// An opening rule does not allow this, for this reason.
    #[error("{0}")]
    Opening(String),
    /// There is no move left to search.
    #[error("every empty cell is excluded or forbidden")]
    NoMoves,
    /// The caller's order to stop came before there was a result.
    #[error("stopped before the end")]
    Stopped,
    /// A game record cannot be read or replayed, for this reason.
    #[error("{0}")]
    Record(String),
    /// A file cannot be read or written safely until the user gives a setting.
    #[error("{cause}")]
    NeedsSetting {
        /// What is wrong. [`Error::worded`] adds advice on the setting.
        cause: String,
        /// The setting.
        setting: Setting,
    },
    /// A file cannot be written.
    #[error("{cause}")]
    File {
        /// What is wrong, with the file's name.
        cause: String,
        /// The kind of the system's error.
        kind: std::io::ErrorKind,
    },
    /// A proof cannot be read or does not hold, for this reason.
    #[error("{0}")]
    Proof(String),
    /// A weight file cannot be used, for this reason.
    #[error("{0}")]
    Weights(String),
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Something that a user can set to get past an error or a note. Each front end has its own name
/// for it, such as a flag, a field of a form or a keyword argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Setting {
    /// The encoding that text is read in.
    Encoding,
    /// The encoding that text is written in.
    OutputEncoding,
    /// The rule.
    Rule,
    /// The board of a record that states none.
    Size,
    /// Which game of a collection is meant.
    Game,
    /// The order to replace a file that is there already.
    Force,
    /// Whether labels such as `a` and `c` go into a database as results or as board texts.
    Labels,
}

impl Setting {
    /// Its name in plain words, for a caller that has none of its own.
    pub fn name(self) -> &'static str {
        match self {
            Setting::Encoding => "the encoding setting",
            Setting::OutputEncoding => "the output's encoding setting",
            Setting::Rule => "the rule setting",
            Setting::Size => "the size setting",
            Setting::Game => "the game's number",
            Setting::Force => "the force setting",
            Setting::Labels => "the labels setting",
        }
    }

    /// What the user can do with it, when it is called `name`.
    pub fn advice(self, name: &str) -> String {
        match self {
            Setting::Encoding => {
                format!("{name} names another, such as gbk, big5, shift_jis or euc-kr")
            }
            Setting::OutputEncoding | Setting::Rule | Setting::Size => {
                format!("{name} names another")
            }
            Setting::Game => format!("{name} picks another"),
            Setting::Force => format!("{name} replaces it"),
            Setting::Labels => format!("{name} changes that"),
        }
    }
}

/// An error with all its context, and then advice on any setting, which `names` gives the name of.
pub fn worded(error: &anyhow::Error, names: impl Fn(Setting) -> &'static str) -> String {
    match error.chain().find_map(|cause| cause.downcast_ref::<Error>()?.setting()) {
        Some(setting) => format!("{error:#}; {}", setting.advice(names(setting))),
        None => format!("{error:#}"),
    }
}

impl Error {
    /// The setting that gets past this error, if there is one.
    pub fn setting(&self) -> Option<Setting> {
        match self {
            Error::NeedsSetting { setting, .. } => Some(*setting),
            _ => None,
        }
    }

    /// The message, and then advice on any setting, which `names` gives the name of.
    pub fn worded(&self, names: impl Fn(Setting) -> &'static str) -> String {
        worded(&self.clone().into(), names)
    }

    /// The error of a record's reader or writer, with its context.
    pub(crate) fn of_record(error: anyhow::Error) -> Error {
        let cause = format!("{error:#}");
        match error.downcast_ref().and_then(Error::setting) {
            Some(setting) => Error::NeedsSetting { cause, setting },
            None => Error::Record(cause),
        }
    }

    pub(crate) fn syntax(expected: &'static str, text: &str) -> Error {
        Error::Syntax { expected, found: start_of(text) }
    }

    pub(crate) fn at_move(self, number: usize) -> Error {
        Error::AtMove { number, cause: Box::new(self) }
    }
}

/// As much of a text as a message quotes.
pub fn start_of(text: &str) -> String {
    text.chars().take(60).collect()
}
