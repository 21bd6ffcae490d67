//! `Position`: the library's `Game`.

use fivefold::{Cell, Colour, Game, Rule, Size, format_cells};
use numpy::ndarray::{Array2, Array3};
use numpy::{IntoPyArray, PyArray2, PyArray3};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString, PyTuple};

use crate::convert::{self, names, refuse};

/// A game so far: its rule, its board and its moves.
///
/// A cell is a name such as "h8", a pair (x, y) counted from 0 at the top left, or the index
/// y * width + x. Two positions are equal if their rule, board, stones and side to move are.
#[pyclass(module = "fivefold", eq, from_py_object)]
pub struct Position {
    pub game: Game,
    /// How many of its first moves its record marks as an opening, which a review does not judge.
    pub given: usize,
    /// The empty cells and their names, kept from move to move, since copying a list is quicker than making one.
    empty: Option<(Vec<Cell>, Py<PyList>)>,
}

impl From<Game> for Position {
    fn from(game: Game) -> Position {
        Position { game, given: 0, empty: None }
    }
}

impl Clone for Position {
    fn clone(&self) -> Position {
        Position { given: self.given, ..self.game.clone().into() }
    }
}

impl PartialEq for Position {
    fn eq(&self, other: &Position) -> bool {
        let [own, other] = [self, other].map(|one| one.game.position());
        (own.rule(), own.size(), own.to_move()) == (other.rule(), other.size(), other.to_move())
            && own.size().cells().all(|cell| own.colour_at(cell) == other.colour_at(cell))
    }
}

/// The stones of the side to move, the opponent's, and ones if Black is to move.
pub fn planes(position: &fivefold::Position) -> impl Iterator<Item = i8> {
    let (own, size) = (position.to_move(), position.size());
    let stones = move |colour| {
        size.cells().map(move |cell| i8::from(position.colour_at(cell) == Some(colour)))
    };
    stones(own).chain(stones(!own)).chain(size.cells().map(move |_| i8::from(own == Colour::Black)))
}

impl Position {
    fn board(&self) -> Size {
        self.game.position().size()
    }

    fn on_board(&self, cell: &Bound<PyAny>) -> PyResult<Cell> {
        let (cell, size) = (convert::cell(cell, self.board())?, self.board());
        size.contains(cell)
            .then_some(cell)
            .ok_or_else(|| refuse(fivefold::Error::OffBoard(cell, size)))
    }

    fn mask<'py>(&self, py: Python<'py>, cells: Vec<Cell>) -> Bound<'py, PyArray2<bool>> {
        let mut mask = Array2::from_elem((self.board().height(), self.board().width()), false);
        cells.into_iter().for_each(|Cell { x, y }| mask[[y.into(), x.into()]] = true);
        mask.into_pyarray(py)
    }

    /// The arguments of `set_up` that give the position before the first move.
    fn start(&self) -> (String, String, &'static str, String, String) {
        let start = self.game.start();
        let [black, white] =
            [Colour::Black, Colour::White].map(|colour| format_cells(&start.cells_of(colour), ""));
        (
            black,
            white,
            convert::colour(start.to_move()),
            start.rule().to_string(),
            start.size().to_string(),
        )
    }
}

#[pymethods]
impl Position {
    #[new]
    #[pyo3(signature = (moves=None, rule=None, size=None), text_signature = "(moves='', rule='freestyle', size=15)")]
    fn new(
        moves: Option<&Bound<PyAny>>,
        rule: Option<&Bound<PyAny>>,
        size: Option<&Bound<PyAny>>,
    ) -> PyResult<Position> {
        let (rule, size) =
            (rule.map_or(Ok(Rule::default()), convert::parsed)?, convert::size(size)?);
        Ok(Position::from(
            Game::from_moves(rule, size, &convert::cells(moves, size)?).map_err(refuse)?,
        ))
    }

    /// Any stones, whether or not play could lead to them.
    #[staticmethod]
    #[pyo3(signature = (black, white, to_move="black", rule=None, size=None), text_signature = "(black, white, to_move='black', rule='freestyle', size=15)")]
    fn set_up(
        black: &Bound<PyAny>,
        white: &Bound<PyAny>,
        to_move: &str,
        rule: Option<&Bound<PyAny>>,
        size: Option<&Bound<PyAny>>,
    ) -> PyResult<Position> {
        let (rule, size) =
            (rule.map_or(Ok(Rule::default()), convert::parsed)?, convert::size(size)?);
        let (black, white) =
            (convert::cells(Some(black), size)?, convert::cells(Some(white), size)?);
        let position = fivefold::Position::set_up(
            rule,
            size,
            [&black, &white],
            to_move.parse().map_err(refuse)?,
        );
        Ok(Position::from(Game::set_up(position.map_err(refuse)?)))
    }

    /// Plays for the side to move. A forbidden move is played too, and loses.
    fn play(&mut self, cell: &Bound<PyAny>) -> PyResult<()> {
        let (py, cell) = (cell.py(), convert::cell(cell, self.board())?);
        self.game.play(cell).map_err(refuse)?;
        let Some((cells, names)) = &mut self.empty else { return Ok(()) };
        let place = cells.partition_point(|other| (other.y, other.x) < (cell.y, cell.x));
        cells.remove(place);
        names.bind(py).del_item(place)
    }

