//! Yixin-Board's commands as types.

use std::io::BufRead;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};

use super::input::{Input, Owner, Point, integers, point, split_word, stone};
use crate::database::{Appraisal, Label, Value};
use crate::game::Size;
use crate::io::text::excerpt;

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
    /// A step from 1 to 3.
    Swap2(usize),
    /// A step from 1 to 6, the declared number where it has one, and the stones and offers so far.
    Soosorv {
        step: usize,
        declared: u8,
        moves: Vec<Point>,
    },
    /// About the position after these moves.
    AtPosition(AtPosition, Vec<Point>),
    WithFile(WithFile, PathBuf),
    SaveDatabase,
    /// The window sends it unasked, so it gets no reply at all.
    Ignored,
    Unsupported(String),
}

/// The database commands that come with a position.
#[derive(Debug, PartialEq, Eq)]
pub enum AtPosition {
    Query {
        children: bool,
        comment: bool,
    },
    QueryOne,
    Appraise {
        label: Option<Label>,
        value: Option<Value>,
        depth: Option<i16>,
    },
    Comment(String),
    BoardText(Point, String),
    /// Whether the move that led here is always to be played.
    AlwaysPlay(bool),
    DeleteOne,
    DeleteChildren {
        filter: Filter,
        recurses: bool,
    },
}

/// The database commands that come with a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WithFile {
    Open,
    ImportLibrary,
    ExportLibrary,
    Merge,
    Split,
    Table { of_all_boards: bool },
}

/// Which records a deletion takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Filter {
    All,
    Labelled(Label),
    Decided,
    Undecided,
    DecidedWithoutLength,
    DecidedWithin(i32),
}

#[cfg(feature = "tools")]
impl Filter {
    pub fn takes(self, known: Appraisal) -> bool {
        let (is_decided, plies) = (known.label.is_win_or_loss(), known.value.plies_to_end());
        match self {
            Filter::All => true,
            Filter::Labelled(label) => known.label == label,
            Filter::Decided => is_decided,
            Filter::Undecided => !is_decided,
            Filter::DecidedWithoutLength => is_decided && plies.is_none(),
            // The window counts the move that led here too.
            Filter::DecidedWithin(steps) => is_decided && plies.is_some_and(|plies| plies < steps),
        }
    }
}

fn number(text: &str, least: i64, most: i64) -> Result<i64> {
    integers(text, "a number").map(|[number]| number.clamp(least, most))
}

fn deletion(text: &str) -> Result<AtPosition> {
    let (word, rest) = split_word(text);
    let name = word.trim_end_matches("recursive");
    let filter = match name {
        "" => Filter::All,
        "w" => Filter::Labelled(Label::Won),
        "l" => Filter::Labelled(Label::Lost),
        "wl" => Filter::Decided,
        "nonwl" => Filter::Undecided,
        "wlnostep" => Filter::DecidedWithoutLength,
        "wlinstep" => Filter::DecidedWithin(number(rest, 0, i32::MAX.into())? as i32),
        _ => bail!("no filter is called {}", excerpt(&word)),
    };
    Ok(AtPosition::DeleteChildren { filter, recurses: name != word })
}

fn appraisal(text: &str) -> Result<AtPosition> {
    let [mask, label, value, depth] = integers(text, "mask label value depth")?;
    let short = |number: i64, most: i16| number.clamp((-most).into(), most.into()) as i16;
    Ok(AtPosition::Appraise {
        label: (mask & 1 != 0).then_some(Label::from_byte(label as u8)),
        value: (mask & 2 != 0).then_some(Value(short(value, i16::MAX))),
        depth: (mask & 4 != 0).then_some(short(depth, Appraisal::MAX_DEPTH)),
    })
}

fn board_text(text: &str) -> Result<AtPosition> {
    let (cell, text) = split_word(text);
    Ok(AtPosition::BoardText(point(&cell)?, text.to_owned()))
}

