//! The native part of the Python package: a thin client of the library.
//!
//! The doc comments of classes and methods are their docstrings, so they speak Python.

// Each group imports only from those above it.
mod array;
mod drawing;
mod errors;
mod interruptible;
mod keywords;

mod position;

mod game;
mod results;

mod arguments;
mod reader;

mod book;
mod engine;
mod matches;
mod openings;

use pyo3::prelude::*;

/// The native part of `outflank`. Import its names from there.
#[pymodule]
mod _outflank {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        book::{Book, opening},
        engine::{Engine, deciding_move},
        game::Game,
        matches::play_match,
        openings::{Drill, MoveCounts},
        position::Position,
        reader::{Reader, read},
    };

    /// Runs the `outflank` command, once in a process, and gives its exit status.
    #[pyfunction]
    fn run_command(py: Python<'_>, words: Vec<OsString>) -> u8 {
        py.detach(|| outflank::main_with(words))
    }

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        module.add("__version__", env!("CARGO_PKG_VERSION"))
    }
}
