//! Why a file is not written.

use std::io;
use std::path::PathBuf;

/// Why a file is not written or resumed. None of these has cost any data.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The name is that of a folder.
    #[error("{} is a folder", .0.display())]
    IsFolder(PathBuf),
    /// The file holds data, and overwriting was not allowed.
    #[error("{} exists", .0.display())]
    Exists(PathBuf),
    /// The same for a [`Journal`](super::Journal), which could also be resumed.
    #[error("{} exists", .0.display())]
    Resumable(PathBuf),
    /// Another writer holds its lock.
    #[error("{} is in use, by another command or for another output", .0.display())]
    InUse(PathBuf),
    /// The run reads the file, and would write something else over it.
    #[error("{} is also an input, and would be lost; write to another file", .0.display())]
    IsInput(PathBuf),
    /// The run reads the file, and would write back less than it holds.
    #[error("{} is also an input, and would lose {loss}; write to another file", path.display())]
    WouldLose {
        /// The file.
        path: PathBuf,
        /// What it would lose.
        loss: String,
    },
    /// An unfinished replacement has outlived the file that it was made to replace.
    #[error(
        "{} has changed since {} was begun to replace it; both stay as they are. \
         Move away the one that is not to be continued",
        path.display(), unfinished.display()
    )]
    Stale {
        /// The file.
        path: PathBuf,
        /// Its replacement.
        unfinished: PathBuf,
    },
    /// An earlier run had other settings. Each is told as `key stored, not given`.
    #[error("made with other settings: {}", .0.join("; "))]
    OtherSettings(Vec<String>),
    /// What an earlier run left cannot be continued.
    #[error("cannot resume {}", path.display())]
    Resume {
        /// The file, or its unfinished replacement.
        path: PathBuf,
        /// What is wrong with it.
        source: Box<dyn std::error::Error + Send + Sync>,
    },
    /// The system refused.
    #[error("cannot write {}{}", path.display(), if *is_kept { ", which stays as it was" } else { "" })]
    Write {
        /// The file.
        path: PathBuf,
        /// Whether there is an old file, which is unchanged.
        is_kept: bool,
        /// The system's error.
        source: io::Error,
    },
}
