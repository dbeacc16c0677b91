//! Runs the searches that a growing book asks for.

use super::settings::BuildSettings;
use super::{BookBuild, BookFile, BuildError};
use crate::book::Book;
use crate::book::growth::Growth;
use crate::engine::{Engine, Options};
use crate::progress::Observer;
use crate::shard::Shard;

impl BookBuild {
    /// Builds the book in `file`. A setting that changes on resuming is told as a warning.
    pub fn run(self, mut file: BookFile, observer: &Observer) -> Result<Book, BuildError> {
        let options = &self.options;
        let mut engine = Engine::new(options.clone())?;
        file.journal.notice().into_iter().for_each(|notice| observer.warn(notice));
        let (settings, roots) =
            BuildSettings::settle(&self, &file, engine.weights().checksum(), observer)?;
        let plan = settings.plan(roots)?;
        let is_shard = plan.shard != Shard::default();
        let books = Vec::from_iter(self.from.as_deref().into_iter().chain(&file.earlier));
        let mut growth = Growth::new(&books, plan);
        while let Some(task) = growth.next_task() {
            // All shards must choose the same positions, and only one thread repeats itself.
            let threads = if is_shard && growth.is_choosing() { 1 } else { options.threads };
            if threads != engine.options().threads {
                engine.configure(Options { threads, ..options.clone() })?;
            }
            let stage =
                if growth.is_choosing() { "positions chosen" } else { "positions searched" };
            let [done, total] = growth.progress().map(|count| count as u64);
            let search = |()| observer.search(&mut engine, task.position(), task.limits());
            let Ok(report) = observer.progress(stage, done, total).and_then(search) else {
                return Err(BuildError::Stopped(file.save(|| growth.book(settings.to_bytes()))?));
            };
            growth.answer(task, &report);
            if file.is_due() {
                file.save(|| growth.book(settings.to_bytes()))?;
            }
        }
        // To resume a finished outline is to deepen it.
        let book = growth.book(BuildSettings { outline: false, ..settings }.to_bytes());
        file.journal.finish_with(&book.to_bytes())?;
        Ok(book)
    }
}
