//! The library's protocol loop, on Python's streams, so that Ctrl-C ends a wait for input.

use std::io::{self, BufReader, Read, Write};

use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::convert;
use crate::position::Position;

struct Stream<'a, 'py> {
    file: &'a Bound<'py, PyAny>,
    /// The loop takes a failed read for the end of input.
    failure: Option<PyErr>,
}

impl Read for Stream<'_, '_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let line = self
            .file
            .call_method1("readline", (buffer.len(),))
            .and_then(|line| line.extract::<Vec<u8>>());
        let line = line.map_err(|error| self.failure = Some(error)).unwrap_or_default();
        line.as_slice().read(buffer)
    }
}

impl Write for Stream<'_, '_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.call_method1("write", (PyBytes::new(self.file.py(), bytes),))?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(self.file.call_method0("flush").map(drop)?)
    }
}

/// Calls `choose(position, seconds)` for each move, until `END` or the end of the input.
#[pyfunction]
pub fn run_brain<'py>(
    choose: &Bound<PyAny>,
    name: &str,
    source: &Bound<'py, PyAny>,
    sink: &Bound<'py, PyAny>,
) -> PyResult<()> {
    let [mut input, output] = [source, sink].map(|file| Stream { file, failure: None });
    fivefold::run_brain(BufReader::new(&mut input), output, name, |game, time| {
        let chosen = choose.call1((Position::from(game.clone()), time.as_secs_f64()))?;
        let cell = convert::cell(&chosen, game.position().size())?;
        game.clone().play(cell).map(|()| cell).map_err(convert::refuse)
    })?;
    input.failure.map_or(Ok(()), Err)
}
