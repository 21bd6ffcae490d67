//! All that a front end draws of one position. A view's size does not grow with the tree.
//!
//! Each part of the view is in a file of its own, with the code that makes it.

pub mod board;
pub mod departures;
pub mod explorer;
pub mod mistakes;
pub mod play;
pub mod review;
pub mod summary;
pub mod training;
pub mod tree;

use anyhow::Result;
use serde::Serialize;

use self::board::{BoardView, SetUpView};
use self::mistakes::GamesView;
use self::play::PlayView;
use self::review::ReviewView;
use self::summary::Summary;
use self::training::TrainingView;
use self::tree::TreeView;
use super::request::{Cursor, Mode, Place};
use super::state::{Change, Session};
use super::thinker::Job;
use crate::error::Setting;
use crate::game::{Colour, format_cells};
use crate::record::link_fragment;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct View {
    pub at: Place,
    pub cursor: Cursor,
    pub board: BoardView,
    pub ending: Option<EndingView>,
    /// Why a move on the way here cannot be played.
    pub obstacle: Option<String>,
    pub play: PlayView,
    pub tree: TreeView,
    pub set_up: Option<SetUpView>,
    pub review: Option<ReviewView>,
    /// The job that reviews the line that is shown.
    pub review_job: Option<Job>,
    /// The job that makes puzzles of the review's mistakes.
    pub mistakes_job: Option<Job>,
    /// These two are only there in the modes that show them.
    pub training: Option<TrainingView>,
    pub games: Option<GamesView>,
    /// What Undo and Redo would do.
    pub undo: Option<String>,
    pub redo: Option<String>,
    /// What the last steps did.
    pub messages: Vec<String>,
    /// What was odd about the file, and what could not be read.
    pub notes: Vec<String>,
    /// The position as the fragment of a link. A job names its game in the same way.
    pub link: String,
    pub moves: String,
    pub is_from_empty_board: bool,
    pub summary: Summary,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct EndingView {
    pub winner: Option<Colour>,
    pub why: String,
}

impl Session {
    /// `names` gives the front end's name for each setting that a note speaks of.
    pub fn view(&mut self, names: fn(Setting) -> &'static str) -> Result<View> {
        let (line, depth) = self.listed_line()?;
        let (node, cursor) = (line[depth], self.bookmark());
        let is_reviewing = cursor.mode == Mode::Review;
        let review = is_reviewing.then(|| review::view(self, node)).flatten();
        let mistakes_job = review.as_ref().and_then(|review| {
            let end = self.document.find(&review.end).ok()?;
            mistakes::job_of_review(self, end, &review.found)
        });
        let attempt = self.attempt.as_ref().filter(|_| cursor.mode == Mode::Train);
        let (document, turn) = (&self.document, self.document.turn(node)?);
        let record = document.record(node.game);
        let link = link_fragment(&turn.seated, record.rows());
        let notes = document.collection.typed_notes.iter().map(|note| note.worded(names));
        let assumption = record.rule().filter(|_| record.is_rule_assumed()).map(|rule| {
            let setting = names(Setting::Rule);
            format!("it states no rule, so it is taken as {rule}; to change that, use {setting}")
        });
        Ok(View {
            at: document.place_of(node),
            board: match attempt {
                Some(attempt) => board::attempt_view(attempt),
                None => board::view(document, &line[..=depth], &turn),
            },
            mistakes_job,
            training: matches!(cursor.mode, Mode::Solve | Mode::Train)
                .then(|| training::view(self)),
            games: (cursor.mode == Mode::Solve).then(|| mistakes::games_view(self)).flatten(),
            cursor,
            ending: turn.outcome().map(|(winner, why)| EndingView { winner, why }),
            obstacle: turn.obstacle.clone(),
            play: play::view(self, node, &turn, &link),
            tree: tree::view(document, &line, depth, turn.game())?,
            set_up: self.set_up.as_ref().map(board::set_up_view),
            review,
            review_job: is_reviewing.then(|| review::job(document, &line)).flatten(),
            undo: self.history.last().map(Change::name),
            redo: self.next_redo(),
            messages: self.messages.clone(),
            notes: notes.chain(assumption).collect(),
            link,
            moves: format_cells(&turn.game().moves(), ""),
            is_from_empty_board: turn.replay.is_from_empty_board(),
            summary: summary::view(self, node, &turn)?,
        })
    }
}
