//! The one record of a game, whichever format it comes from or goes to.

use std::mem::take;
use std::time::Duration;

use super::error::FormatError;
use super::figures::{parse_number, parse_time_control};
use super::note::{Note, Variation, note_at};
use super::result::{Ending, GameResult};
use super::tags::Tag;
use crate::board::{Color, Game, Move, ParseMoveError, Position, TranscriptError};
use crate::clock::Clock;
use crate::score::Score;

/// The plies of an XOT opening, which is drawn by lot.
const XOT_PLIES: usize = 8;

/// The tags that no longer hold when a game takes another course.
const ABOUT_THE_END: [&str; 6] = ["Result", "RE", "Termination", "Winner", "Loser", "PlyCount"];

/// A game with all that a file says about it: a main line, whose [notes](Note) hold the variations.
/// A position is a game without moves.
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
    /// As it was written. PGN and SGF get it in their own spelling.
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

    /// The value of the first tag called `name`, in any case, or of one that means the same.
    pub fn tag(&self, name: &str) -> Option<&str> {
        let means = |tag: &Tag| tag.shared().is_some_and(|shared| shared.pgn == name);
        let tag = self.tags.iter().find(|tag| tag.name == name || tag.is(name) || means(tag))?;
        Some(tag.values.first()?)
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
            self.tags.retain(|tag| !tag.is("PlyCount"));
        }
    }

    /// As a reader hands it out, so that two records that say the same are equal.
    pub(super) fn settled(mut self) -> Self {
        self.result = self.settled_result();
        let mut line = self.take_line();
        line.trim_notes();
        self.with_line(line)
    }

    /// The recorded result, or the finished board's where that says more: some programs give only
    /// the winner, and some leave the empty squares out of the margin.
    pub(super) fn settled_result(&self) -> Option<GameResult> {
        let end = self.game.position();
        let [black, white] = [Color::Black, Color::White].map(|side| end.discs(side).len() as i32);
        let lacks_margin = |result: GameResult| {
            result.ending() == Ending::Played
                && result.margin().is_none_or(|margin| margin == black - white)
        };
        let counted = end.margin().filter(|_| self.result.is_none_or(lacks_margin));
        counted.map(GameResult::by_margin).or(self.result)
    }

    /// This record with another main line: what it becomes as moves are taken back and played.
    ///
    /// A variation that `game` follows brings its notes along. The line that it leaves becomes a
    /// variation, and so do moves that are only taken back, if anything is said about them. The
    /// result holds only for the same game, and a game from another start keeps nothing.
    ///
    /// ```
    /// use outflank::formats::{Format, Record};
    ///
    /// let record: Record = "1. f5 d6 {Usual} (1... f6 {Also good})".parse()?;
    /// let text = record.with_game(&"f5f6e6".parse()?).to_text(Format::Pgn);
    /// assert!(text.ends_with("1. f5 f6 {Also good} (1... d6 {Usual}) 2. e6 *"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn with_game(&self, game: &Game) -> Self {
        if game.start() != self.game.start() {
            return game.clone().into();
        }
        let mut record = self.clone();
        if *game == self.game {
            return record;
        }
        let shared = game.plies().iter().zip(self.game.plies()).take_while(|(new, old)| new == old);
        (record.given, record.result) = (self.given.min(shared.count()), None);
        record.known.clear();
        record.tags.retain(|tag| !ABOUT_THE_END.iter().any(|name| tag.is(name)));
        let mut line = record.take_line();
        line.follow(game);
        record.with_line(line)
    }

    pub(super) fn take_line(&mut self) -> Variation {
        let Self { game, comment, notes, .. } = self;
        Variation { game: take(game), comment: take(comment), notes: take(notes) }
    }

    pub(super) fn with_line(self, Variation { game, comment, notes }: Variation) -> Self {
        Self { game, comment, notes, ..self }
    }

    /// The discs that White is given before the winner is named.
    pub(super) fn komi(&self) -> f64 {
        self.tag("Komi").and_then(parse_number).unwrap_or_default()
    }

    /// How many plies a reader takes as given if it is not told, and a tag `says_xot` or not.
    pub(super) fn implied_given(&self, says_xot: bool) -> usize {
        let is_xot = (says_xot || names_xot(&self.event)) && self.game.start() == Position::START;
        if is_xot { XOT_PLIES } else { 0 }
    }

    /// The given plies, if a file has to state them.
    pub(super) fn stated_given(&self, says_xot: bool) -> Option<String> {
        (self.given != self.implied_given(says_xot)).then(|| self.given.to_string())
    }

    /// Whether `tag` is only how PGN spelt the clocks.
    pub(super) fn is_clock(&self, tag: &Tag) -> bool {
        let clocks = [self.black.clock, self.white.clock];
        let is_both = |clock| clocks == [Some(clock); 2];
        tag.name == "TimeControl" && parse_time_control(tag.value()).is_some_and(is_both)
    }

    /// Like [`play_as`], and adds the move's note.
    pub(super) fn play_as(
        &mut self,
        side: Color,
        choice: Result<Move, ParseMoveError>,
        note: Note,
    ) -> Result<(), FormatError> {
        let length = self.game.plies().len();
        play_as(&mut self.game, side, choice)?;
        if self.game.plies().len() > length && !note.is_empty() {
            *self.note_mut(self.game.plies().len() - 1) = note;
        }
        Ok(())
    }
}

/// Plays a move that is given to `side`, unless that is not whose turn it is. A pass after the end
/// of the game is ignored.
pub(super) fn play_as(
    game: &mut Game,
    side: Color,
    choice: Result<Move, ParseMoveError>,
) -> Result<(), FormatError> {
    let (ply, position) = (game.plies().len() + 1, game.position());
    let choice = choice.map_err(|cause| TranscriptError::Unreadable { ply, cause })?;
    if choice == Move::Pass && position.is_over() {
        return Ok(());
    }
    let played = game.play(choice);
    // Asking who must move costs as much as the move, so only a refused one asks.
    let mover = match played {
        Ok(()) => !game.position().side_to_move(),
        Err(_) if position.is_over() => side,
        Err(_) if choice != Move::Pass && position.must_pass() => !position.side_to_move(),
        Err(_) => position.side_to_move(),
    };
    if side != mover {
        game.truncate(ply - 1);
        return Err(FormatError::OutOfTurn { ply, choice, side });
    }
    Ok(played.map_err(|cause| TranscriptError::Illegal { ply, cause })?)
}

pub(super) fn names_xot(text: &str) -> bool {
    text.split(|c: char| !c.is_alphabetic()).any(|word| word.eq_ignore_ascii_case("xot"))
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
