//! Records as text.

use std::fmt;
use std::path::Path;

use super::dropped::Dropped;
use super::record::Record;
use super::{board, ggf, pgn, sgf, transcript};

/// A form in which a [`Record`] can be written. Each is read back. It prints as its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Only the moves, `f5d6c3`, after the starting board if that is not the usual one.
    Transcript,
    /// Only the last position, with the known scores.
    Obf,
    /// As NBoard and the Generic Game Server have it: one line of play, with no variations.
    Ggf,
    /// As Quarry has it.
    Sgf,
    /// Tags, a blank line, and numbered moves.
    Pgn,
    /// One object, which holds all that a record can.
    Json,
}

impl Format {
    /// Every format.
    pub const ALL: &[Self] =
        &[Self::Transcript, Self::Obf, Self::Ggf, Self::Sgf, Self::Pgn, Self::Json];

    /// Its name in lower case, such as `sgf`.
    pub fn name(self) -> &'static str {
        ["transcript", "obf", "ggf", "sgf", "pgn", "json"][self as usize]
    }

    /// The format with this name, in any case.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|format| format.name().eq_ignore_ascii_case(name))
    }

    /// The format that the extension of `path` names.
    pub fn of_path(path: &Path) -> Option<Self> {
        Self::named(path.extension()?.to_str()?)
    }

    /// What follows each record in a file: a line break, and in PGN a blank line too.
    pub fn terminator(self) -> &'static str {
        if self == Self::Pgn { "\n\n" } else { "\n" }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl Record {
    /// This record in `format`, with no line break at the end.
    pub fn to_text(&self, format: Format) -> String {
        self.write(format, &mut Dropped::default())
    }

    /// Like [`to_text`](Self::to_text), and adds to `dropped` what `format` cannot hold.
    pub fn write(&self, format: Format, dropped: &mut Dropped) -> String {
        let has_variations = self.notes.iter().any(|note| !note.variations.is_empty());
        dropped.add_if(has_variations && format == Format::Ggf, "variations");
        match format {
            Format::Transcript => transcript::write(self),
            Format::Obf => board::write_obf(self),
            Format::Ggf => ggf::write(self),
            Format::Sgf => sgf::write(self),
            Format::Pgn => pgn::write(self),
            Format::Json => super::shape::write(self),
        }
    }
}
