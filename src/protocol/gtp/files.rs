//! Loading and saving a game as SGF. All that was loaded with the moves is saved with them.

use std::fs;
use std::path::{Path, PathBuf};

use crate::board::Game;
use crate::formats::{Dropped, Format, ReadError, Reader, Record};
use crate::protocol::context::Context;
use crate::protocol::error::{CommandError, Result};

const LARGEST_FILE_BYTES: u64 = 1 << 20;

/// The record that the game was loaded from, as it was. `undo` and `play` change only the game.
#[derive(Debug, Default)]
pub(super) struct Loaded {
    source: Option<(PathBuf, Record)>,
    /// Some of its text was read past, or was not valid in its encoding.
    has_remarks: bool,
    /// What SGF could not hold in this session, so that nothing is told twice.
    dropped: Dropped,
}

impl Loaded {
    pub(super) fn load(&mut self, path: &Path) -> Result<Game> {
        // A pipe or a device might never end.
        if !path.is_file() {
            return Err(CommandError::NoFile(path.into()));
        }
        if path.metadata()?.len() > LARGEST_FILE_BYTES {
            return Err(CommandError::LargeFile(path.into()));
        }
        let mut reader = Reader::open(path)?;
        let first = reader.next().ok_or(ReadError::Empty)?;
        let record = first.map_err(|error| ReadError::from(error.cause))?;
        reader.remarks().iter().for_each(|remark| log::warn!("{path:?}: {remark}"));
        self.has_remarks = !reader.remarks().is_empty();
        Ok(self.source.insert((fs::canonicalize(path)?, record)).1.game.clone())
    }

    /// For a new game.
    pub(super) fn forget(&mut self) {
        self.source = None;
    }

    /// `printsgf [FILE]` as in GNU Go: without a file, or with `-`, the game is the reply.
    pub(super) fn print(&mut self, context: &Context, path: &str) -> Result<String> {
        let record = match &self.source {
            Some((_, loaded)) => loaded.with_game(&context.game),
            None => context.game.clone().into(),
        };
        let (mut dropped, told) = (Dropped::default(), self.dropped.clone());
        let text = record.write(Format::Sgf, &mut dropped);
        let reply = if matches!(path, "" | "-") {
            // A blank line, as a comment may have, would end the reply.
            Vec::from_iter(text.lines().filter(|line| !line.trim().is_empty())).join("\n")
        } else {
            let path = Path::new(path);
            let saved = self.check_loss(path, context, &dropped);
            let saved = saved.and_then(|()| Ok((context.save)(path, &(text + "\n"))?));
            saved.map_err(|cause| cause.prefixed("cannot save file"))?;
            String::new()
        };
        self.dropped.merge(&dropped);
        if self.dropped != told {
            log::warn!("sgf cannot hold: {dropped}");
        }
        Ok(reply)
    }

    /// Refuses to replace a collection, a file of the engine's, or the loaded file with less.
    fn check_loss(&self, path: &Path, context: &Context, dropped: &Dropped) -> Result<()> {
        let Some(path) = fs::canonicalize(path).ok().filter(|it| it.is_file()) else {
            return Ok(());
        };
        let mut reader = Reader::open(&path).ok();
        let records = Vec::from_iter(reader.iter_mut().flatten().take(3));
        let has_comments = reader.is_some_and(|reader| reader.skipped_comments());
        let loaded = self.source.as_ref().filter(|(source, _)| *source == path).map(|it| &it.1);
        let goes_on = |loaded: &Record| match loaded.result {
            Some(_) => context.game == loaded.game,
            None => context.game.plies().starts_with(loaded.game.plies()),
        };
        let is_it = |file: &Path| fs::canonicalize(file).is_ok_and(|file| file == path);
        let loss = match loaded {
            _ if context.options().files().any(is_it) => "the engine's weights or book".into(),
            _ if records.len() > 1 && records.iter().any(|it| it.is_ok()) => "other games".into(),
            Some(loaded) if !goes_on(loaded) => "the end of its game".into(),
            Some(_) if self.has_remarks => "text that could not be read".into(),
            Some(_) if has_comments => "comments that are in no game".into(),
            Some(_) if !dropped.is_empty() => dropped.to_string(),
            _ => return Ok(()),
        };
        Err(CommandError::WouldLose(loss))
    }
}
