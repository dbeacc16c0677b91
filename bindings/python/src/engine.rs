//! `outflank.Engine`.

use std::convert::Infallible;

use outflank::formats::{PlayerFilter, Record};
use outflank::review::{self, Judgement, Overview, Puzzle, ReviewEvent};
use outflank::{Event, Limits, Options, Report};
use parking_lot::Mutex;
use pyo3::prelude::*;
use serde_json::json;

use crate::errors::{bad_engine, bad_value};
use crate::keywords::{Dict, Keywords, milliseconds};
use crate::{arguments, array, interruptible, results};

type Object<'py> = Bound<'py, PyAny>;

/// An engine with its own table, threads and options.
///
/// The options are the command's, with underscores: threads (all cores), hash (in MB), confidence,
/// confidence_schedule, endgame_confidence, algorithm ("alphabeta" or "mcts"), mcts_policy,
/// mcts_leaf, exploration, multipv, seed, weights, book, kernel, level, elo, max_loss and
/// move_overhead.
///
/// A search ends at the first of its limits: depth, nodes, movetime (in milliseconds) and level.
/// The engine's level, if set, caps all but a solve. confidence, endgame_confidence and multipv may be given
/// with the limits too, and then hold for that call. A position may be given as a Position, as its
/// text, or as a Game that ends in it.
///
/// Searches release the GIL, and Ctrl-C stops them. Threads that share an engine take turns.
#[pyclass(module = "outflank", frozen)]
pub(crate) struct Engine(
    // Boxed, as it is aligned to cache lines and a Python object is not.
    Box<Mutex<outflank::Engine>>,
    /// The options that were given, since a match has other defaults.
    Mutex<Vec<String>>,
);

#[pymethods]
impl Engine {
    #[new]
    #[pyo3(signature = (**options))]
    fn new(py: Python<'_>, options: Option<&Dict<'_>>) -> PyResult<Self> {
        let given = Keywords::new(options)?;
        let options = given.options(Options::on_all_cores())?;
        let engine = py.detach(|| outflank::Engine::new(options)).map_err(bad_engine)?;
        Ok(Self(Box::new(Mutex::new(engine)), Mutex::new(given.words().collect())))
    }

    /// Changes some options. If one is refused, none changes.
    #[pyo3(signature = (**options))]
    fn configure(&self, py: Python<'_>, options: Option<&Dict<'_>>) -> PyResult<()> {
        let given = Keywords::new(options)?;
        interruptible::with(py, &self.0, |engine| {
            engine.configure(given.options(engine.options().clone())?).map_err(bad_engine)
        })?;
        let mut words = self.1.lock();
        for word in given.words() {
            words.retain(|old| old.split('=').next() != word.split('=').next());
            words.push(word);
        }
        Ok(())
    }

    /// The options that it was given, as the words of an engine in `outflank match`.
    #[getter]
    fn words(&self) -> Vec<String> {
        self.1.lock().clone()
    }

