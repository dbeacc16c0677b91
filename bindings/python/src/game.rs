//! `outflank.Game`.

use outflank::book::opening_name;
use outflank::formats::{Dropped, Format, Record};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyType};

use crate::errors::bad_value;
use crate::position::{Position, record};

/// The record as text, its known scores as OBF, its line and its given plies. People store pickles,
/// so this shape stays.
type Pickled = (String, String, usize, usize);

/// A game with what is known about it. A position in a file is a game without moves.
///
/// `text` is a transcript such as "f5d6c3", or one record in any format that `read` takes.
/// It prints as its transcript.
#[pyclass(module = "outflank", frozen, eq)]
#[derive(PartialEq)]
pub(crate) struct Game(pub Record);

#[pymethods]
impl Game {
    #[new]
    #[pyo3(signature = (text = None))]
    fn new(text: Option<&str>) -> PyResult<Self> {
        record(text).map(Self)
    }

    /// The position before the first move.
    #[getter]
    fn start(&self) -> Position {
        Position(self.0.game.start())
    }

    /// The position after the last move.
    #[getter]
    fn position(&self) -> Position {
        Position(self.0.game.position())
    }

    /// The position before each move, and the last. So `positions[n]` is that after n plies.
    #[getter]
    fn positions(&self) -> Vec<Position> {
        self.0.game.positions().map(Position).collect()
    }

    /// The moves, passes included.
    #[getter]
    fn moves(&self) -> Vec<String> {
        self.0.game.moves().map(|choice| choice.to_string()).collect()
    }

    /// Black's name, or None.
    #[getter]
    fn black(&self) -> Option<&str> {
        unless_empty(&self.0.black.name)
    }

    /// White's name, or None.
    #[getter]
    fn white(&self) -> Option<&str> {
        unless_empty(&self.0.white.name)
    }

    /// The tournament or the server, or None.
    #[getter]
    fn event(&self) -> Option<&str> {
        unless_empty(&self.0.event)
    }

    /// The date as it was written, or None.
    #[getter]
    fn date(&self) -> Option<&str> {
        unless_empty(&self.0.date)
    }

    /// How the game ended, as in SGF: "B+4", "W+R", or "0" for a draw. None if it is not known.
    #[getter]
    fn result(&self) -> Option<String> {
        self.0.result.map(|result| result.to_string())
    }

    /// Black's discs less White's in that result, or None.
    #[getter]
    fn margin(&self) -> Option<i32> {
        self.0.result?.margin()
    }

    /// The name of the opening, or None.
    #[getter]
    fn opening(&self) -> Option<&'static str> {
        opening_name(&self.0.game)
    }

    /// The exact scores that an OBF line gives to moves of the last position.
    #[getter]
    fn known<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let scores = self.0.known.iter().map(|(choice, score)| (choice.to_string(), score.discs()));
        scores.into_py_dict(py)
    }

    /// The line on which the record starts; in WTHOR, the game's number.
    #[getter]
    fn line(&self) -> usize {
        self.0.line
    }

    /// What is said before the first move, or None.
    #[getter]
    fn comment(&self) -> Option<&str> {
        unless_empty(&self.0.comment)
    }

    /// The other facts, such as "Site" and "BlackElo", each with its first value.
    #[getter]
    fn tags<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let tags = PyDict::new(py);
        for tag in &self.0.tags {
            tags.call_method1("setdefault", (&tag.name, tag.value()))?;
        }
        Ok(tags)
    }

    /// All of the record, with its notes and variations, as `outflank convert --to json` has it.
    fn to_dict<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        py.import("json")?.call_method1("loads", (self.0.to_text(Format::Json),))
    }

    /// The game as "transcript", "obf", "ggf", "sgf", "pgn" or "json". The first two are only
    /// moves or a position. What one of the others cannot hold is named in a warning.
    fn to_text(&self, py: Python<'_>, format: &str) -> PyResult<String> {
        let format = format.parse::<Format>().map_err(bad_value)?;
        let mut dropped = Dropped::default();
        let text = self.0.write(format, &mut dropped);
        if !dropped.is_empty() && !matches!(format, Format::Transcript | Format::Obf) {
            py.import("warnings")?
                .call_method1("warn", (format!("{format} cannot hold: {dropped}"),))?;
        }
        Ok(text)
    }

    fn __str__(&self) -> String {
        self.0.to_text(Format::Transcript)
    }

    fn __repr__(&self) -> String {
        format!("Game('{}')", self.__str__())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, Pickled)> {
        let [text, obf] = [Format::Json, Format::Obf].map(|format| self.0.to_text(format));
        let whole = (text, obf, self.0.line, self.0.given);
        Ok((py.get_type::<Self>().getattr("_unpickle")?, whole))
    }

    #[classmethod]
    fn _unpickle(
        _class: &Bound<'_, PyType>,
        text: &str,
        obf: &str,
        line: usize,
        given: usize,
    ) -> PyResult<Self> {
        let mut whole = record(Some(text))?;
        (whole.known, whole.line, whole.given) = (record(Some(obf))?.known, line, given);
        Ok(Self(whole))
    }
}

fn unless_empty(text: &str) -> Option<&str> {
    Some(text).filter(|text| !text.is_empty())
}
