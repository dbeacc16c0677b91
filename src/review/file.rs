//! A file of annotated games, which may take the place of the one that they were read from.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use super::annotate::annotated_text;
use super::judgement::Judgement;
use crate::formats::{Dropped, Format, Record};
use crate::storage::{Destination, Error};

/// Gathers games, to write them when the input has been read.
#[derive(Debug)]
pub struct AnnotatedFile {
    /// Where they go.
    pub file: Destination,
    /// What the format cannot hold of the games so far.
    pub dropped: Dropped,
    format: Format,
    /// The inputs, if the file is among them.
    replaced: Vec<PathBuf>,
    text: String,
}

impl AnnotatedFile {
    /// For games that come from `inputs`.
    pub fn new(file: Destination, format: Format, inputs: &[impl AsRef<Path>]) -> Self {
        let replaced = if file.is_among(inputs) { inputs } else { &[] };
        let replaced = replaced.iter().map(|path| path.as_ref().into()).collect();
        Self { file, dropped: Dropped::default(), format, replaced, text: String::new() }
    }

    /// Whether it is to replace an input, and so must be given all the records of that.
    pub fn is_in_place(&self) -> bool {
        !self.replaced.is_empty()
    }

    /// Call it on finding `what` in the input that cannot be added.
    ///
    /// # Errors
    /// If the file is in place.
    pub fn forbid_loss(&self, what: impl Display) -> Result<(), Error> {
        self.file.forbid_loss(&self.replaced, what)
    }

    /// Adds a game with as many `judgements` as there are.
    ///
    /// # Errors
    /// If the file is in place, and its format cannot hold all of `record`.
    pub fn add(&mut self, record: &Record, judgements: &[Judgement]) -> Result<(), Error> {
        self.text += &annotated_text(record, judgements, self.format, &mut self.dropped);
        if self.dropped.is_empty() {
            return Ok(());
        }
        self.forbid_loss(format_args!("what {} cannot hold ({})", self.format, self.dropped))
    }

    /// Writes the games, and tells where. An old file that is no input may hold a whole review, so
    /// one that `is_partial` goes beside it: `games.part1.sgf`.
    ///
    /// # Errors
    /// If the system refuses.
    pub fn write(self, is_partial: bool) -> Result<PathBuf, Error> {
        let spares_old_file = is_partial && !self.is_in_place() && self.file.holds_data();
        let (name, format) = (self.file.name().to_owned(), self.format);
        let mut beside =
            (1..u32::MAX).map(|part| name.with_extension(format!("part{part}.{format}")));
        match beside.find(|path| !path.exists()).filter(|_| spares_old_file) {
            Some(path) => Destination::claim(&path, false)?.write(self.text).map(|()| path),
            None => self.file.write(self.text).map(|()| name),
        }
    }
}