    /// Finds the best move within the limits, like `outflank analyze`, and gives a `Report`.
    ///
    /// It does not depend on earlier calls, and never uses the book.
    #[pyo3(signature = (position, **limits))]
    fn search<'py>(
        &self,
        position: &Object<'py>,
        limits: Option<&Dict<'_>>,
    ) -> PyResult<Object<'py>> {
        let limits = Keywords::new(limits)?.limits(Limits::default())?;
        results::load(position.py(), "Report", self.one(position, limits)?)
    }

    /// Plays the position out to the end, like `outflank solve`, and gives a `Report`.
    ///
    /// The score is exact, unless a limit comes first, this call has a confidence or the engine has
    /// an endgame_confidence. `wld` finds only win, loss or draw, which is faster.
    #[pyo3(signature = (position, *, wld = false, **limits))]
    fn solve<'py>(
        &self,
        position: &Object<'py>,
        wld: bool,
        limits: Option<&Dict<'_>>,
    ) -> PyResult<Object<'py>> {
        let goal = if wld { Limits::win_loss_draw() } else { Limits::solve() };
        results::load(
            position.py(),
            "Report",
            self.one(position, Keywords::new(limits)?.limits(goal)?)?,
        )
    }

    /// A `Line` for every legal move, best first: as `search` finds them, or else `solve`.
    #[pyo3(signature = (position, *, solve = false, **limits))]
    fn score_moves<'py>(
        &self,
        position: &Object<'py>,
        solve: bool,
        limits: Option<&Dict<'_>>,
    ) -> PyResult<Object<'py>> {
        let limits = Keywords::new(limits)?.without("multipv")?.limits(goal(solve))?;
        let report = self.one(position, limits.lines(Options::ALL_MOVES))?;
        results::load(position.py(), "Line", report.lines())
    }

    /// A `Report` for each of `positions`, which are shared out among the threads.
    #[pyo3(signature = (positions, *, solve = false, **limits))]
    fn search_all<'py>(
        &self,
        positions: &Object<'py>,
        solve: bool,
        limits: Option<&Dict<'_>>,
    ) -> PyResult<Object<'py>> {
        let (py, limits) = (positions.py(), Keywords::new(limits)?.limits(goal(solve))?);
        let reports = self.each(py, arguments::positions(positions)?, limits, |report| report)?;
        results::load(py, "Report", reports)
    }

    /// The mover's score in each of `positions`, as a NumPy array of float64.
    ///
    /// The positions are shared out among the threads. Under a depth, the scores of two or more
    /// are the same on every run and for any number of threads. `solve` makes them exact.
    #[pyo3(signature = (positions, *, solve = false, **limits))]
    fn label<'py>(
        &self,
        positions: &Object<'py>,
        solve: bool,
        limits: Option<&Dict<'_>>,
    ) -> PyResult<Object<'py>> {
        let py = positions.py();
        let limits = Keywords::new(limits)?.without("multipv")?.limits(goal(solve))?.lines(1);
        let bytes = |report: Report| report.score().discs().to_ne_bytes();
        let scores = self.each(py, arguments::positions(positions)?, limits, bytes)?;
        array::of(py, scores.as_flattened(), "float64")
    }

    /// A `Judgement` for each ply of `game`, like `outflank review`.
    ///
    /// The limits hold for the first look at each ply; a move that seems to lose gets a closer one.
    /// The first `given` plies are nobody's mistake; by default as many as the game says.
    #[pyo3(signature = (game, *, given = None, **limits))]
    fn review<'py>(
        &self,
        game: &Object<'py>,
        given: Option<usize>,
        limits: Option<&Dict<'_>>,
    ) -> PyResult<Object<'py>> {
        let limits = Keywords::new(limits)?.without("multipv")?.limits(Limits::default())?;
        let mut record = arguments::game(game)?;
        record.given = given.unwrap_or(record.given);
        let judgements = interruptible::stoppable(game.py(), &self.0, |engine, control| {
            review::game_with(engine, &record, limits, control)
        })?;
        results::load(game.py(), "Judgement", judgements)
    }

    /// Each `Puzzle` in one game or an iterable of them, like `outflank puzzles`.
    ///
    /// `player` and `color` keep only that side's mistakes. The limits hold for the first look.
    #[pyo3(signature = (games, *, player = None, color = None, **limits))]
    fn puzzles<'py>(
        &self,
        games: &Object<'py>,
        player: Option<String>,
        color: Option<&str>,
        limits: Option<&Dict<'_>>,
    ) -> PyResult<Object<'py>> {
        let limits = Keywords::new(limits)?.without("multipv")?.limits(Limits::default())?;
        let filter = PlayerFilter { player, color: color.map(arguments::color).transpose()? };
        let (mut records, mut rows, mut number) = (Vec::new(), Vec::new(), 1);
        arguments::each_game(games, |record| records.push(Ok(record)))?;
        let collect = |event: ReviewEvent<'_, Record, Infallible, Puzzle>| {
            match event {
                ReviewEvent::Ply(record, puzzle) => {
                    let name = &record.player(puzzle.position.side_to_move()).name;
                    let mut row = json!(puzzle);
                    row["game"] = json!(number);
                    row["player"] = json!(Some(name).filter(|name| !name.is_empty()));
                    rows.push(row);
                }
                _ => number += 1,
            }
            Ok::<_, Infallible>(())
        };
        let Ok(()) = interruptible::stoppable(games.py(), &self.0, |engine, control| {
            let (input, unobserved) = (records.into_iter(), |_: &_, _| |_: Event<'_>| ());
            review::puzzles(engine, input, limits, &filter, control, unobserved, collect)
        })?;
        results::load(games.py(), "Puzzle", rows)
    }

    /// Judges `move` in a `Puzzle`, and gives an `Answer` with the reply.
    ///
    /// `so_far` has the solver's earlier moves, each with its reply.
    #[pyo3(signature = (puzzle, r#move, so_far = None))]
    fn answer<'py>(
        &self,
        puzzle: &Object<'py>,
        r#move: &str,
        so_far: Option<Vec<String>>,
    ) -> PyResult<Object<'py>> {
        let so_far = so_far.iter().flatten().map(|text| arguments::choice(text));
        let (so_far, choice) = (so_far.collect::<PyResult<Vec<_>>>()?, arguments::choice(r#move)?);
        let (py, puzzle) = (puzzle.py(), results::unload::<Puzzle>(puzzle)?);
        let answer = interruptible::stoppable(py, &self.0, |engine, control| {
            puzzle.answer(engine, &so_far, choice, control)
        })?;
        results::load(py, "Answer", answer.map_err(bad_value)?)
    }

    /// Chooses a move as in a game, and gives a `Report`.
    ///
    /// Unlike `search` it builds on its last moves' work, may use the book, and varies its moves
    /// as elo, max_loss and the lowest levels ask. It takes a fair share of `clock`, the mover's time
    /// left, which gains `increment` with each move. Both are in milliseconds.
    #[pyo3(signature = (position, *, clock = None, increment = None, **limits))]
    fn play<'py>(
        &self,
        position: &Object<'py>,
        clock: Option<f64>,
        increment: Option<f64>,
        limits: Option<&Dict<'_>>,
    ) -> PyResult<Object<'py>> {
        let limits = Keywords::new(limits)?.limits(Limits::default())?;
        let limits = match (clock, increment) {
            (None, None) => limits,
            (None, Some(_)) => return Err(bad_value("an increment needs a clock")),
            (Some(left), gain) => limits.clock(
                milliseconds("clock", left)?,
                milliseconds("increment", gain.unwrap_or(0.0))?,
            ),
        };
        let (py, position) = (position.py(), arguments::position(position)?);
        let report = interruptible::stoppable(py, &self.0, |engine, control| {
            engine.play(position, limits, control, |_| ())
        })?;
        results::load(py, "Report", report)
    }

    /// Makes `play` forget its earlier work.
    fn new_game(&self, py: Python<'_>) -> PyResult<()> {
        interruptible::with(py, &self.0, |engine| {
            engine.new_game();
            Ok(())
        })
    }

    /// The evaluation's score for the mover, without any search.
    fn evaluate(&self, position: &Object<'_>) -> PyResult<f64> {
        let (py, position) = (position.py(), arguments::position(position)?);
        interruptible::with(py, &self.0, |engine| Ok(engine.evaluate(position).discs()))
    }
}