    /// Takes back the last move, and returns it.
    fn undo(&mut self) -> PyResult<String> {
        self.empty = None;
        self.given = self.given.min(self.game.moves().len().saturating_sub(1));
        self.game
            .undo()
            .map(|cell| cell.to_string())
            .ok_or_else(|| refuse("there is no move to undo"))
    }

    /// A position that changes apart from this one.
    fn copy(&self) -> Position {
        self.clone()
    }

    /// The cells that the side to move may play on, row by row. A finished game has none.
    fn legal_moves<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        let is_plain = self.game.ending().is_none() && self.game.forbidden_moves().is_empty();
        if let Some((cells, names)) = self.empty.as_ref().filter(|_| is_plain) {
            return Ok(names.bind(py).get_slice(0, cells.len()));
        }
        let cells = self.game.legal_moves();
        let list = PyList::new(py, names(py, cells.iter().copied()))?;
        if is_plain {
            let own = list.get_slice(0, cells.len()).unbind();
            self.empty = Some((cells, own));
        }
        Ok(list)
    }

    /// The other empty cells. Only Black in renju has any, and must play one and lose if no other is left.
    fn forbidden<'py>(&self, py: Python<'py>) -> Vec<Bound<'py, PyString>> {
        names(py, self.game.forbidden_moves())
    }

    /// Why the cell is forbidden for Black, in words, or None.
    fn foul(&self, cell: &Bound<PyAny>) -> PyResult<Option<String>> {
        Ok(self.game.position().foul(self.on_board(cell)?).map(|foul| foul.to_string()))
    }

    /// "black" or "white" for the stone on the cell, or None.
    fn stone(&self, cell: &Bound<PyAny>) -> PyResult<Option<&'static str>> {
        Ok(self.game.position().colour_at(self.on_board(cell)?).map(convert::colour))
    }

    /// The cell's place in a flattened mask.
    fn index(&self, cell: &Bound<PyAny>) -> PyResult<usize> {
        Ok(convert::index(self.on_board(cell)?, self.board()))
    }

    /// The cell's name.
    fn name(&self, cell: &Bound<PyAny>) -> PyResult<String> {
        Ok(self.on_board(cell)?.to_string())
    }

    /// An int8 array of shape (3, height, width): the stones of the side to move, the opponent's,
    /// and all ones if Black is to move.
    fn planes<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray3<i8>> {
        let shape = (3, self.board().height(), self.board().width());
        Array3::from_shape_vec(shape, planes(self.game.position()).collect())
            .expect("there are three")
            .into_pyarray(py)
    }

    /// A bool array of shape (height, width), true at the legal moves.
    fn legal_mask<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray2<bool>> {
        self.mask(py, self.game.legal_moves())
    }

    /// The same for the forbidden cells.
    fn forbidden_mask<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray2<bool>> {
        self.mask(py, self.game.forbidden_moves())
    }

    /// "black", "white" or "draw", or None while the game goes on.
    #[getter]
    fn result(&self) -> Option<&'static str> {
        self.game.ending().map(|ending| convert::winner(ending.winner()))
    }

    /// The stones that won, if any.
    #[getter]
    fn five<'py>(&self, py: Python<'py>) -> Vec<Bound<'py, PyString>> {
        names(py, self.game.five())
    }

    /// The moves played, without any stones that were set up.
    #[getter]
    fn moves<'py>(&self, py: Python<'py>) -> Vec<Bound<'py, PyString>> {
        names(py, self.game.moves())
    }

    /// "black" or "white".
    #[getter]
    fn to_move(&self) -> &'static str {
        convert::colour(self.game.position().to_move())
    }

    /// "freestyle", "standard", "renju", "caro" or "caro-overline".
    #[getter]
    fn rule(&self) -> String {
        self.game.position().rule().to_string()
    }

    /// The width and the height.
    #[getter]
    fn size(&self) -> (usize, usize) {
        (self.board().width(), self.board().height())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let set_up = py.get_type::<Position>().getattr("set_up")?;
        (set_up, self.start(), format_cells(&self.game.moves(), "")).into_pyobject(py)
    }

    fn __setstate__(&mut self, moves: &Bound<PyAny>) -> PyResult<()> {
        let mut game = Game::set_up(self.game.start());
        convert::cells(Some(moves), self.board())?
            .into_iter()
            .try_for_each(|cell| game.play(cell))
            .map_err(refuse)?;
        *self = game.into();
        Ok(())
    }

    fn __repr__(&self) -> String {
        let ((black, white, to_move, rule, size), moves) =
            (self.start(), format_cells(&self.game.moves(), ""));
        match (&*black, &*white, to_move) {
            ("", "", "black") => format!("Position('{moves}', rule='{rule}', size='{size}')"),
            _ => format!(
                "<Position.set_up('{black}', '{white}', '{to_move}', '{rule}', '{size}') after '{moves}'>"
            ),
        }
    }

    fn __str__(this: &Bound<Self>) -> PyResult<String> {
        this.py().import("fivefold._drawing")?.call_method1("text", (this,))?.extract()
    }

    fn _repr_svg_(this: &Bound<Self>) -> PyResult<String> {
        this.py().import("fivefold._drawing")?.call_method1("svg", (this,))?.extract()
    }
}
