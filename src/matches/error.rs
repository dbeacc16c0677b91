//! Why a match cannot be played or merged.

use std::io;
use std::path::PathBuf;

use crate::storage;

/// Why a match cannot begin or go on. The games that were finished stay in its files.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum MatchError {
    /// The words of an engine, or the match's own settings, make no sense.
    #[error("{0}")]
    Config(String),
    /// The engine of this name cannot play as it was asked to, for this cause.
    #[error("{0}: {1}")]
    Engine(String, String),
    /// This file cannot be read, for this cause.
    #[error("{path}: {1}", path = .0.display())]
    Read(PathBuf, String),
    /// The game with this number could not be added to a file.
    #[error("game {0} and all later ones are dropped")]
    Dropped(u64, #[source] storage::Error),
    /// A file cannot be written or resumed.
    #[error(transparent)]
    Storage(#[from] storage::Error),
    /// A thread cannot be started.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Returns the formatted text as the error, unless the condition holds.
macro_rules! ensure {
    ($holds:expr, $($text:tt)+) => {
        let holds: bool = $holds;
        if !holds {
            return Err(format!($($text)+));
        }
    };
}
pub(super) use ensure;
