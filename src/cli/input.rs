//! The INPUT arguments, and what the user is told about reading them.

use std::io;
use std::path::Path;

use anyhow::{Context, ensure};
use clap::ValueHint;

use super::output::{Outcome, UsageError, warn};
use crate::formats::{Encoding, Inputs, Place, ReadError, Reader, Record};

/// The INPUTs of a command. `InputArgs<false>` may have none.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(about = None, long_about = None)]
pub(crate) struct InputArgs<const REQUIRED: bool = true> {
    /// Files (OBF, boards, transcripts, GGF, SGF, PGN, CSV, JSON or WTHOR) or folders of them, - for
    /// standard input, or one position or transcript
    #[arg(id = "input", value_name = "INPUT", required = REQUIRED, value_hint = ValueHint::AnyPath)]
    pub words: Vec<String>,
    #[command(flatten)]
    pub text: TextArgs,
}

/// How a command reads text files, also those that a flag names.
#[derive(Clone, Copy, Debug, Default, clap::Args)]
#[command(about = None, long_about = None)]
pub(crate) struct TextArgs {
    /// Of text files that do not say their own, such as shift_jis or windows-1252
    #[arg(long, value_name = "LABEL", default_value_t)]
    encoding: Encoding,
}

impl<const REQUIRED: bool> InputArgs<REQUIRED> {
    pub(crate) fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    pub(crate) fn has_stdin(&self) -> bool {
        self.words.iter().any(|word| word == "-")
    }

    pub(crate) fn open(&self) -> anyhow::Result<Input> {
        self.text.open(&self.words)
    }

    /// Like [`open`](Self::open), but a pipe or a terminal is answered line by line.
    pub(crate) fn open_live(&self) -> anyhow::Result<Input> {
        self.text.open_as(&self.words, self.is_stream())
    }

    /// Whether the next record may have to be waited for.
    pub(crate) fn is_stream(&self) -> bool {
        self.words.iter().any(|word| match word.as_str() {
            // Where standard input has a path, it may turn out to be a file.
            "-" => !Path::new("/dev/stdin").is_file(),
            path => Path::new(path).metadata().is_ok_and(|it| !it.is_file() && !it.is_dir()),
        })
    }
}

impl TextArgs {
    /// Opens `words`: paths, `-` for standard input, or else a record typed in place.
    pub(crate) fn open(self, words: &[String]) -> anyhow::Result<Input> {
        self.open_as(words, false)
    }

    fn open_as(self, words: &[String], is_live: bool) -> anyhow::Result<Input> {
        let words = with_movers_joined(words);
        // `f5 d6` without quotes must not pass for two games.
        if words.iter().filter_map(|word| typed(word)).count() > 1 {
            let advice = "give one position or game, in quotes if it has spaces";
            return Err(UsageError(advice.into()).into());
        }
        let mut inputs = Inputs::new(self.encoding);
        let mut name = "";
        for word in &words {
            ensure!(
                !word.trim().is_empty(),
                "the input is empty; the starting position is called startpos"
            );
            let reader;
            (name, reader) = match typed(word) {
                Some(reader) => ("the argument", Ok(reader)),
                None if word == "-" => {
                    ("standard input", Reader::with_encoding(io::stdin(), self.encoding))
                }
                // A lone file that cannot be read ends the command before it has begun any work.
                None if words.len() == 1 && !Path::new(word).is_dir() => {
                    (word.as_str(), Reader::open_with_encoding(word, self.encoding))
                }
                None => {
                    inputs.add_path(word);
                    name = word;
                    continue;
                }
            };
            let verb = if matches!(reader, Err(ReadError::Io(_))) { "open" } else { "read" };
            let reader = reader.with_context(|| format!("cannot {verb} {name}"))?;
            inputs.add_reader(name, if is_live { reader.live() } else { reader });
        }
        let name = if words.len() == 1 { name } else { "the input" }.to_owned();
        Ok(Input { name, inputs, is_fresh: true })
    }
}

/// A reader of `word` itself, if it looks like a record and names no file.
fn typed(word: &str) -> Option<Reader<'static>> {
    Reader::typed(word).filter(|_| !Path::new(word).exists())
}

/// The shell splits the side to move from a position that is typed without quotes.
fn with_movers_joined(words: &[String]) -> Vec<String> {
    let mut joined: Vec<String> = Vec::new();
    for word in words {
        let is_mover = ["X", "O", "B", "W", "*"].iter().any(|it| word.eq_ignore_ascii_case(it));
        match joined.last_mut() {
            Some(board) if is_mover && typed(board).is_some() => *board += &format!(" {word}"),
            _ => joined.push(word.clone()),
        }
    }
    joined
}

/// Records with their places. What would else pass unseen is said on stderr: a title, invalid text,
/// a file that is skipped, or no record at all.
pub(crate) struct Input {
    name: String,
    inputs: Inputs,
    is_fresh: bool,
}

impl Input {
    pub(crate) fn has_skipped(&self) -> bool {
        self.inputs.has_skipped()
    }

    pub(crate) fn with_numbered_players(mut self) -> Self {
        self.inputs.number_players();
        self
    }

    /// What to call all of it in a message. A record's [`Place`] names its own file.
    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// Hands `take` each good record, and warns of the bad ones.
    pub(crate) fn for_each_good(
        self,
        mut take: impl FnMut(Place, Record) -> anyhow::Result<()>,
    ) -> anyhow::Result<Outcome> {
        let mut outcome = Outcome::Done;
        for (place, record) in self {
            match record {
                Ok(record) => take(place, record)?,
                Err(error) => {
                    outcome = Outcome::Flawed;
                    warn(format_args!("{place}: {error}"));
                }
            }
        }
        Ok(outcome)
    }

    /// For a command that cannot do without any record: a bad one is an error with its place.
    pub(crate) fn strict(self) -> impl Iterator<Item = anyhow::Result<(Place, Record)>> {
        self.map(|(place, record)| Ok((place.clone(), record.context(place)?)))
    }
}

impl Iterator for Input {
    type Item = (Place, Result<Record, ReadError>);

    fn next(&mut self) -> Option<Self::Item> {
        let record = self.inputs.next();
        self.inputs.take_remarks().into_iter().for_each(warn);
        if std::mem::take(&mut self.is_fresh) && record.is_none() {
            warn(format_args!("{} holds no position or game", self.name));
        }
        record
    }
}
