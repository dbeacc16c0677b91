//! Runs the searches that a growing book asks for.

use std::path::PathBuf;
use std::sync::Arc;

use super::BookFile;
use super::settings::BuildSettings;
use crate::book::Book;
use crate::book::growth::{Growth, Roots};
use crate::engine::{Engine, EngineError, Options};
use crate::progress::Observer;
use crate::score::Confidence;
use crate::shard::Shard;
use crate::storage;

/// What a book is to become. The fields are the flags of `book build` in `docs/book.md`.
///
/// When a file is resumed, a field that is None or empty is as in the run that wrote it.
#[derive(Clone, Debug, Default)]
pub struct BookBuild {
    /// A book to begin with.
    pub from: Option<Arc<Book>>,
    /// Positions to take in, and to grow from in place of the start.
    pub roots: Roots,
    /// The size to grow to. None is 1000, but no growth with `from` or `roots`.
    pub positions: Option<usize>,
    /// The least depth of every position. None is 20.
    pub depth: Option<u32>,
    /// Of the searches that choose the positions. None is 12, at most `depth`.
    pub scout_depth: Option<u32>,
    /// The discs that a line pays for each move. None is 0.5.
    pub move_cost: Option<f64>,
    /// Whether to stop once the positions are chosen.
    pub outline: bool,
    /// The part of the positions to deepen. None is all.
    pub shard: Option<Shard>,
    /// Of the searches. None is that of the `options`.
    pub confidence: Option<Confidence>,
    /// The engine's threads, table, weights and endgame confidence.
    pub options: Options,
}

/// Why a book is not finished.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BuildError {
    /// A setting is out of its range, or contradicts another.
    #[error("{0}")]
    Setting(&'static str),
    /// The resumed book was built with a file of weights, which is not given.
    #[error("the book was built with a file of weights (checksum {0:08x}), not the embedded ones")]
    LacksWeights(u32),
    /// The engine cannot be made.
    #[error(transparent)]
    Engine(#[from] EngineError),
    /// The file cannot be written.
    #[error(transparent)]
    Storage(#[from] storage::Error),
    /// It was stopped. The work is in this file, unless the book went to a device or a pipe.
    #[error("interrupted")]
    Stopped(Option<PathBuf>),
}

impl BookBuild {
    /// Builds the book in `file`. A setting that changes on resuming is told as a warning.
    pub fn run(self, mut file: BookFile, observer: &Observer) -> Result<Book, BuildError> {
        let options = &self.options;
        let mut engine = Engine::new(options.clone())?;
        file.journal.notice().into_iter().for_each(|notice| observer.warn(notice));
        let (settings, roots) =
            BuildSettings::settle(&self, &file, engine.weights().checksum(), observer)?;
        let plan = settings.plan(roots)?;
        let is_shard = plan.shard != Shard::default();
        let books = Vec::from_iter(self.from.as_deref().into_iter().chain(&file.earlier));
        let mut growth = Growth::new(&books, plan);
        while let Some(task) = growth.next_task() {
            // All shards must choose the same positions, and only one thread repeats itself.
            let threads = if is_shard && growth.is_choosing() { 1 } else { options.threads };
            if threads != engine.options().threads {
                engine.configure(Options { threads, ..options.clone() })?;
            }
            let stage =
                if growth.is_choosing() { "positions chosen" } else { "positions searched" };
            let [done, total] = growth.progress().map(|count| count as u64);
            let search = |()| observer.search(&mut engine, task.position(), task.limits());
            let Ok(report) = observer.progress(stage, done, total).and_then(search) else {
                return Err(BuildError::Stopped(file.save(|| growth.book(settings.to_bytes()))?));
            };
            growth.answer(task, &report);
            if file.is_due() {
                file.save(|| growth.book(settings.to_bytes()))?;
            }
        }
        // To resume a finished outline is to deepen it.
        let book = growth.book(BuildSettings { outline: false, ..settings }.to_bytes());
        file.journal.finish_with(&book.to_bytes())?;
        Ok(book)
    }
}
