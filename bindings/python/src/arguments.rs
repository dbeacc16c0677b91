//! What may stand for a position or a game in a call.

use outflank::formats::Record;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::errors::{bad_type, bad_value};
use crate::game::Game;
use crate::position::{Position, record};

pub(crate) fn position(object: &Bound<'_, PyAny>) -> PyResult<outflank::Position> {
    if let Ok(position) = object.cast::<Position>() {
        Ok(position.get().0)
    } else if let Ok(text) = object.cast::<PyString>() {
        Ok(Position::new(Some(text.to_str()?))?.0)
    } else if let Ok(game) = object.cast::<Game>() {
        Ok(game.get().0.game.position())
    } else {
        Err(bad_type("a Position, a Game or a str", object))
    }
}

/// An error says which of them is bad.
pub(crate) fn positions(objects: &Bound<'_, PyAny>) -> PyResult<Vec<outflank::Position>> {
    if objects.is_instance_of::<PyString>() {
        return Err(bad_type("a list or other iterable of positions", objects));
    }
    let py = objects.py();
    let read = |(index, object): (usize, PyResult<Bound<'_, PyAny>>)| {
        py.check_signals()?;
        position(&object?).map_err(|error| {
            let message = format!("positions[{index}]: {}", error.value(py));
            if error.is_instance_of::<PyTypeError>(py) {
                PyErr::from_type(error.get_type(py), message)
            } else {
                bad_value(message)
            }
        })
    };
    objects.try_iter()?.enumerate().map(read).collect()
}

pub(crate) fn game(object: &Bound<'_, PyAny>) -> PyResult<Record> {
    if let Ok(game) = object.cast::<Game>() {
        Ok(game.get().0.clone())
    } else if let Ok(text) = object.cast::<PyString>() {
        record(Some(text.to_str()?))
    } else {
        Err(bad_type("a Game or a str", object))
    }
}
