//! Runs the searches that a growing book asks for.

use std::path::PathBuf;
use std::sync::Arc;

use super::BookFile;
use crate::book::Book;
use crate::book::growth::{BuildProgress, BuildStage, Growth, GrowthPlan, Roots};
use crate::engine::{Engine, EngineError, Options};
use crate::score::Estimate;
use crate::search::Control;
use crate::shard::Shard;
use crate::storage;

const DEFAULT_POSITIONS: usize = 1000;
const DEFAULT_DEPTH: u32 = 20;
/// Two such searches cost about a tenth of one at depth 20.
const DEFAULT_SCOUT_DEPTH: u32 = 12;
/// A line that loses a disc more is followed two moves less far, as in Othello Sensei's books.
const DEFAULT_MOVE_COST: f64 = 0.5;

/// What a book is to become. The fields are the flags of `book build` in `docs/book.md`.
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
    /// The engine's threads, table, weights and confidences.
    pub options: Options,
}

/// Why a book is not finished.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BuildError {
    /// The depths contradict each other.
    #[error("the scout depth cannot be more than the depth")]
    ScoutDepth,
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
        mut observer: impl FnMut(BuildProgress),
    ) -> Result<Book, BuildError> {
        let (options, plan) = (&self.options, self.plan()?);
        let mut engine = Engine::new(options.clone())?;
        let mut growth = Growth::new(self.from.as_deref().into_iter().chain(&file.earlier), plan);
        while let Some(task) = growth.next_task() {
            let progress = growth.progress();
            observer(progress);
            // All shards must choose the same positions, and only one thread repeats itself.
            let must_repeat = self.shard.is_some() && progress.stage == BuildStage::Choosing;
            let threads = if must_repeat { 1 } else { options.threads };
            if threads != engine.options().threads {
                engine.configure(Options { threads, ..options.clone() })?;
            }
            let report =
                engine.search_with(task.position(), task.limits(), &control.for_part(), |_| ());
            if control.is_stopped() {
                return Err(BuildError::Stopped(file.save(|| growth.book())?));
            }
            growth.answer(task, &report);
            if file.is_due() {
                file.save(|| growth.book())?;
            }
        }
        let book = growth.book();
        file.journal.finish_with(book.as_bytes())?;
        Ok(book)
    }

    fn plan(&self) -> Result<GrowthPlan, BuildError> {
        let depth = self.depth.unwrap_or(DEFAULT_DEPTH);
        let scout_depth = self.scout_depth.unwrap_or(DEFAULT_SCOUT_DEPTH.min(depth));
        if scout_depth > depth {
            return Err(BuildError::ScoutDepth);
        }
        let grows = self.roots.is_empty() && self.from.is_none();
        Ok(GrowthPlan {
            roots: self.roots.clone(),
            positions: self.positions.unwrap_or(if grows { DEFAULT_POSITIONS } else { 0 }),
            move_cost: Estimate::from_discs(self.move_cost.unwrap_or(DEFAULT_MOVE_COST)),
            scout_depth,
            depth: if self.outline { scout_depth } else { depth },
            confidence: self.options.confidence,
            endgame_confidence: self.options.endgame_confidence.unwrap_or(self.options.confidence),
            shard: self.shard.unwrap_or_default(),
        })
    }
}
