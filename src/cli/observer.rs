//! What the user sees of a long run of the library, and how Ctrl-C stops it.

use std::io;

use super::interrupt;
use super::output::{print_line, progress_bar, warn};
use crate::progress::{Event, Observer};

/// Calls `run` with an observer that draws a bar, prints notes and warnings, and obeys Ctrl-C.
pub(super) fn observed<T>(run: impl FnOnce(&Observer) -> T) -> io::Result<T> {
    let bar = progress_bar(0);
    let result = run(&Observer::new(&interrupt::control()?, |event| match event {
        Event::Progress { task, done, total } => {
            if bar.message() != task || done < bar.position() {
                bar.reset();
                bar.set_message(task.to_owned());
            }
            bar.update(|state| {
                state.set_len(total);
                state.set_pos(done);
            });
        }
        // The result matters more than a log that nobody reads.
        Event::Note(text) => drop(bar.suspend(|| print_line(text))),
        Event::Warning(text) => bar.suspend(|| warn(text)),
    }));
    bar.finish_and_clear();
    Ok(result)
}
