//! The INPUT argument, and what the user is told about reading it.

use std::io::{self, Cursor};
use std::path::Path;

use anyhow::{Context, ensure};
use clap::ValueHint;

use crate::board::Position;
use crate::cli::output::warn;
use crate::formats::{self, ReadError, Reader, Record, RecordError};

#[derive(Debug, clap::Args)]
pub(crate) struct InputArgs {
    /// A file (OBF, boards, transcripts, GGF, SGF, PGN, CSV, JSON or WTHOR), - for standard input,
    /// or a position or transcript
    #[arg(allow_hyphen_values = true, value_hint = ValueHint::FilePath)]
    input: String,
    /// The side to move, which the shell splits from a position that is typed without quotes.
    #[arg(hide = true, value_parser = mover)]
    mover: Option<String>,
}

impl InputArgs {
    pub(crate) fn text(&self) -> String {
        with_mover(&self.input, self.mover.as_deref())
    }
}

pub(crate) fn with_mover(input: &str, mover: Option<&str>) -> String {
    mover.map_or_else(|| input.to_owned(), |mover| format!("{input} {mover}"))
}

pub(crate) fn mover(text: &str) -> Result<String, &'static str> {
    if !["X", "O", "B", "W", "*"].iter().any(|letter| text.eq_ignore_ascii_case(letter)) {
        return Err("give one INPUT, in quotes if it has spaces");
    }
    Ok(text.to_owned())
}

/// Records, with a note on stderr for what would else pass unseen: a title, or no record at all.
pub(crate) struct Input {
    name: String,
    reader: Reader<'static>,
    is_fresh: bool,
    is_live: bool,
}

impl Input {
    /// Opens `input`: a path, `-` for standard input, or else a record typed in place.
    pub(crate) fn open(input: &str) -> anyhow::Result<Self> {
        ensure!(
            !input.trim().is_empty(),
            "the input is empty; the starting position is called startpos"
        );
        let (name, reader) = if input == "-" {
            ("standard input", Reader::new(io::stdin()))
        } else if !Path::new(input).exists() && formats::is_typed_record(input) {
            // A typed board may be broken into lines anywhere.
            let is_one_board = input.parse::<Position>().is_ok();
            let text = if is_one_board { input.replace(['\r', '\n'], " ") } else { input.into() };
            ("the argument", Reader::new(Cursor::new(text)))
        } else {
            (input, Reader::open(input))
        };
        let verb = if matches!(reader, Err(ReadError::Io(_))) { "open" } else { "read" };
        let reader = reader.with_context(|| format!("cannot {verb} {name}"))?;
        Ok(Self { name: name.to_owned(), reader, is_fresh: true, is_live: false })
    }

    /// Like [`open`](Self::open), but a pipe or a terminal is answered line by line.
    pub(crate) fn serve(input: &str) -> anyhow::Result<Self> {
        let is_stream = match input {
            // Where standard input has a path, it may turn out to be a file.
            "-" => !Path::new("/dev/stdin").is_file(),
            path => Path::new(path).metadata().is_ok_and(|found| !found.is_file()),
        };
        let input = Self::open(input)?;
        let reader = if is_stream { input.reader.live() } else { input.reader };
        Ok(Self { reader, is_live: is_stream, ..input })
    }

    /// Whether the next record may have to be waited for.
    pub(crate) fn is_live(&self) -> bool {
        self.is_live
    }

    /// What to call the input in a message: its path, if it has one.
    pub(crate) fn name(&self) -> &str {
        &self.name
    }
}

impl Iterator for Input {
    type Item = Result<Record, RecordError>;

    fn next(&mut self) -> Option<Self::Item> {
        let record = self.reader.next();
        for remark in self.reader.remarks() {
            warn(format_args!("{}: {remark}", self.name));
        }
        if std::mem::take(&mut self.is_fresh) && record.is_none() {
            warn(format_args!("{} holds no position or game", self.name));
        }
        record
    }
}
