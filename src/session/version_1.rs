//! Opens a game that release 0.1.0 stored in a browser, by turning each of its steps into today's.
//!
//! Those steps name a node by the index of each child on the way to it, so they are made in order.

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::Value;

use super::document::{Decision, Node};
use super::request::{Edit, EditStep, File, Mode, NewGame, SetUpEdit, Typing};
use super::state::{ChangeKind, Seats, Session};
use crate::engine::Level;
use crate::game::{Cell, Choice, Colour, GameClock, OpeningRule, Rule, Size, TimeControl};

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum OldSource {
    New { rule: Rule, size: Size, opening_rule: Option<OpeningRule> },
    File(File),
}

#[derive(Deserialize)]
struct Kept {
    steps: Vec<OldStep>,
    at: OldPlace,
    tab: Mode,
    play: OldPlay,
    review: Option<OldReview>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct OldPlay {
    engine_seat: Option<usize>,
    level: Level,
    increment: f64,
    clock: Option<[f64; 2]>,
}

#[derive(Deserialize)]
struct OldReview {
    at: OldPlace,
    found: Value,
}

#[derive(Deserialize)]
struct OldPlace {
    game: usize,
    path: Vec<usize>,
    depth: usize,
}

#[derive(Deserialize)]
struct OldStep {
    at: OldPlace,
    edit: OldEdit,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum OldEdit {
    Moves(Vec<Cell>),
    Pass,
    Point { cell: Cell },
    Choose { choices: Vec<Choice> },
    TakeBack { engine_seat: Option<usize> },
    Flag,
    Comment(String),
    Label { cell: Cell, text: String },
    Promote,
    Remove,
    Rule(Rule),
    SetUp { black: Vec<Cell>, white: Vec<Cell>, to_move: Colour },
}

impl Session {
    pub(super) fn of_version_1(source: &Value, kept: &Value) -> Result<Session> {
        let read = OldSource::deserialize(source)
            .and_then(|source| Ok((source, Kept::deserialize(kept)?)));
        let (source, Kept { steps, at, tab, play, review }) =
            read.context("the stored game is damaged")?;
        let open = || match source {
            OldSource::New { rule, size, opening_rule } => {
                Session::new_game(&NewGame { rule, size, opening_rule, ..NewGame::default() })
            }
            OldSource::File(ref file) => Session::of_file(file),
        };

        // The indexes count only the moves that were made on the page, and none of a database's.
        let mut session = open()?;
        let is_database = session.document.drop_database();
        for step in steps {
            session.make_old_step(step)?;
        }
        let review = review.map(|review| (session.old_node(&review.at), review.found));
        if let Some((end, found)) = review {
            session.make(end, Edit::Reviewed(found));
        }
        let shown = session.document.place_of(session.old_node(&at));
        if is_database {
            // That release never took anything out of a database.
            let steps = std::mem::replace(&mut session, open()?).steps.into_iter().flatten();
            session.play.seats.engine = None;
            for step in steps.filter(|step| !matches!(step.edit, Edit::Delete | Edit::TakeBack)) {
                session.apply(step).ok();
            }
        }

        let node = session.document.nearest(&shown).0;
        session.show(node);
        (session.cursor.mode, session.steps, session.messages) = (tab, Vec::new(), Vec::new());
        let seats = Seats { engine: play.engine_seat.map(|seat| seat & 1), level: play.level };
        (session.play.seats, session.play.main_line_seats) =
            (seats, session.play.main_line_seats.and(Some(seats)));
        session.play.live = session.document.line_after(node).last().unwrap_or(node);
        session.play.clock = play.clock.map(|left| {
            let left = left.map(|millis| millis as u64);
            let control =
                TimeControl { millis: left[0].max(left[1]), increment: play.increment as u64 };
            let mut clock = GameClock::new(control);
            clock.left = left;
            clock
        });
        Ok(session)
    }

    fn old_node(&self, place: &OldPlace) -> Node {
        let mut node = self.document.root(place.game.min(self.document.games() - 1));
        for depth in 0..place.depth {
            let index = place.path.get(depth).copied().unwrap_or(0);
            let Some(child) = self.document.children(node).nth(index) else { break };
            node = child;
        }
        node
    }

    /// Returns whether the edit was accepted.
    fn make(&mut self, node: Node, edit: Edit) -> bool {
        self.apply(EditStep { at: self.document.place_of(node), edit }).is_ok()
    }

    fn make_old_step(&mut self, OldStep { at, edit }: OldStep) -> Result<()> {
        let mut node = self.old_node(&at);
        // The engine's moves were stored like a person's.
        self.play.seats.engine = None;
        let edits = match edit {
            OldEdit::Moves(cells) => vec![Edit::Moves(cells)],
            OldEdit::Pass => vec![Edit::AddPass],
            OldEdit::Point { cell } => vec![Edit::Point(cell)],
            OldEdit::Choose { choices } => choices.into_iter().map(Edit::Choose).collect(),
            OldEdit::TakeBack { engine_seat } => {
                // It went on past a loss on time, to the turn before.
                self.document.change_events(node, |events| events.decision = None);
                self.play.seats.engine = engine_seat;
                vec![Edit::TakeBack]
            }
            OldEdit::Flag => {
                self.skip();
                let loser = self.document.turn(node)?.seated.acting_colour();
                self.decide(node, Decision::LostOnTime(loser));
                self.commit("the loss on time".to_owned(), ChangeKind::Other, [node; 2], node);
                Vec::new()
            }
            // One run for all, so that each replaces the one before.
            OldEdit::Comment(text) => {
                vec![Edit::Comment(Typing { text, was: self.document.comment(node), run: 0 })]
            }
            OldEdit::Label { cell, text } => vec![Edit::Label { cell, text }],
            OldEdit::Promote => vec![Edit::Promote],
            OldEdit::Remove => vec![Edit::Delete],
            OldEdit::Rule(rule) => vec![Edit::Rule(rule)],
            OldEdit::SetUp { black, white, to_move } => {
                let stones =
                    [black, white].into_iter().zip(Colour::BOTH).flat_map(|(cells, colour)| {
                        cells.into_iter().map(move |cell| SetUpEdit::Toggle(cell, colour))
                    });
                let edits = [SetUpEdit::Begin, SetUpEdit::Clear].into_iter().chain(stones);
                edits
                    .chain([SetUpEdit::ToMove(to_move), SetUpEdit::Finish])
                    .map(Edit::SetUp)
                    .collect()
            }
        };
        for edit in edits {
            self.show(node);
            // That release lost track of some openings, and then let stones be placed against their rule.
            if !self.make(node, edit.clone())
                && let Edit::Point(cell) | Edit::Choose(Choice::Place(cell) | Choice::Keep(cell)) =
                    edit
            {
                self.make(node, Edit::Moves(vec![cell]));
            }
            node = self.shown();
        }
        Ok(())
    }
}
