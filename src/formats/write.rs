//! Records as text.

use super::record::Record;
use super::{board, ggf, pgn, sgf, transcript};

/// A form in which a [`Record`] can be written. Each is read back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Only the moves, `f5d6c3`, after the starting board if that is not the usual one.
    Transcript,
    /// Only the last position, with the known scores.
    Obf,
    /// As NBoard and the Generic Game Server have it. It alone keeps clocks and times.
    Ggf,
    /// As Quarry has it.
    Sgf,
    /// Tags, a blank line, and numbered moves.
    Pgn,
}

impl Record {
    /// This record in `format`, with no line break at the end. All but PGN are one line.
    pub fn to_text(&self, format: Format) -> String {
        match format {
            Format::Transcript => transcript::write(self),
            Format::Obf => board::write_obf(self),
            Format::Ggf => ggf::write(self),
            Format::Sgf => sgf::write(self),
            Format::Pgn => pgn::write(self),
        }
    }
}
