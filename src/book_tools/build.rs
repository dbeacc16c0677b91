//! Runs the searches that a growing book asks for.

use std::path::PathBuf;
use std::sync::Arc;

use super::BookFile;
use super::settings::BuildSettings;
use crate::book::Book;
use crate::book::growth::{BuildProgress, BuildStage, Growth, Roots};
use crate::engine::{Engine, EngineError, Options};
use crate::score::Confidence;
use crate::search::Control;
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

/// What a build tells its caller.
#[derive(Clone, Copy, Debug)]
pub enum BuildEvent<'a> {
    /// Before each search.
    Progress(BuildProgress),
    /// For the user, before the first: a setting that changes, or a file that is set aside.
    Notice(&'a str),
}

/// Why a book is not finished.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BuildError {
    /// The depths contradict each other.
    #[error("the scout depth cannot be more than the depth")]
    ScoutDepth,
    /// This setting is out of its range.
    #[error("the {0} is out of range")]
    OutOfRange(&'static str),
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
    /// Builds the book in `file`, until it is finished or `control` is stopped.
    pub fn run(
        self,
        mut file: BookFile,
        control: &Control,
        mut observer: impl FnMut(BuildEvent<'_>),
    ) -> Result<Book, BuildError> {
        let options = &self.options;
        let mut engine = Engine::new(options.clone())?;
        let mut tell = |notice: &str| observer(BuildEvent::Notice(notice));
        file.journal.notice().iter().for_each(|notice| tell(notice));
        let (settings, roots) =
            BuildSettings::settle(&self, &file, engine.weights().checksum(), tell)?;
        let plan = settings.plan(roots)?;
        let is_shard = plan.shard != Shard::default();
        let books = Vec::from_iter(self.from.as_deref().into_iter().chain(&file.earlier));
        let mut growth = Growth::new(&books, plan);
        while let Some(task) = growth.next_task() {
            let progress = growth.progress();
            observer(BuildEvent::Progress(progress));
            // All shards must choose the same positions, and only one thread repeats itself.
            let must_repeat = is_shard && progress.stage == BuildStage::Choosing;
            let threads = if must_repeat { 1 } else { options.threads };
            if threads != engine.options().threads {
                engine.configure(Options { threads, ..options.clone() })?;
            }
            let report =
                engine.search_with(task.position(), task.limits(), &control.for_part(), |_| ());
            if control.is_stopped() {
                return Err(BuildError::Stopped(file.save(|| growth.book(settings.to_bytes()))?));
            }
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
