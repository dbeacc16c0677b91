//! `outflank.Book`.

use std::path::PathBuf;
use std::sync::Arc;

use outflank::book::{self, Repertoire};
use outflank::storage::Destination;
use pyo3::prelude::*;

use crate::errors::{bad_book, bad_value, unwritten};
use crate::game::Game;
use crate::{arguments, results};

/// An opening book: the file at `path`, from `outflank book`, or else the built-in one.
///
/// Its length is the number of its positions.
#[pyclass(module = "outflank", frozen)]
pub(crate) struct Book(pub Arc<book::Book>);

#[pymethods]
impl Book {
    #[new]
    #[pyo3(signature = (path = None))]
    fn new(py: Python<'_>, path: Option<PathBuf>) -> PyResult<Self> {
        let Some(path) = path else { return Ok(Self(book::Book::embedded())) };
        let book = py.detach(|| book::Book::read(&path)).map_err(|cause| bad_book(&path, cause))?;
        Ok(Self(Arc::new(book)))
    }

    /// A `BookMove` for each move that the book scores, best first; [] if it lacks the position.
    fn moves<'py>(&self, position: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let known = self.0.moves(arguments::position(position)?);
        results::load(position.py(), "BookMove", known)
    }

    /// A smaller `Book`, like `outflank book cut`: the lines of `plies` (12) moves that each lose at
    /// most `max_loss` (2) discs. They begin with `opening`, a name, a transcript or a Game. The side
    /// `color` keeps only its best moves.
    #[pyo3(signature = (*, max_loss = None, plies = None, color = None, opening = None))]
    fn cut(
        &self,
        max_loss: Option<f64>,
        plies: Option<u32>,
        color: Option<&str>,
        opening: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Self> {
        let repertoire = Repertoire {
            opening: arguments::opening(opening)?,
            color: color.map(arguments::color).transpose()?,
            max_loss: arguments::discs("max_loss", max_loss.unwrap_or(Repertoire::MAX_LOSS))?,
            plies: plies.unwrap_or(Repertoire::PLIES),
        };
        Ok(Self(Arc::new(self.0.cut(&repertoire))))
    }

    /// Writes its file. Raises FileExistsError for an old one, unless that is to be overwritten.
    #[pyo3(signature = (path, *, overwrite = false))]
    fn save(&self, py: Python<'_>, path: PathBuf, overwrite: bool) -> PyResult<()> {
        py.detach(|| Destination::claim(&path, overwrite)?.write(self.0.to_bytes()))
            .map_err(unwritten)
    }

    fn __len__(&self) -> usize {
        self.0.len()
    }
}

/// The `Game` of the opening called `name`, in any case.
#[pyfunction]
pub(crate) fn opening(name: &str) -> PyResult<Game> {
    let unknown = || bad_value(format_args!("no opening is called {name:?}"));
    Ok(Game(book::opening_named(name).ok_or_else(unknown)?.into()))
}