impl Engine {
    /// A batch of one, so that it gets the threads and the table that the command would give it.
    fn one(&self, position: &Object<'_>, limits: Limits) -> PyResult<Report> {
        let alone = vec![arguments::position(position)?];
        let mut reports = self.each(position.py(), alone, limits, |report| report)?;
        Ok(reports.pop().expect("only an exception stops a batch"))
    }

    /// What is to `keep` of each position's report.
    fn each<T: Send>(
        &self,
        py: Python<'_>,
        positions: Vec<outflank::Position>,
        limits: Limits,
        keep: fn(Report) -> T,
    ) -> PyResult<Vec<T>> {
        interruptible::stoppable(py, &self.0, |engine, control| {
            let mut kept = Vec::with_capacity(positions.len());
            engine.search_each(positions, limits, control, |report| kept.push(keep(report)));
            kept
        })
    }
}

/// The `Judgement` of a game's review that settled the result, or None: the last with a `swing`, if
/// no later score contradicts it.
#[pyfunction]
pub(crate) fn deciding_move(judgements: Vec<Object<'_>>) -> PyResult<Option<Object<'_>>> {
    let all = judgements.iter().map(results::unload).collect::<PyResult<Vec<Judgement>>>()?;
    let ply = Overview::of(&all).deciding_ply;
    Ok(judgements.into_iter().zip(all).find(|(_, it)| Some(it.ply) == ply).map(|(it, _)| it))
}

fn goal(solve: bool) -> Limits {
    if solve { Limits::solve() } else { Limits::default() }
}
