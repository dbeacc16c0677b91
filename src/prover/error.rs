//! Why a solve in jobs cannot go on.

use std::path::PathBuf;

use crate::board::Position;
use crate::storage;

/// Why a solve in jobs cannot go on. The results that its checkpoint holds are kept.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ProverError {
    /// The checkpoint or the proof cannot be read or written.
    #[error(transparent)]
    Storage(#[from] storage::Error),
    /// A checkpoint that was only to be read cannot be.
    #[error("cannot read {}", path.display())]
    #[non_exhaustive]
    Unreadable {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        source: Box<dyn std::error::Error + Send + Sync>,
    },
    /// A result is of no job that this solve could have dealt.
    #[error("the result is of no job of this solve")]
    ForeignJob,
    /// A machine, a file or the solver is at fault.
    #[error("exact results contradict each other at {0}, so one of them is wrong")]
    Contradiction(Position),
    /// The result was asked for before it was proven.
    #[error("the solve is not finished")]
    Unfinished,
}
