//! The phases of a game, by the empty squares at the root of a search.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::board::Position;

/// A phase of the game: the most and the fewest empty squares, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Phase(pub u32, pub u32);

impl Phase {
    /// All of it.
    pub const WHOLE_GAME: Self = Self(60, 1);
    /// The opening, the midgame, and the moves from which searches come near the end.
    const PARTS: [Self; 3] = [Self(60, 45), Self(44, 30), Self(29, 1)];

    /// The phases of a run, in the order of the game.
    pub(super) fn all(by_phase: bool) -> &'static [Self] {
        if by_phase { &Self::PARTS } else { &[Self::WHOLE_GAME] }
    }

    pub(super) fn holds(self, position: Position) -> bool {
        // A board that was set up may be emptier than the start.
        (self.1..=self.0).contains(&position.empties().min(Self::WHOLE_GAME.0))
    }

    pub(super) fn is_whole_game(&self) -> bool {
        *self == Self::WHOLE_GAME
    }

    /// The end of a sentence about it. The whole game needs no mention.
    pub(super) fn mention(self) -> String {
        if self.is_whole_game() { String::new() } else { format!(" at {self} empty squares") }
    }
}

impl fmt::Display for Phase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.0, self.1)
    }
}
