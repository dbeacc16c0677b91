//! What a record says about a move. A note holds variations, whose moves have notes: a tree.

use std::time::Duration;
use std::{fmt, mem};

use serde::{Deserialize, Serialize};

use super::tags::Tag;
use crate::board::{Game, Move, Position};

/// The tag for one of PGN's numeric annotation glyphs, such as `$14`.
pub(super) const GLYPH: &str = "NAG";

/// What a [`Record`](super::Record) says about one move.
///
/// ```
/// use outflank::formats::{Format, Mark, Record, Variation};
///
/// let mut record: Record = "1. f5 f4 {Rare}".parse()?;
/// let (before, _) = record.game.plies()[1];
/// let note = record.note_mut(1);
/// note.mark.get_or_insert(Mark::Dubious);
/// note.add_variation(Variation::new(before, &["d6".parse()?], ""));
/// assert!(record.to_text(Format::Pgn).ends_with("1. f5 f4?! {Rare} (1... d6) *"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Note {
    /// In discs, for the mover.
    pub score: Option<f64>,
    /// How long the move took.
    pub time: Option<Duration>,
    /// What the mover's clock showed after the move.
    pub time_left: Option<Duration>,
    /// Praise or blame.
    pub mark: Option<Mark>,
    /// Words for people. It may have several lines.
    pub comment: String,
    /// Whatever else the file has on this move, such as SGF's markup.
    pub tags: Vec<Tag>,
    /// Other ways to go on from the position before the move.
    pub variations: Vec<Variation>,
}

impl Note {
    /// Whether it says nothing.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Adds `text` on a line of its own, unless the comment has that line.
    pub fn add_comment(&mut self, text: &str) {
        if !format!("\n{}\n", self.comment).contains(&format!("\n{text}\n")) {
            append_line(&mut self.comment, text);
        }
    }

    /// Adds `variation`, unless it is empty or one that is here starts with all of its moves.
    pub fn add_variation(&mut self, variation: Variation) {
        let plies = variation.game.plies();
        let is_known = self.variations.iter().any(|known| known.game.plies().starts_with(plies));
        if !is_known && !plies.is_empty() {
            self.variations.push(variation);
        }
    }

    /// The variations that can be played in `position`, where this note's move was.
    pub(super) fn variations_from(&self, position: Position) -> impl Iterator<Item = &Variation> {
        let starts_here = move |&(start, _): &(Position, Move)| start == position;
        self.variations.iter().filter(move |it| it.game.plies().first().is_some_and(starts_here))
    }

    /// Whether `tag` is only how PGN spelt the mark.
    pub(super) fn is_mark(&self, tag: &Tag) -> bool {
        let mark = tag.value().parse().ok().and_then(Mark::from_glyph);
        tag.name == GLYPH && tag.values.len() == 1 && mark.is_some() && mark == self.mark
    }
}

/// Adds `text` to `comment`, on a line of its own.
pub(super) fn append_line(comment: &mut String, text: &str) {
    if !text.trim().is_empty() {
        comment.extend([if comment.is_empty() { "" } else { "\n" }, text]);
    }
}

/// The note at `index`, with empty ones before it if `notes` are too few.
pub(super) fn note_at(notes: &mut Vec<Note>, index: usize) -> &mut Note {
    if notes.len() <= index {
        notes.resize_with(index + 1, Note::default);
    }
    &mut notes[index]
}

/// Moves that might have been played, with notes of their own.
///
/// Its first move has no variations: those would start where it does, and stand beside it. So each
/// level of a tree starts at least a ply later than the one above, no tree is deeper than a game is
/// long, and recursion over one is safe.
#[derive(Clone, Debug, PartialEq)]
pub struct Variation {
    pub(super) game: Game,
    pub(super) comment: String,
    pub(super) notes: Vec<Note>,
}

impl Variation {
    /// `moves` from `start`, as far as they are legal, with a `comment` that may be empty.
    pub fn new(start: Position, moves: &[Move], comment: impl Into<String>) -> Self {
        Self { comment: comment.into(), ..Game::new(start).with_legal(moves).into() }
    }

