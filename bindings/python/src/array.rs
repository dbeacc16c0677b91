//! NumPy arrays, made through Python so that the wheel is tied to no version of NumPy.

use pyo3::prelude::*;
use pyo3::types::PyByteArray;

/// A writable array of `dtype` with a copy of `bytes`.
pub(crate) fn of<'py>(py: Python<'py>, bytes: &[u8], dtype: &str) -> PyResult<Bound<'py, PyAny>> {
    py.import("numpy")?.call_method1("frombuffer", (PyByteArray::new(py, bytes), dtype))
}
