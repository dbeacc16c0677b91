//! Telling other programs' books apart. A file's name never decides.

use std::io::{BufRead, Read};

use super::error::BookError;
use super::file::Book;
use super::foreign::Imported;
use super::{edax, egaroucid, file};

impl Book {
    /// Converts a book of Edax, binary or text, or of Egaroucid.
    pub fn import(mut input: impl BufRead) -> Result<Imported, BookError> {
        let mut start = Vec::new();
        input.by_ref().take(egaroucid::MAGIC.len() as u64).read_to_end(&mut start)?;
        let mut whole = start.chain(input);
        match &start[..] {
            start if start.starts_with(&edax::MAGIC) => edax::read_binary(&mut whole),
            start if start.starts_with(&egaroucid::MAGIC) => egaroucid::read(&mut whole),
            start if start.starts_with(&file::MAGIC) => Err(BookError::NotForeign),
            _ => edax::read_text(whole),
        }
    }
}
