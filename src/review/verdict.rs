//! What a move can be blamed for.

use std::fmt;

use crate::formats::Mark;

/// How bad a move is. It prints as its mark: `?!`, `?` or `??`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// It loses a disc or more.
    Inaccuracy,
    /// It loses 4 discs or more.
    Mistake,
    /// It loses 10 discs or more.
    Blunder,
}

impl Severity {
    pub(super) const ALL: [Self; 3] = [Self::Inaccuracy, Self::Mistake, Self::Blunder];

    pub(super) fn of(loss: f64) -> Option<Self> {
        match loss {
            10.0.. => Some(Self::Blunder),
            4.0.. => Some(Self::Mistake),
            1.0.. => Some(Self::Inaccuracy),
            _ => None,
        }
    }

    /// What a record has for it.
    pub fn mark(self) -> Mark {
        match self {
            Self::Inaccuracy => Mark::Dubious,
            Self::Mistake => Mark::Mistake,
            Self::Blunder => Mark::Blunder,
        }
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.mark().symbol())
    }
}

/// How a move changes the result of perfect play, for the mover. It prints as `a win into a draw`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Swing {
    /// The best move wins, and the played one draws.
    WinToDraw,
    /// The best move wins, and the played one loses.
    WinToLoss,
    /// The best move draws, and the played one loses.
    DrawToLoss,
}

impl Swing {
    /// From the ranges of the two moves' results. None unless each leaves one outcome only.
    pub(super) fn between(best: (i32, i32), played: (i32, i32)) -> Option<Self> {
        match (best, played) {
            ((1.., _), (0, 0)) => Some(Self::WinToDraw),
            ((1.., _), (_, ..0)) => Some(Self::WinToLoss),
            ((0, 0), (_, ..0)) => Some(Self::DrawToLoss),
            _ => None,
        }
    }
}

impl fmt::Display for Swing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::WinToDraw => "a win into a draw",
            Self::WinToLoss => "a win into a loss",
            Self::DrawToLoss => "a draw into a loss",
        })
    }
}
