use std::fmt;
use std::str::FromStr;

use super::Square;

/// The ways in which other programs write a pass. A word comes before its own prefixes.
const PASS_SPELLINGS: [&str; 6] = ["pass", "@@@@", "0000", "pa", "ps", "--"];

/// What a player does on one turn. It prints as `f5` or `pass`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    /// A disc goes on this square.
    Place(Square),
    /// The turn is given up, which is legal only without any other move.
    Pass,
}

impl Move {
    /// What the move costs in depth.
    pub(crate) fn discs_placed(self) -> u32 {
        u32::from(self != Self::Pass)
    }

    /// Reads the move at the start of `text`, and returns it with the rest.
    pub(super) fn split_off(text: &str) -> Option<(Self, &str)> {
        if let Some(square) = text.as_bytes().get(..2).and_then(Square::from_name) {
            return Some((Self::Place(square), &text[2..]));
        }
        PASS_SPELLINGS.iter().find_map(|spelling| {
            let (word, rest) = text.split_at_checked(spelling.len())?;
            word.eq_ignore_ascii_case(spelling).then_some((Self::Pass, rest))
        })
    }
}

impl FromStr for Move {
    type Err = ParseMoveError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match Self::split_off(text) {
            Some((parsed, "")) => Ok(parsed),
            _ => Err(ParseMoveError::of(text)),
        }
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Place(square) => square.fmt(f),
            Self::Pass => f.pad("pass"),
        }
    }
}

/// Text that names neither a square nor a pass.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a move; expected a square from a1 to h8, or pass")]
pub struct ParseMoveError(String);

impl ParseMoveError {
    pub(super) fn of(text: &str) -> Self {
        const LONGEST_QUOTE: usize = 12;
        Self(text.chars().take(LONGEST_QUOTE).collect())
    }
}
