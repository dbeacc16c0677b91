//! Loading and saving a game as SGF.

use std::path::Path;

use crate::board::Game;
use crate::formats::{Format, ReadError, Reader, Record};
use crate::protocol::context::Context;
use crate::protocol::error::{CommandError, Result};

const LARGEST_FILE_BYTES: u64 = 1 << 20;

pub(super) fn load(path: &Path) -> Result<Game> {
    // A pipe or a device might never end.
    if !path.is_file() {
        return Err(CommandError::NoFile(path.into()));
    }
    if path.metadata()?.len() > LARGEST_FILE_BYTES {
        return Err(CommandError::LargeFile(path.into()));
    }
    let first = Reader::open(path)?.next().ok_or(ReadError::Empty)?;
    Ok(first.map_err(|error| ReadError::from(error.cause))?.game)
}

/// `printsgf [FILE]` as in GNU Go: without a file, or with `-`, the game is the reply.
pub(super) fn print(context: &Context, path: &str) -> Result<String> {
    let text = Record::from(context.game.clone()).to_text(Format::Sgf);
    if matches!(path, "" | "-") {
        return Ok(text);
    }
    let saved = (context.save)(Path::new(path), &(text + "\n"));
    saved.map_err(|cause| CommandError::Io(cause).prefixed("cannot save file"))?;
    Ok(String::new())
}
