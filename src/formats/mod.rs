//! Reads positions and games in the forms that people save them in. `docs/files.md` lists them.
//!
//! Nothing here looks at a file's name. The first bytes tell WTHOR from text, and in text each
//! record is recognised by its own first line, so formats may be mixed.

pub(crate) mod ggf;
mod input;
pub(crate) mod lines;
mod obf;
mod pgn;
pub(crate) mod sgf;
#[cfg(test)]
mod tests;
mod text;
mod title;
mod tree;
mod wthor;

pub(crate) use input::{Records, is_typed_board, open, serve};

use crate::board::{Color, Game, Move, ParseMoveError, ParsePositionError, TranscriptError};
use crate::score::Discs;

/// The most bytes in one line, and in one record of several lines.
const SIZE_LIMIT: usize = 1 << 20;

/// How deep the variations of a game may nest.
const NESTING_LIMIT: usize = 1000;

/// Each starts a comment that runs to the end of its line.
const COMMENT_MARKS: [&str; 3] = ["%", "#", "//"];

/// One position or game. A position is a game without moves.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Record {
    /// The line on which it starts, from 1. In WTHOR, which has no lines, the number of the game.
    pub line: usize,
    pub game: Game,
    /// The exact scores that an OBF line gives for some or all of the legal moves.
    pub known: Vec<(Move, Discs)>,
    /// Black's name and White's, empty where the record gives none.
    pub names: [String; 2],
}

impl From<Game> for Record {
    fn from(game: Game) -> Self {
        Self { game, ..Self::default() }
    }
}

/// A record that cannot be read. Those after it still can.
#[derive(Debug, thiserror::Error)]
#[error("{unit} {line}: {cause}")]
pub(crate) struct RecordError {
    /// As in [`Record::line`].
    pub line: usize,
    pub cause: FormatError,
    /// What `line` counts.
    unit: &'static str,
}

/// What is wrong with a record.
#[derive(Debug, thiserror::Error)]
pub(crate) enum FormatError {
    #[error(transparent)]
    Line(#[from] lines::LineError),
    #[error(transparent)]
    Position(#[from] ParsePositionError),
    #[error(transparent)]
    Transcript(#[from] TranscriptError),
    #[error("ply {ply}: {choice} is given to {side}, but it is {}'s turn", !*side)]
    OutOfTurn { ply: usize, choice: Move, side: Color },
    #[error("the record is longer than 1 MiB")]
    TooLong,
    #[error("variations nest more than {NESTING_LIMIT} deep")]
    TooDeep,
    #[error("{0} is never closed")]
    Unclosed(&'static str),
    /// A part of the record, quoted by [`FormatError::unexpected`].
    #[error("found {found:?}, expected {expected}")]
    Unexpected { found: String, expected: &'static str },
    #[error("{0}")]
    Other(String),
}

impl FormatError {
    fn unexpected(found: &str, expected: &'static str) -> Self {
        const LONGEST_QUOTE: usize = 24;
        Self::Unexpected { found: found.trim().chars().take(LONGEST_QUOTE).collect(), expected }
    }
}

/// Plays a move that a record gives to `side`, and refuses it if that is not whose turn it is.
/// A pass after the end of the game is ignored.
fn play_as(
    game: &mut Game,
    side: Color,
    choice: Result<Move, ParseMoveError>,
) -> Result<(), FormatError> {
    let (ply, position) = (game.plies().len() + 1, game.position());
    let choice = choice.map_err(|cause| TranscriptError::Unreadable { ply, cause })?;
    if choice == Move::Pass && position.is_over() {
        return Ok(());
    }
    let skips_pass = choice != Move::Pass && position.must_pass();
    let mover = if skips_pass { !position.side_to_move() } else { position.side_to_move() };
    if side != mover && !position.is_over() {
        return Err(FormatError::OutOfTurn { ply, choice, side });
    }
    game.play(choice).map_err(|cause| TranscriptError::Illegal { ply, cause }.into())
}
