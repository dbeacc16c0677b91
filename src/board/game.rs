use std::fmt;
use std::str::FromStr;

use super::{IllegalMove, Move, ParseMoveError, Position};

/// A starting position and legal moves from it. Every pass is recorded, written or not.
///
/// As text it is a transcript from the usual start.
///
/// ```
/// let mut game: outflank::Game = "1. F5 d6 2. C3".parse()?;
/// game.play("d3".parse()?)?;
/// assert_eq!(game.to_string(), "f5d6c3d3");
/// assert_eq!(game.position().empties(), 56);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    /// Each move with the position in which it was played.
    plies: Vec<(Position, Move)>,
    position: Position,
}

impl Game {
    /// A game that starts in `start`, and has no moves yet.
    pub fn new(start: Position) -> Self {
        Self { plies: Vec::new(), position: start }
    }

    /// The position before the first move.
    pub fn start(&self) -> Position {
        self.plies.first().map_or(self.position, |&(position, _)| position)
    }

    /// The position after the last move.
    pub fn position(&self) -> Position {
        self.position
    }

    /// Each move, passes included, with the position in which it was played.
    pub fn plies(&self) -> &[(Position, Move)] {
        &self.plies
    }

    /// The moves, passes included.
    pub fn moves(&self) -> impl Iterator<Item = Move> {
        self.plies.iter().map(|&(_, choice)| choice)
    }

    /// The position before each move, and the last.
    pub fn positions(&self) -> impl DoubleEndedIterator<Item = Position> + Clone {
        self.plies.iter().map(|&(position, _)| position).chain([self.position])
    }

    /// Plays `choice`, after a forced pass if one was left out.
    ///
    /// # Errors
    /// If the move is illegal. The game then stays as it was.
    pub fn play(&mut self, choice: Move) -> Result<(), IllegalMove> {
        let mut before = self.position;
        let mut after = before.play(choice);
        if after.is_err() && before.must_pass() {
            before = before.play(Move::Pass)?;
            after = before.play(choice);
        }
        let after = after?;
        if before != self.position {
            self.plies.push((self.position, Move::Pass));
        }
        self.plies.push((before, choice));
        self.position = after;
        Ok(())
    }

    /// Takes back the last ply, which may be a pass.
    pub fn undo(&mut self) -> Option<Move> {
        let (position, choice) = self.plies.pop()?;
        self.position = position;
        Some(choice)
    }

    /// Keeps the first `plies` plies.
    pub fn truncate(&mut self, plies: usize) {
        if let Some(&(position, _)) = self.plies.get(plies) {
            self.position = position;
            self.plies.truncate(plies);
        }
    }

    /// This game continued by `moves`, up to the first that is illegal.
    pub(crate) fn with_legal(mut self, moves: &[Move]) -> Self {
        let _ = moves.iter().try_for_each(|&choice| self.play(choice));
        self
    }

    /// This game continued by a transcript: in any case, spaced or not, numbered or not, and with
    /// passes written or left out. Passes written after the end are ignored.
    ///
    /// # Errors
    /// If a move is unreadable or illegal.
    pub fn followed_by(mut self, transcript: &str) -> Result<Self, TranscriptError> {
        let mut rest = skip_separators(transcript);
        self.plies.reserve((rest.len() / "f5".len()).min(self.position.empties() as usize));
        while !rest.is_empty() {
            let ply = self.plies.len() + 1;
            let (choice, after) = Move::split_off(rest).ok_or_else(|| {
                let word = rest.split_whitespace().next().unwrap_or(rest);
                TranscriptError::Unreadable { ply, cause: ParseMoveError::of(word) }
            })?;
            if choice != Move::Pass || !self.position.is_over() {
                self.play(choice).map_err(|cause| TranscriptError::Illegal { ply, cause })?;
            }
            rest = skip_separators(after);
        }
        Ok(self)
    }
}

/// Skips what may stand between moves: spaces, commas, one hyphen, and numbers like `12.`.
fn skip_separators(mut text: &str) -> &str {
    loop {
        text = text.trim_start_matches(|c: char| c.is_whitespace() || c == ',');
        let after_digits = text.trim_start_matches(|c: char| c.is_ascii_digit());
        if after_digits.len() < text.len() && after_digits.starts_with(['.', ')']) {
            text = after_digits.trim_start_matches(['.', ')']);
        } else if text.starts_with('-') && !text.starts_with("--") {
            text = &text[1..];
        } else {
            return text;
        }
    }
}

impl Default for Game {
    fn default() -> Self {
        Self::new(Position::START)
    }
}

impl FromStr for Game {
    type Err = TranscriptError;

    fn from_str(transcript: &str) -> Result<Self, Self::Err> {
        Self::default().followed_by(transcript)
    }
}

/// The transcript in its usual form: `f5d6c3`, with passes left out.
impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut placed = self.plies.iter().filter(|(_, choice)| *choice != Move::Pass);
        placed.try_for_each(|(_, choice)| write!(f, "{choice}"))
    }
}

/// Where and why a transcript cannot be played. Plies count from 1 and include passes.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TranscriptError {
    /// Something in it is no move.
    #[error("ply {ply}: {cause}")]
    Unreadable {
        /// Where.
        ply: usize,
        /// What stands there.
        cause: ParseMoveError,
    },
    /// The rules do not allow one of its moves.
    #[error("ply {ply}: {cause}")]
    Illegal {
        /// Which one.
        ply: usize,
        /// Why not.
        cause: IllegalMove,
    },
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::samples::BEFORE_PASS;

    #[test]
    fn a_pass_may_be_written_in_any_way_or_left_out() {
        let before: Game = BEFORE_PASS.parse().unwrap();
        assert_eq!(before.position().legal_moves(), [Move::Pass]);
        assert_eq!(before.clone().followed_by("pa").unwrap().position().legal_moves().len(), 13);

        let implicit = before.clone().followed_by("b2").unwrap();
        for written in ["pa b2", "PS b2", "pass b2", "passb2", "--b2", "@@@@ B2"] {
            assert_eq!(before.clone().followed_by(written).unwrap(), implicit);
        }
        assert!(before.followed_by("pa pa b2").is_err());
    }

    #[test]
    fn an_unforced_pass_is_an_error_that_names_the_ply() {
        let error = "f5 pa".parse::<Game>().unwrap_err();
        assert_eq!(error.to_string(), "ply 2: pass is illegal for white: there is a legal move");
    }

    #[test]
    fn pasted_records_are_read() {
        for pasted in ["1. F5 f4 2. F3 g4", "F5-f4, F3-g4", "1.f5 2.f4 3.f3 4.g4\r\n"] {
            assert_eq!(pasted.parse::<Game>().unwrap().to_string(), "f5f4f3g4");
        }
    }

    #[test]
    fn a_refused_move_does_not_leave_its_implicit_pass_behind() {
        let mut game: Game = BEFORE_PASS.parse().unwrap();
        let before = game.clone();
        assert!(game.play("d4".parse().unwrap()).is_err());
        assert_eq!(game, before);
    }
}
