//! The file of a book that is being built. Until it is finished it grows as `NAME.unfinished`,
//! which is a whole book at every moment.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};

use super::Out;
use crate::book::Book;
use crate::cli::files::Destination;

const SHORTEST_INTERVAL: Duration = Duration::from_secs(1);
/// A large book is saved more rarely, so that saving takes at most one part in so many of the time.
const WORK_PER_SAVE: u32 = 100;

pub(super) struct Checkpoint {
    destination: Destination,
    /// None if the book goes to a device or a pipe.
    unfinished: Option<PathBuf>,
    due: Instant,
}

impl Checkpoint {
    /// Also gives what an earlier run left, if that is to be `resumed`.
    pub(super) fn claim(out: &Out, resumed: bool) -> anyhow::Result<(Self, Option<Book>)> {
        let destination = Destination::claim(&out.path, true)?;
        let is_device = out.path.exists() && !out.path.is_file();
        let unfinished = (!is_device).then(|| out.path.with_added_extension("unfinished"));
        let holds_data = |path: &&PathBuf| fs::metadata(path).is_ok_and(|found| found.len() > 0);
        let old = unfinished.iter().flat_map(|path| [path, &out.path]).find(holds_data);

        let mut book = None;
        if let Some((path, name)) = old.map(|path| (path, path.display())) {
            let advice = "--resume continues it, --overwrite replaces it";
            ensure!(resumed || out.overwrite, "{name} exists: {advice}");
            let read = resumed.then(|| Book::read(path)).transpose();
            book = read.with_context(|| format!("cannot resume {name}"))?;
        }
        Ok((Self { destination, unfinished, due: Instant::now() + SHORTEST_INTERVAL }, book))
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
    pub(super) fn save(&self, book: &Book) -> anyhow::Result<Option<&Path>> {
        let Some(path) = &self.unfinished else { return Ok(None) };
        Destination::claim(path, true)?.write(book.as_bytes())?;
        Ok(Some(path))
    }

    pub(super) fn finish(self, book: &Book) -> anyhow::Result<()> {
        self.destination.write(book.as_bytes())?;
        let Some(path) = self.unfinished.filter(|path| path.exists()) else { return Ok(()) };
        fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))
    }
}
