//! The library's answers as the data classes of `_results.py`.

use outflank::book::BookMove;
use outflank::review::Judgement;
use outflank::{Chances, Line, Report};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyType};

use crate::position::{Position, names};

type Object<'py> = PyResult<Bound<'py, PyAny>>;

/// Calls one of those classes with keyword arguments.
macro_rules! build {
    ($py:ident, $class:ident { $($field:literal: $value:expr),* $(,)? }) => {{
        static CLASS: PyOnceLock<Py<PyType>> = PyOnceLock::new();
        let fields = PyDict::new($py);
        $(fields.set_item(pyo3::intern!($py, $field), $value)?;)*
        CLASS.import($py, "outflank._results", stringify!($class))?.call((), Some(&fields))
    }};
}

pub(crate) fn report<'py>(py: Python<'py>, report: &Report) -> Object<'py> {
    let best = report.lines().first();
    let is_sampled = best.is_some_and(|line| line.samples().is_some());
    build!(py, Report {
        "position": Position(report.position()),
        "move": report.best_move().map(|best| best.to_string()),
        "score": report.score().discs(),
        "exact": report.score().is_exact(),
        "bound": best.and_then(bound),
        "range": report.range().into_inner(),
        "chances": chances(py, report.chances())?,
        "pv": names(best.map_or(&[], Line::moves)),
        "moves": list(py, report.lines(), line)?,
        "depth": report.depth(),
        "confidence": (!is_sampled).then(|| report.confidence().percent()),
        "nodes": report.nodes(),
        "seconds": report.elapsed().as_secs_f64(),
    })
}

pub(crate) fn line<'py>(py: Python<'py>, line: &Line) -> Object<'py> {
    build!(py, Line {
        "move": line.first_move().to_string(),
        "score": line.score().discs(),
        "exact": line.score().is_exact(),
        "bound": bound(line),
        "range": line.range().into_inner(),
        "chances": chances(py, line.chances())?,
        "pv": names(line.moves()),
        "visits": line.samples().map(|samples| samples.visits),
        "win_rate": line.samples().and_then(|samples| samples.win_rate),
    })
}

pub(crate) fn judgement<'py>(py: Python<'py>, judged: &Judgement) -> Object<'py> {
    build!(py, Judgement {
        "ply": judged.ply,
        "position": Position(judged.position),
        "side": judged.side().to_string(),
        "played": judged.played.to_string(),
        "played_score": judged.played_score.discs(),
        "played_line": names(&judged.played_line),
        "best": judged.best.to_string(),
        "score": judged.best_score.discs(),
        "best_line": names(&judged.best_line),
        "loss": judged.loss(),
        "exact": judged.is_exact(),
        "given": judged.is_given,
        "lesson": judged.lesson(),
    })
}

pub(crate) fn book_move<'py>(py: Python<'py>, known: &BookMove) -> Object<'py> {
    build!(py, BookMove {
        "move": known.choice().to_string(),
        "score": known.score().discs(),
        "exact": known.score().is_exact(),
        "depth": known.depth(),
        "confidence": known.confidence().percent(),
    })
}

pub(crate) fn list<'py, T>(
    py: Python<'py>,
    items: &[T],
    convert: fn(Python<'py>, &T) -> Object<'py>,
) -> PyResult<Vec<Bound<'py, PyAny>>> {
    items.iter().map(|item| convert(py, item)).collect()
}

fn chances(py: Python<'_>, chances: Chances) -> Object<'_> {
    build!(py, Chances { "win": chances.win, "draw": chances.draw, "loss": chances.loss })
}

fn bound(line: &Line) -> Option<&'static str> {
    line.bound().map(|side| if side == outflank::Bound::AtLeast { "lower" } else { "upper" })
}
