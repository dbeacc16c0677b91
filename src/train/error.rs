//! Why a step of training fails.

use std::io;
use std::path::PathBuf;

use crate::engine::EngineError;
use crate::eval::WeightsError;
use crate::matches::MatchError;
use crate::progress::Stopped;
use crate::storage;

/// Why a step of training fails.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// This file of games cannot be used.
    #[error("{}", .0.display())]
    Games(PathBuf, #[source] GamesError),
    /// The games hold fewer labelled positions than are needed for this.
    #[error("too few games {0}")]
    TooFewGames(String),
    /// The game of this number cannot be written. Those before it are in the file.
    #[error("game {0} is dropped")]
    Dropped(u32, #[source] storage::Error),
    /// The result cannot be written.
    #[error(transparent)]
    Storage(#[from] storage::Error),
    /// The shuffled positions cannot be kept in this folder.
    #[error("cannot keep the shuffled positions in {}", .0.display())]
    Scratch(PathBuf, #[source] io::Error),
    /// This file of weights cannot be used.
    #[error("{}", .0.display())]
    Weights(PathBuf, #[source] WeightsError),
    /// A setting of a fit is out of its range.
    #[error("{0}")]
    Setting(&'static str),
    /// This recipe, or this part of its folder, cannot be used.
    #[error("{}", .0.display())]
    Recipe(PathBuf, #[source] Box<dyn std::error::Error + Send + Sync>),
    /// A recipe's match cannot be played.
    #[error(transparent)]
    Match(#[from] MatchError),
    /// An engine cannot be made.
    #[error(transparent)]
    Engine(#[from] EngineError),
    /// The network does not fit in memory.
    #[error(transparent)]
    Memory(#[from] io::Error),
    /// The caller stopped it.
    #[error(transparent)]
    Stopped(#[from] Stopped),
}

/// What is wrong with a file of self-play games.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum GamesError {
    /// It cannot be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It is some other kind of file.
    #[error("not a file of Outflank self-play games")]
    Foreign,
    /// It is a folder, with no such file in it.
    #[error("the folder holds no file of self-play games")]
    EmptyFolder,
    /// It has this format version, which this release does not know.
    #[error("games of format version {0}, which this program does not read")]
    Version(u32),
    /// The game that starts at this byte fails its checksum, or has an illegal move.
    #[error("the game at byte {0} is damaged")]
    Damaged(u64),
    /// It is not part I of N of the run that is merged.
    #[error("not shard {}/{} of the same run", .0[0], .0[1])]
    NotShard([u32; 2], #[source] storage::Error),
}
