//! `outflank.read`.

use std::fmt::Display;
use std::path::PathBuf;

use outflank::formats::{self, Encoding, ReadError};
use parking_lot::Mutex;
use pyo3::prelude::*;

use crate::errors::{bad_file, bad_value, unreadable};
use crate::game::Game;
use crate::interruptible;

/// Gives each record of the file at `path` as a `Game`, reading it as they are asked for.
///
/// The file may hold OBF, boards, transcripts, GGF, SGF, PGN, CSV, JSON or WTHOR. A bad record
/// raises ValueError with its line, after which the rest can still be read. With `skip_bad` it
/// draws a warning instead, as does other text that is read past. `encoding`, such as "shift_jis", is
/// that of a text that does not say its own; without it that is UTF-8.
#[pyfunction]
#[pyo3(signature = (path, *, skip_bad = false, encoding = None))]
pub(crate) fn read(
    py: Python<'_>,
    path: PathBuf,
    skip_bad: bool,
    encoding: Option<&str>,
) -> PyResult<Reader> {
    let encoding = encoding.map(str::parse::<Encoding>).transpose().map_err(bad_value)?;
    match py.detach(|| formats::Reader::open_with_encoding(&path, encoding.unwrap_or_default())) {
        Ok(records) => Ok(Reader { records: Mutex::new(records), path, skip_bad }),
        Err(ReadError::Io(cause)) => Err(unreadable(&path, &cause)),
        Err(cause) => Err(bad_file(&path, cause)),
    }
}

/// The iterator of games that `read` gives.
#[pyclass(module = "outflank", frozen)]
pub(crate) struct Reader {
    records: Mutex<formats::Reader<'static>>,
    path: PathBuf,
    skip_bad: bool,
}

#[pymethods]
impl Reader {
    fn __iter__(this: Bound<'_, Self>) -> Bound<'_, Self> {
        this
    }

    fn __next__(&self, py: Python<'_>) -> PyResult<Option<Game>> {
        loop {
            py.check_signals()?;
            let (record, remarks) = interruptible::with(py, &self.records, |records| {
                let record = records.next();
                Ok((record, Vec::from_iter(records.remarks().iter().map(ToString::to_string))))
            })?;
            remarks.iter().try_for_each(|remark| self.warn(py, remark))?;
            match record.transpose() {
                Ok(record) => return Ok(record.map(Game)),
                Err(error) if self.skip_bad => self.warn(py, error)?,
                Err(error) => return Err(bad_file(&self.path, error)),
            }
        }
    }
}

impl Reader {
    fn warn(&self, py: Python<'_>, remark: impl Display) -> PyResult<()> {
        let message = format!("{}: {remark}", self.path.display());
        py.import("warnings")?.call_method1("warn", (message,)).map(drop)
    }
}
