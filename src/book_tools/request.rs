//! What a build is asked for, and why it may fail.

use std::path::PathBuf;
use std::sync::Arc;

use crate::book::Book;
use crate::book::growth::Roots;
use crate::engine::{EngineError, Options};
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
