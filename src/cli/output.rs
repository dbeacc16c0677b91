//! Standard output, progress and exit statuses, the same for every command.
//!
//! Names, events and quotes come from strangers' files and programs. All that is printed here has
//! the characters escaped that a terminal would obey, so no caller needs to know whose text it has.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::LazyLock;

use comfy_table::{CellAlignment, Table};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

/// How a command ended, if it ran to its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    Done,
    /// Some input was bad, or a known score was missed.
    Flawed,
    /// A signal ended it early, and it gave what it had.
    Interrupted,
}

/// Wrong usage that only shows after the flags are parsed. It gives exit status 2.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct UsageError(pub String);

/// `text` with controls and bidirectional overrides spelled out, as in `\u001b`, but with its line
/// breaks and tabs. That is JSON's escape too, so JSON keeps its meaning.
pub(crate) fn escaped(text: &str) -> Cow<'_, str> {
    let is_obeyed = |character: char| match character {
        '\n' | '\t' => false,
        '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
            true
        }
        _ => character.is_control(),
    };
    let spell = |it| if is_obeyed(it) { format!("\\u{:04x}", u32::from(it)) } else { it.into() };
    if text.contains(is_obeyed) { text.chars().map(spell).collect() } else { text.into() }
}

/// A name [`escaped`] and on one line, for a table's cell or a progress bar.
pub(crate) fn cell(name: &str) -> String {
    escaped(name).replace(['\n', '\t'], " ")
}

/// Records and protocol lines for stdout: as they are, unless that is a terminal.
pub(crate) fn verbatim(text: &str) -> Cow<'_, str> {
    static IS_TERMINAL: LazyLock<bool> = LazyLock::new(|| io::stdout().is_terminal());
    if *IS_TERMINAL { escaped(text) } else { text.into() }
}

/// Prints a line for people.
pub(crate) fn print_line(line: impl Display) -> io::Result<()> {
    print_verbatim(&escaped(&line.to_string()))
}

/// Prints and flushes a [`verbatim`] line. Unlike `println!` it does not panic on a closed pipe.
pub(crate) fn print_verbatim(line: &str) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    writeln!(stdout, "{}", verbatim(line))?;
    stdout.flush()
}

pub(crate) fn print_json(object: &impl Serialize) -> io::Result<()> {
    print_line(serde_json::to_string(object)?)
}

/// Tells the user something on stderr. If that is closed there is nobody left to tell.
pub(crate) fn warn(message: impl Display) {
    let _ = writeln!(io::stderr(), "outflank: {}", escaped(&message.to_string()));
}

/// Starts the log that `OUTFLANK_LOG` asks for, which quotes what clients and engines send.
pub(crate) fn start_log() {
    /// GTP has no reply for what `loadsgf` reads past, or `printsgf` leaves out.
    const WARNINGS: &str = "outflank::protocol::gtp::files=warn";
    env_logger::Builder::from_env(env_logger::Env::new().filter_or("OUTFLANK_LOG", WARNINGS))
        .format(|out, entry| {
            let (time, message) = (out.timestamp(), entry.args().to_string());
            writeln!(out, "[{time} {:<5} {}] {}", entry.level(), entry.target(), escaped(&message))
        })
        .init();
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
