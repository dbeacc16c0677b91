//! `outflank.Book`.

use std::path::PathBuf;
use std::sync::Arc;

use outflank::book;
use pyo3::prelude::*;

use crate::errors::bad_book;
use crate::{arguments, results};

/// An opening book: the file at `path`, from `outflank book`, or else the built-in one.
///
/// Its length is the number of its positions.
#[pyclass(module = "outflank", frozen)]
pub(crate) struct Book(Arc<book::Book>);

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

    fn __len__(&self) -> usize {
        self.0.len()
    }
}
