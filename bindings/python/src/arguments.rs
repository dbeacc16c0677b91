//! What may stand for a position, a game or another value in a call.

use outflank::book::opening_named;
use outflank::formats::Record;
use outflank::{Color, Move};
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

/// Gives `take` one game, or each of an iterable of them.
pub(crate) fn each_game(games: &Bound<'_, PyAny>, mut take: impl FnMut(Record)) -> PyResult<()> {
    if games.is_instance_of::<Game>() || games.is_instance_of::<PyString>() {
        return game(games).map(take);
    }
    games.try_iter()?.try_for_each(|object| {
        games.py().check_signals()?;
        game(&object?).map(&mut take)
    })
}

/// A game, or the name of an opening. None is the usual start.
pub(crate) fn opening(object: Option<&Bound<'_, PyAny>>) -> PyResult<outflank::Game> {
    let Some(object) = object else { return Ok(outflank::Game::default()) };
    let named = object.extract::<String>().ok().and_then(|name| opening_named(&name));
    named.map_or_else(|| Ok(game(object)?.game), Ok)
}

pub(crate) fn choice(text: &str) -> PyResult<Move> {
    text.trim().parse().map_err(bad_value)
}

pub(crate) fn color(text: &str) -> PyResult<Color> {
    text.parse().map_err(|cause| bad_value(format_args!("color={text}: {cause}")))
}

pub(crate) fn discs(name: &str, count: f64) -> PyResult<f64> {
    let refusal = || bad_value(format_args!("{name}={count}: expected 0 discs or more"));
    (count >= 0.0).then_some(count).ok_or_else(refusal)
}
