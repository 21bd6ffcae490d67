//! `Record`, and the bytes of the files that hold records.

use std::path::PathBuf;

use fivefold::{Collection, Colour, Format, Move, NodeId, Outcome, ReadOptions, Rule};
use pyo3::prelude::*;

use crate::convert::{self, refuse};
use crate::position::Position;

/// One game of a file, with its variations and comments, or a new one made from a position.
///
/// A `line` is the moves that lead to a node of its tree.
#[pyclass(module = "fivefold", from_py_object)]
#[derive(Clone)]
pub struct Record {
    record: fivefold::Record,
}

impl Record {
    /// Nodes that make no move are gone through unasked.
    fn settled(&self, mut node: NodeId) -> NodeId {
        while let [only] = Vec::from_iter(self.record.children(node))[..]
            && self.record.move_at(only).is_none()
        {
            node = only;
        }
        node
    }

    fn node(&self, line: Option<&Bound<PyAny>>) -> PyResult<NodeId> {
        convert::cells(line, self.record.size())?.into_iter().try_fold(
            self.record.root(),
            |node, cell| {
                let is_next =
                    |&child: &NodeId| self.record.move_at(child).and_then(Move::cell) == Some(cell);
                let next = self.record.children(self.settled(node)).find(is_next);
                next.ok_or_else(|| {
                    refuse(format!("the record has no {cell} at that point of the line"))
                })
            },
        )
    }

    fn words(&self, nodes: impl Iterator<Item = NodeId>) -> Vec<String> {
        nodes
            .filter_map(|node| self.record.move_at(node))
            .map(|played| played.to_string())
            .collect()
    }
}

#[pymethods]
impl Record {
    #[new]
    #[pyo3(signature = (position, *, black="", white=""))]
    fn new(position: Position, black: &str, white: &str) -> Record {
        let mut record = fivefold::Record::of_game(&position.game);
        record.set_player(Colour::Black, black);
        record.set_player(Colour::White, white);
        Record { record }
    }

    /// The position after `line`, or at the end of the main line. `rule` is for a record that states none.
    #[pyo3(signature = (line=None, *, rule=None), text_signature = "($self, line=None, *, rule='freestyle')")]
    fn position(
        &self,
        line: Option<&Bound<PyAny>>,
        rule: Option<&Bound<PyAny>>,
    ) -> PyResult<Position> {
        let end = self
            .record
            .main_line()
            .last()
            .filter(|_| line.is_none())
            .map_or_else(|| self.node(line), Ok)?;
        let rule = rule.map_or(Ok(Rule::default()), convert::parsed)?;
        Ok(Position::from(self.record.game_at(self.settled(end), rule).map_err(refuse)?))
    }

    /// The moves that may follow `line`, the main one first.
    #[pyo3(signature = (line=None), text_signature = "($self, line='')")]
    fn variations(&self, line: Option<&Bound<PyAny>>) -> PyResult<Vec<String>> {
        Ok(self.words(self.record.children(self.settled(self.node(line)?))))
    }

    /// The comment after `line`, or an empty string.
    #[pyo3(signature = (line=None), text_signature = "($self, line='')")]
    fn comment(&self, line: Option<&Bound<PyAny>>) -> PyResult<String> {
        Ok(self.record.comment(self.node(line)?).to_owned())
    }

    /// The main line, in which a pass is "pass".
    #[getter]
    fn moves(&self) -> Vec<String> {
        self.words(self.record.main_line())
    }

    /// The name of Black's player, or an empty string.
    #[getter]
    fn black(&self) -> &str {
        self.record.player(Colour::Black)
    }

    /// The same for White's.
    #[getter]
    fn white(&self) -> &str {
        self.record.player(Colour::White)
    }

    /// What the record says, whatever its stones show: "black", "white", "draw" or None.
    #[getter]
    fn result(&self) -> Option<&'static str> {
        let winner = |outcome| if let Outcome::Win(colour) = outcome { Some(colour) } else { None };
        self.record.result().map(winner).map(convert::winner)
    }

    /// The rule that it states, or None.
    #[getter]
    fn rule(&self) -> Option<String> {
        self.record.rule().map(|rule| rule.to_string())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (Vec<u8>,))> {
        let sgf =
            Collection::new(vec![self.record.clone()]).write(Format::Sgf, None).map_err(refuse)?;
        Ok((py.import("fivefold._files")?.getattr("unpickle_record")?, (sgf.bytes,)))
    }

    fn __repr__(&self) -> String {
        format!("<Record of {} moves on {}>", self.record.move_count(), self.record.size())
    }
}

/// The records in a file's bytes, and notes for the user.
#[pyfunction]
pub fn decode_records(
    py: Python<'_>,
    data: &[u8],
    name: PathBuf,
    encoding: Option<&str>,
    size: &Bound<PyAny>,
) -> PyResult<(Vec<Record>, Vec<String>)> {
    let options = ReadOptions::new().with_name(&name).with_size(convert::size(Some(size))?);
    let options =
        encoding.into_iter().try_fold(options, ReadOptions::with_encoding).map_err(refuse)?;
    let Collection { records, notes, .. } =
        py.detach(|| Collection::read(data, &options)).map_err(refuse)?;
    Ok((records.into_iter().map(|record| Record { record }).collect(), notes))
}

/// The bytes of a file of that name, and notes of what it cannot hold.
#[pyfunction]
pub fn encode_records(
    records: Vec<Record>,
    name: PathBuf,
    encoding: Option<&str>,
) -> PyResult<(Vec<u8>, Vec<String>)> {
    let format = Format::for_writing(&name)
        .ok_or_else(|| refuse("the name must end in .sgf, .lib, .psq, .pos or .txt"))?;
    let collection = Collection::new(records.into_iter().map(|one| one.record).collect());
    let written = collection.write(format, encoding).map_err(refuse)?;
    Ok((written.bytes, written.notes))
}
