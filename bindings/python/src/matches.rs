//! The match runner, for `_matches.py`.
//!
//! The games are played on other threads, but every Python function is called on the caller's. So
//! it need not be safe for threads, it keeps its thread's state, and Ctrl-C reaches it.

use std::path::PathBuf;
use std::sync::mpsc::{self, Sender};
use std::{panic, thread};

use outflank::Control;
use outflank::matches::{EngineConfig, Match, MatchError, MatchEvent, MatchFiles};
use pyo3::exceptions::{PyOSError, PyRuntimeError};
use pyo3::prelude::*;

use crate::arguments;
use crate::errors::bad_value;
use crate::interruptible::{POLL, check_signals};
use crate::position::Position;

/// What the match needs of the calling thread.
enum Request {
    /// The move of the function with this index.
    Move(usize, outflank::Position, Sender<Result<String, String>>),
    Warning(String),
    Done,
}

/// The attributes of `_matches._Asked`.
#[derive(FromPyObject)]
pub(crate) struct Asked<'py> {
    /// The words of each, and its function if it is one. That gives a text, and whether
    /// the text tells of an exception and is no move.
    players: Vec<(Vec<String>, Option<Py<PyAny>>)>,
    shared: Vec<String>,
    games: u64,
    openings: Option<Vec<Bound<'py, PyAny>>>,
    seed: u64,
    concurrency: usize,
    out: Option<PathBuf>,
    resume: bool,
    warn: Py<PyAny>,
}

/// Plays a match, which for one player is against the dial, and gives its result as JSON.
#[pyfunction]
pub(crate) fn play_match(py: Python<'_>, asked: Asked<'_>) -> PyResult<String> {
    let (requests, inbox) = mpsc::channel();
    let planned = asked.to_match(&requests)?;
    let (control, Asked { players, warn, .. }) = (&Control::new(), asked);
    let play = || {
        let result = planned.play(control, |event| {
            let text = match event {
                MatchEvent::Warning(text) => Some(text.to_owned()),
                MatchEvent::Game(game, _) => game.forfeit.as_ref().map(ToString::to_string),
                _ => None,
            };
            text.map(|text| requests.send(Request::Warning(text)));
        });
        drop(requests.send(Request::Done));
        result
    };
    let serve = |request: &Request| match request {
        Request::Move(player, position, reply) => Python::attach(|py| {
            let function = players[*player].1.as_ref().expect("only functions ask");
            let (word, has_failed) = function.call1(py, (Position(*position),))?.extract(py)?;
            drop(reply.send(if has_failed { Err(word) } else { Ok(word) }));
            Ok(())
        }),
        Request::Warning(text) => Python::attach(|py| warn.call1(py, (text,)).map(drop)),
        Request::Done => Ok(()),
    };
    let result = py.detach(|| {
        thread::scope(|scope| {
            let runner = thread::Builder::new().spawn_scoped(scope, play)?;
            // After an exception, dropping the requests frees the workers that wait for answers.
            // The match is stopped first, so that no game is forfeited for that.
            let (inbox, stop) = (inbox, |_: &PyErr| control.stop());
            loop {
                check_signals().inspect_err(stop)?;
                match inbox.recv_timeout(POLL) {
                    Ok(Request::Done) => break,
                    Ok(request) => serve(&request).inspect_err(stop)?,
                    Err(_) if runner.is_finished() => break,
                    Err(_) => {}
                }
            }
            PyResult::Ok(runner.join().unwrap_or_else(|cause| panic::resume_unwind(cause)))
        })
    })?;
    serde_json::to_string(&result.map_err(bad_match)?).map_err(bad_value)
}

impl Asked<'_> {
    fn to_match(&self, requests: &Sender<Request>) -> PyResult<Match> {
        let mut engines = Vec::new();
        for (index, (words, function)) in self.players.iter().enumerate() {
            let (config, requests) = (EngineConfig::new(words, &self.shared), requests.clone());
            let ask = move |position| {
                let (reply, answer) = mpsc::channel();
                drop(requests.send(Request::Move(index, position, reply)));
                answer.recv().map_err(|cause| cause.to_string())?
            };
            let config = config.map_err(bad_match)?;
            engines.push(if function.is_some() { config.played_by(ask) } else { config });
        }
        let opening = |object| Ok(arguments::game(object)?.game);
        let openings = self.openings.as_ref().map(|all| all.iter().map(opening).collect());
        let Self { games, seed, concurrency, resume, .. } = *self;
        Ok(Match {
            adaptive: engines.len() == 1,
            engines,
            games: Some(games),
            openings: openings.map_or(Ok(None), |read: PyResult<_>| read.map(Some))?,
            seed,
            concurrency,
            files: MatchFiles { out: self.out.clone(), resume, ..MatchFiles::default() },
            ..Match::default()
        })
    }
}

fn bad_match(error: MatchError) -> PyErr {
    match error {
        MatchError::Config(cause) => bad_value(cause),
        MatchError::Engine(..) => PyRuntimeError::new_err(error.to_string()),
        _ => PyOSError::new_err(error.to_string()),
    }
}
