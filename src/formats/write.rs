//! Records as text.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use self::Format::{Ggf, Json, Obf, Pgn, Sgf, Transcript};
use super::dropped::Dropped;
use super::note::Note;
use super::record::Record;
use super::result::GameResult;
use super::{board, ggf, json, pgn, sgf, transcript};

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

    /// The format that the extension of `path` names.
    pub fn of_path(path: &Path) -> Option<Self> {
        path.extension()?.to_str()?.parse().ok()
    }

    /// What follows each record in a file: a line break, and in PGN a blank line too.
    pub fn terminator(self) -> &'static str {
        if self == Self::Pgn { "\n\n" } else { "\n" }
    }
}

/// A name that is no format's. It prints with the names that there are.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not one of {names:?}", names = Vec::from_iter(Format::ALL.iter().map(|it| it.name())))]
pub struct ParseFormatError(String);

impl FromStr for Format {
    type Err = ParseFormatError;

    fn from_str(name: &str) -> Result<Self, ParseFormatError> {
        let named = Self::ALL.iter().find(|format| format.name().eq_ignore_ascii_case(name));
        named.copied().ok_or_else(|| ParseFormatError(name.to_owned()))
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
        dropped.add_if(!self.known.is_empty() && !matches!(format, Obf | Json), "known scores");
        if matches!(format, Transcript | Obf) {
            self.drop_all_but_moves(format, dropped);
        }
        match format {
            Transcript => transcript::write(self),
            Obf => board::write_obf(self),
            Ggf => ggf::write(self, dropped),
            Sgf => sgf::write(self, dropped),
            Pgn => pgn::write(self, dropped),
            Json => json::write(self),
        }
    }

    fn drop_all_but_moves(&self, format: Format, dropped: &mut Dropped) {
        let players = [&self.black, &self.white];
        let counted = self.game.position().margin().map(GameResult::by_margin);
        let any_note = |has: fn(&Note) -> bool| self.notes.iter().any(has);
        for (is_there, name) in [
            (format == Obf && !self.game.plies().is_empty(), "moves"),
            (players.iter().any(|player| !player.name.is_empty()), "players"),
            (!self.event.is_empty(), "events"),
            (!self.date.is_empty(), "dates"),
            (self.settled_result() != counted, "results"),
            (players.iter().any(|player| player.clock.is_some()), "clocks"),
            (self.given > 0, "given moves"),
            (!self.comment.is_empty() || any_note(|note| !note.comment.is_empty()), "comments"),
            (any_note(|note| !note.variations.is_empty()), "variations"),
            (any_note(|note| note.mark.is_some()), "marks"),
            (any_note(|note| note.score.is_some()), "scores of moves"),
            (any_note(|note| note.time.is_some()), "move times"),
            (any_note(|note| note.time_left.is_some()), "times left"),
        ] {
            dropped.add_if(is_there, name);
        }
        let on_moves = self.notes.iter().flat_map(|note| &note.tags);
        self.tags.iter().chain(on_moves).for_each(|tag| dropped.add_tag(tag));
    }
}