impl<R: BufRead> Input<R> {
    /// `name` is the command without its `yx`. `None` if there is no such command.
    pub fn yixin(&mut self, name: &str, rest: &str) -> Result<Option<Yixin>> {
        let unsupported = || Yixin::Unsupported(format!("yx{name}"));
        let step = || name[name.len() - 1..].parse().expect("the name ends in a digit");
        Ok(Some(match name {
            "showinfo" => Yixin::ShowInfo,
            "board" => Yixin::Board(self.block(stone)?),
            "stop" => Yixin::Stop,
            "showforbid" => Yixin::ShowForbid,
            "nbest" => Yixin::Best(number(rest, 1, Size::MAX_AREA as i64)? as usize),
            "searchdefend" => Yixin::Defences,
            "balanceone" | "balancetwo" => Yixin::Balance {
                moves: if name == "balanceone" { 1 } else { 2 },
                lead: if rest.is_empty() { 0 } else { number(rest, -10_000, 10_000)? as i32 },
            },
            "block" => Yixin::Ban(self.block(point)?),
            "blockundo" => Yixin::Unban(self.block(point)?),
            "blockreset" => Yixin::UnbanAll,
            "hashclear" => Yixin::HashClear,
            "showhashusage" => Yixin::HashUsage,
            "swap2step1" | "swap2step2" | "swap2step3" => Yixin::Swap2(step()),
            "soosorvstep1" => Yixin::Soosorv { step: 1, declared: 0, moves: Vec::new() },
            "soosorvstep2" | "soosorvstep3" | "soosorvstep6" => {
                Yixin::Soosorv { step: step(), declared: 0, moves: self.block(point)? }
            }
            "soosorvstep4" | "soosorvstep5" => {
                let moves = self.block(point)?;
                Yixin::Soosorv { step: step(), declared: number(rest, 0, 255)? as u8, moves }
            }

            "querydatabaseall" => {
                self.at_position(Ok(AtPosition::Query { children: true, comment: false }))?
            }
            "querydatabasetext" => {
                self.at_position(Ok(AtPosition::Query { children: false, comment: true }))?
            }
            "querydatabaseallt" => {
                self.at_position(Ok(AtPosition::Query { children: true, comment: true }))?
            }
            "querydatabaseone" => self.at_position(Ok(AtPosition::QueryOne))?,
            "edittvddatabase" => self.at_position(appraisal(rest))?,
            "edittextdatabase" => {
                let comment = self.quoted(rest).map(AtPosition::Comment);
                self.at_position(comment)?
            }
            "editlabeldatabase" => self.at_position(board_text(rest))?,
            "setbestmovedatabase" => self.at_position(Ok(AtPosition::AlwaysPlay(true)))?,
            "clearbestmovedatabase" => self.at_position(Ok(AtPosition::AlwaysPlay(false)))?,
            "deletedatabaseone" => self.at_position(Ok(AtPosition::DeleteOne))?,
            "deletedatabaseall" => self.at_position(deletion(rest))?,
            "setdatabase" => self.with_file(WithFile::Open)?,
            "libtodb" => self.with_file(WithFile::ImportLibrary)?,
            "dbtolib" => self.with_file(WithFile::ExportLibrary)?,
            "dbmerge" => self.with_file(WithFile::Merge)?,
            "dbsplit" => self.with_file(WithFile::Split)?,
            "dbtotxt" => self.with_file(WithFile::Table { of_all_boards: false })?,
            "dbtotxtall" => self.with_file(WithFile::Table { of_all_boards: true })?,
            "savedatabase" => Yixin::SaveDatabase,

            "blockpathreset" => Yixin::Ignored,
            "draw" | "resign" | "forbid" | "printfeature" | "dbcheck" | "dbfix" => unsupported(),
            // These come with a line that holds a path.
            "hashdump" | "hashload" | "txttodb" | "dbtopos" => {
                self.line();
                unsupported()
            }
            _ if name.starts_with("blockpath") || name.contains("database") => {
                self.block(|_| Ok(())).map(|_| unsupported())?
            }
            _ => return Ok(None),
        }))
    }

    /// The position is read even after a bad command, so that it gets one error.
    fn at_position(&mut self, command: Result<AtPosition>) -> Result<Yixin> {
        let moves = self.block(point);
        Ok(Yixin::AtPosition(command?, moves?))
    }

    fn with_file(&mut self, command: WithFile) -> Result<Yixin> {
        let line =
            self.line().filter(|line| !line.too_long).context("expected a line with a path")?;
        Ok(Yixin::WithFile(command, line.text.into()))
    }
}
