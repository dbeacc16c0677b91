//! The library's answers as the data classes of `_results.py`, by way of their serialised shape.

use pyo3::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::errors::bad_value;

/// `answer` as an object of that `class`, or if it is a list as a list of them.
pub(crate) fn load<'py>(
    py: Python<'py>,
    class: &str,
    answer: impl Serialize,
) -> PyResult<Bound<'py, PyAny>> {
    let results = py.import("outflank._results")?;
    let text = serde_json::to_string(&answer).map_err(bad_value)?;
    results.call_method1("load", (results.getattr(class)?, text))
}

/// The way back, for an answer that a caller hands in again.
pub(crate) fn unload<T: DeserializeOwned>(object: &Bound<'_, PyAny>) -> PyResult<T> {
    let text = object.py().import("outflank._results")?.call_method1("dump", (object,))?;
    serde_json::from_str(&text.extract::<String>()?).map_err(bad_value)
}
