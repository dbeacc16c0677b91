//! The INPUT argument, and what the user is told about reading it.

use clap::ValueHint;

use crate::cli::output::warn;
use crate::formats::{self, Record, RecordError, Records};

#[derive(Debug, clap::Args)]
pub(crate) struct InputArgs {
    /// A file (OBF, boards, transcripts, GGF, SGF, PGN or WTHOR), - for standard input, or a
    /// position or transcript
    #[arg(allow_hyphen_values = true, value_parser = not_a_flag, value_hint = ValueHint::FilePath)]
    input: String,
    /// The side to move, which the shell splits from a position that is typed without quotes.
    #[arg(hide = true, value_parser = mover)]
    mover: Option<String>,
}

impl InputArgs {
    pub(crate) fn text(&self) -> String {
        let Self { input, mover } = self;
        mover.as_ref().map_or_else(|| input.clone(), |mover| format!("{input} {mover}"))
    }
}

/// A board may start with hyphens, so unknown flags end up here too.
pub(crate) fn not_a_flag(text: &str) -> Result<String, &'static str> {
    if text.starts_with('-') && text != "-" && !formats::is_typed_board(text) {
        return Err("this is no known flag, and no position");
    }
    Ok(text.to_owned())
}

fn mover(text: &str) -> Result<String, &'static str> {
    if !["X", "O", "B", "W", "*"].iter().any(|letter| text.eq_ignore_ascii_case(letter)) {
        return Err("give one INPUT, in quotes if it has spaces");
    }
    Ok(text.to_owned())
}

/// Records, with a note on stderr for what would else pass unseen: a title, or no record at all.
pub(crate) struct Input {
    records: Records,
    is_fresh: bool,
}

impl Input {
    pub(crate) fn new(records: Records) -> Self {
        Self { records, is_fresh: true }
    }

    pub(crate) fn name(&self) -> &str {
        self.records.name()
    }
}

impl Iterator for Input {
    type Item = Result<Record, RecordError>;

    fn next(&mut self) -> Option<Self::Item> {
        let record = self.records.next();
        for line in self.records.take_titles() {
            warn(format_args!("{}: line {line}: skipped as a title", self.name()));
        }
        if std::mem::take(&mut self.is_fresh) && record.is_none() {
            warn(format_args!("{} holds no position or game", self.name()));
        }
        record
    }
}
