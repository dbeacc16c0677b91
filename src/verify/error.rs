//! Why a proof is not accepted.

use std::io;

/// Why a proof is not accepted.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ProofError {
    /// The file cannot be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It proves nothing.
    #[error("line {line}: {cause}")]
    #[non_exhaustive]
    Invalid {
        /// Where that shows, counted from 1.
        line: u64,
        /// For people to read.
        cause: String,
    },
    /// The check was stopped before it had a verdict.
    #[error("interrupted before the leaves were solved")]
    Interrupted,
}

impl ProofError {
    pub(super) fn at(line: u64, cause: impl ToString) -> Self {
        Self::Invalid { line, cause: cause.to_string() }
    }
}
