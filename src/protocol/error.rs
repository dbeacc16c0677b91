//! Why a line is refused. Each dialect wraps the text in its own form of error reply.

use std::io;
use std::path::PathBuf;

use crate::board::{Color, IllegalMove, ParseMoveError, ParsePositionError, TranscriptError};
use crate::engine::{EngineError, OptionError};
use crate::formats::{LineError, ReadError};

/// A reply keeps this many characters at each end of a cause, however much input that quotes.
const CAUSE_END_CHARS: usize = 120;

pub(super) type Result<T> = std::result::Result<T, CommandError>;

#[derive(Debug, thiserror::Error)]
pub(super) enum CommandError {
    #[error(transparent)]
    Line(#[from] LineError),
    #[error("unknown {kind} {word:?}")]
    Unknown { kind: &'static str, word: String },
    #[error("{0} is missing")]
    Missing(String),
    #[error("{what} {word:?}: expected {expected}")]
    Invalid { what: String, word: String, expected: &'static str },
    #[error("unexpected {0:?}")]
    Unexpected(String),
    #[error("{0:?} is not a colour; expected black or white")]
    NoColor(String),
    /// A cause that quotes nothing. GTP's standard gives the words for some of these.
    #[error("{0}")]
    Plain(&'static str),

    #[error(transparent)]
    Move(#[from] ParseMoveError),
    #[error(transparent)]
    Position(#[from] ParsePositionError),
    #[error(transparent)]
    Transcript(#[from] TranscriptError),
    #[error(transparent)]
    Illegal(#[from] IllegalMove),
    #[error("it is {0}'s turn")]
    TurnOf(Color),
    #[error("{0} has no move and can only pass")]
    MustPass(Color),

    #[error(transparent)]
    Option(#[from] OptionError),
    #[error(transparent)]
    Engine(#[from] EngineError),

    #[error(transparent)]
    Record(#[from] ReadError),
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("{0:?} is not a file")]
    NoFile(PathBuf),
    #[error("{0:?} is larger than 1 MiB")]
    LargeFile(PathBuf),
    #[error("it would lose {0}; write to another file")]
    WouldLose(String),

    #[error("{0}: {1}")]
    Prefixed(&'static str, Box<Self>),
}

impl CommandError {
    pub(super) fn unknown(kind: &'static str, word: &str) -> Self {
        Self::Unknown { kind, word: word.into() }
    }

    pub(super) fn invalid(what: &str, word: &str, expected: &'static str) -> Self {
        Self::Invalid { what: what.into(), word: word.into(), expected }
    }

    /// This cause with `heading` before it.
    pub(super) fn prefixed(self, heading: &'static str) -> Self {
        Self::Prefixed(heading, Box::new(self))
    }

    pub(super) fn one_short_line(&self) -> String {
        let mut text: Vec<char> = self.to_string().replace(char::is_control, " ").chars().collect();
        if text.len() > 2 * CAUSE_END_CHARS {
            text.splice(CAUSE_END_CHARS..text.len() - CAUSE_END_CHARS, "...".chars());
        }
        text.into_iter().collect()
    }
}
