//! Several files and folders, read as one sequence of records.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, io};

use serde::ser::{Serialize, SerializeMap, Serializer};
use walkdir::{DirEntry, WalkDir};

use super::encoding::Encoding;
use super::error::ReadError;
use super::reader::Reader;
use super::record::Record;

/// A file in a folder holds no games if this many of its records do not even look like one.
const PROBED_RECORDS: usize = 100;

/// The records of files, folders and readers, in the order in which they were added. A file is
/// opened when its turn comes, and one that cannot be read costs no other.
///
/// ```
/// let mut inputs = outflank::formats::Inputs::default();
/// inputs.add_path("samples");
/// let (place, record) = inputs.last().unwrap();
/// assert!(place.file.ends_with("openings.txt") && place.line == 20 && record.is_ok());
/// ```
#[derive(Default)]
pub struct Inputs {
    encoding: Encoding,
    waiting: VecDeque<(Arc<str>, Part)>,
    current: Option<(Arc<str>, Reader<'static>)>,
    is_several: bool,
    records: u64,
    remarks: Vec<String>,
    has_skipped: bool,
    numbers_players: bool,
}

enum Part {
    /// A file that was asked for by name.
    Named(PathBuf),
    /// A file in a folder, which may hold anything.
    Found(PathBuf),
    Opened(Result<Reader<'static>, ReadError>),
}

/// Where a record starts. It prints as `games.pgn: line 7`.
///
/// It is serialised as `line`. Among several files `record` and `file` come before that, so the
/// first key always gives the order.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The file's path, or the name that its reader was given.
    pub file: Arc<str>,
    /// As in [`Record::line`]; 0 for a file that cannot be read at all.
    pub line: usize,
    /// The record's number over all files, from 1. Bad records count too.
    pub number: u64,
    /// Whether there is more than one file, or a folder.
    pub is_one_of_several: bool,
    /// What `line` counts.
    unit: &'static str,
}

impl Inputs {
    /// No input yet. Text files that do not say their encoding are in `encoding`.
    pub fn new(encoding: Encoding) -> Self {
        Self { encoding, ..Self::default() }
    }

    /// Where WTHOR's file of names is missing, calls each player by its number, as in `#123`.
    pub fn number_players(&mut self) {
        self.numbers_players = true;
    }

    /// Adds a file, or the files of games in a folder and below it, in the order of their names.
    pub fn add_path(&mut self, path: impl AsRef<Path>) {
        let path = path.as_ref();
        if !path.is_dir() {
            return self.add(path.display(), Part::Named(path.into()));
        }
        self.is_several = true;
        let is_shown = |entry: &DirEntry| {
            entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
        };
        // An empty file may be the one that the shell has just made for our own output.
        let has_bytes = |path: &Path| path.metadata().is_ok_and(|it| it.is_file() && it.len() > 0);
        for entry in WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_shown) {
            match entry.map(DirEntry::into_path) {
                Ok(file) if has_bytes(&file) => self.add(file.clone().display(), Part::Found(file)),
                Ok(_) => {}
                Err(error) => {
                    self.add(path.display(), Part::Opened(Err(io::Error::from(error).into())));
                }
            }
        }
    }

    /// Adds what is not a file, with the `name` that messages call it by.
    pub fn add_reader(&mut self, name: &str, reader: Reader<'static>) {
        self.add(name, Part::Opened(Ok(reader)));
    }

    fn add(&mut self, name: impl fmt::Display, part: Part) {
        self.is_several |= !self.waiting.is_empty();
        self.waiting.push_back((name.to_string().into(), part));
    }

    /// Whether some text so far is in no record, or not as it was written.
    pub fn has_skipped(&self) -> bool {
        self.has_skipped
    }

    /// Takes the messages about what was read past since the last call. Each names its file.
    pub fn take_remarks(&mut self) -> Vec<String> {
        std::mem::take(&mut self.remarks)
    }

    /// None for a file that is skipped.
    fn open(&mut self, file: &str, part: Part) -> Option<Result<Reader<'static>, ReadError>> {
        let (opened, is_found) = match part {
            Part::Opened(reader) => return Some(reader),
            Part::Named(path) => (Reader::open_with_encoding(path, self.encoding), false),
            Part::Found(path) => (self.open_if_games(&path), true),
        };
        match opened {
            // WTHOR's names are read with the games beside them.
            Err(ReadError::NotGames) if self.is_several => None,
            Err(cause) if is_found && !matches!(cause, ReadError::Io(_)) => {
                self.remarks.push(format!("{file}: skipped: {cause}"));
                self.has_skipped = true;
                None
            }
            opened => Some(opened),
        }
    }

    fn open_if_games(&self, path: &Path) -> Result<Reader<'static>, ReadError> {
        let open = || Reader::open_with_encoding(path, self.encoding);
        let mut probe = open()?.take(PROBED_RECORDS);
        let has_games = probe.any(|record| record.err().is_none_or(|it| it.cause.is_in_a_game()));
        if has_games { open() } else { Err(ReadError::Empty) }
    }

    fn place(&mut self, file: Arc<str>, line: usize, unit: &'static str) -> Place {
        self.records += 1;
        Place { file, line, number: self.records, is_one_of_several: self.is_several, unit }
    }
}

impl Iterator for Inputs {
    type Item = (Place, Result<Record, ReadError>);

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some((file, reader)) = &mut self.current {
                if self.numbers_players {
                    reader.number_players();
                }
                let (record, file, unit) = (reader.next(), Arc::clone(file), reader.unit());
                self.remarks.extend(reader.remarks().iter().map(|it| format!("{file}: {it}")));
                self.has_skipped |= !reader.remarks().is_empty() || reader.skipped_comments();
                match record {
                    Some(Ok(record)) => {
                        return Some((self.place(file, record.line, unit), Ok(record)));
                    }
                    Some(Err(error)) => {
                        return Some((self.place(file, error.line, unit), Err(error.cause.into())));
                    }
                    None => self.current = None,
                }
            }
            let (file, part) = self.waiting.pop_front()?;
            match self.open(&file, part) {
                Some(Ok(reader)) => self.current = Some((file, reader)),
                Some(Err(cause)) => return Some((self.place(file, 0, ""), Err(cause))),
                None => {}
            }
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { file, line, unit, .. } = self;
        if *line == 0 { f.write_str(file) } else { write!(f, "{file}: {unit} {line}") }
    }
}

impl Serialize for Place {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut keys = serializer.serialize_map(None)?;
        if self.is_one_of_several {
            keys.serialize_entry("record", &self.number)?;
            keys.serialize_entry("file", &*self.file)?;
        }
        keys.serialize_entry("line", &self.line)?;
        keys.end()
    }
}
