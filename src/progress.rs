//! How a caller follows and stops a long run of [`measure`](crate::measure) or
//! [`train`](crate::train).

use std::fmt::Display;

use crate::board::Position;
use crate::engine::Engine;
use crate::matches::{Match, MatchError, MatchEvent, MatchResult};
use crate::parallel::map_in_order;
use crate::search::{Control, Limits, Report};

/// What a run tells on its way.
#[derive(Clone, Copy, Debug)]
pub enum Event<'a> {
    /// A task has come so far.
    Progress {
        /// What is being done, in a word or two.
        task: &'a str,
        /// In the units of `total`.
        done: u64,
        /// All of the task.
        total: u64,
    },
    /// A line for the log of the run.
    Note(&'a str),
    /// Something is amiss, and the run goes on.
    Warning(&'a str),
}

/// The run was stopped through its [`Control`] before it had a result.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("interrupted before there was a result")]
pub struct Stopped;

/// The caller's side of a run. The default hears nothing and never stops it.
#[derive(Default)]
pub struct Observer<'a> {
    pub(crate) control: Control,
    listener: Option<Listener<'a>>,
}

type Listener<'a> = Box<dyn Fn(Event<'_>) + Sync + 'a>;

impl<'a> Observer<'a> {
    /// One that stops the run with `control`, and has `listener` called from any of its threads.
    pub fn new(control: &Control, listener: impl Fn(Event<'_>) + Sync + 'a) -> Self {
        Self { control: control.clone(), listener: Some(Box::new(listener)) }
    }

    fn tell(&self, event: Event<'_>) {
        self.listener.iter().for_each(|listener| listener(event));
    }

    pub(crate) fn note(&self, text: impl Display) {
        self.tell(Event::Note(&text.to_string()));
    }

    pub(crate) fn warn(&self, text: impl Display) {
        self.tell(Event::Warning(&text.to_string()));
    }

    pub(crate) fn check(&self) -> Result<(), Stopped> {
        if self.control.is_stopped() { Err(Stopped) } else { Ok(()) }
    }

    pub(crate) fn progress(&self, task: &str, done: u64, total: u64) -> Result<(), Stopped> {
        self.tell(Event::Progress { task, done, total });
        self.check()
    }

    /// `items` as the progress of `task`. They end early if the run is stopped.
    pub(crate) fn track<T: Copy>(&self, task: &str, items: &[T]) -> impl Iterator<Item = T> {
        let told =
            move |(done, &item)| self.progress(task, done, items.len() as u64).map(|()| item);
        (0..).zip(items).map(told).map_while(Result::ok)
    }

    /// The results of the `work` on each of `items` and its number, by a thread for each of the
    /// `workers`. If the run is stopped, they end before the first item that is unfinished.
    pub(crate) fn map<W: Send, T: Sync, R: Send>(
        &self,
        task: &str,
        workers: &mut [W],
        items: &[T],
        work: impl Fn(&mut W, usize, &T) -> Result<R, Stopped> + Sync,
    ) -> Vec<R> {
        let (mut results, numbered) = (Vec::new(), items.iter().enumerate());
        let work = |worker: &mut W, (number, item)| work(worker, number, item);
        let _ = map_in_order(workers, numbered, &self.control, work, |result| {
            results.push(result?);
            self.progress(task, results.len() as u64, items.len() as u64)
        });
        results
    }

    /// A match that ends with the run.
    pub(crate) fn play(&self, asked: &Match) -> Result<MatchResult, MatchError> {
        let (mut done, mut total) = (0, 0);
        asked.play(&self.control, |event| {
            match event {
                MatchEvent::Started { games, finished } => (done, total) = (finished, games),
                MatchEvent::Game(..) => done += 1,
                MatchEvent::Warning(text) => self.warn(text),
            }
            self.tell(Event::Progress { task: "games", done: done as u64, total: total as u64 });
        })
    }

    /// A search that ends with the run.
    pub(crate) fn search(
        &self,
        engine: &mut Engine,
        position: Position,
        limits: Limits,
    ) -> Result<Report, Stopped> {
        let report = engine.search_with(position, limits, &self.control.for_part(), |_| ());
        self.check().map(|()| report)
    }
}
