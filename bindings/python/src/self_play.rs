//! A self-play file as arrays.

use fivefold::{SelfPlay, SelfPlayPosition};
use numpy::{IntoPyArray, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::convert::{index, refuse};
use crate::position::planes;

#[derive(Default)]
struct Columns {
    planes: Vec<i8>,
    best: Vec<i16>,
    played: Vec<i16>,
    win_chance: Vec<f32>,
    outcome: Vec<f32>,
    game: Vec<u64>,
}

/// The fields of `fivefold.SelfPlay`.
#[pyfunction]
pub fn decode_self_play<'py>(py: Python<'py>, data: &[u8]) -> PyResult<Bound<'py, PyDict>> {
    let games = py.detach(|| SelfPlay::read(data)).map_err(refuse)?;
    let ((rule, size), mut columns) = (games.board(), Columns::default());
    let shape = [py.detach(|| games.positions().count()), 3, size.height(), size.width()];
    // An allocation that failed would end the interpreter.
    let room = columns.planes.try_reserve_exact(shape.iter().product());
    room.map_err(|error| pyo3::exceptions::PyMemoryError::new_err(error.to_string()))?;
    py.detach(|| {
        for SelfPlayPosition { game, position, best, score, played, winner, .. } in
            games.positions()
        {
            columns.planes.extend(planes(&position));
            columns.best.push(index(best, size) as i16);
            columns.played.push(index(played, size) as i16);
            columns.win_chance.push(score.win_chance(rule) as f32);
            columns
                .outcome
                .push(winner.map_or(0.5, |winner| (winner == position.to_move()).into()));
            columns.game.push(game);
        }
    });
    let fields = PyDict::new(py);
    fields.set_item("rule", rule.to_string())?;
    fields.set_item("planes", columns.planes.into_pyarray(py).reshape(shape)?)?;
    fields.set_item("best", columns.best.into_pyarray(py))?;
    fields.set_item("played", columns.played.into_pyarray(py))?;
    fields.set_item("win_chance", columns.win_chance.into_pyarray(py))?;
    fields.set_item("outcome", columns.outcome.into_pyarray(py))?;
    fields.set_item("game", columns.game.into_pyarray(py))?;
    Ok(fields)
}
