//! `solve` and `review`.

use std::ops::ControlFlow;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use fivefold::{Goal, Limits, Review};
use pyo3::prelude::*;

use crate::convert::{self, refuse};
use crate::engine::line;
use crate::interruptible::{in_pool, interruptible};
use crate::position::Position;

const USUAL_REVIEW_TIME: Duration = Duration::from_millis(200);

/// Proves a win for the side to move, by continuous threats or, with `vcf`, by fours alone.
#[pyfunction]
#[pyo3(signature = (position, *, time=30.0, vcf=false))]
pub fn solve(
    py: Python<'_>,
    position: Position,
    time: f64,
    vcf: bool,
) -> PyResult<Bound<'_, PyAny>> {
    let (time, started, goal) =
        (convert::seconds(time)?, Instant::now(), if vcf { Goal::Vcf } else { Goal::Vct });
    let found = interruptible(py, |stop| {
        fivefold::solve(position.game.position(), goal, &|| {
            stop.load(Relaxed) || started.elapsed() > time
        })
    });
    let (result, line, proof) = match found?.map_err(refuse)? {
        fivefold::Solution::Win { line, proof, .. } => ("win", line, Some(proof.to_json())),
        fivefold::Solution::NoWin => ("none", Vec::new(), None),
        fivefold::Solution::Unknown => ("unknown", Vec::new(), None),
    };
    convert::result_class(py, "Solution")?.call1((result, convert::names(py, line), proof))
}

/// Judges each move that led to `position`, on every core. The limits are for each move; with
/// neither, it takes 0.2 s. Those around a mistake get four times as much.
///
/// The first `opening` moves are not judged. Without it, those are the moves that the position's record
/// marks as a book's or an opening rule's.
#[pyfunction]
#[pyo3(signature = (position, *, nodes=None, time=None, opening=None))]
pub fn review<'py>(
    py: Python<'py>,
    position: Position,
    nodes: Option<&Bound<PyAny>>,
    time: Option<f64>,
    opening: Option<usize>,
) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let (limits, rule) = (
        convert::limits(nodes, time, Limits::time(USUAL_REVIEW_TIME))?,
        position.game.position().rule(),
    );
    let given = opening.unwrap_or(position.given);
    let review = interruptible(py, |stop| {
        in_pool(0, || {
            Review::until(&position.game, given, limits, &|_, _| ControlFlow::Continue(()), &|| {
                stop.load(Relaxed)
            })
        })
    });
    let reviewed = |one: fivefold::ReviewedMove| {
        let kind = one.kind().map(fivefold::MistakeKind::name);
        let fivefold::ReviewedMove { colour, played, score, best, fault, explanation, .. } = one;
        let (verdict, why) =
            (fault.map(|fault| fault.to_string()), explanation.map(|why| why.sentence));
        let fields = (
            convert::colour(colour),
            played.to_string(),
            score.win_chance(rule),
            line(py, &best, rule)?,
            verdict,
            why,
            kind,
        );
        convert::result_class(py, "ReviewedMove")?.call1(fields)
    };
    review??.map_err(refuse)?.moves.into_iter().map(reviewed).collect()
}
