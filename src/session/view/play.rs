//! The seats, their clocks, and what the one to act has to do.

use serde::Serialize;

use crate::engine::Level;
use crate::game::{
    Cell, Choice, Colour, NamedOpening, OpeningRule, Rule, SeatedGame, Step, Zone, format_cells,
};
use crate::session::defaults::{LEAST_MOVE_MILLIS, opening_title};
use crate::session::document::{Decision, Node};
use crate::session::request::Mode;
use crate::session::state::Session;
use crate::session::thinker::Job;
use crate::session::turn::Turn;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PlayView {
    /// Black's, then White's, after any swaps so far.
    pub seats: [Seat; 2],
    /// The colour of the seat that acts next. In an opening, it may have to place a stone of the other colour.
    pub acting: Colour,
    /// The colour of the person who plays against the engine.
    pub you: Option<Colour>,
    pub level: Level,
    /// What a person has to do. There is none in the engine's turn, or once the game is over.
    pub task: Option<Task>,
    /// The task as an order, such as `take Black, or take White`.
    pub task_words: String,
    /// The choices that name no cell, each with its label.
    pub buttons: Vec<(Choice, String)>,
    /// The only cells that may be chosen.
    pub cells: Option<Vec<Cell>>,
    /// The fifth moves that are on offer.
    pub offers: Vec<Cell>,
    /// The opening's rule, its name, and which fifth move was kept.
    pub about_opening: Vec<String>,
    pub is_engines_turn: bool,
    /// What the engine should think about now. Its result is an edit for this place.
    pub job: Option<Job>,
    /// That edit is not made sooner than this.
    pub least_millis: u64,
    /// The front end should report the time that goes by.
    pub is_clock_running: bool,
    pub can_take_back: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Seat {
    pub name: String,
    pub millis_left: Option<u64>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Task {
    Move,
    /// To place, offer or keep a stone of the opening.
    Point,
    TakeColour,
    Declare,
}

pub fn view(session: &Session, node: Node, turn: &Turn, link: &str) -> PlayView {
    let (play, seated) = (&session.play, &turn.seated);
    let is_playing = session.cursor.mode == Mode::Play;
    let is_live = is_playing && node == play.live && turn.is_open();
    let is_engines_turn = session.is_engines(turn);
    let times = match &play.clock {
        Some(clock) if node == play.live => Some(clock.left),
        _ => session.times_at(node),
    };
    let seat = |colour| {
        let seat = turn.seat_of(colour);
        let has_lost = turn.decision == Some(Decision::LostOnTime(colour));
        let millis_left = times.map(|times| if has_lost { 0 } else { times[seat] });
        Seat { name: play.seats.name(seat), millis_left }
    };
    let task = (turn.is_open() && !is_engines_turn).then(|| match seated.step() {
        Step::Play => Task::Move,
        Step::MaySwap { .. } => Task::TakeColour,
        Step::Declare { .. } => Task::Declare,
        _ => Task::Point,
    });
    let is_anywhere =
        matches!(seated.step(), Step::Play | Step::Place(Zone::Anywhere) | Step::Offer { .. });
    let legal = (task.is_some() && !is_anywhere).then(|| seated.legal_choices());
    let button = |&choice: &Choice| match (choice, task) {
        (Choice::Declare(count), Some(Task::Declare)) => (choice, count.to_string()),
        _ => (choice, seated.in_words(&[choice], "")),
    };
    let buttons = legal.iter().flatten().filter(|choice| choice.cell().is_none());
    let buttons = Vec::from_iter(buttons.map(button));
    let job = if is_live && is_engines_turn {
        let (level, millis) = (play.seats.level, play.move_millis);
        let millis_left = times.map(|times| times[turn.seat()]);
        Some(Job::Move { game: link.to_owned(), level, millis, millis_left })
    } else {
        (is_live && play.is_draw_offered).then(|| Job::Draw { game: link.to_owned() })
    };
    let is_clock_running = is_live && session.is_on_clock(turn);
    PlayView {
        seats: Colour::BOTH.map(seat),
        acting: seated.acting_colour(),
        you: play.seats.engine.and_then(|engine| {
            Colour::BOTH.into_iter().find(|&colour| turn.seat_of(colour) != engine)
        }),
        level: play.seats.level,
        task,
        task_words: match task {
            None => String::new(),
            Some(Task::TakeColour) => swap_words(seated, &buttons),
            Some(_) => seated.task(),
        },
        buttons,
        cells: legal.map(|legal| legal.into_iter().filter_map(Choice::cell).collect()),
        offers: seated.open_offers(),
        about_opening: about_opening(turn),
        is_engines_turn,
        job,
        least_millis: if is_clock_running { 0 } else { LEAST_MOVE_MILLIS },
        is_clock_running,
        can_take_back: is_playing && session.earlier_turn(node).is_some(),
    }
}

/// The prompt uses the words of its buttons. A number of fifth moves that has been declared bears on the choice.
fn swap_words(seated: &SeatedGame, buttons: &[(Choice, String)]) -> String {
    let words = Vec::from_iter(buttons.iter().map(|(_, words)| words.as_str())).join(", or ");
    match seated.choices().last() {
        Some(Choice::Declare(1)) => format!("{words}; Black will offer 1 fifth move"),
        Some(Choice::Declare(count)) => format!("{words}; Black will offer {count} fifth moves"),
        _ => words,
    }
}

fn about_opening(turn: &Turn) -> Vec<String> {
    let (game, mut clauses) = (turn.game(), Vec::new());
    if let Some(rule) = turn.opening.as_ref().and_then(SeatedGame::opening_rule) {
        clauses.push(format!("the opening rule is {}", opening_title(rule)));
    }
    if game.position().rule == Rule::Renju
        && turn.replay.is_from_empty_board()
        && let Some(named) = NamedOpening::of(&game.moves(), game.position().size())
    {
        clauses.push(format!("the opening is {named}, {}", named.name()));
    }
    if let Some(opening) = &turn.opening
        && let Some(Choice::Keep(kept)) = opening.choices().last()
    {
        let offers = format_cells(&opening.offers(), " ");
        clauses.push(format!("of the fifth moves {offers}, {kept} was kept"));
    }
    let is_swap =
        matches!(turn.seated.opening_rule(), Some(OpeningRule::Swap | OpeningRule::Swap2));
    if is_swap && game.len() < 3 {
        clauses
            .push("one player places three stones, and the other then picks a colour".to_owned());
    }
    clauses
}
