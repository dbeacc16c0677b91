use std::fmt;
use std::str::FromStr;

use crate::score::Estimate;

/// A bundle of depth, confidence and the point from which the game is solved, from 1 to 60.
///
/// The first four also give discs away on purpose, when a move is [played](crate::Engine::play).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Level(u32);

/// Even one ply of this evaluation beats a beginner, so the first levels also give discs away:
/// up to this many on a move.
const BEGINNER_LOSSES: [i32; 4] = [24, 12, 6, 2];

/// With at least and with at most so many empty squares, the depth is this percentage of the level's
/// number, from level 5 on. Late in the game a ply is cheaper, and a wrong move loses more.
const EARLY_DEPTH: (u32, u32) = (36, 125);
const LATE_DEPTH: (u32, u32) = (28, 145);

/// Up to this level a solve reaches twice as far as its number; beyond it the gap closes.
const LAST_DOUBLING_LEVEL: u32 = 8;

/// From this level on, a pruned solve starts [`PRUNED_SOLVE_LEAD`] empties before the exact one.
const FIRST_PRUNED_SOLVE_LEVEL: u32 = 12;
const PRUNED_SOLVE_LEAD: u32 = 4;

impl Level {
    /// It solves every position exactly.
    pub const MAX: Self = Self(60);
    /// Its longest moves take about a second.
    pub const DEFAULT: Self = Self(21);
    /// A review's first look: quick enough for a file of games, and exact from 17 empty squares on.
    pub const REVIEW: Self = Self(10);

    /// None unless `number` is from 1 to 60.
    pub const fn new(number: u32) -> Option<Self> {
        if 1 <= number && number <= Self::MAX.0 { Some(Self(number)) } else { None }
    }

    /// From 1 to 60.
    pub fn number(self) -> u32 {
        self.0
    }

    /// The depth to search with `empties` empty squares, which is all of them for a solve.
    pub(crate) fn depth(self, empties: u32) -> u32 {
        let lead = if self.0 >= FIRST_PRUNED_SOLVE_LEVEL { PRUNED_SOLVE_LEAD } else { 0 };
        if empties <= self.exact_empties() + lead { empties } else { self.midgame_depth(empties) }
    }

    fn midgame_depth(self, empties: u32) -> u32 {
        let ((early_empties, early), (late_empties, late)) = (EARLY_DEPTH, LATE_DEPTH);
        let into = early_empties - empties.clamp(late_empties, early_empties);
        let percent = early + (late - early) * into / (early_empties - late_empties);
        let is_for_beginners = self.max_loss() > Estimate::ZERO;
        if is_for_beginners { self.0 } else { (self.0 * percent + 50) / 100 }.min(empties)
    }

    pub(crate) fn solves_exactly(self, empties: u32) -> bool {
        empties <= self.exact_empties()
    }

    /// How many discs a move may lose on purpose.
    pub(crate) fn max_loss(self) -> Estimate {
        Estimate::discs(BEGINNER_LOSSES.get(self.0 as usize - 1).copied().unwrap_or(0))
    }

    fn exact_empties(self) -> u32 {
        let doubled = self.0.min(LAST_DOUBLING_LEVEL);
        (2 * doubled + (self.0 - doubled) * 2 / 3).max(self.0)
    }
}

impl FromStr for Level {
    type Err = LevelError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse().ok().and_then(Self::new).ok_or(LevelError(()))
    }
}

/// Text that is no level.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected a whole number from 1 to 60")]
pub struct LevelError(());

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_level_does_less_than_the_one_below() {
        for (low, high) in (1..60).map(|number| (Level(number), Level(number + 1))) {
            assert!(high.max_loss() <= low.max_loss());
            assert!(high.depth(60) >= low.depth(60));
            for empties in 1..=60 {
                assert!(high.depth(empties) >= low.depth(empties));
                assert!(high.solves_exactly(empties) >= low.solves_exactly(empties));
            }
        }
    }
}
