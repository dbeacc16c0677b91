//! The one record of a game, whichever format it comes from or goes to.

use std::time::Duration;

use super::error::FormatError;
use super::note::{Note, note_at};
use super::result::{Ending, GameResult};
use super::tags::Tag;
use crate::board::{Color, Game, Move, ParseMoveError, Position, TranscriptError};
use crate::clock::Clock;
use crate::score::Score;

/// The plies of an XOT opening, which is drawn by lot.
pub(super) const XOT_PLIES: usize = 8;

/// A game with what is known about it. A position is a game without moves.
///
/// Text that a record lacks is empty.
///
/// ```
/// use outflank::formats::{Format, Record};
///
/// let mut record: Record = "(;GM[2]PB[One]RE[B+R];B[fe];W[df])".parse()?;
/// assert_eq!(record.game.to_string(), "f5d6");
/// assert_eq!(record.result.unwrap().winner(), Some(outflank::Color::Black));
///
/// record.white.name = "Two".into();
/// assert!(record.to_text(Format::Pgn).contains("[White \"Two\"]"));
/// # Ok::<(), outflank::formats::ReadError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Record {
    /// The start and the moves.
    pub game: Game,
    /// Who had the black discs.
    pub black: Player,
    /// Who had the white discs.
    pub white: Player,
    /// The tournament or the server; in a list of openings, the opening's name.
    pub event: String,
    /// As it was written.
    pub date: String,
    /// How the game ended. Where none is recorded, readers and writers take a finished board's.
    pub result: Option<GameResult>,
    /// Every other fact, in the order of the file: the site, the round, ratings, komi.
    pub tags: Vec<Tag>,
    /// What is said before the first move.
    pub comment: String,
    /// One for each of the game's plies, passes included. Those at the end may be left out.
    pub notes: Vec<Note>,
    /// The exact scores of some or all of the legal moves in the last position.
    pub known: Vec<(Move, Score)>,
    /// How many plies were given to the players and not chosen by them: 8 in an XOT game.
    pub given: usize,
    /// The line on which it starts, from 1. In WTHOR, which has no lines, the number of the game.
    pub line: usize,
}

/// One side of a [`Record`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Player {
    /// Empty if it is not known.
    pub name: String,
    /// The clock at the start of the game.
    pub clock: Option<Clock>,
    /// The time that GGF grants once more to a player whose clock has run out.
    pub grace: Option<Duration>,
}

impl Player {
    /// A player with no clock.
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }
}

impl From<Game> for Record {
    fn from(game: Game) -> Self {
        Self { game, ..Self::default() }
    }
}

impl Record {
    /// The player of `color`.
    pub fn player(&self, color: Color) -> &Player {
        match color {
            Color::Black => &self.black,
            Color::White => &self.white,
        }
    }

    /// The value of the first tag called `name`.
    pub fn tag(&self, name: &str) -> Option<&str> {
        Some(self.tags.iter().find(|tag| tag.name == name)?.values.first()?)
    }

    /// The note on the ply at `index`, from 0. An empty one is made if there is none.
    pub fn note_mut(&mut self, index: usize) -> &mut Note {
        note_at(&mut self.notes, index)
    }

    /// Keeps the first `plies` plies, and drops what was said about the others.
    pub fn truncate(&mut self, plies: usize) {
        if plies < self.game.plies().len() {
            self.game.truncate(plies);
            self.notes.truncate(plies);
            self.known.clear();
        }
    }

    /// The recorded result, or the finished board's where that says more: some programs give only
    /// the winner, and some leave the empty squares out of the margin.
    pub(super) fn settled_result(&self) -> Option<GameResult> {
        let end = self.game.position();
        let [black, white] = [Color::Black, Color::White].map(|side| end.discs(side).len() as i32);
        let says_less = |result: GameResult| {
            result.ending() == Ending::Played
                && result.margin().is_none_or(|margin| margin == black - white)
        };
        if end.is_over() && self.result.is_none_or(says_less) {
            return Some(GameResult::by_margin(end.final_score(Color::Black).0));
        }
        self.result
    }

    /// Each ply with its note.
    pub(super) fn noted_plies(&self) -> impl Iterator<Item = (Position, Move, Option<&Note>)> {
        let plies = self.game.plies().iter().enumerate();
        plies.map(|(index, &(position, choice))| (position, choice, self.notes.get(index)))
    }

    /// Plays a move that is given to `side`, and fails if that is not whose turn it is. The record
    /// is then of no further use. A pass after the end of the game is ignored.
    pub(super) fn play_as(
        &mut self,
        side: Color,
        choice: Result<Move, ParseMoveError>,
        note: Note,
    ) -> Result<(), FormatError> {
        let (ply, position) = (self.game.plies().len() + 1, self.game.position());
        let choice = choice.map_err(|cause| TranscriptError::Unreadable { ply, cause })?;
        if choice == Move::Pass && position.is_over() {
            return Ok(());
        }
        let played = self.game.play(choice);
        // Asking who must move costs as much as the move, so only a refused one asks.
        let mover = match played {
            Ok(()) => !self.game.position().side_to_move(),
            Err(_) if position.is_over() => side,
            Err(_) if choice != Move::Pass && position.must_pass() => !position.side_to_move(),
            Err(_) => position.side_to_move(),
        };
        if side != mover {
            return Err(FormatError::OutOfTurn { ply, choice, side });
        }
        played.map_err(|cause| TranscriptError::Illegal { ply, cause })?;
        if note != Note::default() {
            self.notes.resize_with(self.game.plies().len() - 1, Note::default);
            self.notes.push(note);
        }
        Ok(())
    }
}

/// `text` on one line, and without anything that a terminal would take for a command.
pub(super) fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ").trim().to_owned()
}

/// Adds `choice` to `text`, with the format's word for a pass. It is much faster than `write!`.
pub(super) fn push_move(text: &mut String, choice: Move, pass: &str) {
    match choice {
        Move::Place(square) => {
            text.extend([b'a' + square.column(), b'1' + square.row()].map(char::from));
        }
        Move::Pass => text.push_str(pass),
    }
}
