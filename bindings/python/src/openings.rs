//! `outflank.MoveCounts` and `outflank.Drill`.

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;

use outflank::formats::PlayerFilter;
use outflank::openings::{self, Continuations, DrillMemory, DrillStatus, Turn};
use pyo3::prelude::*;

use crate::book::Book;
use crate::errors::bad_value;
use crate::{arguments, results};

type Object<'py> = Bound<'py, PyAny>;

/// What was played in `games`, such as those of `read`, by position in any orientation.
///
/// With a `player` alone, the methods count that player's own moves. With a `color` too, they count
/// both sides' moves in the games in which the player had that colour.
#[pyclass(module = "outflank", frozen)]
pub(crate) struct MoveCounts(openings::MoveCounts);

#[pymethods]
impl MoveCounts {
    #[new]
    fn new(games: &Object<'_>) -> PyResult<Self> {
        let mut counts = openings::MoveCounts::default();
        arguments::each_game(games, |record| counts.count(&record))?;
        Ok(Self(counts))
    }

    /// A `Continuation` for each move that `book` scores or that was played, like `book show`.
    #[pyo3(signature = (position, *, player = None, color = None, book = None))]
    fn moves<'py>(
        &self,
        position: &Object<'py>,
        player: Option<String>,
        color: Option<&str>,
        book: Option<&Book>,
    ) -> PyResult<Object<'py>> {
        let filter = PlayerFilter { player, color: color.map(arguments::color).transpose()? };
        let (py, position) = (position.py(), arguments::position(position)?);
        let known = Continuations::of(&or_built_in(book), position, Some(&self.0), &filter);
        results::load(py, "Continuation", known.moves)
    }

    /// The most played move, the most played one after it, and so on while two games agree.
    #[pyo3(signature = (position, *, player = None, color = None))]
    fn usual_line(
        &self,
        position: &Object<'_>,
        player: Option<String>,
        color: Option<&str>,
    ) -> PyResult<Vec<String>> {
        let filter = PlayerFilter { player, color: color.map(arguments::color).transpose()? };
        let line = self.0.usual_line(arguments::position(position)?, &filter);
        Ok(line.iter().map(ToString::to_string).collect())
    }
}

/// Practice of the lines of `book` for a learner of `color`.
///
/// The lines begin with `opening`, a name, a transcript or a Game, and are `plies` (12) long. The
/// opponent's moves lose up to `max_loss` (2) discs, and one of the learner's that loses more than
/// `tolerance` (1) is a slip. `memory` is that of an earlier drill, and `seed` repeats the lines.
#[pyclass(module = "outflank")]
pub(crate) struct Drill {
    drill: openings::Drill,
    book: Arc<outflank::book::Book>,
    memory: DrillMemory,
    /// While a move is asked for.
    line: Option<outflank::Game>,
    seed: u64,
}

#[pymethods]
impl Drill {
    #[new]
    #[pyo3(signature = (
        color, *, book = None, opening = None, max_loss = None, plies = None, tolerance = None,
        memory = None, seed = None
    ))]
    #[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn new(
        color: &str,
        book: Option<&Book>,
        opening: Option<&Object<'_>>,
        max_loss: Option<f64>,
        plies: Option<u32>,
        tolerance: Option<f64>,
        memory: Option<&str>,
        seed: Option<u64>,
    ) -> PyResult<Self> {
        let usual = openings::Drill::default();
        let drill = openings::Drill {
            color: arguments::color(color)?,
            opening: arguments::opening(opening)?,
            max_loss: arguments::discs("max_loss", max_loss.unwrap_or(usual.max_loss))?,
            plies: plies.unwrap_or(usual.plies),
            tolerance: arguments::discs("tolerance", tolerance.unwrap_or(usual.tolerance))?,
        };
        let memory = memory.map(serde_json::from_str).transpose().map_err(bad_value)?;
        let seed = seed.unwrap_or_else(|| RandomState::new().hash_one(0));
        let (book, memory) = (or_built_in(book), memory.unwrap_or_default());
        Ok(Self { drill, book, memory, line: None, seed })
    }

    /// Begins a line, and gives its `Turn`. A missed line comes back soon, and a known one later.
    fn start<'py>(&mut self, py: Python<'py>) -> PyResult<Object<'py>> {
        self.seed = self.seed.wrapping_add(1);
        let turn = self.drill.start(&self.book, &mut self.memory, self.seed);
        self.show(py, turn)
    }

    /// Judges the learner's `move`, and gives the next `Turn`. After a slip it may be tried again.
    fn answer<'py>(&mut self, py: Python<'py>, r#move: &str) -> PyResult<Object<'py>> {
        let line = self.line.as_ref().ok_or_else(|| bad_value(openings::DrillError::NotAsked))?;
        let choice = arguments::choice(r#move)?;
        let turn = self.drill.answer(&self.book, &mut self.memory, line, choice, self.seed);
        self.show(py, turn.map_err(bad_value)?)
    }

    /// The `DrillProgress`: the lines to learn, and how many of them are known.
    #[getter]
    fn progress<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        results::load(py, "DrillProgress", self.drill.progress(&self.book, &self.memory))
    }

    /// All answers so far, as text to be stored. One memory serves any drill and any book.
    #[getter]
    fn memory(&self) -> PyResult<String> {
        serde_json::to_string(&self.memory).map_err(bad_value)
    }
}

impl Drill {
    fn show<'py>(&mut self, py: Python<'py>, turn: Turn) -> PyResult<Object<'py>> {
        self.line = (turn.status != DrillStatus::Done).then(|| turn.game.clone());
        results::load(py, "Turn", turn)
    }
}

fn or_built_in(book: Option<&Book>) -> Arc<outflank::book::Book> {
    book.map_or_else(outflank::book::Book::embedded, |book| Arc::clone(&book.0))
}
