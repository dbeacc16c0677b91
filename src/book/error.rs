//! Why a book is refused.

use std::io;

/// Why a book cannot be loaded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BookError {
    /// The file cannot be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It is some other kind of file.
    #[error("not an Outflank book; `outflank book import` converts Edax's and Egaroucid's")]
    Foreign,
    /// It needs no import.
    #[error("it is an Outflank book already")]
    NotForeign,
    /// It is nothing that can be imported.
    #[error("expected Edax's book.dat, the text of its `book export`, or Egaroucid's .egbk3")]
    UnknownFormat,
    /// This line of Edax's text is wrong.
    #[error("line {0}: expected a board with its mover, a level up to 60, a move and its score")]
    Line(usize),
    /// It has this format version, which this release does not know.
    #[error("a book of format version {0}, which this program does not read")]
    Version(u32),
    /// It ends too soon.
    #[error("the book is cut off")]
    CutOff,
    /// It was changed.
    #[error("the book is damaged: {0}")]
    Damaged(&'static str),
}
