//! Python's values as the library's, and back. Whatever is refused becomes a `ValueError`.

use std::fmt::Display;
use std::str::FromStr;
use std::time::Duration;

use fivefold::{Cell, Colour, Limits, Size};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBool, PyBytes, PyString};

const MOST_SIDE: u8 = 22;

pub fn refuse(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

/// From a string or a number, by the words that the command line takes.
pub fn parsed<T: FromStr<Err: Display>>(value: &Bound<PyAny>) -> PyResult<T> {
    value.str()?.to_cow()?.parse().map_err(refuse)
}

/// From `15`, `"20x15"` or `(20, 15)`.
pub fn size(value: Option<&Bound<PyAny>>) -> PyResult<Size> {
    match value.map(|value| (value, value.extract::<[i64; 2]>())) {
        None => Ok(Size::DEFAULT),
        Some((_, Ok([width, height]))) => Size::new(width, height).map_err(refuse),
        Some((value, Err(_))) => parsed(value),
    }
}

/// From a name, from `(x, y)`, or from the index that a mask gives it.
pub fn cell(value: &Bound<PyAny>, size: Size) -> PyResult<Cell> {
    if let Ok(name) = value.cast::<PyString>() {
        return name.to_cow()?.parse().map_err(refuse);
    }
    let width = size.width();
    let index = value.extract::<usize>().ok().filter(|_| !value.is_instance_of::<PyBool>());
    let point = index.map(|index| [index % width, index / width]).or_else(|| value.extract().ok());
    let cell = point.and_then(|[x, y]| Some(Cell { x: x.try_into().ok()?, y: y.try_into().ok()? }));
    cell.filter(|&cell| size.contains(cell))
        .ok_or_else(|| refuse(format!("{value:?} is no cell of the {size} board: give a name such as \"h8\", (x, y), or an index")))
}

/// From one string such as `"h8i9"`, or from any iterable of cells.
pub fn cells(value: Option<&Bound<PyAny>>, size: Size) -> PyResult<Vec<Cell>> {
    let Some(value) = value else { return Ok(Vec::new()) };
    if let Ok(text) = value.cast::<PyString>() {
        return fivefold::parse_cells(&text.to_cow()?).map_err(refuse);
    }
    if value.is_instance_of::<PyBytes>() || value.extract::<(i64, i64)>().is_ok() {
        return Err(refuse(format!(
            "{value:?} may be one cell or several: give a string, or a list of cells"
        )));
    }
    let items = value
        .try_iter()
        .map_err(|_| refuse(format!("expected cells such as \"h8i9\", found {value:?}")))?;
    // One more than fit is enough for an error, even from an iterable with no end.
    items.take(size.width() * size.height() + 1).map(|item| cell(&item?, size)).collect()
}

pub fn index(cell: Cell, size: Size) -> usize {
    usize::from(cell.y) * size.width() + usize::from(cell.x)
}

/// The names are made once, since a random game asks for thousands.
pub fn names(py: Python<'_>, cells: impl IntoIterator<Item = Cell>) -> Vec<Bound<'_, PyString>> {
    static NAMES: PyOnceLock<Vec<Py<PyString>>> = PyOnceLock::new();
    let largest = Size::new(MOST_SIDE.into(), MOST_SIDE.into()).expect("it is allowed");
    let all = NAMES.get_or_init(py, || {
        largest.cells().map(|cell| PyString::intern(py, &cell.to_string()).unbind()).collect()
    });
    cells.into_iter().map(|cell| all[index(cell, largest)].bind(py).clone()).collect()
}

pub fn result_class<'py>(py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyAny>> {
    py.import("fivefold._results")?.getattr(name)
}

pub fn colour(colour: Colour) -> &'static str {
    if colour == Colour::Black { "black" } else { "white" }
}

pub fn winner(winner: Option<Colour>) -> &'static str {
    winner.map_or("draw", colour)
}

pub fn count(name: &str, value: &Bound<PyAny>) -> PyResult<u64> {
    let whole = || value.extract::<f64>().ok().filter(|number| number.fract() == 0.0);
    let count = value
        .extract()
        .ok()
        .or_else(|| whole().map(|number| number as u64))
        .filter(|&count| count > 0);
    count
        .ok_or_else(|| refuse(format!("{name} must be a whole number of 1 or more, not {value:?}")))
}

pub fn count_or(name: &str, value: Option<&Bound<PyAny>>, usual: usize) -> PyResult<usize> {
    value.map_or(Ok(usual), |value| Ok(count(name, value)?.try_into().unwrap_or(usize::MAX)))
}

pub fn seconds(time: f64) -> PyResult<Duration> {
    let duration =
        Duration::try_from_secs_f64(time.min(u32::MAX.into())).ok().filter(|_| !time.is_nan());
    duration
        .ok_or_else(|| refuse(format!("time must be a number of seconds, 0 or more, not {time}")))
}

/// `usual` is for a call that gives neither.
pub fn limits(nodes: Option<&Bound<PyAny>>, time: Option<f64>, usual: Limits) -> PyResult<Limits> {
    let by_nodes = nodes.map(|nodes| count("nodes", nodes).map(Limits::nodes)).transpose()?;
    Ok(match time {
        Some(time) => by_nodes.unwrap_or_else(Limits::none).with_time(seconds(time)?),
        None => by_nodes.unwrap_or(usual),
    })
}
