//! What the user sees of a long run of the library, and how Ctrl-C stops it.

use std::io;
use std::time::Duration;

use super::interrupt;
use super::output::{print_line, progress_bar, warn};
use crate::progress::{Event, Observer};

const LOG_INTERVAL: Duration = Duration::from_secs(30);

/// Calls `run` with an observer that draws a bar, prints notes and warnings, and obeys Ctrl-C.
pub(super) fn observed<T>(run: impl FnOnce(&Observer) -> T) -> io::Result<T> {
    observed_and_logged(false, run)
}

/// The same, but a run that `logs` gives a line now and then where stderr is no terminal.
pub(super) fn observed_and_logged<T>(
    logs: bool,
    run: impl FnOnce(&Observer) -> T,
) -> io::Result<T> {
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
            if logs && bar.is_hidden() && bar.elapsed() >= LOG_INTERVAL {
                bar.reset_elapsed();
                warn(format_args!("{done} of {total} {task}"));
            }
        }
        // The result matters more than a log that nobody reads.
        Event::Note(text) => drop(bar.suspend(|| print_line(text))),
        Event::Warning(text) => bar.suspend(|| warn(text)),
    }));
    bar.finish_and_clear();
    Ok(result)
}
