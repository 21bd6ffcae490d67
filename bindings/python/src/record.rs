//! `Record`, and reading and writing the files that hold records.

use std::borrow::Cow;
use std::io;
use std::path::PathBuf;

use fivefold::{
    Collection, Colour, Error, Move, NodeId, Note, Outcome, ReadOptions, Rule, Setting,
};
use pyo3::exceptions::PyFileExistsError;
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
    /// Goes on from `node` through any nodes that make no move.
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

    /// The position after `line`, or at the end of the main line.
    ///
    /// `rule` is for a record that states none. Without it, one from a renju program is under renju,
    /// and any other under freestyle.
    #[pyo3(signature = (line=None, *, rule=None))]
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
        let (mut record, end) = (Cow::Borrowed(&self.record), self.settled(end));
        let rule: Option<Rule> = rule.map(convert::parsed).transpose()?;
        if rule.is_some() && record.is_rule_assumed() {
            record.to_mut().set_rule(rule);
        }
        let mut position =
            Position::from(record.game_at(end, rule.unwrap_or_default()).map_err(refuse)?);
        position.given = record.given_stones(end);
        Ok(position)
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

    /// The rule that it states or that its format implies, or None.
    #[getter]
    fn rule(&self) -> Option<String> {
        self.record.rule().map(|rule| rule.to_string())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (Vec<u8>,))> {
        let sgf = self.record.snapshot().into_bytes();
        Ok((py.import("fivefold._files")?.getattr("unpickle_record")?, (sgf,)))
    }

    fn __repr__(&self) -> String {
        format!("<Record of {} moves on {}>", self.record.move_count(), self.record.size())
    }
}

/// What a setting is called among the arguments of the functions here.
fn argument(setting: Setting) -> &'static str {
    match setting {
        Setting::Encoding => "encoding= of read_records",
        Setting::OutputEncoding => "encoding= of write_records",
        Setting::Rule => "rule=",
        Setting::Size => "size=",
        Setting::Force => "force=True",
        other => other.name(),
    }
}

fn exception(error: Error) -> PyErr {
    match error {
        Error::File { cause, kind } => io::Error::new(kind, cause).into(),
        _ if error.setting() == Some(Setting::Force) => {
            PyFileExistsError::new_err(error.worded(argument))
        }
        _ => refuse(error.worded(argument)),
    }
}

fn worded(notes: &[Note]) -> Vec<String> {
    notes.iter().map(|note| note.worded(argument)).collect()
}

/// The records in a file's bytes, and notes for the user.
#[pyfunction]
pub fn decode_records(
    py: Python<'_>,
    data: &[u8],
    name: PathBuf,
    encoding: Option<&str>,
    size: Option<&Bound<PyAny>>,
    rule: Option<&Bound<PyAny>>,
) -> PyResult<(Vec<Record>, Vec<String>)> {
    let mut options = ReadOptions::new().with_name(&name);
    if let Some(label) = encoding {
        options = options.with_encoding(label).map_err(refuse)?;
    }
    if size.is_some() {
        options = options.with_size(convert::size(size)?);
    }
    if let Some(rule) = rule {
        options = options.with_rule(convert::parsed(rule)?);
    }
    let Collection { records, typed_notes, .. } =
        py.detach(|| Collection::read(data, &options)).map_err(exception)?;
    Ok((records.into_iter().map(|record| Record { record }).collect(), worded(&typed_notes)))
}

/// Writes the file, and returns notes of what it cannot hold.
#[pyfunction]
pub fn save_records(
    py: Python<'_>,
    records: Vec<Record>,
    path: PathBuf,
    encoding: Option<&str>,
    force: bool,
) -> PyResult<Vec<String>> {
    let collection = Collection::new(records.into_iter().map(|one| one.record).collect());
    let notes = py.detach(|| collection.save(&path, encoding, force)).map_err(exception)?;
    Ok(worded(&notes))
}
