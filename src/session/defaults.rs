//! Every default of play and study, and the choices that a front end offers.

use serde::Serialize;

use super::request::NewGame;
use crate::engine::Level;
use crate::game::{OpeningRule, Rule, Size, TimeControl};

/// The largest file that the board opens.
pub const MAX_FILE_BYTES: u64 = 128 << 20;
/// An instant reply would be seen before the move that it answers.
pub const LEAST_MOVE_MILLIS: u64 = 250;
pub const HINT_MILLIS: u64 = 1000;
pub const REVIEW_MILLIS_A_MOVE: u64 = 200;
pub const SOLVE_MILLIS: u64 = 30_000;
/// The engine agrees to a draw unless a search of so many nodes gives it a better chance than this.
pub const DRAW_NODES: u64 = 20_000;
pub const DRAW_CHANCE: f64 = 0.55;
/// The time for each position of a game that is searched for puzzles, and the most games at one go.
pub const PUZZLE_MILLIS_A_MOVE: u64 = 50;
pub const MOST_SEARCHED_GAMES: usize = 1000;
/// A failed puzzle comes back after so many others, and again this long after it was solved.
pub const PUZZLES_BEFORE_RETURN: usize = 3;
pub const RETURN_MILLIS: u64 = 20 * 3_600_000;
/// How many games, departures from a library, and players' names the explorer lists.
pub const LISTED_GAMES: usize = 15;
pub const LISTED_DEPARTURES: usize = 20;
pub const LISTED_PLAYERS: usize = 2000;

/// Each name holds from its level up.
const LEVEL_NAMES: [(f64, &str); 6] = [
    (10.0, "full strength"),
    (7.0, "very strong"),
    (5.0, "strong"),
    (3.0, "steady"),
    (2.0, "casual"),
    (1.0, "for a beginner"),
];
const RULES: [(Rule, &str); 5] = [
    (Rule::Freestyle, "Freestyle: five or more"),
    (Rule::Standard, "Standard: exactly five"),
    (Rule::Renju, "Renju"),
    (Rule::Caro, "Caro"),
    (Rule::CaroOverline, "Caro, where six wins too"),
];
/// In seconds: the time for the game, and the increment.
const CLOCKS: [(u64, u64); 4] = [(60, 0), (180, 2), (600, 5), (1800, 30)];

impl Default for NewGame {
    fn default() -> NewGame {
        NewGame {
            rule: NewGame::usual_rule(None),
            size: Size::DEFAULT,
            opening_rule: None,
            engine_seat: Some(1),
            level: "2".parse().expect("it is a level"),
            move_millis: 3000,
            clock: None,
        }
    }
}

impl NewGame {
    /// The rule of a game that opens in this way, unless another is chosen.
    pub fn usual_rule(opening_rule: Option<OpeningRule>) -> Rule {
        opening_rule.map_or_else(Rule::default, OpeningRule::usual_rule)
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Menu {
    new_game: NewGame,
    /// Each rule comes with its title.
    rules: Vec<(Rule, &'static str)>,
    /// Each opening rule comes with its title, and the rule that it is usually played with.
    opening_rules: Vec<(OpeningRule, &'static str, Rule)>,
    levels: Vec<(Level, &'static str)>,
    clocks: Vec<TimeControl>,
    /// The least and the most cells along a side.
    sides: [usize; 2],
    /// At first: whether the engine is on in analysis, its number of lines, and its time.
    analysis: (bool, usize, u64),
    line_counts: [usize; 4],
    analysis_millis: [u64; 3],
    max_file_bytes: u64,
    /// Of the games that hold no unsaved work, a browser keeps only so many.
    most_saved_games: usize,
}

pub fn menu() -> Menu {
    let named = |level: Level| {
        let name = LEVEL_NAMES.iter().find(|&&(least, _)| level.number() >= least);
        (level, name.expect("no level is below 1").1)
    };
    let titled = |&rule: &OpeningRule| (rule, opening_title(rule), rule.usual_rule());
    let clock = |(game, turn)| TimeControl { millis: 1000 * game, increment: 1000 * turn };
    Menu {
        new_game: NewGame::default(),
        rules: RULES.to_vec(),
        opening_rules: OpeningRule::ALL.iter().map(titled).collect(),
        levels: Level::all().map(named).collect(),
        clocks: CLOCKS.map(clock).to_vec(),
        sides: [Size::MIN_SIDE, Size::MAX_SIDE],
        analysis: (true, 3, 30_000),
        line_counts: [1, 3, 5, 10],
        analysis_millis: [5000, 30_000, 300_000],
        max_file_bytes: MAX_FILE_BYTES,
        most_saved_games: 30,
    }
}

pub fn opening_title(rule: OpeningRule) -> &'static str {
    match rule {
        OpeningRule::Pro => "Pro",
        OpeningRule::LongPro => "Long Pro",
        OpeningRule::Swap => "Swap",
        OpeningRule::Swap2 => "Swap2",
        OpeningRule::SwapFirst => "Swap after the first move",
        OpeningRule::Rif => "RIF",
        OpeningRule::Yamaguchi => "Yamaguchi",
        OpeningRule::Soosorv8 => "Soosõrv-8",
        OpeningRule::Taraguchi10 => "Taraguchi-10",
    }
}
