//! All that a session holds.

use std::collections::{BTreeMap, HashMap};

use serde_json::Value;

use super::document::{Document, Node, Patch};
use super::request::{Cursor, EditStep, Help, NewGame, Place, Source, Verdict};
use super::schedule::Schedule;
use crate::engine::Level;
use crate::game::{Cell, Colour, Game, GameClock, Rule, Size};
use crate::study::Puzzle;

pub struct Session {
    pub(super) document: Document,
    /// The file's name, which is empty for a new game and for pasted text.
    pub(super) name: String,
    /// The first game was begun here, so its players and its result are ours to write.
    pub(super) is_own: bool,
    /// What it takes to open the session again in another encoding. A step that was refused is `None`.
    pub(super) source: Option<Source>,
    pub(super) steps: Vec<Option<EditStep>>,
    /// The number of steps so far, including those that a stored game of version 1 brought.
    pub(super) revision: usize,

    pub(super) cursor: Cursor,
    /// Where the main line ended when the session was opened.
    pub(super) opened_at: Node,
    /// What the last steps did, in words.
    pub(super) messages: Vec<String>,

    pub(super) history: Vec<Change>,
    pub(super) undone: Vec<Change>,
    /// The last revision that was saved with nothing lost. The source itself is revision 0.
    pub(super) saved: usize,
    /// The checksums of the file that was opened, and of each that was written.
    pub(super) checksums: Vec<u32>,

    pub(super) play: Play,
    pub(super) set_up: Option<SetUp>,
    pub(super) attempt: Option<Attempt>,
    pub(super) schedule: Schedule,
    /// The front end's time, in milliseconds since 1970. It decides only which puzzle is due.
    pub(super) now: u64,
    pub(super) reviews: Vec<StoredReview>,
    /// For each comment that was typed: the number of the last run of keystrokes, and any text that another
    /// tab had put there, which each keystroke of the run must keep.
    pub(super) typists: HashMap<Node, (u32, String)>,
}

/// The game that is being played.
pub struct Play {
    /// The node that play goes on from. Only there does the engine move and the clock run.
    pub live: Node,
    pub seats: Seats,
    pub move_millis: u64,
    pub clock: Option<GameClock>,
    /// What each seat had left when play reached a node.
    pub times: HashMap<Node, [u64; 2]>,
    /// The seat whose clock runs, with its colour, once that has been worked out for the live node.
    pub on_clock: Option<(usize, Colour)>,
    pub is_draw_offered: bool,
    /// The seats as they were when the first game's main line last grew. Later play may change them.
    pub main_line_seats: Option<Seats>,
}

/// Who plays. Seat 0 starts, and an opening's swaps decide which colour it ends up with.
#[derive(Clone, Copy)]
pub struct Seats {
    pub engine: Option<usize>,
    pub level: Level,
}

impl Seats {
    /// As the player is named on the screen and in a record.
    pub fn name(self, seat: usize) -> String {
        match self.engine {
            Some(engine) if engine == seat => format!("fivefold, level {}", self.level),
            Some(_) => "You".to_owned(),
            None => format!("Player {}", seat + 1),
        }
    }
}

pub struct StoredReview {
    /// The end of the line that was reviewed.
    pub end: Place,
    pub rule: Rule,
    pub found: Value,
}

/// One entry of the history.
pub struct Change {
    /// The patches that undo it, or, once it is undone, those that redo it.
    pub patches: Vec<Patch>,
    /// Such as `the comment on 3. h8`.
    pub words: String,
    pub kind: ChangeKind,
    pub revision: usize,
    /// The node that was shown and the live one, before the change and after it.
    pub shown: [Node; 2],
    pub live: [Node; 2],
}

impl Change {
    /// The words that complete "Undo …".
    pub fn name(&self) -> String {
        match self.kind {
            ChangeKind::TakeBack => format!("taking back {}", self.words),
            _ => self.words.clone(),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum ChangeKind {
    /// A run of keystrokes is undone as one.
    Typing(u32),
    /// A player calls this Undo, so Redo reverts it.
    TakeBack,
    Other,
}

/// The latest attempt at a puzzle.
pub struct Attempt {
    /// The index of the puzzle's game.
    pub index: usize,
    pub puzzle: Puzzle,
    /// In milliseconds since 1970.
    pub begun: u64,
    pub is_repeated: bool,
    /// The right moves so far, with their replies.
    pub game: Game,
    /// A move that awaits its verdict.
    pub tried: Option<Cell>,
    /// The last move, if it was not accepted.
    pub rejected: Option<(Cell, Verdict)>,
    /// How often a hint has been asked for in this position, and the outcome of the search for one.
    pub hints: usize,
    pub help: Option<Option<Help>>,
    /// There was a wrong move or a hint.
    pub is_flawed: bool,
    pub is_solved: bool,
}

/// Stones that are being set up.
pub struct SetUp {
    pub from: Place,
    pub rule: Rule,
    pub size: Size,
    pub stones: BTreeMap<Cell, Colour>,
    /// The side that the person has chosen to move.
    pub chosen: Option<Colour>,
    /// The side to move in the position that the set-up began with, until a stone changes.
    pub inherited: Option<Colour>,
}

impl SetUp {
    /// Unless the side is known, White moves if Black has more stones.
    pub fn to_move(&self) -> Colour {
        let black = self.stones.values().filter(|&&colour| colour == Colour::Black).count();
        let by_count = if 2 * black > self.stones.len() { Colour::White } else { Colour::Black };
        self.chosen.or(self.inherited).unwrap_or(by_count)
    }
}

impl Session {
    /// It shows the start of the first game, and has the seats and the clock of `settings`.
    pub(super) fn of_document(mut document: Document, settings: &NewGame) -> Session {
        for game in 0..document.games() {
            document.spread_opening(game);
        }
        let root = document.root(0);
        Session {
            document,
            name: String::new(),
            is_own: false,
            source: None,
            steps: Vec::new(),
            revision: 0,
            cursor: Cursor::default(),
            opened_at: root,
            messages: Vec::new(),
            history: Vec::new(),
            undone: Vec::new(),
            saved: 0,
            checksums: Vec::new(),
            play: Play {
                live: root,
                seats: Seats { engine: settings.engine_seat, level: settings.level },
                move_millis: settings.move_millis,
                clock: settings.clock.map(GameClock::new),
                times: HashMap::new(),
                on_clock: None,
                is_draw_offered: false,
                main_line_seats: None,
            },
            set_up: None,
            attempt: None,
            schedule: Schedule::default(),
            now: 0,
            reviews: Vec::new(),
            typists: HashMap::new(),
        }
    }

    /// Whether these are the bytes that the session was opened from, or has written.
    #[cfg(feature = "tools")]
    pub fn knows_file(&self, bytes: &[u8]) -> bool {
        self.checksums.contains(&crc32fast::hash(bytes))
    }
}
