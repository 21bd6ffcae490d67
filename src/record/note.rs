//! What a user should be told about reading, merging or writing records.

use std::fmt;

use super::contents::Content;
use super::format::Format;
use crate::error::Setting;
use crate::game::{Cell, Rule};
use crate::io::text::counted;

/// Something that was odd, was left out, or was decided for the user.
///
/// It prints as a sentence in English. Where a [`Setting`] would help, [`worded`](Note::worded)
/// adds that advice under the caller's own name for the setting.
///
/// ```
/// use fivefold::{Collection, Note, ReadOptions};
///
/// let read = Collection::read(b"(;RU[Japanese];B[hh])", &ReadOptions::new())?;
/// let [note @ Note::UnknownRule(_)] = &read.typed_notes[..] else { panic!() };
/// assert_eq!(note.worded(|_| "the Rule menu"), "its rule \"Japanese\" is not known; the Rule menu names another");
/// # Ok::<(), fivefold::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Note {
    /// Some text is not in the encoding of this name.
    Undecoded(&'static str),
    /// The file is read in the encoding that it declares, which has this name, but is valid UTF-8 too.
    AlsoUtf8(&'static str),
    /// The file declares the first encoding, and is read in the second.
    OtherEncoding(String, &'static str),
    /// The file states a rule of this name.
    UnknownRule(String),
    /// Damaged parts of the file are left out, and the rest is read.
    Damaged {
        /// How many whole games.
        games: usize,
        /// How many variations, each from its bad move on.
        variations: usize,
        /// The place and the cause of the first damage.
        first: String,
    },
    /// Reading stopped before the end of the file.
    Stopped {
        /// The place and the cause.
        cause: String,
        /// How many moves were read.
        moves: usize,
    },
    /// Lines of moves without numbers are taken as a game each.
    LinesAreGames,
    /// Lines of moves without numbers are taken as the rows of one game.
    LinesAreRows,
    /// This cell may be the name of an opening, but is played.
    LooksLikeLabel(Cell),
    /// On the line of this number, this text is taken as a title or a remark.
    Remark(usize, String),
    /// Under this rule the game ends after so many moves, but its line goes on.
    GoesOnAfterEnd(Rule, usize),
    /// The format holds one game.
    OneGame {
        /// The format.
        format: Format,
        /// The number of the game that is written.
        written: usize,
        /// How many games there are.
        games: usize,
    },
    /// The format has no place for these things.
    CannotHold(Format, Vec<Content>),
    /// The format states no rule, and is read under this one, which not all of the games have.
    RuleImplied(Format, Rule),
    /// So many games state no rule, and get this one from the others in their tree.
    RuleShared(usize, Rule),
    /// The format counts rows from the other edge, so the cells' names change.
    Mirrored(Format),
    /// The encoding of this name lacks some characters.
    LacksCharacters(&'static str),
    /// A library's text is written as UTF-8, which RenLib does not expect.
    Utf8Library,
    /// Bytes that do not fit the encoding of this name are spelt out.
    BytesSpeltOut(&'static str),
    /// So many games become one tree, which has no place for these things of each game.
    OneTree(usize, Vec<Content>),
    /// So many comments are left out of a merged tree, since the joined comment would be too long.
    CommentsCut(usize),
    /// So many labels differ from the one that their cell already had, and are kept in the comment.
    LabelsInComments(usize),
    /// Any other loss, in English.
    Lost(String),
    /// Anything else, in English. No setting helps with it.
    Other(String),
}

impl Note {
    /// The setting that may make this note go away.
    pub fn setting(&self) -> Option<Setting> {
        match self {
            Note::Undecoded(_) | Note::AlsoUtf8(_) | Note::OtherEncoding(..) => {
                Some(Setting::Encoding)
            }
            Note::UnknownRule(_) | Note::GoesOnAfterEnd(..) => Some(Setting::Rule),
            Note::LacksCharacters(_) | Note::Utf8Library => Some(Setting::OutputEncoding),
            _ => None,
        }
    }

    /// Whether it tells of something that the records or the written file lack. The other notes tell
    /// of something that is odd, or is kept in another form.
    pub fn is_loss(&self) -> bool {
        use Note::*;
        match self {
            Undecoded(_) | AlsoUtf8(_) | Damaged { .. } | Stopped { .. } | OneGame { .. } => true,
            CannotHold(..) | LacksCharacters(_) | OneTree(..) | CommentsCut(_) | Lost(_) => true,
            OtherEncoding(..) | UnknownRule(_) | LinesAreGames | LinesAreRows | Remark(..) => false,
            LooksLikeLabel(_) | GoesOnAfterEnd(..) | Mirrored(_) | Utf8Library => false,
            RuleImplied(..) | RuleShared(..) => false,
            BytesSpeltOut(_) | LabelsInComments(_) | Other(_) => false,
        }
    }

    /// The sentence, and then advice on any setting, which `names` gives the name of.
    pub fn worded(&self, names: impl Fn(Setting) -> &'static str) -> String {
        match (self, self.setting().map(|setting| (setting, names(setting)))) {
            (Note::AlsoUtf8(_), Some((_, name))) => {
                format!("{self}; if text or moves are wrong, name utf-8 by {name}")
            }
            (_, Some((setting, name))) => format!("{self}; {}", setting.advice(name)),
            (_, None) => self.to_string(),
        }
    }
}

fn listed(contents: &[Content]) -> String {
    Vec::from_iter(contents.iter().map(Content::to_string)).join("; ")
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Note::Undecoded(encoding) => write!(f, "some of its text is not {encoding}"),
            Note::AlsoUtf8(encoding) => {
                write!(f, "it is read as {encoding}, which it declares, but is valid UTF-8 too")
            }
            Note::OtherEncoding(declared, used) => {
                write!(f, "it declares the encoding {declared:?}, and is read as {used}")
            }
            Note::UnknownRule(name) => write!(f, "its rule {name:?} is not known"),
            Note::Damaged { games, variations, first } => {
                let parts = [(*games, "game"), (*variations, "variation")];
                let parts = parts.iter().filter(|(count, _)| *count > 0);
                let parts = Vec::from_iter(parts.map(|&(count, thing)| counted(count, thing)));
                let (verb, which) = match games + variations {
                    1 => ("is", ""),
                    _ => ("are", "; the first"),
                };
                write!(f, "{} {verb} damaged and left out{which}: {first}", parts.join(" and "))
            }
            Note::Stopped { cause, moves } => {
                write!(f, "{cause}; the {moves} moves before that are read, and the rest is not")
            }
            Note::LinesAreGames => f.write_str(
                "each of its lines is read as a game of its own; to make them one game, number the moves",
            ),
            Note::LinesAreRows => f.write_str(
                "its lines are read as the rows of one game; to make each a game of its own, end it with *",
            ),
            Note::LooksLikeLabel(cell) => {
                write!(f, "{cell} looks like a label, but is played as the first move")
            }
            Note::Remark(line, text) => {
                write!(f, "line {line}: {text:?} is taken as a title or a remark, not as moves")
            }
            Note::GoesOnAfterEnd(rule, moves) => {
                write!(f, "under {rule} the game ends at move {moves}, and its line goes on")
            }
            Note::OneGame { format, written, games } => write!(
                f,
                "{format} holds one game, so only game {written} of {games} is written, and not the other {}",
                games - 1
            ),
            Note::CannotHold(format, lost) => write!(f, "{format} cannot hold {}", listed(lost)),
            Note::RuleImplied(format, rule) => {
                write!(f, "{format} states no rule, so it will be read as {rule}")
            }
            Note::RuleShared(games, rule) => write!(
                f,
                "the tree is under {rule}, which now holds for the {} with no stated rule too",
                counted(*games, "game")
            ),
            Note::Mirrored(format @ Format::MoveList) => {
                write!(f, "{format} keeps the cells' names, but not that row 1 is at the bottom")
            }
            Note::Mirrored(format) => write!(
                f,
                "{format} counts rows from the {}, so the picture is kept and the cells' names change",
                if *format == Format::Psq { "top" } else { "bottom" }
            ),
            Note::LacksCharacters(encoding) => {
                write!(f, "{encoding} lacks some characters, which are written as numbers")
            }
            Note::Utf8Library => {
                f.write_str("its text is UTF-8, while RenLib expects the local code page")
            }
            Note::BytesSpeltOut(encoding) => {
                write!(f, "the bytes that are not {encoding} are spelt out, in the form <0xB5>")
            }
            Note::OneTree(games, lost) if lost.is_empty() => {
                write!(f, "{games} games become one tree")
            }
            Note::OneTree(games, lost) => {
                write!(f, "{games} games become one tree, which cannot hold for each {}", listed(lost))
            }
            Note::CommentsCut(count) => write!(
                f,
                "the joined comment of a move is cut where it grows too long, which leaves out {}",
                counted(*count, "comment")
            ),
            Note::LabelsInComments(count) => write!(
                f,
                "a cell has one label, so the comments get the {} that the games disagree on",
                counted(*count, "other label")
            ),
            Note::Lost(text) | Note::Other(text) => f.write_str(text),
        }
    }
}
