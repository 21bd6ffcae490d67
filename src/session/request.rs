//! What a front end can ask of a session. Browsers store sources and steps, so a form that was
//! released must always be understood.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::engine::Level;
use crate::game::{Cell, Choice, Colour, OpeningRule, Rule, Size, TimeControl};

crate::game::serde_text::serde_as_text!(Choice, Level, OpeningRule);

/// What a session begins with.
#[derive(Clone, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Source {
    New(NewGame),
    File(File),
    /// A game as release 0.1.0 stored it in a browser.
    #[serde(rename = "version_1")]
    Version1 {
        #[cfg_attr(test, ts(type = "unknown"))]
        source: Value,
        #[cfg_attr(test, ts(type = "unknown"))]
        kept: Value,
    },
}

#[derive(Clone, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct NewGame {
    pub rule: Rule,
    pub size: Size,
    pub opening_rule: Option<OpeningRule>,
    /// Seat 0 starts. Two people play without an engine.
    pub engine_seat: Option<usize>,
    pub level: Level,
    /// The longest time that the engine thinks about a move.
    pub move_millis: u64,
    pub clock: Option<TimeControl>,
}

#[derive(Clone, Default, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct File {
    /// It is empty for pasted text.
    pub name: String,
    pub base64: String,
    pub encoding: Option<String>,
    /// The rule and the board that were open, for pasted moves that state neither.
    pub rule: Option<Rule>,
    pub size: Option<Size>,
    pub level: Option<Level>,
}

/// A node, named by the moves that lead to it, such as `h8 i9 pass`. No edit elsewhere in the tree
/// changes what it names.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Place {
    pub game: usize,
    pub line: String,
}

/// An edit, with the move that it belongs to.
#[derive(Clone, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct EditStep {
    pub at: Place,
    pub edit: Edit,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Edit {
    /// Moves of analysis, which neither a seat nor an opening rule binds.
    Moves(Vec<Cell>),
    AddPass,
    Comment(Typing),
    Label {
        cell: Cell,
        text: String,
    },
    Promote,
    Delete,
    /// Brings back the branch that was deleted at this place.
    Restore,
    Rule(Rule),
    SetUp(SetUpEdit),
    /// Its place is the start of the puzzle's game.
    Train(TrainEdit),
    /// SGF of more puzzles, of which the new ones become games of the session.
    AddPuzzles(String),

    /// In play: places, offers or keeps a stone, whichever is due.
    Point(Cell),
    Choose(Choice),
    /// Swaps or stays, so as to hold this colour.
    Take(Colour),
    Pass,
    OfferDraw,
    /// Goes back to the last turn that was not the engine's.
    TakeBack,
    /// Play goes on from here, with the seats as they are.
    PlayOn,
    /// Play goes on from here, with the person to move and no clock.
    TryAgain,
    ChangeSides,
    Level(Level),
    /// A move could be made all through this stretch of time. Both ends are milliseconds since 1970.
    Tick {
        from: u64,
        to: u64,
    },
    EngineChooses(Vec<Choice>),
    EngineAcceptsDraw(bool),

    Undo,
    Redo,
    /// What a review of the line that ends here found.
    Reviewed(#[cfg_attr(test, ts(type = "Review"))] Value),
    /// A file was written. It has a `revision` if it holds all the work that was done until then.
    Saved {
        checksum: u32,
        revision: Option<usize>,
    },
    /// Reads the file again in this encoding, and makes every step again.
    Encoding(Option<String>),
}

/// The comment box after a keystroke.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Typing {
    pub text: String,
    /// What the box held when this run of keystrokes began.
    pub was: String,
    /// The same number for each keystroke of a run.
    pub run: u32,
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum SetUpEdit {
    /// Starts from the stones at this place.
    Begin,
    /// Puts a stone there, or takes away the one that is there.
    Toggle(Cell, Colour),
    Clear,
    ToMove(Colour),
    Rule(Rule),
    Cancel,
    /// Adds the position as one more game, so that the others stay.
    Finish,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum TrainEdit {
    /// `now` is in milliseconds since 1970.
    Begin {
        now: u64,
    },
    Try(Cell),
    /// Gives away a little more each time.
    Hint,
    /// The verdict on the last move of `line`, which holds all the moves since the puzzle's start.
    Judged {
        line: Vec<Cell>,
        verdict: Verdict,
    },
    /// The help that was found after `line`.
    Hinted {
        line: Vec<Cell>,
        help: Option<Help>,
    },
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Solved,
    /// The puzzle goes on with this reply.
    Right(Cell),
    /// The opponent wins by this line.
    Loses(Vec<Cell>),
    /// No win by threats is left after this line.
    NoWinLeft(Vec<Cell>),
    Unknown,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Help {
    pub is_by_fours: bool,
    /// The stones that the right move works with, or against.
    pub stones: Vec<Cell>,
    pub line: Vec<Cell>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    /// Only here does the engine move and the clock run.
    Play,
    #[default]
    Analyse,
    Review,
    Solve,
    /// The board shows the attempt at a puzzle, and not the record.
    Train,
}

/// What is shown: the node `depth` steps along the line that leads to `end`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Cursor {
    pub end: Place,
    pub depth: usize,
    pub mode: Mode,
    /// It is at the position that is being played, and so follows the moves that another tab makes.
    pub is_live: bool,
}

/// A move of the cursor. It changes nothing that is saved, and each tab of a browser makes its own.
#[derive(Clone, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Look {
    At(Cursor),
    Mode(Mode),
    /// So many nodes forward along the line, or back.
    By(i32),
    /// To another variation of the move that is shown.
    Aside(i32),
    /// To the child of this name after `depth` nodes of the line.
    Branch {
        depth: usize,
        name: String,
    },
    /// To the start of the game of this number.
    Game(usize),
}
