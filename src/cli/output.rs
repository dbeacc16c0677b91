//! Standard output, progress and exit statuses, the same for every command.

use std::fmt::Display;
use std::io::{self, Write};

use comfy_table::{CellAlignment, Table};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

pub(crate) use crate::json::{Number, rounded};

/// How a command ended, if it ran to its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    Done,
    /// Some input was bad, or a known score was missed.
    Flawed,
}

/// Wrong usage that only shows after the flags are parsed. It gives exit status 2.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct UsageError(pub String);

/// Prints and flushes one line. Unlike `println!` it does not panic on a closed pipe.
pub(crate) fn print_line(line: impl Display) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    writeln!(stdout, "{line}")?;
    stdout.flush()
}

pub(crate) fn print_json(object: &impl Serialize) -> io::Result<()> {
    print_line(serde_json::to_string(object)?)
}

/// Tells the user something on stderr. If that is closed there is nobody left to tell.
pub(crate) fn warn(message: impl Display) {
    let _ = writeln!(io::stderr(), "outflank: {message}");
}

/// A borderless table whose columns after the first are aligned for numbers.
pub(crate) fn table(header: &[&str]) -> Table {
    let mut table = Table::new();
    table.load_style(comfy_table::presets::NOTHING).set_header(header);
    for column in table.column_iter_mut().skip(1) {
        column.set_cell_alignment(CellAlignment::Right);
    }
    table
}

/// A bar of `steps` steps on stderr, hidden unless that is a terminal.
pub(crate) fn progress_bar(steps: u64) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{bar:24} {pos}/{len} {elapsed}, about {eta} left {wide_msg}");
    ProgressBar::new(steps).with_style(style.expect("the template is valid"))
}
