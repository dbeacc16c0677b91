//! Telling other programs' books apart. A file's name never decides.

use std::io::{BufRead, Read};

use super::error::BookError;
use super::foreign::Imported;
use super::{edax, egaroucid, file};

/// Why a file cannot be imported.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ImportError {
    #[error("it is an Outflank book already")]
    Ours,
    #[error("expected Edax's binary book, which its `book save` writes, or Egaroucid's .egbk3")]
    Unknown,
    #[error(transparent)]
    Book(#[from] BookError),
}

pub(crate) fn import(mut input: impl BufRead) -> Result<Imported, ImportError> {
    let mut start = Vec::new();
    let longest = egaroucid::MAGIC.len() as u64;
    input.by_ref().take(longest).read_to_end(&mut start).map_err(BookError::Io)?;
    let mut whole = start.chain(input);
    match &start[..] {
        start if start.starts_with(&edax::MAGIC) => Ok(edax::read(&mut whole)?),
        start if start.starts_with(&egaroucid::MAGIC) => Ok(egaroucid::read(&mut whole)?),
        start if start.starts_with(&file::MAGIC) => Err(ImportError::Ours),
        _ => Err(ImportError::Unknown),
    }
}
