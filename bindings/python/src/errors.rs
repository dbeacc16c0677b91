//! The library's errors as Python's exceptions.

use std::fmt::Display;
use std::io;
use std::path::Path;

use outflank::book::BookError;
use outflank::{EngineError, WeightsError, storage};
use pyo3::exceptions::{PyFileExistsError, PyMemoryError, PyOSError, PyTypeError, PyValueError};
use pyo3::prelude::*;

pub(crate) fn bad_value(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

pub(crate) fn bad_type(expected: &str, found: &Bound<'_, PyAny>) -> PyErr {
    match found.get_type().name() {
        Ok(name) => PyTypeError::new_err(format!("expected {expected}, not {name}")),
        Err(error) => error,
    }
}

pub(crate) fn bad_file(path: &Path, cause: impl Display) -> PyErr {
    bad_value(format_args!("{}: {cause}", path.display()))
}

/// As `open` raises it: the subclass of `OSError` for the cause, with `errno` and `filename`.
pub(crate) fn unreadable(path: &Path, cause: &io::Error) -> PyErr {
    let Some(code) = cause.raw_os_error() else { return bad_file(path, cause) };
    // The fourth argument is Windows's own code, which only Windows heeds.
    PyOSError::new_err((code, cause.to_string(), path.as_os_str().to_owned(), code))
}

pub(crate) fn unwritten(cause: storage::Error) -> PyErr {
    match cause {
        storage::Error::Exists(_) => PyFileExistsError::new_err(cause.to_string()),
        _ => PyOSError::new_err(cause.to_string()),
    }
}

pub(crate) fn bad_book(path: &Path, cause: BookError) -> PyErr {
    match cause {
        BookError::Io(cause) => unreadable(path, &cause),
        cause => bad_file(path, cause),
    }
}

pub(crate) fn bad_engine(error: EngineError) -> PyErr {
    match error {
        EngineError::Weights { path, cause: WeightsError::Io(cause), .. } => {
            unreadable(&path, &cause)
        }
        EngineError::Book { path, cause, .. } => bad_book(&path, cause),
        EngineError::Memory { .. } => PyMemoryError::new_err(error.to_string()),
        _ => bad_value(error),
    }
}
