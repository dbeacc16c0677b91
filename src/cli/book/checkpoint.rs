//! The file of a book that is being built. Until it is finished it grows as `NAME.unfinished`,
//! which is a whole book at every moment.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::Out;
use crate::book::Book;
use crate::cli::output::warn;
use crate::storage::Journal;

const SHORTEST_INTERVAL: Duration = Duration::from_secs(1);
/// A large book is saved more rarely, so that saving takes at most one part in so many of the time.
const WORK_PER_SAVE: u32 = 100;

pub(super) struct Checkpoint {
    journal: Journal,
    due: Instant,
}

impl Checkpoint {
    /// Also gives what an earlier run left, if that is to be `resumed`.
    pub(super) fn claim(out: &Out, resumed: bool) -> anyhow::Result<(Self, Option<Book>)> {
        let read = |path: &Path| {
            let book = Book::read(path)?;
            let length = book.as_bytes().len() as u64;
            anyhow::Ok((Some(book), length))
        };
        let (journal, book) = if resumed {
            Journal::resume(&out.path, read)?
        } else {
            (Journal::start(&out.path, out.overwrite)?, None)
        };
        journal.notice().into_iter().for_each(warn);
        Ok((Self { journal, due: Instant::now() + SHORTEST_INTERVAL }, book))
    }

    pub(super) fn save_if_due(&mut self, book: impl FnOnce() -> Book) -> anyhow::Result<()> {
        let start = Instant::now();
        if start >= self.due {
            self.save(&book())?;
            self.due = Instant::now() + SHORTEST_INTERVAL.max(WORK_PER_SAVE * start.elapsed());
        }
        Ok(())
    }

    /// Returns where it went.
    pub(super) fn save(&mut self, book: &Book) -> anyhow::Result<Option<PathBuf>> {
        Ok(self.journal.checkpoint(book.as_bytes())?)
    }

    pub(super) fn finish(self, book: &Book) -> anyhow::Result<()> {
        Ok(self.journal.finish_with(book.as_bytes())?)
    }
}
