//! `outflank.Position`.

use outflank::formats::{Reader, Record};
use outflank::{Color, Move, Square};
use pyo3::prelude::*;
use pyo3::types::PyType;

use crate::errors::bad_value;
use crate::{array, drawing};

/// The discs on the board and the side to move. It never changes.
///
/// `text` is a transcript such as "f5d6c3", a board (64 cells of X, O and -, then the mover's
/// letter), or any other record that the command reads. Without it this is the start.
///
/// It prints as eight rows and the mover's letter, which are read back too.
#[pyclass(module = "outflank", frozen, eq, hash)]
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Position(pub outflank::Position);

#[pymethods]
impl Position {
    #[new]
    #[pyo3(signature = (text = None))]
    pub(crate) fn new(text: Option<&str>) -> PyResult<Self> {
        // A plain board needs no reader, which takes longer to set up than a small search.
        match text.and_then(|text| text.parse().ok()) {
            Some(position) => Ok(Self(position)),
            None => Ok(Self(record(text)?.game.position())),
        }
    }

    /// The position on one line, as in the command's JSON: a1, b1 .. h8, and the mover.
    #[getter]
    fn board(&self) -> String {
        self.0.to_string()
    }

    /// "black" or "white", even if that player must pass.
    #[getter]
    fn side_to_move(&self) -> String {
        self.0.side_to_move().to_string()
    }

    /// How many squares are empty.
    #[getter]
    fn empties(&self) -> u32 {
        self.0.empties()
    }

    /// Whether the mover has no move in a game that goes on.
    #[getter]
    fn must_pass(&self) -> bool {
        self.0.must_pass()
    }

    /// Whether neither player can place a disc.
    #[getter]
    fn is_over(&self) -> bool {
        self.0.is_over()
    }

    /// Black's discs less White's, with empty squares going to the winner. None until the end.
    #[getter]
    fn margin(&self) -> Option<i32> {
        self.0.margin()
    }

    /// The mover's choices in reading order: ["pass"] if that is forced, and [] after the end.
    fn legal_moves(&self) -> Vec<String> {
        names(&self.0.legal_moves())
    }

    /// The position after `move`. Raises ValueError unless that is one of the legal moves.
    fn play(&self, r#move: &str) -> PyResult<Self> {
        self.0.play(r#move.trim().parse().map_err(bad_value)?).map(Self).map_err(bad_value)
    }

    /// The colour of the disc on `square`, or None.
    fn disc(&self, square: &str) -> PyResult<Option<String>> {
        let Ok(Move::Place(square)) = square.parse() else {
            return Err(bad_value(format_args!("{square:?} is not a square from a1 to h8")));
        };
        Ok(self.0.disc(square).map(|color| color.to_string()))
    }

    /// How many discs "black" or "white" has.
    fn disc_count(&self, color: &str) -> PyResult<u32> {
        let is_named = |side: &Color| side.to_string().eq_ignore_ascii_case(color);
        let side = [Color::Black, Color::White].into_iter().find(is_named);
        let refusal = || bad_value(format_args!("{color:?} is not \"black\" or \"white\""));
        Ok(self.0.disc_count(side.ok_or_else(refusal)?))
    }

    /// An int8 array of [row, column]: 1 for the mover's discs, -1 for the others, 0 for empty.
    fn to_numpy<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let sign = |color| if color == self.0.side_to_move() { 1_i8 } else { -1 };
        let squares = (0..64).filter_map(|index| Square::new(index % 8, index / 8));
        let cells = squares.map(|square| self.0.disc(square).map_or(0, sign).cast_unsigned());
        array::of(py, &Vec::from_iter(cells), "int8")?.call_method1("reshape", (8, 8))
    }

    /// The board as an SVG image, which is how a notebook shows it.
    fn _repr_svg_(&self) -> String {
        drawing::svg(self.0)
    }

    fn __str__(&self) -> String {
        let letters: Vec<String> = self.board().replace(' ', "").chars().map(Into::into).collect();
        Vec::from_iter(letters.chunks(8).map(|row| row.join(" "))).join("\n")
    }

    fn __repr__(&self) -> String {
        format!("Position('{}')", self.0)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (String,)) {
        (py.get_type::<Self>(), (self.board(),))
    }
}

pub(crate) fn names(moves: &[Move]) -> Vec<String> {
    moves.iter().map(Move::to_string).collect()
}

/// The one record in `text`. No text is a game that has yet to begin.
pub(crate) fn record(text: Option<&str>) -> PyResult<Record> {
    let Some(text) = text.filter(|text| !text.trim().is_empty()) else {
        return Ok(Record::default());
    };
    let mut reader = Reader::from_text(text);
    match (reader.next(), reader.next()) {
        (Some(Ok(record)), None) => Ok(record),
        (Some(Err(error)), _) | (_, Some(Err(error))) => Err(bad_value(error.cause)),
        (Some(_), Some(_)) => Err(bad_value("found several records; outflank.read gives each")),
        (None, _) => Err(bad_value("found no position or game")),
    }
}