    /// Its moves, from the position in which it branches off.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// What is said before its first move.
    pub fn comment(&self) -> &str {
        &self.comment
    }

    /// One for each ply. Those at the end may be left out.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    pub(super) fn trim_notes(&mut self) {
        self.notes.truncate(self.game.plies().len());
        while self.notes.pop_if(|note| note.is_empty()).is_some() {}
    }

    /// Makes this line that of `game`, which starts where it does.
    pub(super) fn follow(&mut self, game: &Game) {
        for (index, &ply) in game.plies().iter().enumerate() {
            if self.game.plies().get(index) == Some(&ply) {
                continue;
            }
            let mut left = self.split_off(index);
            let mut others = mem::take(&mut note_at(&mut left.notes, 0).variations);
            let taken = others.iter().position(|other| other.game.plies().first() == Some(&ply));
            let taken =
                taken.map_or_else(|| Self::new(ply.0, &[ply.1], ""), |it| others.remove(it));
            self.game = mem::take(&mut self.game).with_legal(&Vec::from_iter(taken.game.moves()));
            self.notes.resize_with(index, Note::default);
            self.notes.extend(taken.notes);

            let note = note_at(&mut self.notes, index);
            let after = mem::replace(&mut note.comment, taken.comment);
            append_line(&mut note.comment, &after);
            left.trim_notes();
            note.add_variation(left);
            note.variations.extend(others);
        }
        // What is taken back branches off at the last move that stays, and repeats it.
        let length = game.plies().len();
        if let Some(last) = length.checked_sub(1) {
            let mut rest = self.split_off(last);
            let note = mem::take(note_at(&mut rest.notes, 0));
            *note_at(&mut self.notes, last) = note;
            rest.trim_notes();
            self.notes[last].variations.extend((!rest.notes.is_empty()).then_some(rest));
        }
        self.game = game.clone();
        self.trim_notes();
    }

    /// Cuts this line after `plies` plies, and returns the rest.
    fn split_off(&mut self, plies: usize) -> Self {
        let moves = Vec::from_iter(self.game.moves().skip(plies));
        self.game.truncate(plies);
        let notes = self.notes.split_off(plies.min(self.notes.len()));
        Self { notes, ..Self::new(self.game.position(), &moves, "") }
    }
}

impl From<Game> for Variation {
    fn from(game: Game) -> Self {
        Self { game, comment: String::new(), notes: Vec::new() }
    }
}

/// Each ply of `game` with its note.
pub(super) fn noted_plies<'a>(
    game: &'a Game,
    notes: &'a [Note],
) -> impl Iterator<Item = (Position, Move, Option<&'a Note>)> {
    let plies = game.plies().iter().enumerate();
    plies.map(|(index, &(position, choice))| (position, choice, notes.get(index)))
}

/// An annotator's verdict on a move. It prints as its symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mark {
    /// `!`
    #[serde(rename = "!")]
    Good,
    /// `?`
    #[serde(rename = "?")]
    Mistake,
    /// `!!`
    #[serde(rename = "!!")]
    Brilliant,
    /// `??`
    #[serde(rename = "??")]
    Blunder,
    /// `!?`
    #[serde(rename = "!?")]
    Interesting,
    /// `?!`
    #[serde(rename = "?!")]
    Dubious,
}

impl Mark {
    /// In the order of PGN's annotation glyphs, `$1` to `$6`.
    pub(super) const ALL: [Self; 6] = [
        Self::Good,
        Self::Mistake,
        Self::Brilliant,
        Self::Blunder,
        Self::Interesting,
        Self::Dubious,
    ];

    /// Such as `?!`.
    pub fn symbol(self) -> &'static str {
        ["!", "?", "!!", "??", "!?", "?!"][self as usize]
    }

    pub(super) fn from_glyph(glyph: usize) -> Option<Self> {
        Self::ALL.get(glyph.checked_sub(1)?).copied()
    }

    /// The mark that is written so.
    pub fn from_symbol(symbol: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|mark| mark.symbol() == symbol)
    }
}

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.symbol())
    }
}
