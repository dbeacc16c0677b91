//! Test positions in bulk: each is searched, and held against the scores that its record gives.
//!
//! ```
//! use outflank::formats::Inputs;
//! use outflank::problem::{Batch, Totals};
//! use outflank::{Control, Engine, Limits, Options};
//!
//! let (mut inputs, mut totals) = (Inputs::default(), Totals::default());
//! inputs.add_path("samples/endgames.obf");
//! let mut engine = Engine::new(Options::default())?;
//! Batch::new(Limits::solve()).run(&mut engine, inputs.take(2), &Control::new(), |_| |_| (), |_, answer| {
//!     answer.map(|answer| totals.add(&answer)).map_err(std::io::Error::other)
//! })?;
//! assert_eq!((totals.positions, totals.missed), (2, 0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod answer;
mod prefetch;
mod totals;

use std::io;

pub use self::answer::{Answer, Verdict};
pub use self::prefetch::Prefetch;
pub use self::totals::Totals;
use crate::engine::{Engine, Job};
use crate::formats::{Place, ReadError, Record};
use crate::search::{Control, Event, Limits};
use crate::shard::Shard;

/// Which positions of some records are searched, and how.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Batch {
    /// Of each search.
    pub limits: Limits,
    /// Take the position after this many plies of each game, and not the last.
    pub ply: Option<usize>,
    /// Records that start on one line stay together, so that sorting the shards' answers by their
    /// places restores their order.
    pub shard: Shard,
    /// Whoever writes the records may be waiting for the answer to the last one.
    pub is_live: bool,
}

/// Why a record gets no answer.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ProblemError {
    /// It cannot be read.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// The first of these is the ply that was asked for, and the second the length of the game.
    #[error("there is no ply {0}; the game has {1}")]
    TooShort(usize, usize),
}

impl Batch {
    /// The last position of every record.
    pub fn new(limits: Limits) -> Self {
        Self { limits, ply: None, shard: Shard::default(), is_live: false }
    }

    /// Gives the answers to `deliver` in order, each as soon as it can. `observe` makes the observer
    /// of each search. The threads are shared out as by [`Engine::search_each`].
    ///
    /// Once `control` is stopped no search is begun. Those under way end at once, and are delivered
    /// as [interrupted](Answer::is_interrupted).
    ///
    /// # Errors
    /// The first that `deliver` returns, which also stops `control`; or if no thread can be started.
    pub fn run<O: FnMut(Event<'_>) + Send>(
        self,
        engine: &mut Engine,
        records: impl Iterator<Item = (Place, Result<Record, ReadError>)> + Send + 'static,
        control: &Control,
        observe: impl Fn(&Place) -> O + Sync,
        mut deliver: impl FnMut(&Place, Result<Answer, ProblemError>) -> io::Result<()> + Send,
    ) -> io::Result<()> {
        let (mut last_line, mut lines_seen) = (None, 0);
        let ours = records.filter(move |(place, _)| {
            let line = (place.file.clone(), place.line);
            lines_seen += u64::from(last_line.replace(line.clone()) != Some(line));
            self.shard.holds(lines_seen - 1)
        });
        let jobs = ours.map(move |(place, record)| {
            let record = self.cut(record);
            let empties = record.as_ref().map_or(0, |record| record.game.position().empties());
            Job { empties, task: (place, record) }
        });
        let jobs = Prefetch::new(jobs, self.is_live, engine.options().threads, control)?;
        let search = |engine: &mut Engine, (place, record): (Place, Result<Record, _>)| {
            let find =
                |it| Answer::find(engine, it, self.limits, &control.for_part(), observe(&place));
            let answer = (!control.is_stopped()).then(|| record.map(find));
            Some((place, answer?))
        };
        engine.share_out(jobs, self.limits, &Control::new(), search, |searched| {
            let delivered = searched.map_or(Ok(()), |(place, answer)| deliver(&place, answer));
            delivered.inspect_err(|_| control.stop())
        })
    }

    fn cut(self, record: Result<Record, ReadError>) -> Result<Record, ProblemError> {
        let mut record = record?;
        let length = record.game.plies().len();
        let ply = self.ply.unwrap_or(length);
        record.truncate(ply);
        if ply > length { Err(ProblemError::TooShort(ply, length)) } else { Ok(record) }
    }
}
