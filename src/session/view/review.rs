//! The review that belongs beside the board, and the job that makes one.

use serde::Serialize;
use serde_json::Value;

use crate::record::{Move, link_fragment};
use crate::session::document::{Document, Node};
use crate::session::request::Place;
use crate::session::state::Session;
use crate::session::thinker::Job;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ReviewView {
    #[cfg_attr(test, ts(type = "Review"))]
    pub found: Value,
    /// The end of the line that was reviewed.
    pub end: Place,
    /// For each number of moves on the board, the cursor's depth in that line.
    pub depths: Vec<usize>,
    /// The number of moves on the board now, if the position is in that line.
    pub shown: Option<usize>,
}

/// Of this game's reviews under its present rule, the latest whose line has `node`, or else the latest.
pub fn view(session: &mut Session, node: Node) -> Option<ReviewView> {
    let document = &mut session.document;
    let rule = document.record(node.game).rule().unwrap_or_default();
    let reviews = session.reviews.iter();
    let reviews = reviews.filter(|review| (review.end.game, review.rule) == (node.game, rule));
    let views = reviews.filter_map(|review| {
        let last = document.find(&review.end).ok()?;
        let path = document.path_to(last);
        let has_move = |&depth: &usize| depth == 0 || document.move_at(path[depth]).is_some();
        let depths = Vec::from_iter((0..path.len()).filter(has_move));
        let depth = path.iter().position(|&on| on == node);
        let shown = depth.map(|depth| depths.partition_point(|&other| other <= depth) - 1);
        Some(ReviewView { found: review.found.clone(), end: review.end.clone(), depths, shown })
    });
    views.max_by_key(|view| view.shown.is_some())
}

/// It takes `line` up to any pass. Only a game from the empty board can be reviewed.
pub fn job(document: &Document, line: &[Node]) -> Option<Job> {
    let is_no_pass = |&&node: &&Node| !matches!(document.move_at(node), Some(Move::Pass(_)));
    let turn = document.turn(*line.iter().take_while(is_no_pass).last()?).ok()?;
    let (end, record) = (line[0].with(turn.replay.node), document.record(line[0].game));
    let opening_stones = turn.opening.as_ref().map_or(0, |opening| opening.game().len());
    (turn.replay.is_from_empty_board() && turn.replay.count > 0).then(|| Job::Review {
        game: link_fragment(&turn.seated, record.rows()),
        given: opening_stones.max(record.given_stones(end.id)),
        end: document.place_of(end),
    })
}
