//! The file of a book that is being built.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::book::{Book, BookError};
use crate::storage::{Error, Journal};

const SHORTEST_INTERVAL: Duration = Duration::from_secs(1);
/// A large book is saved more rarely, so that saving takes at most one part in so many of the time.
const WORK_PER_SAVE: u32 = 100;

/// Where a book is built. Until it is finished it grows as `NAME.unfinished`, which is a whole book
/// at every moment.
#[derive(Debug)]
pub struct BookFile {
    pub(super) journal: Journal,
    /// What an earlier run left, if that is resumed.
    pub(super) earlier: Option<Book>,
    due: Instant,
}

impl BookFile {
    /// For a new book, as [`Journal::start`].
    pub fn start(path: &Path, overwrite: bool) -> Result<Self, Error> {
        Ok(Self::new((Journal::start(path, overwrite)?, None)))
    }

    /// To go on with a book, finished or not, as [`Journal::resume`].
    pub fn resume(path: &Path) -> Result<Self, Error> {
        let read =
            |path: &Path| Ok::<_, BookError>((Some(Book::read(path)?), path.metadata()?.len()));
        Journal::resume(path, read).map(Self::new)
    }

    /// Refuses a file that is one of the `inputs`, as [`Journal::apart_from`].
    pub fn apart_from(self, inputs: impl IntoIterator<Item: AsRef<Path>>) -> Result<Self, Error> {
        Ok(Self { journal: self.journal.apart_from(inputs)?, ..self })
    }

    fn new((journal, earlier): (Journal, Option<Book>)) -> Self {
        Self { journal, earlier, due: Instant::now() + SHORTEST_INTERVAL }
    }

    pub(super) fn is_due(&self) -> bool {
        Instant::now() >= self.due
    }

    /// Returns where it went.
    pub(super) fn save(&mut self, book: impl FnOnce() -> Book) -> Result<Option<PathBuf>, Error> {
        let start = Instant::now();
        let path = self.journal.checkpoint(&book().to_bytes())?;
        self.due = Instant::now() + SHORTEST_INTERVAL.max(WORK_PER_SAVE * start.elapsed());
        Ok(path)
    }
}
